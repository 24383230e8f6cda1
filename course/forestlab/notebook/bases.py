"""Tell the course's cells from someone's own, even in an older version of a lesson.

A base holds a digest of each cell as they first got it.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from forestlab.notebook.cells import Cell, cell_id, cell_of, cells_of, notebook_in
from forestlab.runtime.files import digest

Raw = dict[str, Any]  # a cell as the file has it
Base = Mapping[str, str]  # by cell id, in order


def _digest(cell: Cell, more: object = ()) -> str:
    lines = [line.rstrip() for line in cell.source.strip().split("\n")]
    return digest(cell.kind, lines, cell.pictures, more)[:10]


def fingerprint(raw: Raw, settings: bool) -> str:
    """A digest of a cell's text and pictures and, with `settings`, of its points and tags."""
    cell = cell_of(raw)
    if not settings:
        return _digest(cell)
    tags = sorted(raw.get("metadata", {}).get("tags", []))
    return _digest(cell, (cell.role, float(cell.points), tags))


def key_of(raw: Raw) -> str:
    return cell_id(raw) or fingerprint(raw, settings=False)


def base_of(cells: Iterable[Raw], settings: bool = False) -> dict[str, str]:
    return {key_of(cell): fingerprint(cell, settings) for cell in cells}


def kept_base(notebook: Mapping[str, Any]) -> Base | None:
    match notebook:
        case {"metadata": {"forestlab": {"base": dict(base)}}}:
            return {name: str(one) for name, one in base.items()}
    return None


@cache
def first_bases(settings: bool) -> dict[str, dict[str, str]]:
    """The base of each notebook of format 1 by its name or, with `settings`, of each master."""
    stored = json.loads(Path(__file__).with_name("format1.json").read_bytes())
    return dict(stored["solutions" if settings else "course"])


@cache
def _first_cells() -> set[tuple[str, str]]:
    return {pair for base in first_bases(settings=False).values() for pair in base.items()}


def saved_cells(content: bytes) -> list[Cell]:
    """A learner's cells, with those marked that are as they got them, whatever they say now."""
    notebook = notebook_in(content)
    got = base.items() if (base := kept_base(notebook)) else _first_cells()
    return [
        replace(cell, is_ours=True) if (cell.id, _digest(cell)) in got else cell
        for cell in cells_of(notebook)
    ]
