"""docs/teaching.md from top to bottom, through the real commands."""

import csv
import json
import subprocess
import sys
import zipfile

from answers import points_in
from classes import Course, Notebook
from lms.made_up import Student, canvas_download, canvas_roster

from autograder.demo.answers import COMMON_SLIPS, hand_in

PACK = "from forestlab import hand_in; hand_in('unit1')"


def test_from_roster_to_grades(tmp_path):
    root, automatic = tmp_path / "course", points_in("unit1")
    most = points_in("unit1", ["test", "written"])
    bos = round((most - 5) * 0.9, 2)  # all but `variance`, less a tenth

    def run(*words, cwd=root):
        done = subprocess.run([sys.executable, *words], cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    def autograder(*words):
        return run("-m", "autograder", *words)

    def nbgrader(*words):
        return run("-m", "nbgrader", *words)

    run("-m", "autograder", "new", root, cwd=tmp_path)
    course = Course.at(root)
    course.configure("")
    students = [
        Student("ana", "Ana", "Lee, Jr.", tmp_path / "upload", zipped=False),
        Student("bo", "Bo", "=Wu", tmp_path / "bo", late=True),
        Student("cy", "Cy", "<b>Diaz", tmp_path / "cy", zipped=False),
        Student("di", "Di", "Okoro"),
    ]
    autograder("roster", canvas_roster(tmp_path / "roster.csv", students))
    due = ["2027-03-05 23:59", "--zone", "America/New_York", "--late", "10%/day"]
    assert "Friday" in autograder("deadline", "unit1", *due)
    assert not any("<" in name for (name,) in course.sql("SELECT last_name FROM student"))

    autograder("handout", "unit1")
    with zipfile.ZipFile(root / "handouts/unit1.zip") as handout:
        handout.extractall(tmp_path / "ana")
    hand_in(tmp_path / "ana/unit1", "unit1")
    assert f"{automatic} of {automatic} automatic points" in run(
        "-c", PACK, cwd=tmp_path / "ana/unit1"
    )
    (tmp_path / "upload").mkdir()
    (tmp_path / "ana/unit1/unit1-work.zip").rename(tmp_path / "upload/unit1-work.zip")
    hand_in(tmp_path / "bo", "unit1", slips={"variance": COMMON_SLIPS["variance"]})
    (tmp_path / "cy").mkdir()
    (tmp_path / "cy/01_variance.ipynb").write_text(json.dumps(Notebook())[:500])

    canvas_download(root / "downloaded/unit1/archive/submissions.zip", students)
    nbgrader("zip_collect", "unit1")
    summary = nbgrader("autograde", "unit1")
    assert "3 graded" in summary and "cy: unreadable" in summary

    # As formgrader would; tests/browser marks through its pages.
    course.sql(
        """UPDATE grade SET needs_manual_grade = 0, manual_score = (SELECT max_score FROM
        grade_cells WHERE grade_cells.id = cell_id) WHERE auto_score IS NULL"""
    )
    autograder("report", "unit1")
    report = (root / "reports/unit1.html").read_text("utf-8")
    assert all(words in report for words in ["1 absent", "1 unreadable", "late by", "n − 1"])
    assert "with 2 pages" in autograder("feedback", "unit1")
    page = course.folder("bo", "feedback") / "feedback.html"
    assert f"{bos:g} of {most}" in page.read_text("utf-8")

    master = root / "solutions/unit1/01_variance.ipynb"
    master.write_text(master.read_text("utf-8").replace('"points": 2', '"points": 3', 1), "utf-8")
    moved = autograder("regrade", "unit1")
    assert "ana (" in moved and f"{most} -> {most + 1}" in moved and "bo (" not in moved
    assert f"{bos:g} of {most + 1}" in page.read_text("utf-8")

    nbgrader("export", "--assignment", "['unit1']")
    with (root / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    assert [(rows[one.login]["status"], rows[one.login]["score"]) for one in students] == [
        ("marked", f"{most + 1}"),
        ("marked", f"{bos:g}"),
        ("unreadable", ""),
        ("absent", ""),
    ]
    assert rows["bo"]["last_name"] == "'=Wu"
