"""Read course.toml, and refuse a faulty one with the line and the cause."""

import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from autograder.course.problems import Problem, printable
from autograder.course.stored import text_in
from forestlab.notebook.cells import Cell, Unreadable, cells_in
from forestlab.notebook.lessons import Lesson, with_their_bases
from forestlab.notebook.parts import exercise_of

FILE = "course.toml"
MOST_KB, MOST_POINTS = 256, 10_000
SPELLING = 'Text takes straight quotes, as in "unit1/03_tree", and a number a decimal point.'


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    lessons: tuple[Lesson, ...]
    points: dict[str, float] = field(default_factory=dict)  # by exercise, where they differ
    third_hint: bool = True

    @classmethod
    def of(cls, name: str, lessons: Sequence[Lesson], **settings: Any) -> "Assignment":
        """Make an assignment, with each lesson after those that it builds on."""
        ordered = (lesson for lesson in with_their_bases(lessons) if lesson in lessons)
        return cls(name, tuple(ordered), **settings)


def master_cells(lesson: Lesson) -> list[Cell]:
    try:
        return cells_in(lesson.master.read_bytes()) if lesson.master else []
    except Unreadable as reason:
        raise Problem(f"{lesson.master} cannot be used: {reason}. Mend it.") from None


def graded_cells(cells: Sequence[Cell]) -> dict[str, list[Cell]]:
    """The cells that carry points, by their exercise or question."""
    graded: dict[str, list[Cell]] = {}
    for cell in cells:
        if cell.points or cell.role in ("test", "written"):
            name = exercise_of(cell.id, cells) if cell.role == "test" else cell.id
            graded.setdefault(name, []).append(cell)
    return graded


def plan_file(root: Path) -> Path | None:
    names = FILE, f"{FILE}.txt"  # as Notepad saves it
    found = sorted(path for path in root.iterdir() if path.name.lower() in names)
    if len(found) > 1:
        raise Problem(f"Both {found[0].name} and {found[1].name} plan the course. Keep one.")
    return next(iter(found), None)


def read_assignments(path: Path, lessons: Sequence[Lesson]) -> dict[str, Assignment]:
    if path.stat().st_size > MOST_KB * 1024:
        raise Problem(f"{path.name} is larger than {MOST_KB} kB. Is it the right file?")
    if (text := text_in(path)) is None:
        raise Problem(f"{path.name} is not plain text. Save it as UTF-8.")
    return _Reader(path.name, text.removeprefix("\ufeff"), lessons).assignments()


def guess(word: str, known: Collection[str]) -> str:
    alike = {name.casefold(): name for name in known}
    near = get_close_matches(word.casefold()[:100], alike, n=1)
    return f"Did you mean {alike[near[0]]}?" if near else f"Choose from: {', '.join(known)}."


def _tidy(name: str) -> str:
    path = name.strip().casefold().replace("\\", "/").strip("/")
    return path.removeprefix("solutions/").removesuffix(".ipynb")


def lessons_called(name: str, lessons: Sequence[Lesson]) -> list[Lesson]:
    """The lessons with this path or name, however a person would spell it."""
    return [one for one in lessons if _tidy(name) in (one.path.casefold(), one.name.casefold())]


