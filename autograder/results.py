"""Where every student stands in a unit. Reports, feedback and exports all read this."""

from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import BasePlugin
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import Row, bindparam, select
from traitlets.config import Config

from autograder.course import QUIET, Problem
from autograder.grading.marks import (
    COMMENTS,
    GRADES,
    NOTEBOOKS,
    STUDENTS,
    SUBMISSIONS,
    Marks,
    score_of,
)
from autograder.grading.records import Record

Status = Literal["absent", "not graded", "unreadable", "not yet marked", "marked"]
Place = tuple[str, str]  # a notebook, and a cell in it


@dataclass
class Result:
    student: Row[Any]  # id, first_name, last_name, email, lms_user_id
    max_score: float
    status: Status = "absent"
    timestamp: datetime | None = None
    seconds_late: float = 0
    penalty: float = 0
    points: dict[Place, float] = field(default_factory=dict)
    pending: set[Place] = field(default_factory=set)  # waiting for a marker
    comments: dict[Place, str] = field(default_factory=dict)  # the marker's
    record: Record = field(default_factory=Record)

    @property
    def name(self) -> str:
        parts = [self.student.first_name, self.student.last_name]
        return " ".join(filter(None, parts)) or self.student.id

    @property
    def raw_score(self) -> float:
        return round(sum(self.points.values()), 2)

    @property
    def score(self) -> float:
        return round(self.raw_score - self.penalty, 2)


def results(course: CourseDirectory, config: Config, unit: str) -> list[Result]:
    """Everyone on the roster. Late penalties are brought up to date first, here and in the
    gradebook, so that they cover marks given after autograding."""
    with api.Gradebook(course.db_url, course.course_id) as gradebook:
        try:
            marks = Marks(gradebook, unit)
        except api.MissingEntry:
            raise Problem(f"The gradebook has no unit called {unit}.") from None
        most = sum(sum(points.values()) for points in marks.points.values())
        students = marks.db.execute(select(STUDENTS).order_by(STUDENTS.c.id))
        everyone = {row.id: Result(row, most) for row in students}
        by_notebook = _read_marks(marks, everyone)
        _penalise(marks, by_notebook, _late_policy(course, config, unit))
    cells = sum(map(len, marks.points.values()))
    for student, result in everyone.items():
        folder = Path(course.format_path(course.autograded_directory, student, unit))
        result.record = Record.read(folder)
        states = {notebook.status for notebook in result.record.notebooks.values()}
        stale = (
            states and not result.record.digest
        )  # newer work has come in, or a run was cut short
        if stale or len(result.points) < cells:
            handed_in = Path(course.format_path(course.submitted_directory, student, unit))
            result.status = "not graded" if result.points or handed_in.exists() else "absent"
        elif states and ("unreadable" in states or not states & {"graded", "kept"}):
            result.status = "unreadable"
        else:
            result.status = "not yet marked" if result.pending else "marked"
    return list(everyone.values())


def _read_marks(marks: Marks, everyone: dict[str, Result]) -> list[tuple[Row[Any], Result, float]]:
    """Fill in the results, and give each submitted notebook with its owner and its score."""
    owners = {}
    for row in marks.db.execute(select(SUBMISSIONS).filter_by(assignment_id=marks.unit_id)):
        result = owners[row.id] = everyone[row.student_id]
        result.timestamp = row.timestamp
        if marks.due and row.timestamp:
            late = row.timestamp - marks.due - (row.extension or timedelta())
            result.seconds_late = max(0, late.total_seconds())
    in_unit = NOTEBOOKS.c.notebook_id.in_(marks.notebook_ids.values())
    notebooks = {row.id: row for row in marks.db.execute(select(NOTEBOOKS).where(in_unit))}
    places = {
        cell: (notebook, name)
        for kind in (marks.graded, marks.commented)
        for notebook, cells in kind.items()
        for name, cell in cells.items()
    }
    totals: dict[str, float] = defaultdict(float)
    for row in marks.db.execute(select(GRADES).where(GRADES.c.cell_id.in_(places))):
        result = owners[notebooks[row.notebook_id].assignment_id]
        result.points[places[row.cell_id]] = score_of(row)
        totals[row.notebook_id] += score_of(row)
        if row.needs_manual_grade:
            result.pending.add(places[row.cell_id])
    written = COMMENTS.c.cell_id.in_(places), COMMENTS.c.manual_comment.is_not(None)
    for row in marks.db.execute(select(COMMENTS).where(*written)):
        result = owners[notebooks[row.notebook_id].assignment_id]
        result.comments[places[row.cell_id]] = row.manual_comment
    return [(row, owners[row.assignment_id], totals[row.id]) for row in notebooks.values()]


def _late_policy(course: CourseDirectory, config: Config, unit: str) -> BasePlugin:
    config = deepcopy(config)
    config.CourseDirectory.root, config.CourseDirectory.assignment_id = course.root, unit
    return AssignLatePenalties(config=config).plugin_class(config=config, log=QUIET)


def _penalise(
    marks: Marks, notebooks: list[tuple[Row[Any], Result, float]], policy: BasePlugin
) -> None:
    changes = []
    for row, result, score in notebooks:
        penalty = None
        if result.seconds_late:
            penalty = policy.late_submission_penalty(result.student.id, score, result.seconds_late)
            penalty = penalty and min(max(penalty, 0), score)
        result.penalty += penalty or 0
        if penalty != row.late_submission_penalty:
            changes.append({"row": row.id, "late_submission_penalty": penalty})
    if changes:
        marks.db.execute(NOTEBOOKS.update().where(NOTEBOOKS.c.id == bindparam("row")), changes)
    marks.db.commit()
