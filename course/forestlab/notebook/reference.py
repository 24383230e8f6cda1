"""Load the course's own answers, if the solutions are installed."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from forestlab.notebook.cells import Cell, course_cells
from forestlab.notebook.lessons import defines_its_id
from forestlab.notebook.outline import lesson_of, names_set_by
from forestlab.notebook.parts import Part
from forestlab.notebook.program import Program
from forestlab.notebook.reading import Host, Reading, Terms
from forestlab.notebook.statements import statements_if_any
from forestlab.runtime import places
from forestlab.runtime.uses import COURSES


def is_code_of(piece: str, filename: str) -> bool:
    """Whether compiled code comes from the course's version of `piece`."""
    return filename.startswith(f"<{COURSES}{piece} #")


def is_stand_in(piece: str, value: Any) -> bool:
    functions = vars(value).values() if isinstance(value, type) else [value]
    codes = (getattr(function, "__code__", None) for function in functions)
    return any(code and is_code_of(piece, code.co_filename) for code in codes)


def solution_cells(name: str) -> list[Cell]:
    """The solved notebook that holds `name`; empty if the solutions are not installed."""
    lesson = lesson_of(name)
    if lesson.unit:
        return course_cells(places.SOLUTIONS / lesson.unit / lesson.file)
    return course_cells(lesson.master) if lesson.master else []


def source_in(piece: str, cells: Sequence[Cell]) -> str:
    """A piece's cell in a solved notebook, after the given code above it; empty if it has none."""
    ids = [cell.id for cell in cells]
    if piece not in ids:
        return ""
    above = cells[: ids.index(piece)]
    given = [
        ast.unparse(statement.node)
        for cell in above
        if cell.role == "given" and not defines_its_id(cell)
        for statement in statements_if_any(cell.source)
        if "carry_forward" not in statement.reads
    ]
    return "\n".join([*given, cells[len(above)].source])


def source(piece: str) -> str:
    return lesson_of(piece).supplied.get(piece) or source_in(piece, solution_cells(piece))


def define(piece: str, code: str, earlier: Mapping[str, Any]) -> dict[str, Any]:
    """Run the course's code for a piece, in variables of its own, and return what it sets."""
    program = Program(piece, [Part(piece, "given", code)])
    variables = Reading(program, earlier, Host(), Terms(None)).run().variables if code else {}
    return {name: variables[name] for name in names_set_by(piece) if name in variables}


def load(pieces: Iterable[str], earlier: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Return `earlier` plus the course's version of each of `pieces` that is available."""
    loaded = dict(earlier or {})
    for piece in pieces:
        loaded |= define(piece, source(piece), loaded)
    return loaded
