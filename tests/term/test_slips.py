"""An instructor's usual slips end in right marks, or in a refusal with a way out that works."""

import json
import shutil
import sqlite3
import subprocess
import sys

import pytest
from classes import Notebook
from nbgrader.apps import NbGraderAPI
from terms import ROSTER, Term, both, from_canvas, lesson, zipped

from autograder.course.folder import changing
from autograder.course.problems import Problem, explanation
from autograder.lms.deadlines import set_deadline
from autograder.release.generate import release
from autograder.reports.class_report import write_report
from forestlab.runtime.places import SOLUTIONS

AS_MARKED = {"ana": 10, "bo": 6, "cy": "absent"}


def refusal(command):
    with pytest.raises(Problem) as failure:
        command()
    assert (message := explanation(failure.value)) and len(message.splitlines()) <= 2
    return message


def test_a_wrong_download_is_undone_by_removing_it(marked):
    wrong = from_canvas("ana", both(right=False, essay="Other."), 9, late=True)
    marked.download(wrong | from_canvas("cy", both(), 8), "wrong.zip")
    marked.collect()
    marked.grade()
    assert marked.exported()["ana"] == "not yet marked" and "confirm or change" in marked.said
    (marked.archive / "wrong.zip").unlink()
    assert "cy: no download holds their work" in marked.collect()
    assert marked.exported()["ana"] == "not graded"
    marked.grade()
    assert marked.exported() == AS_MARKED and "cy: has marks for work" in marked.said
    assert len(list(marked.root.glob("downloaded/unit1/superseded/cy/*"))) == 2


def test_another_units_download_is_never_taken_for_this_ones(term):
    term.roster(ROSTER)
    term.deadline("2027-03-05 23:59", "UTC", "zero")
    (term.root / "solutions/unit1/06_reflections.ipynb").write_bytes(
        (SOLUTIONS / "unit1/06_reflections.ipynb").read_bytes()
    )
    other = {"08.ipynb": json.dumps(Notebook("08_boosting", unit="unit2"))}
    term.download(from_canvas("bo", other, 9, late=True), "unit2.zip")
    assert "bo: no notebook of unit1 in 08.ipynb" in term.collect()
    term.download(from_canvas("bo", {"01.ipynb": json.dumps(Notebook())}))
    term.collect()
    assert set(term.files("bo")) == {"01.ipynb"}


def test_what_the_instructor_mends_by_hand_stays_mended(marked):
    (marked.folder("bo") / "a.ipynb").write_bytes(lesson("a"))
    (marked.folder("bo") / "timestamp.txt").write_text("2027-03-07 09:00:00-05:00")
    (marked.folder("ana") / "b.ipynb").unlink()
    marked.download(from_canvas("bo", {"b.ipynb": lesson("b", right=False)}, 9), "wrong.zip")
    assert "was for other work" in marked.collect()
    (marked.archive / "wrong.zip").unlink()
    marked.collect()
    marked.grade()
    assert marked.exported() == {"ana": 7, "bo": 7.2, "cy": "absent"}


def test_a_typed_time_that_could_be_misread_holds_the_mark_back(marked):
    for text in "06/03/2027 09:00", "2027-03-06 02:00", "2027-03-05 22:00 PST", "soon":
        (marked.folder("ana") / "timestamp.txt").write_text(text)
        assert marked.exported()["ana"] == "not graded" and "could be misread" in marked.said


def test_without_the_receipts_a_mended_file_is_named_and_a_typed_time_kept(marked):
    (marked.folder("bo") / "a.ipynb").write_bytes(lesson("a"))
    (marked.folder("bo") / "timestamp.txt").write_text("2027-03-06 09:00-05:00")
    (marked.root / "downloaded/unit1/collected.json").unlink()
    assert "bo: a.ipynb was from no download" in marked.collect()
    assert marked.exported()["bo"] == 5.4


def test_taking_out_a_students_only_file_makes_them_absent(marked):
    marked.download(from_canvas("cy", {"a.ipynb": b"{"}), "b.zip")
    marked.collect()
    (marked.folder("cy") / "a.ipynb").unlink()
    marked.collect()
    assert marked.exported() == AS_MARKED


