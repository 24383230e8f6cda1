"""Read all that the gradebook holds on a unit; write deadlines, penalties, appeals and students."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import msgspec
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import Row, bindparam, inspect, select

from autograder.gradebook.given import ByMarker, read_given
from autograder.gradebook.tables import (
    APPEALS,
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    STUDENTS,
    SUBMISSIONS,
    UNITS,
    UnitCells,
    put,
    reading,
    writing,
)

Place = tuple[str, str]  # a notebook, and a cell or an exercise in it


@dataclass
class Appeal:
    reason: str
    day: str
    points: float | None = None  # None excuses the exercise
    before: dict[str, dict[str, Any]] = field(default_factory=dict)  # by cell, to undo it


@dataclass
class Entry:
    student: Row[Any]  # id, first_name, last_name, email, lms_user_id
    timestamp: datetime | None = None  # as of the last grading
    extension: timedelta | None = None
    notebooks: dict[str, Row[Any]] = field(default_factory=dict)
    grades: dict[Place, Row[Any]] = field(default_factory=dict)
    comments: dict[Place, str] = field(default_factory=dict)  # the marker's
    appeals: dict[Place, Appeal] = field(default_factory=dict)
    given: dict[Place, ByMarker] = field(default_factory=dict)  # in markers' packets

    def auto_scores(self, notebook: str) -> dict[str, float | None]:
        return {cell: row.auto_score for (n, cell), row in self.grades.items() if n == notebook}


def read_unit(course: CourseDirectory, name: str) -> tuple[UnitCells, dict[str, Entry]]:
    """Return a unit's cells, and an entry for everyone on the roster."""
    with reading(course) as db:
        unit = UnitCells(db, name)
        students = db.execute(select(STUDENTS).order_by(STUDENTS.c.id))
        entries = {row.id: Entry(row) for row in students}
        owners: dict[str, Entry] = {}  # by the id of a submission, or of one of its notebooks
        for row in db.execute(select(SUBMISSIONS).filter_by(assignment_id=unit.id)):
            entry = owners[row.id] = entries[row.student_id]
            entry.timestamp, entry.extension = row.timestamp, row.extension
        notebooks = {number: notebook for notebook, number in unit.notebook_ids.items()}
        for row in db.execute(select(NOTEBOOKS).where(NOTEBOOKS.c.notebook_id.in_(notebooks))):
            entry = owners[row.id] = owners.get(row.assignment_id) or Entry(row)
            entry.notebooks[notebooks[row.notebook_id]] = row
        places = {
            number: (notebook, cell)
            for kind in (unit.graded, unit.commented)
            for notebook, cells in kind.items()
            for cell, number in cells.items()
        }
        # A student who is graded at this very moment has no owner here yet.
        for row in db.execute(select(GRADES).where(GRADES.c.cell_id.in_(places))):
            if row.notebook_id in owners:
                owners[row.notebook_id].grades[places[row.cell_id]] = row
        written = COMMENTS.c.cell_id.in_(places), COMMENTS.c.manual_comment.is_not(None)
        for row in db.execute(select(COMMENTS).where(*written)):
            if row.notebook_id in owners:
                owners[row.notebook_id].comments[places[row.cell_id]] = row.manual_comment
        if inspect(db.get_bind()).has_table(APPEALS.name):
            query = select(APPEALS).filter_by(unit=name).where(APPEALS.c.student == STUDENTS.c.id)
            for row in db.execute(query):
                for exercise, appeal in msgspec.convert(row.content, dict[str, Appeal]).items():
                    entries[row.student].appeals[row.notebook, exercise] = appeal
        for student, place, marks in read_given(db, name):
            if student in entries:
                entries[student].given[place] = marks
    return unit, entries


def deadlines(course: CourseDirectory) -> dict[str, datetime | None]:
    """Return the deadline of every unit in the gradebook, in UTC."""
    with reading(course) as db:
        return {row.name: row.duedate for row in db.execute(select(UNITS).order_by(UNITS.c.name))}


def write_deadline(
    course: CourseDirectory,
    unit: str,
    due: datetime,
    ends: Mapping[str, datetime],
    timestamps: Mapping[str, datetime | None],
) -> None:
    """Store a unit's deadline, and the time at which each student's extension `ends`.

    `timestamps` are the hand-in times that move with the deadline or its zone.
    """
    with writing(course) as db:
        unit_id = put(db, UNITS, {"name": unit}, course_id=course.course_id, duedate=due).id
        for student, end in ends.items():  # nbgrader keeps an extension on the submission
            keys = {"assignment_id": unit_id, "student_id": student}
            put(db, SUBMISSIONS, keys, extension=max(end - due, timedelta()))
        for student, timestamp in timestamps.items():
            own = SUBMISSIONS.update().filter_by(assignment_id=unit_id, student_id=student)
            db.execute(own.values(timestamp=timestamp))


def write_penalties(course: CourseDirectory, penalties: Mapping[str, float | None]) -> None:
    """Store late penalties by the id of a submitted notebook, for nbgrader's own tools to read."""
    if rows := [{"row": row, "late_submission_penalty": one} for row, one in penalties.items()]:
        with writing(course) as db:
            db.execute(NOTEBOOKS.update().where(NOTEBOOKS.c.id == bindparam("row")), rows)


def write_appeals(
    course: CourseDirectory,
    unit: str,
    entries: list[Entry],
    notebook: str,
    grades: Mapping[str, Mapping[str, Any]],
) -> None:
    """Store the entries' appeals on one notebook, and with them new columns for some grades."""
    with writing(course) as db:
        for entry in entries:
            own = {name: one for (n, name), one in entry.appeals.items() if n == notebook}
            keys = {"unit": unit, "student": entry.student.id, "notebook": notebook}
            put(db, APPEALS, keys, content=msgspec.to_builtins(own))
        for row, columns in grades.items():
            put(db, GRADES, {"id": row}, **columns)


def read_students(course: CourseDirectory) -> list[dict[str, Any]]:
    with reading(course) as db:
        return [row._asdict() for row in db.execute(select(STUDENTS).order_by(STUDENTS.c.id))]


def write_students(course: CourseDirectory, students: Mapping[str, Mapping[str, Any]]) -> None:
    with writing(course) as db:
        if new := students.keys() - set(db.scalars(select(STUDENTS.c.id))):
            db.execute(STUDENTS.insert(), [{"id": student} for student in new])
        rows = [{"row": student, **columns} for student, columns in students.items()]
        db.execute(STUDENTS.update().where(STUDENTS.c.id == bindparam("row")), rows)
