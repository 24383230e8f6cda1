"""Group a student's marks by exercise. The gradebook has them by cell."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.course.master import Master, is_test
from autograder.course.schemes import Scheme, scheme_in
from autograder.gradebook.entries import Entry
from autograder.gradebook.given import ByMarker
from autograder.gradebook.marks import is_by_hand, score_of


@dataclass(frozen=True)
class Item:
    """An exercise or a written question."""

    notebook: str
    name: str
    cells: dict[str, float]  # that hold its points
    scheme: Scheme | None = None  # None if tests mark it

    @property
    def most(self) -> float:
        return sum(self.cells.values())


@dataclass(slots=True)
class Line:
    """How one student did on one item."""

    item: Item
    points: float = 0
    automatic: float | None = None  # None for an item that only a marker can mark
    by_hand: bool = False
    waiting: bool = False  # for a marker; if also `by_hand`, to look at their mark again
    excused: bool = False
    comment: str = ""
    reason: str = ""  # for an excuse or an adjustment
    given: ByMarker = field(default_factory=dict)  # in markers' packets, on the present answer
    marker: str = ""  # which of them gave the present mark

    @property
    def ticks(self) -> list[tuple[bool, float, str]]:
        """Each point of the scheme, with whether it was earned; none if that is not known."""
        if not self.marker or self.excused:
            return []
        mark = self.given[self.marker]
        return [
            (tick, worth * self.item.most / mark.most, text) for tick, worth, text in mark.ticks
        ]


def items_of(masters: Sequence[Master]) -> list[Item]:
    items = []
    for master in masters:
        groups: dict[str, dict[str, float]] = {}
        for cell, points in master.points.items():
            name = master.exercise_of(cell) if is_test(master.cells[cell]) else cell
            groups.setdefault(name, {})[cell] = points
        for name, cells in groups.items():
            is_by_a_person = name in cells and not is_test(master.cells[name])
            scheme = scheme_in(master.cells[name].source, cells[name]) if is_by_a_person else None
            items.append(Item(master.name, name, cells, scheme))
    return items


def line_for(item: Item, entry: Entry, team: Sequence[Entry] = ()) -> Line:
    """Work out a student's points on one item, with any comment, excuse or adjustment.

    Where a student has no manual mark, one that was given to the rest of their `team` counts.
    """
    place = item.notebook, item.name
    comments = (one.comments.get(place) for one in [entry, *team])
    line = Line(item, comment=next(filter(None, comments), ""))
    for cell, most in item.cells.items():
        if not (grade := entry.grades.get((item.notebook, cell))):
            continue
        if team and not is_by_hand(grade):
            theirs = (one.grades[item.notebook, cell] for one in team)
            given = {score_of(g): g for g in theirs if is_by_hand(g) and not g.needs_manual_grade}
            line.waiting |= len(given) > 1
            grade = given.popitem()[1] if len(given) == 1 else grade
        if grade.auto_score is not None:
            line.automatic = (line.automatic or 0) + grade.auto_score
        if not most:
            line.points += grade.extra_credit or 0
            continue
        line.by_hand |= is_by_hand(grade)
        if grade.needs_manual_grade or (grade.manual_score or 0) > most:
            line.waiting = True
        else:
            line.points += score_of(grade)
    if appeal := entry.appeals.get(place):
        line.excused = appeal.points is None
        line.waiting &= not line.excused
        holds = not line.waiting and round(line.points, 6) == appeal.points
        line.reason = appeal.reason if line.excused or holds else ""
    line.given = {n: g for one in [*team, entry] for n, g in one.given.get(place, {}).items()}
    for marker, mark in line.given.items():
        # As a share, so that it still holds after the marks were scaled to new points.
        same = math.isclose((mark.score or 0) * item.most, line.points * mark.most, abs_tol=1e-6)
        if mark.counts and same and line.by_hand and not (line.waiting or line.reason):
            line.marker = marker
    return line
