"""`forestlab update` and `autograder update`, from format 1 and from a later copy."""

import json
import shutil

import pytest
from classes import Course
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat import from_dict, validate
from nbformat.v4 import new_code_cell, new_markdown_cell
from students import add, edit, place_of, texts, write
from terms import Term

from autograder.release.update import note_base, update_course
from forestlab import cli
from forestlab.notebook.bases import base_of
from forestlab.notebook.merging import Merge
from forestlab.runtime import places

LESSON = "unit1/01_variance.ipynb"


def remove(path, name):
    edit(path, lambda cells: cells.pop(place_of(name, cells)))


def newer(path):
    """Change a lesson as a later Forestlab might."""
    write(path, "why-square", "New words.")
    write(path, "recap", "A new recap.")
    write(path, "total_variance", texts(path)["total_variance"].replace("The variance", "All"))
    add(path, "gain", new_markdown_cell("A new cell.", id="news"))
    remove(path, "misses")
    remove(path, "misses-average")


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Copies of the installed notebooks, for a test to change."""
    ignored = shutil.ignore_patterns("forestlab")
    for name in "STUDENT_NOTEBOOKS", "SHIPPED":
        copy = shutil.copytree(getattr(places, name), tmp_path / name, ignore=ignored)
        monkeypatch.setattr(places, name, copy)
    monkeypatch.chdir(tmp_path)


def updated(capsys, *words):
    with pytest.raises(SystemExit) as end:
        cli.main(["update", *words])
    assert not end.value.code
    return capsys.readouterr().out


def test_a_learner_gets_the_new_text_and_keeps_what_they_wrote(installed, tmp_path, capsys):
    cli.main(["copy"])
    own = tmp_path / "my-work" / LESSON
    mine = {"variance": "variance = 1", "total_variance": "mine", "misses": "misses = 2"}
    for name, text in (mine | {"recap": "My notes."}).items():
        write(own, name, text)
    add(own, "gain", new_code_cell("added = 1", id="added"))
    (damaged := own.with_name("02_splits.ipynb")).write_text("{")
    before = own.read_bytes()
    newer(places.STUDENT_NOTEBOOKS / LESSON)
    said = updated(capsys)
    after = texts(own)
    assert after["why-square"] == "New words." and after["news"] and "misses-average" not in after
    assert [after[n] for n in ("variance", "total_variance", "misses-yours")] == [*mine.values()]
    assert (after["recap-yours"], after["recap"]) == ("My notes.", "A new recap.")
    assert after["added"] == "added = 1"
    assert all(f"the cell {name} " in said for name in ("total_variance", "misses", "recap"))
    assert "the cell variance " not in said and "02_splits.ipynb was left alone" in said
    [backup] = tmp_path.glob("my-work/before-updates/*")
    assert (backup / LESSON).read_bytes() == before and damaged.read_text() == "{"
    assert "All that remains" in (backup / "conflicts.txt").read_text()
    validate(from_dict(json.loads(own.read_bytes())))
    damaged.unlink()
    assert "Updated" not in updated(capsys) and texts(own) == after


def test_an_update_that_an_old_tab_undid_can_be_run_again_from_any_folder(
    installed, tmp_path, capsys, monkeypatch
):
    cli.main(["copy"])
    own = (tmp_path / "my-work" / LESSON).rename(tmp_path / "my-work/unit1/mine.ipynb")
    write(own, "variance", "variance = 1")
    old_tab = own.read_bytes()
    newer(places.STUDENT_NOTEBOOKS / LESSON)
    updated(capsys, "my-work")
    own.write_bytes(old_tab)
    monkeypatch.chdir(own.parent)
    assert "Updated unit1/mine.ipynb" in updated(capsys)
    assert texts(own)["why-square"] == "New words." and texts(own)["variance"] == "variance = 1"


def test_a_copy_with_no_base_gets_what_was_only_added(installed, tmp_path, capsys):
    shutil.copytree(places.STUDENT_NOTEBOOKS, tmp_path / "my-work")
    term = Term(Course(tmp_path / "course").root)
    for folder in places.STUDENT_NOTEBOOKS, places.SHIPPED:
        add(folder / LESSON, "gain", new_markdown_cell("A new cell.", id="news"))
    updated(capsys), update_course(term.course)
    for folder in "my-work", "course/solutions":
        assert "news" in texts(tmp_path / folder / LESSON)


def test_an_update_names_the_folder_that_it_needs(installed, tmp_path, capsys):
    with pytest.raises(SystemExit):
        cli.main(["update", "typo"])
    assert "typo has no start.ipynb" in capsys.readouterr().err and not (tmp_path / "typo").exists()


def test_an_instructor_gets_the_new_lessons_and_keeps_their_edits(installed, tmp_path):
    term = Term(Course(tmp_path / "course", notebooks=None).root)
    note_base(term.root)
    bases = json.loads((term.root / "shipped.json").read_bytes())
    del bases["08_boosting"]  # as if it were new
    (term.root / "shipped.json").write_text(json.dumps(bases))
    for gone in "08_boosting", "07_real_data":
        (term.root / f"solutions/unit2/{gone}.ipynb").unlink()
    (term.root / "solutions/week1").mkdir()
    own = (term.root / "solutions" / LESSON).rename(term.root / "solutions/week1/first.ipynb")
    write(own, "recap", "My recap.")
    write(own, "gain", "My words.")
    remove(own, "rules")
    grading = lambda cells: cells[place_of("variance-core", cells)]["metadata"]["nbgrader"]  # noqa: E731
    edit(own, lambda cells: grading(cells).update(points=9))
    newer(places.SHIPPED / LESSON)
    said = update_course(term.course)
    after = texts(own)
    assert (after["recap"], after["gain"]) == ("My recap.", "My words.") and "rules" not in after
    assert after["why-square"] == "New words." and "All that" in after["total_variance"]
    assert grading(json.loads(own.read_bytes())["cells"])["points"] == 9
    assert said.count("the cell") == 1 and "the cell recap has a new version" in said
    assert "Added solutions/unit2/08_boosting.ipynb." in said
    assert not any(
        (term.root / "solutions" / n).exists() for n in [LESSON, "unit2/07_real_data.ipynb"]
    )
    assert "A new recap." in next(term.root.glob("before-updates/*/conflicts.txt")).read_text()
    assert "Everything is up to date" in update_course(term.course)


IDS = st.lists(st.sampled_from("abcdefgh"), unique=True)


def cells_of(ids, changed=(), mark=""):
    def cell(name):
        grading = {"nbgrader": {"solution": True, "grade_id": name}} if name in "aceg" else {}
        return new_code_cell(name + mark * (name in changed), id=name, metadata=grading)

    return [cell(name) for name in ids]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(IDS, IDS, IDS, IDS, IDS, st.booleans(), st.booleans())
def test_a_merge_loses_nothing_and_a_second_changes_nothing(
    old, new, own, ours, theirs, for_instructor, ids_lost
):
    base, new = base_of(cells_of(old), for_instructor), cells_of(new, ours, " # new")
    written = [
        c.source for c in cells_of(own, theirs, " # own") if c.id in theirs or c.id not in old
    ]
    own = cells_of(own, theirs, " # own")
    for place, cell in enumerate(own if ids_lost else []):
        cell.update(id=f"lost{place}", metadata={})
    merged = Merge(own, new, base, for_instructor).cells
    sources = [cell["source"] for cell in merged]
    assert set(written) <= set(sources) and len({cell["id"] for cell in merged}) == len(merged)
    assert {cell.source for cell in new if cell.id not in [*old, *(c.id for c in own)]} <= {
        *sources
    }
    again = Merge(merged, new, base_of(new, for_instructor), for_instructor)
    assert not again.changes_text and not again.conflicts


@settings(derandomize=True, deadline=None)
@given(IDS, IDS, IDS, st.booleans())
def test_an_untouched_copy_becomes_the_new_version(old, new, ours, for_instructor):
    base, new = base_of(cells_of(old), for_instructor), cells_of(new, ours, " # new")
    merge = Merge(cells_of(old), new, base, for_instructor)
    assert merge.cells == new and not merge.conflicts
