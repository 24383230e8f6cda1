"""Where the course's notebooks are installed, if they are: a hand-out comes without them."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
WHEEL_HOME = "forestlab_home"
START_PAGE = "start.ipynb"

# A wheel keeps its copy of course/ and solutions/ in a folder beside the packages.
HOME = PACKAGE.parent.parent if PACKAGE.parent.name == "course" else PACKAGE.parent / WHEEL_HOME
STUDENT_NOTEBOOKS = HOME / "course"
SOLUTIONS = HOME / "solutions"
