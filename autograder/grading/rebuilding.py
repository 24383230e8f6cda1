"""Rebuild a notebook: the master's cells, with the student's answers and added cells among them.

Only the text of a student's cells is taken, so no damage to the rest of the file matters.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from autograder.grading.master import SKIPPED_TAG, Master, defines, is_answer, is_test, is_written
from forestlab.notebooks import Cell

# given: the master's, and run.  shown: not run.  edited: a changed test, of which only the
# definitions are run.  Written answers and added prose are "text".
Role = Literal["given", "shown", "answer", "added", "edited", "test", "text"]


@dataclass(frozen=True)
class Part:
    id: str
    role: Role
    source: str
    exercise: str = ""  # the one that this cell is, tests or leads up to


@dataclass
class Rebuilt:
    parts: list[Part] = field(default_factory=list)
    blank: set[str] = field(default_factory=set)  # answers with no work in them
    redefined: list[str] = field(default_factory=list)  # answers given again, after their tests


def new_lines(source: str, released: str, comments: bool = False) -> list[str]:
    """The lines that the student wrote."""
    if source == released:
        return []
    old = {line.partition("  #")[0].strip() for line in released.split("\n")} | {""}
    lines = [line for line in source.split("\n") if line.partition("  #")[0].strip() not in old]
    return [line for line in lines if comments or not line.lstrip().startswith("#")]


def identify(cells: Sequence[Cell], master: Master) -> list[tuple[str, Cell]]:
    """Each cell with the id of the master cell that it came from, or "" if it was added."""
    identified = []
    for cell in cells:
        name = cell.id if cell.id in master.cells else ""
        name = name or master.ids_by_source.get(cell.source.strip(), "")
        # A copy of an answer cell may have been used to hold a helper.
        named_so = name in master.answers and defines(master.released[name], name)
        if named_so and not defines(cell.source, name):
            cell, name = Cell("", "code", cell.source), ""
        identified.append((name, cell))
    return identified


def rebuild(cells: Sequence[Cell], master: Master, prefer_late: bool = False) -> Rebuilt:
    """With `prefer_late`, a definition further down takes the place of the answer cell's."""
    identified = identify(cells, master)
    rebuilt = Rebuilt()
    chosen = {name: _answer_for(name, identified, master, prefer_late) for name in master.answers}
    added = _added_cells(identified, master, chosen)
    exercise = next(iter(master.answers), "")

    def add(anchor: str) -> None:
        for role, source in added[anchor]:
            rebuilt.parts.append(Part(f"added-{len(rebuilt.parts)}", role, source, exercise))

    add("")
    order = list(master.cells)
    for place, (name, cell) in enumerate(master.cells.items()):
        if is_answer(cell):
            exercise, at = name, chosen[name]
            add(f"{name} before")
            source = master.released[name] if at is None else identified[at][1].source
            rebuilt.parts.append(Part(name, "answer", source, name))
            rebuilt.blank |= {name} if at is None else set()
        elif is_written(cell):
            texts = [c.source for n, c in identified if n == name]
            text = "\n\n".join(t for t in texts if new_lines(t, master.released[name], True))
            rebuilt.parts.append(Part(name, "text", text or master.released[name]))
            rebuilt.blank |= set() if text else {name}
        elif is_test(cell):
            rebuilt.parts.append(Part(name, "test", cell.source, master.exercise_of(name)))
            exercise = next((n for n in order[place:] if n in master.answers), exercise)
        else:
            runs = cell.cell_type == "code" and SKIPPED_TAG not in cell.metadata.get("tags", [])
            rebuilt.parts.append(Part(name, "given" if runs else "shown", cell.source, exercise))
        add(name)
    _notice_stray_work(rebuilt, master)
    return rebuilt


def _answer_for(
    exercise: str, identified: list[tuple[str, Cell]], master: Master, prefer_late: bool
) -> int | None:
    """The last filled-in copy of the answer cell or, failing that, any cell that defines it."""
    stub = master.released[exercise]
    filled = [
        (place, name)
        for place, (name, cell) in enumerate(identified)
        if name == exercise or (cell.kind == "code" and defines(cell.source, exercise))
        if new_lines(cell.source, stub) and new_lines(cell.source, master.released.get(name, ""))
    ]
    copies = [place for place, name in filled if name == exercise and not prefer_late]
    return max(copies or [place for place, _ in filled], default=None)


def _added_cells(
    identified: list[tuple[str, Cell]], master: Master, chosen: dict[str, int | None]
) -> dict[str, list[tuple[Role, str]]]:
    """What else the student wrote, by the id of the master cell that it follows."""
    added: dict[str, list[tuple[Role, str]]] = defaultdict(list)
    anchor = ""
    for place, (name, cell) in enumerate(identified):
        if answered := [exercise for exercise, at in chosen.items() if at == place]:
            # Helpers and earlier tries between the stub and this cell still come before it.
            added[f"{answered[0]} before"] += added.pop(answered[0], [])
            anchor = name or anchor
            continue
        anchor, origin = name or anchor, master.cells.get(name)
        is_prose = cell.kind != "code" and not (origin and origin.cell_type == "code")
        lines = new_lines(cell.source, master.released.get(name, ""), is_prose or not name)
        if not lines or (origin and is_written(origin)):
            continue
        if is_prose:
            added[anchor].append(("text", "\n".join(lines) if name else cell.source))
        elif name in master.answers:
            added[f"{name} before"].append(("added", cell.source))
        elif not any(cell.source.strip() == master.released[n].strip() for n in master.answers):
            added[anchor].append(("edited" if origin and is_test(origin) else "added", cell.source))
    return added


def _notice_stray_work(rebuilt: Rebuilt, master: Master) -> None:
    added = [part for part in rebuilt.parts if part.id not in master.cells]
    # A written answer may have been retyped anywhere, so only a marker can call it missing.
    if any(part.role == "text" or not new_lines(part.source, "") for part in added):
        rebuilt.blank &= set(master.answers)
    tested: list[str] = []
    for part in rebuilt.parts:
        if part.role == "test" and part.exercise not in tested:
            tested.append(part.exercise)
        elif part.role == "added":
            rebuilt.redefined += [name for name in tested if defines(part.source, name)]
