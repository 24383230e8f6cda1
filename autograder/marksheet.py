"""A student's marks by exercise, where the gradebook has them by cell."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.grading.master import Master, is_test
from autograder.results import Place, Result


@dataclass(frozen=True)
class Item:
    """An exercise or a written question, and the cells that hold its points."""

    notebook: str
    name: str
    most: float
    cells: tuple[Place, ...]

    def points(self, result: Result) -> float:
        return sum(result.points.get(cell, 0) for cell in self.cells)

    def is_pending(self, result: Result) -> bool:
        return any(cell in result.pending for cell in self.cells)


def items_of(masters: Sequence[Master]) -> list[Item]:
    items = []
    for master in masters:
        groups: dict[str, list[str]] = {}
        for cell in master.points:
            name = master.exercise_of(cell) if is_test(master.cells[cell]) else cell
            groups.setdefault(name, []).append(cell)
        for name, cells in groups.items():
            most = sum(master.points[cell] for cell in cells)
            items.append(Item(master.name, name, most, tuple((master.name, c) for c in cells)))
    return items
