from datetime import datetime

import pytest
from classes import Notebook
from lms import made_up
from lms.made_up import Student

from autograder.course.problems import Problem

MARK = """UPDATE grade SET manual_score = 3, needs_manual_grade = 0
    WHERE needs_manual_grade AND notebook_id IN (SELECT n.id FROM submitted_notebook n
    JOIN submitted_assignment a ON a.id = n.assignment_id WHERE a.student_id != 'waiting')"""


def answered(term):
    return term.work("good", **{"a.ipynb": Notebook().write("why_not_impurity", "Because.")})


def test_a_canvas_class_from_download_to_upload(term):
    work = answered(term)
    students = [
        Student("good", "Al", "Lee, Jr.", work),
        Student("late", "=1+1", "@x;=2", work, late=True),
        Student("excused", "Ex", "Cused", work, late=True),
        Student("waiting", "Wai", "Ting", work),
        Student("blank", "Bl", "Ank", term.work("blank", **{"a.ipynb": Notebook(solved=False)})),
        Student("broken", "Bro", "Ken", term.work("broken", **{"a.zip": b"?"}), zipped=False),
        Student("away", "A", "Way"),
    ]
    term.roster(made_up.canvas_roster(term.root / "list.csv", students))
    term.deadline("2027-03-05 23:59", "America/New_York", "10%/day")
    for student in "excused", "away":
        term.deadline("2027-03-08 12:00", student=student)
    made_up.canvas_download(term.archive / "submissions.zip", students)
    term.collect()
    term.grade()
    term.sql(MARK)
    for moved in "2027-03-01 23:59", "2027-03-07 23:59":  # Canvas's tag holds wherever it lies
        term.deadline(moved)
        term.export()
        rows = {row["student_id"]: row for row in term.table("grades.csv")}
        assert {student: (row["score"], row["status"]) for student, row in rows.items()} == {
            "good": ("15", "marked"),
            "late": ("13.5", "marked"),
            "excused": ("15", "marked"),
            "waiting": ("", "not yet marked"),
            "blank": ("0", "marked"),
            "broken": ("", "unreadable"),
            "away": ("", "absent"),
        }
    assert rows["good"]["last_name"] == "Lee, Jr."
    assert (rows["late"]["first_name"], rows["late"]["last_name"]) == ("'=1+1", "'@x;'=2")
    points, *upload = term.table("grades-canvas.csv")
    assert list(points.items())[:3] == [("Student", "Points Possible"), ("ID", ""), ("Section", "")]
    scores = {row["ID"]: row["unit1"] for row in upload}
    assert scores == {"100": "15", "101": "13.5", "102": "15", "104": "0"}

    students[0].work = students[4].work
    made_up.canvas_download(term.archive / "again.zip", students, attempt=1)
    term.collect()
    term.export()
    statuses = {row["student_id"]: row["status"] for row in term.table("grades.csv")}
    assert statuses["good"] == "not graded"


def test_a_moodle_class_from_download_to_upload(term):
    work = answered(term)
    students = [
        Student("good", "Bo", "Wu", work, submitted=datetime(2027, 3, 5, 23, 59)),
        Student("late", "Bo", "Wu", work, submitted=datetime(2027, 3, 7, 0, 5)),
        Student("away", "A", "Way"),
    ]
    term.roster(made_up.moodle_worksheet(term.archive / "Grades.csv", students))
    term.deadline("2027-03-05 23:59", "America/New_York", "10%/day")
    made_up.moodle_download(term.archive / "a.zip", students)
    term.collect()
    term.grade()
    term.sql(MARK)
    term.export("--to=out.csv")
    most = term.results()["good"].max_score
    rows = term.table("out-moodle-unit1.csv")
    assert {row["Identifier"]: float(row["Grade"]) for row in rows} == pytest.approx(
        {"Participant 5500": 1500 / most, "Participant 5501": 1200 / most}, abs=0.0051
    )
    assert [list(row.values()) for row in term.table("out-moodle.csv")] == [
        ["good@example.edu", rows[0]["Grade"]],
        ["late@example.edu", rows[1]["Grade"]],
    ]


def test_an_unknown_unit_is_an_error(term):
    with pytest.raises(Problem, match="no unit called unit9"):
        term.export("--assignment=unit9")
