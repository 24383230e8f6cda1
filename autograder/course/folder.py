"""A course folder: its settings, its units, and where a student's files lie."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.apps import NbGrader
from nbgrader.coursedir import CourseDirectory

from autograder.course.plan import Plan, plan_of
from autograder.course.problems import Problem


def open_course(root: Path) -> NbGrader:
    """Return an app with the `coursedir` and `config` that nbgrader's commands use in `root`."""
    if not (root / "nbgrader_config.py").exists():
        raise Problem(f"{root} has no nbgrader_config.py. Run this from the course's folder.")
    app = NbGrader()
    with chdir(root):
        app.initialize([], root=str(Path.cwd()))
    return app


def units(course: CourseDirectory, pattern: str = "*") -> list[str]:
    """The assignments that are taught and that a pattern fits, or else the pattern as a name."""
    return [name for name in plan_of(course).taught if fnmatch(name, pattern)] or [pattern]


def require_unit(course: CourseDirectory, unit: str) -> None:
    plan_of(course).assignment(unit)


def orphans(course: CourseDirectory, plan: Plan) -> list[str]:
    """Name the assignments for which work was handed in, but which the course no longer has."""
    folders = Path(course.root, course.submitted_directory).glob("*/[!.]*/*.ipynb")
    return [
        f"Work was handed in for {name}, which is no longer in the course, so its marks are left "
        "out. They are kept under that name, and come back when an assignment has it again."
        for name in sorted({path.parent.name for path in folders} - plan.assignments.keys())
    ]


def submitted(course: CourseDirectory, student: str, unit: str) -> Path:
    return Path(course.format_path(course.submitted_directory, student, unit))


def autograded(course: CourseDirectory, student: str, unit: str) -> Path:
    return Path(course.format_path(course.autograded_directory, student, unit))


@contextmanager
def changing(course: CourseDirectory, unit: str) -> Iterator[None]:
    """Lock a unit, so that one command at a time changes it.

    The next command waits its turn. Formgrader is refused instead, since it must not block.
    """
    require_unit(course, unit)
    lock = FileLock(Path(course.root, f".{unit}.lock"), is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        busy = f"Another command is changing {unit}."
        with suppress(RuntimeError):
            asyncio.get_running_loop()  # formgrader's, which must go on saving marks
            raise Problem(f"{busy} Try again when it has ended.") from None
        print(f"{busy} Waiting for it to end.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
