"""Write marks into nbgrader's gradebook, one student to a transaction.

This goes to the tables directly. Loading one of nbgrader's objects also totals its scores, by
queries that slow down as the class grows.
"""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Row, Table, bindparam, select

from autograder.grading.master import Master

GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__
NOTEBOOKS, SUBMISSIONS = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__
STUDENTS = api.Student.__table__
NO_RESPONSE = "No response."  # nbgrader's own words


class Marks:
    def __init__(self, gradebook: api.Gradebook, unit: str) -> None:
        assignment = gradebook.find_assignment(unit)
        self.db = gradebook.db
        self.unit_id, self.due = assignment.id, assignment.duedate
        self.notebook_ids = {notebook.name: notebook.id for notebook in assignment.notebooks}
        self.points: dict[str, dict[str, float]] = {}
        self.graded: dict[str, dict[str, str]] = {}  # ids, by notebook and cell name
        self.commented: dict[str, dict[str, str]] = {}
        for notebook in assignment.notebooks:
            graded = notebook.grade_cells + notebook.task_cells
            commented = notebook.solution_cells + notebook.task_cells
            self.points[notebook.name] = {cell.name: cell.max_score for cell in graded}
            self.graded[notebook.name] = {cell.name: cell.id for cell in graded}
            self.commented[notebook.name] = {cell.name: cell.id for cell in commented}
        self.db.commit()

    def match(self, masters: Collection[Master]) -> bool:
        return self.points == {master.name: master.points for master in masters}

    def knows(self, student: str) -> bool:
        return self._find(STUDENTS, id=student) is not None

    def has_marks(self, student: str) -> bool:
        return self._find(SUBMISSIONS, assignment_id=self.unit_id, student_id=student) is not None

    def open(self, student: str, timestamp: datetime | None) -> str:
        """The id of the student's submission."""
        self._put(STUDENTS, {"id": student})
        keys = {"assignment_id": self.unit_id, "student_id": student}
        return str(self._put(SUBMISSIONS, keys, timestamp=timestamp).id)

    def score(self, submission: str, notebook: str) -> float:
        row = self._notebook(submission, notebook)
        return sum(map(score_of, self._rows(GRADES, self.graded[notebook], row.id).values()))

    def save(
        self,
        submission: str,
        notebook: str,
        scores: Mapping[str, float],
        blank: Collection[str],
        changed: Collection[str],
        flagged: bool,
    ) -> None:
        """A cell with no score is for a marker. Their marks stay, but a changed answer is
        put back on their list."""
        row = self._notebook(submission, notebook, **({"flagged": True} if flagged else {}))
        grades, comments = [], []
        for name, old in self._rows(GRADES, self.graded[notebook], row.id).items():
            auto = scores.get(name, 0 if name in blank else None)
            if old.manual_score is None:
                pending = auto is None
            else:
                moved = old.auto_score is not None and old.auto_score != auto
                pending = old.needs_manual_grade or name in changed or moved
            grades.append({"row": old.id, "auto_score": auto, "needs_manual_grade": pending})
        for name, old in self._rows(COMMENTS, self.commented[notebook], row.id).items():
            comments.append({"row": old.id, "auto_comment": NO_RESPONSE if name in blank else None})
        for table, rows in (GRADES, grades), (COMMENTS, comments):
            if rows:
                self.db.execute(table.update().where(table.c.id == bindparam("row")), rows)

    def _notebook(self, submission: str, notebook: str, **values: Any) -> Row[Any]:
        keys = {"assignment_id": submission, "notebook_id": self.notebook_ids[notebook]}
        return self._put(NOTEBOOKS, keys, **values)

    def _rows(self, table: Table, cells: dict[str, str], notebook: str) -> dict[str, Row[Any]]:
        """Each cell's row, made if need be. Naming the cells lets the search use an index."""
        query = select(table).where(
            table.c.cell_id.in_(cells.values()), table.c.notebook_id == notebook
        )
        rows = {row.cell_id: row for row in self.db.execute(query)}
        if absent := [cell for cell in cells.values() if cell not in rows]:
            self.db.execute(
                table.insert(), [{"cell_id": c, "notebook_id": notebook} for c in absent]
            )
            return self._rows(table, cells, notebook)
        return {name: rows[cell] for name, cell in cells.items()}

    def _find(self, table: Table, **keys: Any) -> Row[Any] | None:
        row: Row[Any] | None = self.db.execute(select(table).filter_by(**keys)).first()
        return row

    def _put(self, table: Table, keys: dict[str, Any], **values: Any) -> Row[Any]:
        """Make or update a row. Returns it as it was before any update."""
        if (row := self._find(table, **keys)) is None:
            self.db.execute(table.insert().values(**keys, **values))
            return self._put(table, keys)
        if any(getattr(row, column) != value for column, value in values.items()):
            self.db.execute(table.update().where(table.c.id == row.id).values(**values))
        return row


def score_of(grade: Row[Any]) -> float:
    own = grade.auto_score if grade.manual_score is None else grade.manual_score
    return float((own or 0) + (grade.extra_credit or 0))
