"""Canvas's assignments, as its gradebook export showed them, and which one a unit's marks go to."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from autograder.course.folder import require_unit
from autograder.course.problems import Problem
from autograder.course.stored import read_json, write_json
from autograder.lms.tables import Table, squash

FILE = "canvas.json"
COLUMN = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")


@dataclass
class Columns:
    points: dict[str, float] = field(default_factory=dict)  # by heading: "Title (id)"
    chosen: dict[str, str] = field(default_factory=dict)  # by unit: an id

    @classmethod
    def read(cls, course: CourseDirectory) -> "Columns":
        way_out = "delete it and run `autograder roster` on Canvas's gradebook again"
        return read_json(Path(course.root, FILE), cls, way_out)

    def called(self, name: str) -> list[str]:
        """The headings with just this title or id or, failing that, with it in their title."""
        parts = {h: named for h in self.points if (named := COLUMN.fullmatch(h))}
        same = [h for h, p in parts.items() if squash(name) in map(squash, [h, *p.groups()])]
        words = r"[\W_]*".join(re.findall(r"[^\W\d_]+|\d+", name))
        within = re.compile(rf"(?<![^\W_]){words}(?![^\W_]|\.\d)", re.IGNORECASE)
        return same or [heading for heading, part in parts.items() if within.search(part["title"])]

    def of(self, unit: str) -> list[str]:
        if unit in self.chosen:
            return [
                heading for heading in self.points if heading.endswith(f"({self.chosen[unit]})")
            ]
        return self.called(unit)


def is_points_row(cells: list[str]) -> bool:
    return "pointspossible" in map(squash, cells)


def note_columns(course: CourseDirectory, table: Table) -> None:
    if not (row := next(filter(is_points_row, table.cells.values()), None)):
        return
    columns = Columns.read(course)
    columns.points = {
        heading: _number(points)
        for heading, points in zip(table.headings, row)
        if COLUMN.fullmatch(heading) and re.fullmatch(r"[\d.,\s]*", points)
    }
    write_json(Path(course.root, FILE), columns)


def _number(text: str) -> float:
    """Parse points as Canvas writes them.

    It writes two decimals, after a point or a comma, and may mark the thousands.
    """
    whole, decimals = re.findall(r"^(.*?)(?:[.,](\d\d?))?$", text)[0]
    return float(f"0{''.join(filter(str.isdigit, whole))}.{decimals}")


def choose_column(course: CourseDirectory, unit: str, title: str) -> str:
    require_unit(course, unit)
    columns = Columns.read(course)
    if len(found := columns.called(title)) != 1:
        raise Problem(
            f"{'Several' if found else 'None'} of Canvas's assignments match {title!r}: "
            f"{', '.join(found or columns.points) or 'none is known'}. Give one's number, or run "
            "`autograder roster` on a new export of Canvas's gradebook."
        )
    columns.chosen[unit] = COLUMN.findall(found[0])[0][1]
    write_json(Path(course.root, FILE), columns)
    return f"{unit} goes to {found[0]}, out of {columns.points[found[0]]:g}."
