"""Generate a unit's student notebooks, and register its cells in the gradebook."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

QUIET = logging.getLogger(__name__)  # passes on warnings and errors, but not a line for each file


def units(course: CourseDirectory) -> list[str]:
    notebooks = Path(course.root, course.source_directory).glob("[!.]*/*.ipynb")
    return sorted({notebook.parent.name for notebook in notebooks})


@contextmanager
def _generated(course: CourseDirectory, config: Config, unit: str) -> Iterator[Path]:
    """In a scratch folder, so that a failure leaves the released unit alone."""
    with tempfile.TemporaryDirectory() as scratch:
        staging = CourseDirectory(config=config, root=course.root)
        staging.release_directory, staging.assignment_id, staging.notebook_id = scratch, unit, "*"
        converter = GenerateAssignment(staging, config=config, log=QUIET)
        converter.start()
        yield Path(staging.format_path(scratch, ".", unit))


def register(course: CourseDirectory, config: Config, unit: str) -> None:
    with _generated(course, config, unit):
        pass


def release(course: CourseDirectory, config: Config, unit: str) -> Path:
    released = Path(course.format_path(course.release_directory, ".", unit))
    with _generated(course, config, unit) as generated:
        shutil.rmtree(released, ignore_errors=True)
        shutil.copytree(generated, released)
    return released
