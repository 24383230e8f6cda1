"""Out to students, and back."""

import json
import os
import subprocess
import sys

import pytest
from classes import Course, Notebook
from students import Student

from autograder.course.folder import open_course
from autograder.course.problems import Problem
from autograder.release.handout import hand_out
from autograder.release.new_course import new_course


def test_a_hand_out_runs_alone_and_holds_only_the_chosen_answers(tmp_path):
    course = Course(tmp_path / "course", notebooks=["01_variance", "02_splits"])
    (course.root / "solutions/unit1/unit1-work.zip").write_bytes(b"answers")
    app = open_course(course.root)
    with pytest.raises(Problem, match="No stand-in for varience"):
        hand_out(app.coursedir, app.config, "unit1", ["varience"])
    student, folder = Student(tmp_path), tmp_path / "unit1"
    assert "Added" in student.start(hand_out(app.coursedir, app.config, "unit1", ["variance"])[0])
    assert set(os.listdir(folder)) == {
        *["01_variance.ipynb", "02_splits.ipynb", "forestlab", "stand-ins.json"],
        *["START_HERE.ipynb", "START_HERE.txt", ".newest-hand-out"],
    }
    assert list(json.loads((folder / "stand-ins.json").read_bytes())) == ["variance"]
    for notebook in folder.rglob("*.ipynb"):
        assert not any(word in notebook.read_text("utf-8") for word in ["BEGIN", "assert "])
    code = "carry_forward('02_splits'); solution('variance'); print('result', variance([1, 3]))"
    said = student.run("unit1", code)
    assert "comes without solutions" in said and "result 1.0" in said


def test_a_new_course_never_replaces_anything(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(Problem, match="already holds"):
        new_course(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader has no exchange on Windows")
def test_the_exchange_carries_a_unit_out_and_feedback_back(tmp_path):
    (exchange := tmp_path / "exchange").mkdir()
    (student := tmp_path / "student").mkdir()
    settings = (
        f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}"
    )
    course = Course(tmp_path / "course", settings=settings)
    (student / "nbgrader_config.py").write_text(
        f"c.CourseDirectory.course_id = 'forestlab'\n{settings}"
    )
    app = open_course(course.root)
    hand_out(app.coursedir, app.config, "unit1", [])

    def run(folder, *steps):
        # In one process, since nbgrader is slow to start.
        script = (
            "from nbgrader.apps import NbGraderApp\n"
            f"for step in {steps}:\n"
            "    app = NbGraderApp()\n    app.initialize([step, 'unit1'])\n"
            "    app.subapp.start()\n    type(app.subapp).clear_instance()\n"
        )
        subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)

    run(course.root, "release_assignment")
    run(student, "fetch_assignment")
    assert (student / "unit1/forestlab/marking.py").exists()
    (student / "unit1/01_variance.ipynb").write_text(json.dumps(Notebook()))
    run(student, "submit")
    run(course.root, "collect", "autograde", "generate_feedback", "release_feedback")
    run(student, "fetch_feedback")
    [page] = student.glob("unit1/feedback/*/01_variance.html")
    assert "12 of 16 points" in page.read_text("utf-8")
