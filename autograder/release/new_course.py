"""Start a course folder of the instructor's own."""

import shutil
from pathlib import Path

from autograder.course.folder import open_course, units
from autograder.course.problems import Problem
from autograder.release import generate
from autograder.release.update import note_base
from forestlab.runtime import places

CONFIG = """from autograder.config import configure

c = get_config()
configure(c)

# Your own settings go below.
"""


def new_course(root: Path, only: list[str] | None = None, settings: str = "") -> None:
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise Problem(f"{root} already holds something. Name a new or an empty folder.")
    shutil.copytree(places.SHIPPED, root / "solutions", ignore=shutil.ignore_patterns(".*"))
    (root / "nbgrader_config.py").write_text(CONFIG + settings)
    note_base(root)
    app = open_course(root)
    for unit in only or units(app.coursedir):
        generate.release(app.coursedir, app.config, unit)
        (root / "downloaded" / unit / "archive").mkdir(parents=True)