def test_a_question_that_is_put_back_without_a_regrade_is_not_marked_zero(marked):
    (marked.root / "solutions/unit1/a.ipynb").write_text(
        json.dumps((book := json.loads(lesson("a", master=True))) | {"cells": book["cells"][:2]})
    )
    release(marked.course, marked.config, "unit1")
    marked.set_master("a")
    release(marked.course, marked.config, "unit1")
    assert marked.exported()["ana"] == "not graded"
    marked.grade()
    assert marked.exported() == AS_MARKED


def test_a_later_zip_that_will_not_open_holds_the_mark_back(marked):
    marked.download({"ashana_LATE_101_9_work.zip": b"?"}, "b.zip")
    marked.collect()
    marked.grade()
    assert marked.exported()["ana"] == "unreadable"
    (marked.folder("ana") / "work.zip").unlink()
    marked.grade()
    assert marked.exported() == AS_MARKED


def test_another_units_zone_and_policy_leave_this_one_alone(marked):
    shutil.copytree(marked.root / "solutions/unit1", marked.root / "solutions/unit2")
    before = marked.deadline()
    set_deadline(marked.course, marked.config, "unit2", "2027-04-01 12:00", "Asia/Tokyo", "zero")
    assert marked.deadline("2027-03-09 12:00", student="cy").startswith(before)
    (marked.folder("ana") / "timestamp.txt").write_text("2027-03-06 00:30:00 -0500")
    assert marked.exported()["ana"] == 9


def test_a_course_can_be_renamed(marked):
    marked.configure("c.CourseDirectory.course_id = 'trees'")
    assert "7 March" in Term(marked.root).deadline("2027-03-07 12:00")


def test_work_that_changes_outside_any_download_is_not_exported_with_its_old_mark(marked):
    (marked.folder("ana") / "b.ipynb").write_bytes(lesson("b", right=False))
    assert marked.exported()["ana"] == "not graded" and "ana: the work as it is now" in marked.said
    assert "ana" not in str(marked.table("grades-canvas.csv")).lower()


def test_a_resubmission_that_cannot_be_read_has_no_final_mark(marked):
    marked.download(from_canvas("ana", {"a.ipynb": b"{"}, 9), "b.zip")
    marked.collect()
    marked.grade()
    assert marked.exported()["ana"] == "unreadable" and marked.points("ana") == 6


def test_a_dropped_question_counts_for_nobody_until_it_is_back(marked):
    marked.download(from_canvas("cy", both()), "b.zip")
    marked.collect()
    marked.set_master("a", worth=0)
    assert marked.exported()["ana"] == "not graded" and "autograder regrade" in marked.said
    marked.regrade()
    assert marked.exported() == {"ana": 6, "bo": 3, "cy": 6}
    marked.set_master("a")
    marked.regrade()
    assert marked.exported() == AS_MARKED | {"cy": "not yet marked"}


def test_marks_given_on_other_points_wait_until_they_are_scaled(marked):
    marked.set_master("a", worth=2)
    assert "ana, bo: the answer, its test or its points changed" in marked.regrade()
    assert marked.exported()["bo"] == "not yet marked"
    marked.regrade(scale_marks=True)
    marked.grade()
    assert marked.exported() == {"ana": 8, "bo": 4.5, "cy": "absent"}


@pytest.mark.parametrize(("override", "outcome"), [(1, "not yet marked"), (3, 9)])
def test_an_override_on_a_test_that_is_then_relaxed(marked, override, outcome):
    marked.mark("bo", override, "double-test")
    marked.set_master("a", strict=False)
    assert ("bo: the answer, its test" in marked.regrade()) == (override == 1)
    assert marked.exported()["bo"] == outcome


def test_a_lesson_can_be_removed_and_put_back_with_its_marks(marked, capsys):
    (marked.root / "solutions/unit1/a.ipynb").unlink()
    assert "autograder regrade" in refusal(marked.grade)
    marked.regrade()
    assert "no longer count, for ana, bo" in capsys.readouterr().err
    assert marked.exported() == {"ana": 3, "bo": 3, "cy": "absent"}
    marked.set_master("a")
    marked.regrade()
    assert marked.exported() == AS_MARKED


