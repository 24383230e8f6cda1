"""Where every student stands in a unit. Reports, feedback and exports all read this.

It follows from the work, the master and the manual marks as they are now, and writes nothing.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course.folder import autograded, submitted
from autograder.course.master import masters_of
from autograder.course.problems import listing
from autograder.course.submitted import NOT_THEIRS
from autograder.gradebook.entries import Entry, read_unit, write_penalties
from autograder.gradebook.receipts import Receipt, read_receipts
from autograder.gradebook.records import Record
from autograder.results.freshness import staleness
from autograder.results.lateness import Clock, Lateness
from autograder.results.marksheet import Line, items_of, line_for

Status = Literal["absent", "not graded", "unreadable", "not yet marked", "marked"]


@dataclass
class Result:
    entry: Entry
    record: Record
    receipt: Receipt
    status: Status = "absent"
    why: str = ""  # a mark is not final, and what to do about it
    lines: list[Line] = field(default_factory=list)
    lateness: Lateness = field(default_factory=Lateness)
    penalties: dict[str, float] = field(default_factory=dict)  # by notebook

    @property
    def student(self) -> Any:
        return self.entry.student

    @property
    def name(self) -> str:
        parts = [self.student.first_name, self.student.last_name]
        return " ".join(filter(None, parts)) or self.student.id

    @property
    def hand_in(self) -> object:
        """A key that is equal only for members of one team who have the same work."""
        return (self.receipt.team, self.record.work) if self.receipt.team else self.student.id

    @property
    def max_score(self) -> float:
        return sum(line.item.most for line in self.lines)

    @property
    def earned(self) -> float:
        return sum(line.points for line in self.lines if not line.excused)

    @property
    def possible(self) -> float:
        return sum(line.item.most for line in self.lines if not line.excused)

    def _scaled(self, points: float) -> float:
        """Scale points on the exercises that are not excused up to the whole unit."""
        return round(points * (self.max_score / self.possible if self.possible else 1), 2)

    @property
    def raw_score(self) -> float:
        return self._scaled(self.earned)

    @property
    def penalty(self) -> float:
        return self._scaled(sum(self.penalties.values()))

    @property
    def score(self) -> float:
        return round(self.raw_score - self.penalty, 2)


def results(course: CourseDirectory, config: Config, unit: str) -> list[Result]:
    """Work out the status and score in a unit of everyone on the roster."""
    masters = masters_of(course, config, unit)
    items, receipts = items_of(masters), read_receipts(course, unit)
    cells, entries = read_unit(course, unit)
    clock = Clock(course, config, unit, cells.due)
    everyone, teams = [], defaultdict(list)
    for student, entry in entries.items():
        folder, marked = submitted(course, student, unit), autograded(course, student, unit)
        one = Result(entry, Record.read(marked), receipts.get(student, Receipt()))
        everyone.append(one)
        if not folder.is_file() and all(path.name in NOT_THEIRS for path in folder.glob("*")):
            one.why = "has marks for work that is no longer handed in" if entry.grades else ""
            continue
        one.lateness = clock.lateness(entry, one.receipt, folder)
        one.why = staleness(one.record, entry, folder, marked, masters) or one.lateness.obstacle
        one.status = "not graded" if one.why else "marked"
        if one.receipt.team and not one.why:
            teams[one.hand_in].append(entry)
    for one in everyone:
        team = teams.get(one.hand_in, []) if not one.why else []
        one.lines = [line_for(item, one.entry, team) for item in items]
        if one.status == "marked":
            one.status, one.why = _standing(one, submitted(course, one.student.id, unit))
            one.penalties = _penalties(one, clock)
    return everyone


def _standing(one: Result, folder: Path) -> tuple[Status, str]:
    """Return the status of work whose grading is up to date, and why its mark is not final."""
    if zips := ", ".join(name for name in one.receipt.unopened if (folder / name).exists()):
        return "unreadable", f"{zips} could not be opened; get a new copy, or take it out"
    states = {notebook.status for notebook in one.record.notebooks.values()}
    if "graded" not in states or states & {"unreadable", "kept"}:
        what = "none of the unit's notebooks" if states == {"missing"} else "a damaged notebook"
        return "unreadable", f"handed in {what}; get a new copy, or take it out"
    waiting = [line for line in one.lines if line.waiting]
    if again := ", ".join(line.item.name for line in waiting if line.by_hand):
        cause = "the answer, its test or its points changed"
        return "not yet marked", f"{cause} after marking; confirm or change the mark for {again}"
    if waiting:
        return "not yet marked", f"to be marked: {', '.join(line.item.name for line in waiting)}"
    return "marked", ""


def _penalties(one: Result, clock: Clock) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for line in one.lines if one.lateness.seconds else ():
        scores[line.item.notebook] += 0 if line.excused else line.points
    return {n: clock.penalty(one.student.id, s, one.lateness.seconds) for n, s in scores.items()}


def store_penalties(course: CourseDirectory, config: Config, unit: str) -> list[Result]:
    """Bring the gradebook's late penalties up to date, and return everyone's results.

    The commands that change marks or deadlines call this.
    """
    everyone = results(course, config, unit)
    changes = {
        row.id: penalty
        for one in everyone
        for name, row in one.entry.notebooks.items()
        if (penalty := one.penalties.get(name) or None) != row.late_submission_penalty
    }
    write_penalties(course, changes)
    return everyone


def held_back(everyone: list[Result]) -> str:
    """List each student who has handed in or been marked but has no final mark, with the reason."""
    students = defaultdict(list)
    for one in everyone:
        if one.why:
            students[one.why].append(one.student.id)
    lines = [
        f"{', '.join(ids[start : start + 8])}: {why}"
        for why, ids in students.items()
        for start in range(0, len(ids), 8)
    ]
    return listing("No final mark", lines)
