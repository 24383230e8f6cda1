"""A unit's master notebooks, as grading needs them."""

import re
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme
from traitlets.config import Config

from autograder.stubs import MakeStubs
from forestlab.notebooks import cell_id, path_of, read_cells, source_of
from forestlab.outline import LESSONS, names_set_by

SKIPPED_TAG = "explore"  # marks a code cell that earns nothing and that no test needs


def is_answer(cell: NotebookNode) -> bool:
    return utils.is_solution(cell) and cell.cell_type == "code"


def is_written(cell: NotebookNode) -> bool:
    return utils.is_solution(cell) and cell.cell_type != "code"


def is_test(cell: NotebookNode) -> bool:
    return utils.is_grade(cell) and not utils.is_solution(cell) and cell.cell_type == "code"


def defines(source: str, exercise: str) -> bool:
    return bool(_definition(exercise).search(source))


@cache
def _definition(exercise: str) -> re.Pattern[str]:
    names = "|".join(map(re.escape, names_set_by(exercise)))
    alias = "" if exercise not in names_set_by(exercise) else r"\s*lambda\b"
    return re.compile(rf"^((def|class)\s+({names})\b|({names})\s*={alias})", re.MULTILINE)


@dataclass(frozen=True)
class Master:
    name: str
    notebook: NotebookNode
    released: dict[str, str]  # each cell's source as students get it, by id, in order
    references: dict[str, str]  # the source of the pieces that it starts with or holds

    @cached_property
    def cells(self) -> dict[str, NotebookNode]:
        return {cell_id(cell): cell for cell in self.notebook.cells}

    @cached_property
    def answers(self) -> list[str]:
        return [name for name, cell in self.cells.items() if is_answer(cell)]

    @cached_property
    def points(self) -> dict[str, float]:
        graded = filter(
            lambda cell: utils.is_grade(cell) or utils.is_task(cell), self.notebook.cells
        )
        return {cell_id(cell): float(cell.metadata.nbgrader.points) for cell in graded}

    @cached_property
    def ids_by_source(self) -> dict[str, str]:
        sources = [source.strip() for source in self.released.values()]
        pairs = zip(sources, self.released)
        return {source: name for source, name in pairs if sources.count(source) == 1}

    def exercise_of(self, test: str) -> str:
        """The answer that a test is named after or, failing that, the one above it."""
        order = list(self.cells)
        above = [name for name in self.answers if order.index(name) < order.index(test)]
        named = [name for name in self.answers if test.startswith(f"{name}-")]
        return (named or above or [test])[-1]


def masters_of(course: CourseDirectory, config: Config, unit: str) -> list[Master]:
    folder = Path(course.format_path(course.source_directory, ".", unit))
    return [_load(path, config) for path in sorted(folder.glob("*.ipynb"))]


def _load(path: Path, config: Config) -> Master:
    notebook = nbformat.read(path, as_version=4)
    for place, cell in enumerate(notebook.cells):
        cell.id = cell_id(cell) or f"cell-{place}"
    released = deepcopy(notebook)
    for step in MakeStubs, ClearHiddenTests, ClearMarkScheme:
        released, _ = step(config=config).preprocess(released, {})
    references: dict[str, str] = {}
    for lesson in (lesson for lesson in LESSONS if lesson.name == path.stem):
        for other in [*lesson.earlier(), lesson]:
            if (source := path_of(other, path.parent)).exists():
                cells = read_cells(source)
                references |= {piece: source_of(piece, other, cells) for piece in other.pieces}
    return Master(path.stem, notebook, {c.id: c.source for c in released.cells}, references)
