"""Write what grading found into the gradebook, one student to a transaction."""

from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import Row, Table, bindparam, select
from sqlalchemy.orm import Session

from autograder.gradebook import history
from autograder.gradebook.history import Basis, History
from autograder.gradebook.tables import (
    COMMENTS,
    GRADES,
    HISTORIES,
    NOTEBOOKS,
    STUDENTS,
    SUBMISSIONS,
    UnitCells,
    find,
    put,
)

NO_RESPONSE = "No response."  # nbgrader's own words
Shown = Mapping[str, tuple[str, float]]  # by cell: a digest of the answer, and its points


class Marks:
    def __init__(self, db: Session, unit: str) -> None:
        self.db, self.unit = db, UnitCells(db, unit)
        db.commit()

    def open(self, student: str, timestamp: datetime | None) -> None:
        """Begin a student's transaction."""
        # A write first, so that no marker's mark can come between our reading and our writing.
        self.db.execute(STUDENTS.update().filter_by(id=student).values(id=student))
        put(self.db, STUDENTS, {"id": student})
        keys = {"assignment_id": self.unit.id, "student_id": student}
        self.student = student
        self._submission = put(self.db, SUBMISSIONS, keys, timestamp=timestamp).id

    def commit(self) -> None:
        self.db.commit()

    def abandon(self) -> None:
        self.db.rollback()

    def score(self, notebook: str) -> float:
        grades = self._rows(GRADES, self.unit.graded[notebook], self._notebook(notebook), {})
        return sum(map(score_of, grades.values()))

    def flag(self, notebook: str) -> None:
        self._notebook(notebook, flagged=True)

    def save(
        self,
        notebook: str,
        scores: Mapping[str, float],
        blank: Collection[str],
        shown: Shown,
        shown_before: Callable[[], Shown],
    ) -> bool:
        """Store a notebook's automatic scores, and return whether any cell waits for a marker.

        A cell with no score is left for a marker, unless it is `blank`.
        """
        row, place = self._notebook(notebook), (self.unit.name, self.student, notebook)
        known = history.histories(self.db, *place)
        grades, comments = [], []
        for name, old in self._rows(GRADES, self.unit.graded[notebook], row, known).items():
            cell = known.setdefault(name, History())
            # Format 1 kept no history, but its marked notebook says what the marker saw.
            if not cell.shown and is_by_hand(old) and name in shown_before():
                cell.shown = Basis(*shown_before()[name], old.auto_score)
            auto = scores.get(name, 0 if name in blank else None)
            waits = cell.show(old, Basis(*shown[name], auto))
            grades.append({"row": old.id, "auto_score": auto, "needs_manual_grade": waits})
        for name, old in self._rows(COMMENTS, self.unit.commented[notebook], row, known).items():
            comments.append({"row": old.id, "auto_comment": NO_RESPONSE if name in blank else None})
        for table, rows in (GRADES, grades), (COMMENTS, comments):
            if rows:
                self.db.execute(table.update().where(table.c.id == bindparam("row")), rows)
        history.keep(self.db, *place, known)
        return any(grade["needs_manual_grade"] for grade in grades)

    def scale_to_new_points(self) -> None:
        """Scale and confirm the manual marks that wait only because the points changed."""
        for row in self.db.execute(select(HISTORIES).filter_by(unit=self.unit.name)).all():
            keys = {"assignment_id": self.unit.id, "student_id": row.student}
            submission = find(self.db, SUBMISSIONS, **keys)
            if not submission or row.notebook not in self.unit.graded:
                continue
            self._submission, place = submission.id, (row.unit, row.student, row.notebook)
            known = history.histories(self.db, *place)
            cells, notebook = self.unit.graded[row.notebook], self._notebook(row.notebook)
            for name, grade in self._rows(GRADES, cells, notebook, known).items():
                cell = known.get(name, History())
                old, new = cell.marked_on, cell.shown
                if not (old and new and grade.needs_manual_grade and is_by_hand(grade)):
                    continue
                if old.answer == new.answer and old.points not in (0, new.points):
                    scaled = grade.manual_score and grade.manual_score * new.points / old.points
                    settled = {"manual_score": scaled, "needs_manual_grade": False}
                    put(self.db, GRADES, {"id": grade.id}, **settled)

    def _notebook(self, notebook: str, **values: Any) -> str:
        keys = {"assignment_id": self._submission, "notebook_id": self.unit.notebook_ids[notebook]}
        return str(put(self.db, NOTEBOOKS, keys, **values).id)

    def _rows(
        self, table: Table, cells: dict[str, str], notebook: str, known: dict[str, History]
    ) -> dict[str, Row[Any]]:
        """Return each cell's row, made or restored if need be.

        The query names the cells so that it can use an index.
        """
        query = select(table).where(
            table.c.cell_id.in_(cells.values()), table.c.notebook_id == notebook
        )
        rows = {row.cell_id: row for row in self.db.execute(query)}
        absent = [{"cell_id": c, "notebook_id": notebook} for c in cells.values() if c not in rows]
        if absent:
            self.db.execute(table.insert(), absent)
        back = {name: known[name].put_by.pop(table.name, None) for name in cells.keys() & known}
        for name, columns in back.items():
            if columns:
                put(self.db, table, {"cell_id": cells[name], "notebook_id": notebook}, **columns)
        if absent or any(back.values()):
            rows = {row.cell_id: row for row in self.db.execute(query)}
        return {name: rows[cell] for name, cell in cells.items()}


def is_by_hand(grade: Row[Any]) -> bool:
    return grade.manual_score is not None or bool(grade.extra_credit)


def score_of(grade: Row[Any]) -> float:
    own = grade.auto_score if grade.manual_score is None else grade.manual_score
    return float((own or 0) + (grade.extra_credit or 0))
