"""Group a student's marks by exercise. The gradebook has them by cell."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course.master import Master, is_test
from autograder.gradebook.entries import Entry
from autograder.gradebook.marks import is_by_hand, score_of


@dataclass(frozen=True)
class Item:
    """An exercise or a written question."""

    notebook: str
    name: str
    cells: dict[str, float]  # that hold its points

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


def items_of(masters: Sequence[Master]) -> list[Item]:
    items = []
    for master in masters:
        groups: dict[str, dict[str, float]] = {}
        for cell, points in master.points.items():
            name = master.exercise_of(cell) if is_test(master.cells[cell]) else cell
            groups.setdefault(name, {})[cell] = points
        items += [Item(master.name, name, cells) for name, cells in groups.items()]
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
    return line
