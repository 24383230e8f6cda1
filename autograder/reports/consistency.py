"""How the markers' marks compare, and which points of each scheme the class missed."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from statistics import fmean
from typing import Any, NamedTuple

from autograder.results.marksheet import Item, Line
from autograder.results.standing import Result


class Twice(NamedTuple):
    """Two marks for one answer, in the question's present points."""

    student: str
    item: Item
    marker: str
    score: float
    other: str
    others_score: float

    @property
    def difference(self) -> float:
        return round(self.score - self.others_score, 6)


class Consistency:
    def __init__(self, graded: Sequence[Result], items: Sequence[Item]) -> None:
        own = {one.hand_in: one for one in graded}  # a team's answer was marked once
        lines = [(one.student.id, line) for one in own.values() for line in one.lines]
        self._twice = [
            Twice(student, line.item, *first, *second)
            for student, line in lines
            for first, second in permutations(_scores(line).items(), 2)
        ]
        self.twice = [pair for pair in self._twice if pair.marker < pair.other]
        self.same = sum(not pair.difference for pair in self.twice)
        self.apart = fmean([abs(pair.difference) for pair in self.twice] or [0])
        self.far_apart = [one for one in self.twice if abs(one.difference) >= one.item.most / 2]
        self.questions = [
            question
            for place, item in enumerate(items)
            if (question := _question(item, [one.lines[place] for one in own.values()]))["markers"]
        ]

    @property
    def markers(self) -> list[dict[str, Any]]:
        """Each marker beside whoever else marked the same answers."""
        differences = defaultdict(list)
        for pair in self._twice:
            differences[pair.marker].append(pair.difference)
        return [
            {"name": name, "count": len(own), "same": own.count(0), "above": fmean(own)}
            for name, own in sorted(differences.items())
        ]


def _scores(line: Line) -> dict[str, float]:
    given = line.given.items() if line.item.most else ()
    return {
        marker: one.score * line.item.most / one.most
        for marker, one in given
        if one.score is not None
    }


def _question(item: Item, lines: list[Line]) -> dict[str, Any]:
    scores = defaultdict(list)
    for line in (line for line in lines if line.marker):
        scores[line.marker].append(line.points)
    earned = defaultdict(list)
    for tick, _, words in (point for line in lines for point in line.ticks):
        earned[words].append(tick)
    return {
        "item": item,
        "markers": [(name, len(own), fmean(own)) for name, own in sorted(scores.items())],
        "ticked": sum(bool(line.ticks) for line in lines),
        "missed": [(words, 1 - fmean(ticks)) for words, ticks in earned.items()],
    }
