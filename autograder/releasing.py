"""Generate a unit's student notebooks, and register its cells in the gradebook."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import make_url, text
from traitlets.config import Config

from autograder.course import QUIET, Problem
from autograder.grading.master import masters_of
from autograder.grading.proving import prove_for_release
from forestlab import places
from forestlab.outline import UNITS

# nbgrader totals marks by these columns, and indexes none of them.
INDEXES = {"grade": "notebook_id", "comment": "notebook_id", "submitted_notebook": "assignment_id"}


def units(course: CourseDirectory) -> list[str]:
    notebooks = Path(course.root, course.source_directory).glob("[!.]*/*.ipynb")
    return sorted({notebook.parent.name for notebook in notebooks})


def require_unit(course: CourseDirectory, unit: str) -> None:
    if unit not in units(course):
        known = ", ".join(units(course)) or "none (is this the course's folder?)"
        raise Problem(f"No unit is called {unit}. Units: {known}")


def copy_of(course: CourseDirectory, **changes: str) -> CourseDirectory:
    return CourseDirectory(**course.trait_values(config=True) | changes)


@contextmanager
def staged_gradebook(course: CourseDirectory) -> Iterator[CourseDirectory]:
    """The course with a copy of its gradebook, which replaces the real one only if all goes well.
    The real one is locked meanwhile, so that no marker's work can be overwritten."""
    url = make_url(course.db_url)
    if url.get_backend_name() != "sqlite" or not url.database:
        raise Problem(
            "This command works only on an SQLite gradebook, as nbgrader makes by default."
        )
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(sqlite3.connect(url.database)) as lock,
        closing(sqlite3.connect(url.database)) as real,
        closing(sqlite3.connect(path := Path(scratch, "gradebook.db"))) as copy,
    ):
        try:
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            raise Problem("The gradebook is locked by another program. Close that.") from None
        real.backup(copy)
        yield copy_of(course, db_url=f"sqlite:///{path}")
        lock.rollback()
        copy.backup(real)


@contextmanager
def generated(course: CourseDirectory, config: Config, unit: str) -> Iterator[Path]:
    """Register the unit, and give its student notebooks in a scratch folder."""
    require_unit(course, unit)
    with Gradebook(course.db_url, course.course_id) as gradebook:
        gradebook.update_or_create_assignment(unit)
        for path in Path(course.format_path(course.source_directory, ".", unit)).glob("*.ipynb"):
            gradebook.update_or_create_notebook(path.stem, unit)
        for table, column in INDEXES.items():
            gradebook.db.execute(
                text(f"CREATE INDEX IF NOT EXISTS by_{table} ON {table} ({column})")
            )
        gradebook.db.commit()
    with tempfile.TemporaryDirectory() as scratch:
        staging = copy_of(
            course, release_directory=scratch, assignment_id=unit, notebook_id="*", student_id="*"
        )
        GenerateAssignment(staging, config=config, log=QUIET).start()
        yield Path(staging.format_path(scratch, ".", unit))


def add_package(folder: Path, unit: str) -> None:
    """With the notebooks as released, by which it tells a student's cells from the course's."""
    ignored = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
    shutil.copytree(places.PACKAGE, folder / "forestlab", ignore=ignored, dirs_exist_ok=True)
    sources = {other: places.STUDENT_NOTEBOOKS / other for other in UNITS} | {unit: folder}
    for name, source in sources.items():
        (originals := folder / "forestlab" / places.ORIGINALS / name).mkdir(
            parents=True, exist_ok=True
        )
        for notebook in source.glob("*.ipynb"):
            shutil.copy(notebook, originals)


def publish(course: CourseDirectory, unit: str, notebooks: Path) -> Path:
    released = Path(course.format_path(course.release_directory, ".", unit))
    shutil.rmtree(released, ignore_errors=True)
    shutil.copytree(notebooks, released)
    if released.resolve().parent != places.PACKAGE.parent:  # so that the exchange hands it out too
        add_package(released, unit)
    return released


def release(course: CourseDirectory, config: Config, unit: str) -> Path:
    with staged_gradebook(course) as staged, generated(staged, config, unit) as notebooks:
        prove_for_release(masters_of(course, config, unit), course, config)
        return publish(course, unit, notebooks)
