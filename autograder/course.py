"""Open a course folder with the settings that nbgrader's own commands would use there."""

from contextlib import chdir
from pathlib import Path

from nbgrader.apps import NbGrader


class Problem(Exception):
    """Something for the instructor to put right. The message says what."""


def open_course(root: Path) -> NbGrader:
    """The result has `coursedir` and `config`."""
    if not (root / "nbgrader_config.py").exists():
        raise Problem(f"{root} has no nbgrader_config.py. Run this from the course's folder.")
    app = NbGrader()
    with chdir(root):
        app.initialize([], root=str(Path.cwd()))
    return app
