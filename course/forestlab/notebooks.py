"""The one loader: it takes pieces of code, by cell id, from a folder of notebooks."""

import json
import linecache
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from forestlab.guard import TimeUp, muted, seeded, time_limit
from forestlab.outline import Lesson, names_set_by
from forestlab.slicing import Statement, needed_for, statements_of

STUB = "raise NotImplementedError"
LOADING_SECONDS = 2


class Unreadable(Exception):
    """A notebook, or the cell that was asked for, cannot be read."""


@dataclass(frozen=True)
class Cell:
    id: str
    kind: str
    source: str


def cell_id(cell: Mapping[str, Any]) -> str:
    """A copied cell keeps its grade id, and a cell stripped of metadata keeps its cell id."""
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(name)}}} | {"id": str(name)}:
            return name
    return ""


def cells_in(content: bytes) -> list[Cell]:
    try:
        cells = json.loads(content)["cells"]
        return [Cell(cell_id(cell), cell["cell_type"], "".join(cell["source"])) for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise Unreadable(str(error)) from None


def read_cells(path: Path) -> list[Cell]:
    try:
        return cells_in(path.read_bytes())
    except FileNotFoundError:
        raise Unreadable(f"`{path.name}` is not in this folder") from None
    except (OSError, Unreadable) as error:
        raise Unreadable(f"`{path.name}` cannot be read as a notebook ({error})") from None


def path_of(lesson: Lesson, folder: Path) -> Path:
    """A lesson's notebook, seen from its own unit's folder, another unit's, or their parent."""
    places = [folder, folder / lesson.unit, folder.parent / lesson.unit]
    paths = [place / lesson.file for place in places]
    return next((path for path in paths if path.exists()), paths[0])


def source_of(piece: str, lesson: Lesson, cells: Sequence[Cell]) -> str:
    """The code that defines a piece, with no plots or prints; empty if there is none."""
    early: list[Statement] = []  # up to the piece's check, as "Run All" would have it
    late: list[Statement] = []
    checked = False
    for cell in cells:
        checked = checked or cell.id.startswith(f"{piece}-behaviour")
        if cell.kind != "code" and cell.id != piece:
            continue
        try:
            (late if checked and cell.id != piece else early).extend(statements_of(cell.source))
        except SyntaxError as error:
            if cell.id == piece:
                raise Unreadable(f"its cell has a syntax error: {error.msg}") from None

    names = set(names_set_by(piece))
    written = [s for s in early + late if s.is_definition and STUB not in s.source]
    if any(s.binds & names for s in written):
        early = [s for s in early if not (s.binds & names and STUB in s.source)]
    # A cell further down counts only for definitions that nothing above it makes.
    bound = {name for statement in early for name in statement.binds}
    latest = {s.binds: s for s in late if s in written and s.can_run_early and not s.binds & bound}
    imports = [s for s in latest.values() if s.is_import]
    statements = imports + early + [s for s in latest.values() if not s.is_import]
    if not any(statement.binds & names for statement in statements):
        return ""
    return "\n\n".join(s.source for s in needed_for(names, statements, given=lesson.pieces))


def define(piece: str, source: str, origin: str, earlier: Mapping[str, Any]) -> dict[str, Any]:
    """Run a piece's source on top of earlier pieces, and return the names that it sets.

    It gets variables of its own, so that no later notebook can break it by reusing a name.
    """
    variables = {**earlier, "__name__": "__main__"}
    with seeded(0), muted():
        for place, statement in enumerate(statements_of(source)):
            code = compile_visibly(statement.source, f"<{origin} #{place}>")
            # What a failed line was needed for will fail in its turn, where a check can say so.
            with suppress(Exception, SystemExit, TimeUp), time_limit(LOADING_SECONDS):
                exec(code, variables)
    return {name: variables[name] for name in names_set_by(piece) if name in variables}


def compile_visibly(source: str, filename: str) -> Any:
    """Compile so that an error can quote its line."""
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    return compile(source, filename, "exec")
