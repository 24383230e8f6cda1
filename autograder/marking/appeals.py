"""Excuse a student from an exercise, adjust a mark, or see why an answer lost marks."""

import logging
import math
from dataclasses import replace
from datetime import date
from typing import Any

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course.folder import changing, submitted
from autograder.course.master import masters_of
from autograder.course.problems import Problem, printable
from autograder.gradebook.entries import Appeal, write_appeals
from autograder.judge import pools
from autograder.judge.proving import limits_for, private_seed, prove
from autograder.judge.submission import prepare
from autograder.results.marksheet import Line
from autograder.results.standing import Result, results, store_penalties

MARKERS_COLUMNS = "manual_score", "extra_credit", "needs_manual_grade"


class Case:
    """One student's work on one exercise."""

    def __init__(
        self, course: CourseDirectory, config: Config, unit: str, student: str, exercise: str
    ) -> None:
        self.course, self.config, self.unit = course, config, unit
        everyone = {one.student.id: one for one in results(course, config, unit)}
        if not (result := everyone.get(student)):
            raise Problem(f"No student has the id {student}. `nbgrader db student list` has them.")
        self.result, self.line = result, _line(result, exercise)
        self.item, self.place = self.line.item, (self.line.item.notebook, self.line.item.name)
        team = [one for one in everyone.values() if one.hand_in == result.hand_in]
        self.team = [one for one in team if one.status != "not graded" or not one.receipt.team]

    def _require_graded(self) -> None:
        if self.result.status in ("absent", "not graded"):
            why = self.result.why or "nothing is handed in"
            raise Problem(f"{self.result.student.id} has no mark to look at: {why}.")

    def _store(self, some: list[Result], grades: dict[str, dict[str, Any]]) -> str:
        entries, ids = [one.entry for one in some], [one.student.id for one in some]
        write_appeals(self.course, self.unit, entries, self.item.notebook, grades)
        now = [
            r for r in store_penalties(self.course, self.config, self.unit) if r.student.id in ids
        ]
        lines = [
            f"{one.student.id}: {one.why or one.status}"
            if one.status != "marked"
            else f"{one.student.id} now has {one.score:g} of {one.max_score:g}."
            for one in now
        ]
        return "\n".join([*lines, "Write the feedback and export again, to pass that on."])

    def excuse(self, reason: str) -> str:
        if self.result.possible <= self.item.most and not self.line.excused:
            raise Problem("That would excuse the whole unit. Do that in your LMS.")
        appeals = self.result.entry.appeals
        grades = self._undone(self.result) if self.place in appeals else {}
        appeals[self.place] = Appeal(reason, str(date.today()))
        return self._store([self.result], grades)

    def adjust(self, points: float, reason: str) -> str:
        """Set the exercise's points for the student and their team.

        They are stored as manual marks, so that formgrader shows them and they lapse as any other
        would.
        """
        self._require_graded()
        if not (math.isfinite(points) and 0 <= points <= self.item.most):
            raise Problem(f"Give {self.item.name} from 0 to {self.item.most:g} points.")
        if self.line.excused:
            raise Problem(
                f"{self.item.name} is excused. Take that back with `excuse --undo` first."
            )
        grades = {}
        team = [one for one in self.team if not _line(one, "/".join(self.place)).excused]
        for one in team:
            earlier = self._undone(one)
            appeal = Appeal(reason, str(date.today()), round(points, 6))
            one.entry.appeals[self.place] = appeal
            for cell, most in self.item.cells.items():
                row = one.entry.grades[self.item.notebook, cell]
                now = {column: getattr(row, column) for column in MARKERS_COLUMNS}
                appeal.before[cell] = earlier.get(row.id, now)
                share = points and points * most / self.item.most
                grades[row.id] = dict(zip(MARKERS_COLUMNS, [share, None, False]))
        return self._store(team, grades)

    def _undone(self, one: Result) -> dict[str, dict[str, Any]]:
        """Remove a student's appeal, and return the columns to write back to its grades.

        These are the marks from before the appeal, unless a marker has replaced it since.
        """
        appeal, line = one.entry.appeals.pop(self.place, None), _line(one, "/".join(self.place))
        rows = {cell: one.entry.grades.get((self.item.notebook, cell)) for cell in self.item.cells}
        grades = {}
        for cell, row in rows.items():
            if appeal and row and cell in appeal.before and (line.reason or line.waiting):
                before = appeal.before[cell]
                is_for_older_work = line.waiting and before["manual_score"] is not None
                unmarked = before["manual_score"] is None and row.auto_score is None
                waits = unmarked or is_for_older_work or before["needs_manual_grade"]
                grades[row.id] = before | {"needs_manual_grade": waits}
        return grades

    def undo(self, excuse: bool) -> str:
        def has_one(one: Result) -> bool:
            appeal = one.entry.appeals.get(self.place)
            return bool(appeal and (appeal.points is None) == excuse)

        if not has_one(self.result):
            what = "excuse" if excuse else "adjustment"
            raise Problem(f"{self.result.student.id} has no {what} for {self.item.name}.")
        some = [self.result] if excuse else list(filter(has_one, self.team))
        return self._store(some, {r: c for one in some for r, c in self._undone(one).items()})

    def evidence(self) -> str:
        """Return the tests' score and feedback for the exercise, with any hidden input that failed.

        The notebook is run again for this, so that no hidden input is ever stored.
        """
        self._require_graded()
        course, student, name = self.course, self.result.student.id, self.item.notebook
        masters, limits = (
            masters_of(course, self.config, self.unit),
            limits_for(course, self.config),
        )
        seed = private_seed(course, logging.getLogger(__name__))
        jobs = prepare(student, submitted(course, student, self.unit), masters, seed, limits).jobs
        if name not in jobs:
            return f"{student}'s {name} is missing or unreadable."
        if not self.item.cells.keys() & jobs[name].tests.keys():
            return f"{self.item.name} has no tests. It is marked by hand."
        with pools.pool("", 1) as (executor, _):
            [proved] = prove([one for one in masters if one.name == name], seed, limits, executor)
            job = replace(jobs[name], operators=proved.operators, gives_evidence=True)
            outcome = executor.submit(pools.run, job, pools.code_version()).result()
        points = sum(outcome.scores.get(cell, 0) for cell in self.item.cells)
        found = [outcome.feedback.get(self.item.name), outcome.errors.get(self.item.name)]
        if evidence := outcome.evidence.get(self.item.name):
            found.append(f"For staff only, since it shows a hidden input:\n{evidence}")
        head = f"The tests give {student} {points:g} of {self.item.most:g} for {self.item.name}."
        lines = "\n\n".join([head, *filter(None, found)]).split("\n")
        return "\n".join(printable(line, len(line)) for line in lines)


def _line(result: Result, exercise: str) -> Line:
    names = {f"{line.item.notebook}/{line.item.name}": line for line in result.lines}
    found = [path for path, line in names.items() if exercise in (path, line.item.name)]
    if len(found) != 1:
        among = ", ".join(found or (line.item.name for line in result.lines))
        raise Problem(f"{exercise} does not name one exercise. Choose from: {among}")
    return names[found[0]]


def settle(
    course: CourseDirectory,
    config: Config,
    where: tuple[str, str, str],
    points: float | None,
    reason: str,
    undo: bool,
    excuse: bool,
) -> str:
    """Make or undo an excuse or an adjustment, and return the new scores in words.

    `where` is the unit, the student and the exercise.
    """
    if not undo and not (reason.strip() and (excuse or points is not None)):
        need = "a --reason" if excuse else "the points and a --reason"
        raise Problem(f"Give {need}, which the student will read.")
    with changing(course, where[0]):
        case = Case(course, config, *where)
        if undo:
            return case.undo(excuse)
        return case.excuse(reason) if points is None else case.adjust(points, reason)