def test_a_stray_notebook_in_the_master_is_no_dead_end(marked):
    stray = marked.root / "solutions/unit1/Untitled.ipynb"
    stray.write_text('{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}')
    release(marked.course, marked.config, "unit1")
    stray.unlink()
    release(marked.course, marked.config, "unit1")
    assert marked.exported() == AS_MARKED
    shutil.copy(stray.with_stem("a"), stray.with_stem("a-Copy1"))
    assert "count its lesson twice" in refusal(marked.regrade)
    stray.with_stem("a-Copy1").write_text("")
    stray.with_stem("a-Copy1").rename(stray)
    assert "Untitled.ipynb cannot be used" in refusal(marked.regrade)


@pytest.mark.parametrize("content", ["", "{}", "[]", '{"format": 9}', '{"notebooks": {"a": 1}}'])
def test_a_damaged_record_is_rebuilt_and_never_read_as_zero(marked, content):
    marked.submit("cy", {"a.ipynb": b"{"})
    marked.grade()
    for student in "ana", "cy":
        (marked.folder(student, "autograded") / "record.json").write_text(content)
    assert marked.exported() == {"ana": "not graded", "bo": 6, "cy": "not graded"}
    marked.grade()
    assert marked.exported() == AS_MARKED | {"cy": "unreadable"}
    assert "could not be read" in marked.marked("cy", "a")
    listed = NbGraderAPI(marked.course, config=marked.config).get_notebook_submissions("unit1", "a")
    assert [one["student"] for one in listed if one["flagged"]] == ["cy"]


def test_damaged_files_are_refused_with_a_way_out(marked):
    (marked.root / "downloaded/unit1/collected.json").write_text('{"ana": 7}')
    assert "zip_collect" in refusal(marked.export)
    assert "0 collected, 2 unchanged" in marked.collect()
    for name in "roster.json", "canvas.json", "deadlines.json":
        (marked.root / name).write_text("[")
        assert f"{name} is damaged" in refusal(marked.export)
        (marked.root / name).unlink()
        marked.roster(ROSTER)
        assert marked.exported() == AS_MARKED


def test_a_lost_gradebook_is_refused_until_it_is_made_anew(marked):
    (marked.root / "gradebook.db").write_bytes(b"?" * 5000)
    assert "gradebook is damaged" in refusal(marked.grade)
    (marked.root / "gradebook.db").unlink()
    assert "gradebook is missing" in refusal(marked.grade)
    release(marked.course, marked.config, "unit1")
    marked.roster(ROSTER)
    assert "its deadline is gone" in refusal(marked.export)
    marked.deadline("2027-03-05 23:59")
    marked.grade()
    assert marked.exported() == {"ana": "not yet marked", "bo": "not yet marked", "cy": "absent"}


def test_an_older_gradebook_is_not_taken_for_the_present_one(marked):
    backup = (marked.root / "gradebook.db").read_bytes()
    marked.submit("bo", both())
    marked.grade()
    (marked.root / "gradebook.db").write_bytes(backup)
    assert marked.exported()["bo"] == "not graded"
    marked.grade()
    assert marked.exported()["bo"] == 9


def test_asking_for_results_writes_nothing(marked):
    (marked.folder("ana") / "timestamp.txt").write_text("2027-03-06 12:00:00 UTC")
    other_program = sqlite3.connect(marked.root / "gradebook.db")
    other_program.execute("BEGIN IMMEDIATE")
    kept = [path for path in marked.root.rglob("*.*") if path.suffix in (".db", ".json")]
    before = [path.stat().st_mtime_ns for path in kept]
    assert marked.exported()["ana"] == 9
    write_report(marked.course, marked.config, "unit1")
    marked.feedback()
    marked.deadline()
    other_program.close()
    assert [path.stat().st_mtime_ns for path in kept] == before


