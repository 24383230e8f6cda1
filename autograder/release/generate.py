"""Generate a unit's student notebooks, and register its cells in the gradebook."""

import logging
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import converters
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.config import Config

from autograder.course.folder import changing, units
from autograder.course.master import masters_of
from autograder.course.problems import Problem, explanation
from autograder.gradebook.registering import register
from autograder.judge.proving import prove_for_release
from forestlab.notebook import outline
from forestlab.runtime import places


class KeepCells(NbGraderPreprocessor):
    """Keep a copy of each notebook with its hidden tests, in place of nbgrader's SaveCells.

    The cells are registered once every notebook has converted.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> Any:
        if keep := resources.get("keep_cells"):
            keep(resources["nbgrader"]["notebook"], deepcopy(nb))
        return nb, resources


class _Generation(converters.GenerateAssignment):
    def __init__(self, course: CourseDirectory, config: Config) -> None:
        super().__init__(course, config=config, log=logging.Logger(__name__, logging.ERROR))
        self.no_database = True
        self.with_tests: dict[str, NotebookNode] = {}

    def init_single_notebook_resources(self, notebook_filename: str) -> dict[str, Any]:
        resources = super().init_single_notebook_resources(notebook_filename)
        return {**resources, "keep_cells": lambda name, nb: self.with_tests.update({name: nb})}

    def convert_notebooks(self) -> None:
        """Convert the unit's notebooks, and raise a Problem at the first that fails.

        nbgrader's own loop would log each failure's traceback.
        """
        [self.notebooks], unit = self.assignments.values(), self.coursedir.assignment_id
        self.run_pre_convert_hook()
        self.init_assignment(unit, ".")
        for path in sorted(self.notebooks):
            try:
                self.convert_single_notebook(path)
            except Exception as error:  # each step fails in its own way
                cause = explanation(error) or f"{error}. Mend that in the master."
                raise Problem(f"{Path(path).name} cannot be released: {cause}") from None
        self.set_permissions(unit, ".")
        self.run_post_convert_hook()


class GenerateAssignment(converters.GenerateAssignment):
    """Makes `nbgrader generate_assignment` and formgrader's Generate button run `release`."""

    def start(self) -> None:
        course, pattern = self.coursedir, self.coursedir.assignment_id
        for unit in [unit for unit in units(course) if fnmatch(unit, pattern)] or [pattern]:
            released = release(course, self.config, unit, registering=not self.no_database)
            self.log.info("Released %s", released)


@contextmanager
def generated(
    course: CourseDirectory, config: Config, unit: str
) -> Iterator[tuple[Path, dict[str, NotebookNode]]]:
    """Yield a scratch folder of student notebooks, and each notebook with its hidden tests in."""
    with tempfile.TemporaryDirectory() as scratch:
        changes = {"release_directory": scratch, "assignment_id": unit, "notebook_id": "*"}
        staging = CourseDirectory(**course.trait_values(config=True) | changes)
        (generation := _Generation(staging, config)).start()
        yield Path(staging.format_path(scratch, ".", unit)), generation.with_tests


def add_package(folder: Path, unit: str) -> None:
    """Copy the learner's package beside the notebooks, with the outline and the originals.

    It tells a student's cells from the course's by those originals.
    """
    ignored = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
    shutil.copytree(places.PACKAGE, folder / "forestlab", ignore=ignored, dirs_exist_ok=True)
    (folder / "forestlab" / outline.FILE).write_text(outline.as_json())
    sources = {other: places.STUDENT_NOTEBOOKS / other for other in outline.UNITS} | {unit: folder}
    for name, source in sources.items():
        (originals := folder / "forestlab" / places.ORIGINALS / name).mkdir(
            parents=True, exist_ok=True
        )
        for notebook in source.glob("*.ipynb"):
            shutil.copy(notebook, originals)


def release(course: CourseDirectory, config: Config, unit: str, registering: bool = True) -> Path:
    """Generate a unit's student notebooks, register its cells, and return the released folder.

    Nothing changes unless the master converts and passes its own tests.
    """
    released = Path(course.format_path(course.release_directory, ".", unit))
    with changing(course, unit):
        masters = masters_of(course, config, unit)
        with generated(course, config, unit) as (notebooks, with_tests):
            prove_for_release(masters, course, config)
            if registering and (students := register(course, unit, with_tests)):
                print(
                    "Manual marks or comments on cells that are gone no longer count, for "
                    f"{', '.join(sorted(students))}. They come back if the cells do.",
                    file=sys.stderr,
                )
            shutil.rmtree(released, ignore_errors=True)
            shutil.copytree(notebooks, released)
        if released.resolve().parent != places.PACKAGE.parent:  # the exchange hands it out too
            add_package(released, unit)
    return released
