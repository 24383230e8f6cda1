"""Find a student's notebooks by their content, whatever they are called and wherever they lie."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import v3, v4

from autograder.grading.master import Master, defines
from autograder.grading.rebuilding import identify, new_lines
from forestlab.notebooks import Cell, cell_id

MOST_BYTES = 200 * 2**20  # of one student's notebooks together, outputs included
MOST_FILES, MOST_DEPTH = 2000, 8
MOST_CELLS, MOST_CHARACTERS = 2000, 1_000_000  # of one notebook, outputs left out
IGNORED_FOLDERS = {".ipynb_checkpoints", "__MACOSX", "__pycache__", ".git", ".venv", "forestlab"}


class Refused(Exception):
    pass


@dataclass
class Found:
    cells: dict[str, list[Cell]] = field(default_factory=dict)  # by master notebook
    unreadable: set[str] = field(default_factory=set)  # master notebooks
    notes: list[str] = field(default_factory=list)


def find_notebooks(folder: Path, masters: Sequence[Master]) -> Found:
    found = Found()
    candidates: dict[str, list[tuple[tuple[int, bool], str, list[Cell]]]] = {}
    try:
        paths = list(_files(folder, found.notes))
    except (Refused, OSError) as reason:
        return Found({}, {master.name for master in masters}, [f"unreadable: {reason}"])
    room = MOST_BYTES
    for path in paths:
        name, lower = path.relative_to(folder).as_posix(), path.name.lower()
        if lower.endswith(".zip"):
            found.notes.append(f"{name} is an archive, and nothing in it was graded")
        if not ("ipynb" in lower or lower.endswith((".json", ".txt")) or "." not in lower):
            continue
        try:
            if (size := path.stat().st_size) > room:
                raise Refused(f"it takes the notebooks past {MOST_BYTES // 2**20} MB")
            room -= size
            cells = read_notebook(path)
        except (Refused, OSError) as reason:
            if "ipynb" in lower:
                found.notes.append(f"unreadable: {name} ({reason})")
                meant = {master.name for master in masters if master.name.lower() in lower}
                found.unreadable |= meant or {master.name for master in masters}
            continue
        master = max(masters, key=lambda master: likeness_to(cells, master))
        if likeness_to(cells, master):
            rank = _work_in(cells, master), name == f"{master.name}.ipynb"
            candidates.setdefault(master.name, []).append((rank, name, cells))
        else:
            found.notes.append(f"{name} is none of this unit's notebooks, and was not graded")
    for notebook, versions in candidates.items():
        _, chosen, found.cells[notebook] = max(versions, key=lambda version: version[:2])
        if others := [name for _, name, cells in versions if cells != found.cells[notebook]]:
            found.notes.append(f"{chosen} was graded as {notebook}, not {', '.join(others)}")
    found.unreadable -= found.cells.keys()
    return found


def _files(folder: Path, notes: list[str]) -> Iterator[Path]:
    """Regular files only: a link could point at the solutions, and a pipe would never end."""
    if folder.is_symlink():
        raise Refused("the submission is a link")
    waiting, count = [(folder, 0)], 0
    while waiting:
        here, depth = waiting.pop()
        for entry in sorted(os.scandir(here), key=lambda entry: entry.name):
            if (count := count + 1) > MOST_FILES or depth > MOST_DEPTH:
                raise Refused(f"more than {MOST_FILES} files, or folders over {MOST_DEPTH} deep")
            if entry.is_symlink():
                notes.append(f"{entry.name} is a link, and was not followed")
            elif entry.is_dir() and entry.name not in IGNORED_FOLDERS:
                waiting.append((Path(entry), depth + 1))
            elif entry.is_file() and not entry.name.startswith("._"):
                yield Path(entry)


def read_notebook(path: Path) -> list[Cell]:
    if not (content := path.read_bytes()).strip():
        raise Refused("the file is empty")
    try:
        notebook = json.loads(content)
        if "worksheets" in notebook:
            notebook = v4.upgrade(v3.to_notebook_json(notebook), from_version=3, from_minor=0)
        if len(notebook["cells"]) > MOST_CELLS:
            raise Refused(f"it has more than {MOST_CELLS} cells")
        cells = [
            Cell(
                cell_id(cell), str(cell.get("cell_type")), _text("".join(cell.get("source") or ""))
            )
            for cell in notebook["cells"]
        ]
    except Refused:
        raise
    except Exception as error:  # any shape of JSON may come
        raise Refused(f"it is damaged or cut short: {type(error).__name__}") from None
    if sum(len(cell.source) for cell in cells) > MOST_CHARACTERS:
        raise Refused(f"its cells hold more than {MOST_CHARACTERS:,} characters")
    return cells


def _text(source: str) -> str:
    """Half an emoji is valid JSON, but cannot be saved again."""
    return source.encode(errors="replace").decode().replace("\r\n", "\n")


def likeness_to(cells: list[Cell], master: Master) -> int:
    """Ids such as "title" occur in every lesson, so only graded ones and whole texts count."""
    known = {cell.id for cell in cells} & {*master.points, *master.answers}
    texts = {cell.source.strip() for cell in cells if len(cell.source) > 80}
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    defined = sum(defines(code, name) for name in master.answers)
    return len(known) + len(texts & master.ids_by_source.keys()) + defined


def _work_in(cells: list[Cell], master: Master) -> int:
    """How many exercises and questions have been worked on."""
    changed = [
        (name, cell)
        for name, cell in identify(cells, master)
        if new_lines(cell.source, master.released.get(name, ""))
    ]
    worked = {name for name, _ in changed if name in master.points or name in master.answers}
    worked |= {
        n for n in master.answers for name, c in changed if not name and defines(c.source, n)
    }
    return len(worked)