def test_work_in_a_folder_called_forestlab_counts_but_the_package_does_not(tiny):
    package = {"forestlab/marking.py": "", "forestlab/originals/b.ipynb": lesson("b")}
    files = {f"forestlab/{name}": content for name, content in package.items()}
    tiny.download(from_canvas("ana", files | {"forestlab/a.ipynb": lesson("a")}))
    tiny.collect()
    tiny.submit("bo", {name: bytes(c or b"") for name, c in files.items()})
    tiny.submit("bo", {"forestlab/a.ipynb": lesson("a")})
    tiny.grade()
    assert tiny.points("ana") == tiny.points("bo") == 3


def test_formgraders_buttons_do_what_the_commands_do(marked):
    buttons = NbGraderAPI(marked.course, config=marked.config)
    (marked.root / "solutions/unit1/unit1-work.zip").write_bytes(zipped({}))
    assert buttons.generate_assignment("unit1")["success"]
    released = {path.name for path in (marked.root / "course/unit1").iterdir()}
    assert released == {"a.ipynb", "b.ipynb", "forestlab"}
    assert buttons.get_source_assignments() == {"unit1"}
    assert buttons.autograde("unit1", "bo")["success"] and marked.exported() == AS_MARKED
    marked.set_master("a", right=False)
    assert buttons.generate_assignment("unit1")["error"].startswith("The master's own answers")


def test_commands_take_turns_and_refuse_without_a_traceback(marked):
    def start(*words):
        command = [sys.executable, "-m", *words]
        return subprocess.Popen(command, cwd=marked.root, stderr=subprocess.PIPE, text=True)

    (marked.root / "reports").touch()
    with changing(marked.course, "unit1"):
        second = start("nbgrader", "zip_collect", "unit1")
        assert any("Waiting for it to end" in line for line in second.stderr)
    assert "0 collected, 2 unchanged" in second.communicate()[1]
    for words, cause in [
        (["nbgrader", "zip_collect", "unit9"], "No unit or assignment is called unit9"),
        (["nbgrader", "export", "--to=reports/grades.csv"], "run the command again"),
        (["autograder", "report", "unit1"], "run the command again"),
    ]:
        said = (process := start(*words)).communicate()[1]
        assert process.returncode == 1 and cause in said and "Traceback" not in said


def test_an_excused_exercise_is_left_out_and_the_rest_scaled(marked):
    with pytest.raises(Problem, match="--reason"):
        marked.appeal("bo", "double", excuse=True)
    with pytest.raises(Problem, match="Choose from: double, why, square"):
        marked.appeal("bo", "dubble", reason="Ill.", excuse=True)
    assert "8.57 of 10" in marked.appeal("bo", "double", reason="You were ill.", excuse=True)
    marked.feedback()
    assert all(words in marked.page("bo") for words in ["excused", "You were ill.", "6 of the 7"])
    marked.appeal("bo", "double", undo=True, excuse=True)
    assert marked.exported() == AS_MARKED


def test_an_adjustment_is_shown_with_its_reason_and_lapses_with_the_answer(marked):
    with pytest.raises(Problem, match="from 0 to 3"):
        marked.appeal("bo", "double", 30, "A slip.")
    marked.appeal("bo", "why", 1, "First thoughts.")
    marked.appeal("bo", "why", 4, "Second thoughts.")
    marked.appeal("bo", "why", undo=True)
    assert marked.exported() == AS_MARKED
    marked.appeal("bo", "double", 2, "The *method* is right.")
    marked.feedback()
    for words in "8 of 10", "changed by hand. The tests gave 0", "<em>method</em>", "ZeroDivision":
        assert words in marked.page("bo")
    report = write_report(marked.course, marked.config, "unit1").read_text("utf-8")
    assert "double is adjusted to 2: The *method*" in report
    marked.submit("bo", {"a.ipynb": lesson("a", right=False).replace(b"+ 4", b"+ 5")})
    marked.grade()
    assert marked.exported()["bo"] == "not yet marked"
    marked.appeal("bo", "double", undo=True)
    assert marked.exported() == AS_MARKED
