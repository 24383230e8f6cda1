"""Track what each manual mark was given for, so that it counts only while that still holds."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from nbgrader import api
from sqlalchemy import Row, inspect, select
from sqlalchemy.orm import Session

from autograder.gradebook.tables import GRADES, HISTORIES, NOTEBOOKS, SUBMISSIONS, find, put


class Basis(NamedTuple):
    answer: str  # a digest
    points: float
    auto: float | None


@dataclass
class History:
    """What a marker was shown in one student's cell, and what their mark was given for.

    Formgrader knows nothing of it, so it is brought up to date only when the cell is graded again.
    """

    shown: Basis | None = None  # what a marker would see now
    marked_on: Basis | None = None
    left_as: tuple[float | None, float | None, bool] | None = None  # mark, extra credit, waiting
    # The marker's columns by table, while the cell is gone from the master.
    put_by: dict[str, dict[str, Any]] = field(default_factory=dict)

    def catch_up(self, grade: Row[Any]) -> None:
        """Tie a mark to what was shown, if it was given, changed or confirmed since last time."""
        now = grade.manual_score, grade.extra_credit, grade.needs_manual_grade
        if now != self.left_as and not grade.needs_manual_grade:
            self.marked_on = self.shown
        self.left_as = now

    def show(self, grade: Row[Any], basis: Basis) -> bool:
        """Record `basis` as what a marker now sees. Return whether the cell waits for one."""
        self.catch_up(grade)
        self.shown = basis
        if grade.manual_score is None and not grade.extra_credit:
            waits = basis.auto is None
        else:
            agrees = grade.manual_score == basis.auto and not grade.extra_credit
            unmarked = grade.manual_score is None and basis.auto is None
            waits = unmarked or (self.marked_on != basis and not agrees)
        waits = waits and basis.points > 0
        self.left_as = grade.manual_score, grade.extra_credit, waits
        return waits


def histories(db: Session, unit: str, student: str, notebook: str) -> dict[str, History]:
    row = find(db, HISTORIES, unit=unit, student=student, notebook=notebook)
    return msgspec.convert(row.content if row else {}, dict[str, History])


def on_show(db: Session, row: str) -> dict[str, str]:
    """Return, by cell, the digest of the answer and the points that a marker would see now.

    `row` is the id of a submitted notebook, or of one of its grades.
    """
    grade = find(db, GRADES, id=row)
    query = (
        select(api.Assignment.name, SUBMISSIONS.c.student_id, api.Notebook.name)
        .select_from(NOTEBOOKS.join(SUBMISSIONS).join(api.Assignment))
        .join(api.Notebook, api.Notebook.id == NOTEBOOKS.c.notebook_id)
        .where(NOTEBOOKS.c.id == (grade.notebook_id if grade else row))
    )
    place = db.execute(query).first()
    if not place or not inspect(db.get_bind()).has_table(HISTORIES.name):
        return {}
    shown = {name: cell.shown for name, cell in histories(db, *place).items()}
    return {name: f"{basis.answer} {basis.points}" for name, basis in shown.items() if basis}


def keep(db: Session, unit: str, student: str, notebook: str, cells: dict[str, History]) -> None:
    keys = {"unit": unit, "student": student, "notebook": notebook}
    put(db, HISTORIES, keys, content=msgspec.to_builtins(cells))
