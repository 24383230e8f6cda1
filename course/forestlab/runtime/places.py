"""Where the course's own notebooks are installed. A hand-out comes without the solutions."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
WHEEL_HOME = "forestlab_home"
START_PAGE = "start.ipynb"

# A wheel keeps its copy of course/ and solutions/ in a folder beside the packages.
HOME = PACKAGE.parent.parent if PACKAGE.parent.name == "course" else PACKAGE.parent / WHEEL_HOME
# A hand-out has no course/. Its package holds the notebooks as they were handed out.
ORIGINALS = "originals"
STUDENT_NOTEBOOKS = PACKAGE / ORIGINALS if (PACKAGE / ORIGINALS).is_dir() else HOME / "course"
SOLUTIONS = HOME / "solutions"
