"""The marks that markers gave in their packets: who gave each one, and for which points."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
from sqlalchemy import Row, and_, inspect, select
from sqlalchemy.orm import Session

from autograder.gradebook.history import History
from autograder.gradebook.tables import COMMENTS, GIVEN, GRADES, HISTORIES, UnitCells, find, put


@dataclass
class Given:
    answer: str  # a digest of what the marker saw
    most: float
    score: float | None  # None if they have taken their mark off
    ticks: list[tuple[bool, float, str]]  # the scheme's points as they saw them; none if typed
    comment: str
    time: float  # on the marker's clock, which tells their later mark from their earlier one
    counts: bool = False  # whether it was the last to be written into nbgrader's tables


ByMarker = dict[str, Given]


def read_given(db: Session, unit: str) -> Iterator[tuple[str, tuple[str, str], ByMarker]]:
    """Yield each student, notebook and cell with the marks that are for its present answer."""
    if not inspect(db.get_bind()).has_table(GIVEN.name):
        return
    same = and_(*(GIVEN.c[key] == HISTORIES.c[key] for key in ("unit", "student", "notebook")))
    query = select(GIVEN, HISTORIES.c.content.label("history")).outerjoin(HISTORIES, same)
    for row in db.execute(query.where(GIVEN.c.unit == unit)):
        histories = msgspec.convert(row.history or {}, dict[str, History])
        for cell, marks in msgspec.convert(row.content, dict[str, ByMarker]).items():
            shown = histories.get(cell, History()).shown
            present = {
                n: one for n, one in marks.items() if not shown or one.answer == shown.answer
            }
            yield row.student, (row.notebook, cell), present


def keep_given(
    db: Session, unit: str, student: str, place: tuple[str, str], marker: str, given: Given
) -> None:
    """Store one marker's mark for a cell, in the place of any earlier one of theirs."""
    keys = {"unit": unit, "student": student, "notebook": place[0]}
    cells = dict(row.content) if (row := find(db, GIVEN, **keys)) else {}
    others = cells.get(place[1], {})
    if given.counts:
        others = {name: one | {"counts": False} for name, one in others.items()}
    put(db, GIVEN, keys, content=cells | {place[1]: others | {marker: msgspec.to_builtins(given)}})


def set_mark(db: Session, grade: Row[Any], score: float | None) -> bool:
    """Set a manual mark as formgrader does. Return False if it has changed since `grade`."""
    unchanged = {
        name: getattr(grade, name) for name in ("id", "manual_score", "needs_manual_grade")
    }
    change = GRADES.update().filter_by(**unchanged)
    done: Any = db.execute(change.values(manual_score=score, needs_manual_grade=score is None))
    return bool(done.rowcount)


def swap_comment(
    db: Session, cells: UnitCells, grade: Row[Any], place: tuple[str, str], old: str, new: str
) -> None:
    """Make the changes from an `old` comment to a `new` one, and keep all other paragraphs."""
    keys = {
        "cell_id": cells.commented[place[0]][place[1]],
        "notebook_id": grade.notebook_id,
    }
    present = put(db, COMMENTS, keys).manual_comment or ""
    there, before, after = (re.split(r"\s*\n\s*\n", text.strip()) for text in (present, old, new))
    kept = [text for text in there if text not in before or text in after]
    added = [text for text in after if text not in there and text not in before]
    put(db, COMMENTS, keys, manual_comment="\n\n".join(filter(None, kept + added)) or None)
