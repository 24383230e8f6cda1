"""Grade a small made-up class in a scratch folder, with the real `nbgrader autograde`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.course.folder import open_course
from autograder.demo.answers import COMMON_SLIPS, hand_in
from autograder.release.new_course import new_course
from autograder.reports.class_report import write_report
from autograder.results.standing import results

UNIT = "unit1"
ANYWHERE = "c.Sandbox.confine = False  # only the course's own code runs in this demo\n"


def grade_a_class() -> None:
    root = Path(tempfile.mkdtemp(prefix="forestlab-demo-"))
    new_course(root, [UNIT], ANYWHERE)
    hand_in(root / "submitted/complete" / UNIT, UNIT)
    hand_in(root / "submitted/partly-wrong" / UNIT, UNIT, slips=COMMON_SLIPS)
    hand_in(root / "submitted/untouched" / UNIT, UNIT, solved=False)
    for step in "autograde", "generate_feedback":
        subprocess.run([sys.executable, "-m", "nbgrader", step, UNIT], cwd=root, check=True)
    app = open_course(root)
    print("\nAutomatic marks. The written answers, which a person marks, would add to them.")
    for result in results(app.coursedir, app.config, UNIT):
        print(f"  {result.student.id:14}{result.score:6.2f}")
    print(f"The class report: {write_report(app.coursedir, app.config, UNIT).as_uri()}")
