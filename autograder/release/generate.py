"""Generate an assignment's student notebooks, and register its cells in the gradebook."""

import logging
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import converters
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.config import Config

from autograder.course.folder import changing, orphans, units
from autograder.course.master import Master, materials_of
from autograder.course.problems import Problem, explanation, words_of
from autograder.gradebook.registering import register
from autograder.judge.proving import prove_for_release
from autograder.release.leaks import require_no_leak
from autograder.release.package import Package
from forestlab.notebook.cells import notebook_in
from forestlab.runtime import places
from forestlab.runtime.files import write_whole
from forestlab.work.updating import with_its_base


class BesideTheMaster(NbGraderPreprocessor):
    """Have the steps that run a notebook run it in its master's folder, and not in its copy's."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Any:
        if folder := resources.get("folders", {}).get(resources["nbgrader"]["notebook"]):
            resources["metadata"]["path"] = folder
        return nb, resources


class KeepCells(NbGraderPreprocessor):
    """Keep a copy of each notebook with its hidden tests, in place of nbgrader's SaveCells.

    The cells are registered once every notebook has converted.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> Any:
        if keep := resources.get("keep_cells"):
            keep(resources["nbgrader"]["notebook"], deepcopy(nb))
        return nb, resources


class _Generation(converters.GenerateAssignment):
    def __init__(self, course: CourseDirectory, masters: Sequence[Master]) -> None:
        config = masters[0].materials.config
        super().__init__(course, config=config, log=logging.Logger(__name__, logging.ERROR))
        self.no_database = True
        self.folders = {master.name: str(master.path.parent) for master in masters}
        self.with_tests: dict[str, NotebookNode] = {}

    def init_single_notebook_resources(self, notebook_filename: str) -> dict[str, Any]:
        resources = super().init_single_notebook_resources(notebook_filename)
        resources["keep_cells"] = lambda name, nb: self.with_tests.update({name: nb})
        return {**resources, "folders": self.folders}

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
                cause = explanation(error) or f"{words_of(error)}. Mend that in the master."
                raise Problem(f"{Path(path).name} cannot be released: {cause}") from None
        self.set_permissions(unit, ".")
        self.run_post_convert_hook()


class GenerateAssignment(converters.GenerateAssignment):
    """Makes `nbgrader generate_assignment` and formgrader's Generate button run `release`."""

    def start(self) -> None:
        course = self.coursedir
        for unit in units(course, course.assignment_id):
            released = release(course, self.config, unit, registering=not self.no_database)
            self.log.info("Released %s", released)


@contextmanager
def generated(masters: Sequence[Master]) -> Iterator[tuple[Path, dict[str, NotebookNode]]]:
    """Yield a scratch folder of student notebooks, and each notebook with its hidden tests in."""
    materials = masters[0].materials
    course, unit = materials.course, materials.assignment.name
    with tempfile.TemporaryDirectory() as source, tempfile.TemporaryDirectory() as scratch:
        changes = {"source_directory": source, "release_directory": scratch}
        changes |= {"assignment_id": unit, "notebook_id": "*"}
        staging = CourseDirectory(**course.trait_values(config=True) | changes)
        notebooks = {m.lesson.file: nbformat.writes(m.planned).encode() for m in masters}
        for name, content in (materials.files | notebooks).items():
            write_whole(Path(staging.format_path(source, ".", unit), name), content)
        (generation := _Generation(staging, masters)).start()
        yield Path(staging.format_path(scratch, ".", unit)), generation.with_tests


@dataclass(frozen=True)
class Released:
    folder: Path
    package: Package

    def notes(self) -> list[str]:
        """What the instructor should know before students get it."""
        materials = self.package.materials
        files = [f"With it go: {', '.join(materials.files)}"] if materials.files else []
        return [*files, *self.package.giving_away(), *orphans(materials.course, materials.plan)]

    def __str__(self) -> str:
        return "\n".join([str(self.folder), *self.notes()])


def release(
    course: CourseDirectory, config: Config, unit: str, registering: bool = True
) -> Released:
    """Generate an assignment's student notebooks, and register its cells.

    Nothing changes unless the master converts and passes its own tests.
    """
    released = Path(course.format_path(course.release_directory, ".", unit))
    with changing(course, unit):
        package = Package(materials_of(course, config, unit))
        masters = package.materials.masters
        require_no_leak(package.materials)
        with generated(masters) as (notebooks, with_tests):
            package.keep(unit, notebooks)
            for _, group in groupby(package.others, lambda master: master.materials):
                with generated(others := list(group)) as (folder, _):
                    package.keep(others[0].materials.assignment.name, folder)
            proved = [*masters, *(master for master in package.others if master.suites)]
            for outcome in prove_for_release(proved, course, config):
                package.records |= outcome.records
            if registering and (students := register(course, unit, with_tests)):
                print(
                    "Manual marks or comments on cells that are gone no longer count, for "
                    f"{', '.join(sorted(students))}. They come back if the cells do.",
                    file=sys.stderr,
                )
            shutil.rmtree(released, ignore_errors=True)
            shutil.copytree(notebooks, released)
        if released.resolve().parent != places.PACKAGE.parent:  # the exchange hands it out too
            package.write(released)
            for path in (released / master.lesson.file for master in masters):
                write_whole(path, with_its_base(notebook_in(path.read_bytes())))
    return Released(released, package)
