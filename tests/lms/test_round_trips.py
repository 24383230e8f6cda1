"""From each LMS's download, as it really names things, to what it makes of our uploads."""

import io
import time
import zipfile

import nbformat
import pytest
from lms import stand_ins
from terms import ROSTER, Term, both, from_canvas, lesson, zipped

from autograder.lms.canvas_columns import choose_column
from autograder.reports.class_report import write_report

ON_TIME, LATER = "Friday, 5 March 2027, 9:00 AM", "Tuesday, 9 March 2027, 9:00 AM"
MOODLE_NAME = "CS101_2026_27_S1-Unit 1-4711"


def worksheet(term, *rows, name=f"Grades-{MOODLE_NAME}-.csv", teams=False):
    """Each row is a number, a name, a status, a time and, with `teams`, a group."""
    header = "Identifier,Full name,Status,Last modified (submission)" + ",Group" * teams
    lines = [f"Participant {n}," + "".join(f'"{c}",' for c in row) + "20.000" for n, *row in rows]
    (term.archive / name).write_text("\n".join([f"{header},Maximum Grade", *lines]))


def from_moodle(name, number):
    return {f"{name}_{number}_assignsubmission_file/work.zip": zipped(both())}


def finish(term, *students):
    term.collect()
    said = term.said
    term.grade()
    for student in students:
        term.mark(student, 4)
    return said


def test_canvas_gets_its_own_column_and_points(marked):
    titles = {17: "Unit 1", 18: "Unit 10", 19: "Homework"}
    upload = marked.root / "grades-canvas.csv"
    assert stand_ins.canvas_grades(upload, titles) == {17: {101: 50, 102: 30}}
    marked.roster(
        ROSTER.replace("Unit 10 (18)", "Unit 1 quiz (18)").replace("Unit 1 (", "Unit 1: trees (")
    )
    assert "unit1 is not in Canvas's file" in marked.export()
    marked.roster(ROSTER.replace("Unit 1 (17)", "Homework (19)").replace("50.00", '"1.000,00"'))
    assert "it is a new one" in marked.export()
    choose_column(marked.course, "unit1", "homework")
    marked.export()
    assert stand_ins.canvas_grades(upload, titles) == {19: {101: 1000, 102: 600}}


def test_canvas_shows_returned_feedback_under_a_name_that_fits_it(marked):
    marked.download(
        {"wubo_LATE_102_7_a-1.ipynb": lesson("a", right=False)}, "submissions_2027_3_5.zip"
    )
    finish(marked)
    marked.submit("cy", both())
    marked.grade()
    assert "cy: to be marked: why" in marked.feedback()
    sent = {(101, 1): "work.zip", (102, 7): "a.ipynb"}
    comments = stand_ins.canvas_comments(marked.root / "uploads/unit1-canvas-feedback.zip", sent)
    assert b"10 of 10" in zipfile.ZipFile(io.BytesIO(comments[101][1])).read("feedback.html")
    nbformat.validate(notebook := nbformat.reads(comments[102][1].decode(), 4))
    assert "5.4 of 10" in notebook.cells[0].outputs[0].data["text/html"]
    report = write_report(marked.course, marked.config, "unit1").read_text("utf-8")
    assert "late by an unknown time" in report and "to be marked: why" in report
    marked.export()
    assert [row["timestamp"] for row in marked.table("grades.csv")] == ["", "", ""]


def test_a_canvas_group_waits_for_its_list_and_then_shares_one_mark(tiny):
    tiny.download({"teama_102_5_work.zip": zipped(both())} | from_canvas("cy", both()))
    assert "teama is not the name of 102 (Bo Wu). If it is a group's" in tiny.collect()
    assert not tiny.folder("bo").exists()
    (tiny.archive / "Project groups.csv").write_text(
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Ash, Ana",101,,ana,A,Team A,7,\n"Wu, Bo",102,,bo,A,Team A,7,\n"Diaz, Cy",103,,cy,A,,,\n'
    )
    finish(tiny, "bo")
    assert tiny.exported() == {"ana": 10, "bo": 10, "cy": "not yet marked"}
    tiny.appeal("ana", "why", 2, "On a second reading.")
    tiny.appeal("ana", "square", reason="A private matter.", excuse=True)
    assert tiny.exported() == {"ana": 7.14, "bo": 8, "cy": "not yet marked"}
    tiny.feedback()
    path = tiny.root / "uploads/unit1-canvas-feedback.zip"
    [(_, packed)] = stand_ins.canvas_comments(path, {(102, 5): "work.zip"}).values()
    page = zipfile.ZipFile(io.BytesIO(packed)).read("feedback.html").decode()
    assert "8 of 10" in page and "second reading" in page and "private" not in page


