"""The lessons that this learner has: the shipped ones, or those of a hand-out."""

import json
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from forestlab.notebook.cells import Cell, course_cells
from forestlab.notebook.lessons import Lesson, read_lessons
from forestlab.runtime import places

FILE = "outline.json"  # in a hand-out's package
LINKS = "builds_on", "borrows"  # stored as places in the list


def _shipped() -> list[Lesson]:
    home = places.SHIPPED if places.SHIPPED.is_dir() else places.STUDENT_NOTEBOOKS
    paths = (path for path in home.glob("unit*/*.ipynb") if re.fullmatch(r"\d+_\w+", path.stem))
    return read_lessons(paths, lambda _: True)


def lessons_of_a_course(solutions: Path, suites: Path, shipped: Sequence[Lesson]) -> list[Lesson]:
    """Read an instructor's masters. An exercise has a check if it has a suite, ours or theirs."""
    checked = {name for lesson in shipped for name in lesson.exercises}
    checked |= {path.stem for path in suites.glob("*.py")}
    return read_lessons(solutions.glob("[!.]*/[!.]*.ipynb"), checked.__contains__, shipped)


def as_json(assignment: str, lessons: Sequence[Lesson]) -> str:
    """Write an outline for a hand-out. Each lesson must come after those that it starts with."""
    stored = [
        vars(lesson)
        | {key: [lessons.index(one) for one in getattr(lesson, key)] for key in LINKS}
        | {"master": None}
        for lesson in lessons
    ]
    return json.dumps({"assignment": assignment, "lessons": stored})


def _from_json(content: bytes) -> tuple[str, list[Lesson]]:
    outline, lessons = json.loads(content, object_hook=_with_tuples), list[Lesson]()
    for stored in outline["lessons"]:
        links = {key: tuple(lessons[place] for place in stored[key]) for key in LINKS}
        lessons.append(Lesson(**stored | links))
    return outline["assignment"], lessons


def _with_tuples(table: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(one) if isinstance(one, list) else one for key, one in table.items()}


def _outline() -> tuple[str, list[Lesson]]:
    if (places.PACKAGE / FILE).exists():
        return _from_json((places.PACKAGE / FILE).read_bytes())
    if not (own := places.OWN_SOLUTIONS):
        return "", _shipped()
    lessons = lessons_of_a_course(own, own.with_name(places.SUITES), _shipped())
    here = [lesson for lesson in lessons if lesson.unit == Path.cwd().name]
    return "", list(dict.fromkeys(one for lesson in here for one in [*lesson.earlier(), lesson]))


def released(lesson: Lesson) -> list[Cell]:
    """A lesson as it was handed to the learner."""
    return course_cells(places.STUDENT_NOTEBOOKS / lesson.unit / lesson.file)


HANDED_OUT, LESSONS = _outline()  # the first names the assignment, if this is its hand-out
UNITS = list(dict.fromkeys(lesson.unit for lesson in LESSONS if lesson.unit))
VARIABLES = {name: names for lesson in LESSONS for name, names in lesson.variables.items()}
_BY_NAME = {one.called: one for one in LESSONS if one.called} | {one.name: one for one in LESSONS}
HOME_OF = {name: lesson for lesson in LESSONS for name in lesson.unjudged}
HOME_OF |= {name: lesson for lesson in LESSONS for name in lesson.pieces}


def names_set_by(piece: str) -> tuple[str, ...]:
    return VARIABLES.get(piece, (piece,))


def lesson_called(name: str) -> Lesson:
    return _look_up(name, _BY_NAME, "lesson")


def lesson_of(name: str) -> Lesson:
    return _look_up(name, HOME_OF, "exercise")


class UnknownName(LookupError):
    pass


def _look_up(name: str, table: dict[str, Lesson], kind: str) -> Lesson:
    if name in table:
        return table[name]
    guess = "".join(f" Did you mean `{near}`?" for near in get_close_matches(name, table, n=1))
    raise UnknownName(f"The course has no {kind} called `{name}`.{guess}")
