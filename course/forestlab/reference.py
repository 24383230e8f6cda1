"""The course's own answers, where they are to be had."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from forestlab import places
from forestlab.notebooks import Cell, define, read_cells, source_of
from forestlab.outline import lesson_of

# Names a JSON file of {piece: source}. The grader fills it as exercises are marked.
RELEASED = "FORESTLAB_REFERENCE"


def origin(piece: str) -> str:
    return f"the course's {piece}"


@cache
def _cells(path: Path) -> list[Cell]:
    return read_cells(path) if path.exists() else []


def solution_cells(name: str) -> list[Cell]:
    """The solved notebook that holds `name`; empty if the solutions are not installed."""
    lesson = lesson_of(name)
    return _cells(places.SOLUTIONS / lesson.unit / lesson.file)


def source(piece: str) -> str:
    if released := os.environ.get(RELEASED):
        return str(json.loads(Path(released).read_bytes()).get(piece, ""))
    return source_of(piece, lesson_of(piece), solution_cells(piece))


def load(pieces: Iterable[str], earlier: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """`earlier`, and on top of it those of the pieces that are available."""
    loaded = dict(earlier or {})
    for piece in pieces:
        loaded |= define(piece, source(piece), origin(piece), loaded)
    return loaded
