"""The marks that markers gave in their packets: who gave each one, and for which points."""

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
    score: float
    ticks: list[bool] | None  # for each point of the scheme; None if the score was typed
    comment: str
    time: float  # on the marker's clock, which tells their later mark from their earlier one
    second: bool = False  # given only to measure agreement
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
    db: Session, unit: str, student: str, place: tuple[str, str], marks: ByMarker
) -> None:
    """Store a cell's marks on its present answer. Those on other answers stay, unless replaced."""
    keys = {"unit": unit, "student": student, "notebook": place[0]}
    cells = dict(row.content) if (row := find(db, GIVEN, **keys)) else {}
    others = cells.get(place[1], {})
    if any(one.counts for one in marks.values()):
        others = {name: one | {"counts": False} for name, one in others.items()}
    put(db, GIVEN, keys, content=cells | {place[1]: others | msgspec.to_builtins(marks)})


def set_mark(db: Session, grade: Row[Any], score: float) -> bool:
    """Set a manual mark as formgrader does. Return False if it has changed since `grade`."""
    unchanged = {
        name: getattr(grade, name) for name in ("id", "manual_score", "needs_manual_grade")
    }
    change = GRADES.update().filter_by(**unchanged)
    done: Any = db.execute(change.values(manual_score=score, needs_manual_grade=False))
    return bool(done.rowcount)


def swap_comment(
    db: Session, cells: UnitCells, grade: Row[Any], place: tuple[str, str], old: str, new: str
) -> None:
    """Put a marker's `new` comment in the place of an `old` one, and keep anything else there."""
    keys = {
        "cell_id": cells.commented[place[0]][place[1]],
        "notebook_id": grade.notebook_id,
    }
    rest = (put(db, COMMENTS, keys).manual_comment or "").replace(old, "", 1).strip()
    whole = rest if new in rest else f"{rest}\n\n{new}".strip()
    put(db, COMMENTS, keys, manual_comment=whole or None)