def test_a_moodle_teams_number_is_not_a_participants(tiny):
    tiny.download(from_moodle("Team A", 12), f"{MOODLE_NAME}.zip")
    rows = [(10, "Ana Ash", "Team A"), (11, "Bo Wu", "Team A"), (12, "Cy Diaz", "Team B")]
    worksheet(tiny, *((n, name, "Submitted", ON_TIME) for n, name, _ in rows))
    with pytest.raises(Exception, match="Nothing was collected"):
        tiny.collect()
    assert "If it is a team's" in tiny.said
    worksheet(tiny, *((n, name, "Submitted", LATER, team) for n, name, team in rows), teams=True)
    finish(tiny, "ana")
    assert tiny.exported() == {"ana": 6, "bo": 6, "cy": "absent"}
    tiny.feedback()
    files = stand_ins.moodle_files(tiny.root / "uploads/unit1-moodle-feedback.zip", {12})
    assert "feedback for Team A" in files[12]


def test_moodles_reopenings_extensions_maximum_and_dates(tiny):
    tiny.download(
        from_moodle("Ana Ash", 10) | from_moodle("Bo Wu", 11) | from_moodle("Cy Diaz", 12)
    )
    extended = f"Submitted for grading - Extension granted until: {LATER.replace('9:', '11:')} - "
    rows = [(10, "Ana Ash", "Reopened - ", LATER), (11, "Bo Wu", extended, LATER)]
    worksheet(tiny, *rows, (12, "Cy Diaz", "Submitted for grading - 3 days late", LATER))
    assert "1 have no known time" in finish(tiny, "ana", "bo", "cy")
    tiny.sql("UPDATE grade SET extra_credit = 1 WHERE manual_score = 4")
    assert tiny.exported() == {"ana": 11, "bo": 11, "cy": 6.6}
    assert "is unknown, so it is not late: ana" in tiny.said and "above it: ana, bo" in tiny.said
    upload = tiny.root / "grades-moodle-unit1.csv"
    assert stand_ins.moodle_grades(upload, 20, time.time() - 600) == {10: 20, 11: 20, 12: 13.2}
    assert stand_ins.moodle_grades(upload, 20, time.time() + 600) == {}
    tiny.feedback()
    files = stand_ins.moodle_files(tiny.root / "uploads/unit1-moodle-feedback.zip", {10, 11, 12})
    assert [name in files[n] for n, name in [(10, "Ana"), (11, "Bo"), (12, "Cy")]] == [True] * 3


def test_a_deadline_with_no_zone_holds_back_marks_that_it_could_change(tiny):
    (tiny.root / "deadlines.json").unlink()  # as after `nbgrader db assignment add --duedate`
    tiny.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    tiny = Term(tiny.root)
    tiny.download(from_moodle("Ana Ash", 10))
    worksheet(tiny, (10, "Ana Ash", "Submitted", LATER))
    assert "--zone" in finish(tiny, "ana")
    assert tiny.exported()["ana"] == "not graded" and "--zone" in tiny.said
    tiny.deadline(zone="Europe/Berlin")
    assert tiny.exported()["ana"] == 0


def test_a_worksheet_and_a_download_from_different_days_are_named(tiny):
    tiny.download(from_moodle("Ana Ash", 10))
    worksheet(tiny, (10, "Ana Ash", "Submitted", ON_TIME))
    finish(tiny, "ana")
    reopened = f"Reopened - Extension granted until: {LATER}"
    worksheet(tiny, (10, "Ana Ash", "Submitted", "Sunday, 7 March 2027, 9:00 AM"), name="2.csv")
    worksheet(tiny, (10, "Ana Ash", reopened, LATER), name="3.csv")
    assert "ana: a later time but the same work" in tiny.collect()
    assert tiny.exported()["ana"] == 8
    tiny.download({"Ana Ash_10_assignsubmission_file/a.ipynb": lesson("a", essay="New.")}, "b.zip")
    assert "ana: other work but the same time" in tiny.collect()
    for path in tiny.archive.glob("*.csv"):
        path.unlink()
    tiny.export()
    assert not (tiny.root / "grades-moodle-unit1.csv").exists()


def test_an_older_moodle_gives_each_member_a_folder(tiny):
    members = [(10, "Ana Ash"), (11, "Bo Wu")]
    worksheet(tiny, *((*one, "Submitted", ON_TIME, "Team A") for one in members), teams=True)
    tiny.download(from_moodle("Team A-Ana Ash", 10) | from_moodle("Team A-Bo Wu", 11))
    finish(tiny, "bo")
    assert tiny.exported() == {"ana": 10, "bo": 10, "cy": "absent"}


def test_a_download_that_the_browser_unpacked(tiny):
    with zipfile.ZipFile(io.BytesIO(zipped(from_moodle("Ana Ash", 10)))) as download:
        download.extractall(tiny.archive / MOODLE_NAME)
    assert "1 collected" in tiny.collect()


def test_many_files_of_one_name_are_all_kept(tiny):
    with pytest.warns(UserWarning), zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for number in range(300):
            archive.writestr("data.csv", str(number))
    tiny.download({"wubo_102_1_work.zip": packed.getvalue()})
    tiny.collect()
    assert len(set(tiny.files("bo").values())) == 300