class _Reader:
    def __init__(self, name: str, text: str, lessons: Sequence[Lesson]) -> None:
        self.name, self.lines, self.lessons = name, text.splitlines(), lessons

    def _refuse(self, where: Sequence[str], cause: str) -> NoReturn:
        """Raise a Problem at the last of the words in `where`, each found after the one before."""
        text, place = "\n".join(re.sub(r"(^|\s)#.*", "", line) for line in self.lines), 0
        for word in where:
            found = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])").search(text, place)
            place = found.end() if found else place
        self._refuse_line(text.count("\n", 0, place) + 1, cause)

    def _refuse_line(self, number: int, cause: str) -> NoReturn:
        shown = "".join(
            f"\n    {printable(s.strip(), 120)}" for s in self.lines[number - 1 : number]
        )
        raise Problem(f"{self.name}, line {number}: {printable(cause, 600)}{shown}")

    def _parsed(self) -> dict[str, Any]:
        try:
            return tomllib.loads("\n".join(self.lines))
        except RecursionError:
            raise Problem(f"{self.name} nests its brackets too deeply.") from None
        except ValueError as error:
            cause, _, place = str(error).partition(" (at ")
            line = int(found[0]) if (found := re.search(r"\d+", place)) else len(self.lines)
            rules = "" if cause.startswith("Cannot") else SPELLING
            self._refuse_line(line, f"{cause}. {rules}".strip())

    def _table(self, value: Any, where: list[str], keys: Collection[str] | None) -> dict[str, Any]:
        if not isinstance(value, dict):
            self._refuse(where, f"this should be a table, headed [{'.'.join(where)}].")
        for key in value:
            if keys is not None and key not in keys:
                self._refuse([*where, key], f"{key} is not known here. {guess(key, keys)}")
        return value

    def assignments(self) -> dict[str, Assignment]:
        top = self._table(self._parsed(), [], ["assignments"])
        tables = self._table(top.get("assignments", {}), ["assignments"], None)
        seen = {"forestlab"}
        for name in tables:
            if not re.fullmatch(r"[^\W_][\w-]{0,49}", name):
                self._refuse([name], "a name takes up to 50 letters, digits, - and _, as in week2.")
            if name.casefold() in seen:
                self._refuse([name], f"the name {name} is taken, in some letter case.")
            seen.add(name.casefold())
        return {name: self._assignment(name, table) for name, table in tables.items()}

    def _assignment(self, name: str, value: Any) -> Assignment:
        where = ["assignments", name]
        table = self._table(value, where, ["lessons", "points", "third_hint"])
        if not isinstance(third_hint := table.get("third_hint", True), bool):
            self._refuse([*where, "third_hint"], "third_hint is true or false, with no quotes.")
        lessons = self._lessons(table.get("lessons"), [*where, *["lessons"] * ("lessons" in table)])
        points = self._points(table.get("points", {}), [*where, "points"], lessons)
        return Assignment.of(name, lessons, points=points, third_hint=third_hint)

    def _lessons(self, names: Any, where: list[str]) -> list[Lesson]:
        names = [names] if isinstance(names, str) else names
        if not (names and isinstance(names, list) and all(isinstance(n, str) for n in names)):
            self._refuse(where, f'{where[1]} needs its lessons, as in lessons = ["unit1/03_tree"].')
        chosen: dict[str, Lesson] = {}
        for name in names:
            where = [*where, name]
            for lesson in self._called(name, where):
                if lesson.name in chosen:
                    self._refuse(where, f"{where[1]} has a lesson called {lesson.name} already.")
                chosen[lesson.name] = lesson
        return list(chosen.values())

    def _called(self, name: str, where: list[str]) -> list[Lesson]:
        """The lesson with this path or name, or else all of the unit with this name."""
        fitting = lessons_called(name, self.lessons)
        if len(fitting) > 1:
            self._refuse(where, f"{name} could be {' or '.join(one.path for one in fitting)}.")
        if not (
            fitting := fitting or [o for o in self.lessons if o.unit.casefold() == _tidy(name)]
        ):
            near = guess(_tidy(name), [lesson.path for lesson in self.lessons])
            self._refuse(where, f"there is no lesson {name}. {near}")
        return fitting

    def _points(self, value: Any, where: list[str], lessons: list[Lesson]) -> dict[str, float]:
        names: list[str] = []
        for lesson in lessons if value else ():
            names += graded_cells(master_cells(lesson))
        for name, points in (table := self._table(value, where, names)).items():
            if type(points) not in (int, float) or not 0 <= points <= MOST_POINTS:
                self._refuse([*where, name], f"points are a number from 0 to {MOST_POINTS:,}.")
            if names.count(name) > 1:
                self._refuse([*where, name], f"several of these lessons have a {name}.")
        return {name: round(points, 2) for name, points in table.items()}
