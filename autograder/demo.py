"""Grade a small made-up class in a scratch folder, with the real `nbgrader autograde`."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

from autograder.made_up import COMMON_SLIPS, hand_in
from forestlab import places

UNIT = "unit1"
CONFIG = """from autograder.config import configure

c = get_config()
configure(c)
c.Sandbox.confine = False  # only the course's own code runs here, so the demo works on any system
"""


def demo() -> None:
    root = Path(tempfile.mkdtemp(prefix="forestlab-demo-"))
    shutil.copytree(places.SOLUTIONS, root / "solutions")
    (root / "nbgrader_config.py").write_text(CONFIG)
    hand_in(root / "submitted/complete" / UNIT, UNIT)
    hand_in(root / "submitted/partly-wrong" / UNIT, UNIT, slips=COMMON_SLIPS)
    hand_in(root / "submitted/untouched" / UNIT, UNIT, solved=False)
    subprocess.run([sys.executable, "-m", "nbgrader", "autograde", UNIT], cwd=root, check=True)
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        for work in gradebook.assignment_submissions(UNIT):
            written = "written answers to mark" if work.needs_manual_grade else "nothing to mark"
            print(
                f"{work.student_id:14}{work.code_score:6.2f} of {work.max_code_score:g}; {written}"
            )
    print(f"The course folder is {root}")
