"""A unit's master notebooks, as grading needs them."""

import re
import zlib
from contextlib import chdir
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, InstantiateTests
from traitlets.config import Config

from autograder.course.problems import Problem
from autograder.course.stubs import MakeStubs
from forestlab.notebook.cells import Cell, cell_id, cell_of, cells_in
from forestlab.notebook.outline import LESSONS
from forestlab.notebook.parts import exercise_of
from forestlab.notebook.reference import source_in
from forestlab.runtime.files import digest
from forestlab.runtime.imports import SOLVERS


def is_written(cell: NotebookNode) -> bool:
    return utils.is_solution(cell) and cell.cell_type != "code"


def is_test(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and not utils.is_solution(cell) and cell.cell_type == "code"


@dataclass(frozen=True)
class Master:
    name: str
    notebook: NotebookNode
    released: list[Cell]  # as students get it
    references: dict[str, str]  # the source of the pieces that it starts with or holds
    folder: Path
    config: Config
    course: CourseDirectory

    @cached_property
    def tests(self) -> dict[str, str]:
        """The source of each test by its id, with each AUTOTEST line made into tests.

        Making those takes a run of the notebook.
        """
        step, resources = (
            InstantiateTests(config=self.config),
            {"metadata": {"path": str(self.folder)}},
        )
        with chdir(self.course.root):  # where it looks for autotests.yml
            notebook, _ = step.preprocess(deepcopy(self.notebook), resources)
        return {cell.id: cell.source for cell in notebook.cells if is_test(cell)}

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The data and modules beside it."""
        paths = map(Path, utils.find_all_files(str(self.folder), self.course.ignore))
        names = {path.relative_to(self.folder).as_posix(): path for path in paths}
        return {
            n: path.read_bytes() for n, path in sorted(names.items()) if path.suffix != ".ipynb"
        }

    @cached_property
    def bars_solvers(self) -> bool:
        return bool(self.references) and not self._mentions(*SOLVERS)

    @cached_property
    def has_planted(self) -> bool:
        in_a_piece = any("tiny_forest" in text for text in self.references.values())
        return in_a_piece or self._mentions("tiny_forest")

    def _mentions(self, *words: str) -> bool:
        """Return whether its code, demonstrations aside, holds any of these words."""
        running = [cell.id for cell in self.released if cell.role in ("given", "answer", "test")]
        texts = [self.cells[name].source for name in running]
        texts += [
            text.decode(errors="replace") for n, text in self.files.items() if n[-3:] == ".py"
        ]
        return any(word in text for word in words for text in texts)

    @cached_property
    def cells(self) -> dict[str, NotebookNode]:
        return {cell_id(cell): cell for cell in self.notebook.cells}

    @cached_property
    def answers(self) -> list[str]:
        return [cell.id for cell in self.released if cell.role == "answer"]

    @cached_property
    def points(self) -> dict[str, float]:
        graded = filter(
            lambda cell: utils.is_grade(cell) or utils.is_task(cell), self.notebook.cells
        )
        return {cell_id(cell): float(cell.metadata.nbgrader.points) for cell in graded}

    @cached_property
    def version(self) -> str:
        """A digest of all in it that could change a mark. Prose and model answers cannot."""
        running = [cell.id for cell in self.released if cell.role in ("given", "answer", "test")]
        code = [(n, self.cells[n].source, self.cells[n].metadata.get("tags")) for n in running]
        files = {name: zlib.crc32(content) for name, content in self.files.items()}
        return digest(code, self.points, self.references, files)

    def exercise_of(self, test: str) -> str:
        return exercise_of(test, self.released)


def masters_of(course: CourseDirectory, config: Config, unit: str) -> list[Master]:
    folder = Path(course.format_path(course.source_directory, ".", unit))
    masters = []
    for path in sorted(folder.glob("[!.]*.ipynb")):
        original = path.with_stem(re.sub(r"-Copy\d+$", "", path.stem))
        if original != path and original.exists():
            raise Problem(f"{path} would count its lesson twice. Move it out of {folder}.")
        try:
            masters.append(_load(path, config, course))
        except Exception as error:  # a notebook can be wrong in many ways
            raise Problem(f"{path} cannot be used: {error}. Mend it, or move it away.") from None
    return masters


def _load(path: Path, config: Config, course: CourseDirectory) -> Master:
    notebook = nbformat.read(path, as_version=4)
    for place, cell in enumerate(notebook.cells):
        cell.id = cell_id(cell) or f"cell-{place}"
    released = deepcopy(notebook)
    for step in MakeStubs, ClearHiddenTests, ClearMarkScheme:
        released, _ = step(config=config).preprocess(released, {})
    references: dict[str, str] = {}
    for lesson in (lesson for lesson in LESSONS if lesson.name == path.stem):
        for other in [*lesson.earlier(), lesson]:
            near = [path.with_name(other.file), path.parents[1] / other.unit / other.file]
            for source in [source for source in near if source.exists()][:1]:
                cells = cells_in(source.read_bytes())
                references |= {piece: source_in(piece, cells) for piece in other.pieces}
    return Master(
        path.stem,
        notebook,
        list(map(cell_of, released.cells)),
        references,
        path.parent,
        config,
        course,
    )
