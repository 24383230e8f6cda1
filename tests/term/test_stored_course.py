"""A course folder that format 1 (commit 65e9512) wrote opens and grades with the same marks.

Its six made-up students came from Canvas. Ana's time was typed by hand, Bo is late and has an
override, Cy is unmarked, Di's notebook is damaged, Ed is absent, and Flo has an extension and a
damaged notebook that was taken out. The folder's grades.csv is what format 1 exported.
"""

import json
import shutil
from pathlib import Path

import pytest
from classes import Notebook
from students import texts
from terms import Term

from autograder.release.update import update_course
from forestlab.notebook.outline import HOME_OF
from forestlab.runtime import places
from forestlab.work.updating import update


@pytest.fixture
def stored(tmp_path, warm):
    shutil.unpack_archive(
        Path(__file__).with_name("stored") / "format-1.tar.xz", tmp_path, filter="data"
    )
    term = Term.at(tmp_path)
    term.configure("")
    return Term(tmp_path)


def marks(term):
    columns = "student_id", "raw_score", "late_submission_penalty", "score", "max_score", "status"
    return [[row[column] for column in columns] for row in term.table("grades.csv")]


def test_every_command_leaves_its_marks_as_they_were(stored):
    before = marks(stored)
    assert [row[-1] for row in before].count("marked") == 3
    for command in stored.export, stored.collect, stored.feedback, stored.grade, stored.regrade:
        command()
        stored.export()
        assert marks(stored) == before, command
    assert "Say more." in stored.page("ana")


def test_its_manual_marks_lapse_with_the_answer_or_the_points(stored):
    before = stored.exported()
    stored.download(
        {"ashana_100_99999999_a.ipynb": json.dumps(Notebook().write("why_not_impurity", "New."))}
    )
    stored.collect()
    assert stored.exported() == before | {"ana": "not graded"}
    stored.grade()
    assert stored.exported() == before | {"ana": "not yet marked"}
    (stored.archive / "a.zip").unlink()
    stored.collect()
    stored.grade()
    assert stored.exported() == before


def test_its_masters_and_its_students_notebooks_update_with_no_conflict(stored, tmp_path):
    before, lesson = marks(stored), "unit1/01_variance.ipynb"
    assert "the cell" not in update_course(stored.course)
    assert texts(stored.root / "solutions" / lesson) == texts(places.SOLUTIONS / lesson)
    stored.regrade()
    stored.export()
    assert marks(stored) == before
    work = tmp_path / "my-work"
    shutil.copytree(stored.folder("ana"), work / "unit1")
    own = texts(work / lesson)
    assert not update(work).conflicts
    answers = {name: own[name] for name in HOME_OF.keys() & own.keys()}
    assert texts(work / lesson) == texts(places.STUDENT_NOTEBOOKS / lesson) | answers


def test_a_change_to_its_master_is_seen(stored):
    master = stored.root / "solutions/unit1/01_variance.ipynb"
    master.write_text(master.read_text("utf-8").replace('"points": 4', '"points": 5'), "utf-8")
    assert stored.exported()["ana"] == "not graded"
    stored.regrade()
    assert stored.exported()["ana"] == "not yet marked"
