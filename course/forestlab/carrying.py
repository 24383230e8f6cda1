"""Bring the learner's code from earlier notebooks into this one."""

import json
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any

from forestlab import keeping, learner, marking, reference
from forestlab.notice import Notice
from forestlab.outline import VARIABLES, Lesson, UnknownName, lesson_called, lesson_of
from forestlab.restoring import restore
from forestlab.work import STAND_INS, Standing, Work, stand_ins

_open_lesson: Lesson | None = None


def carry_forward(lesson: str) -> None:
    """Define everything from the lessons before this one, out of your saved notebooks."""
    global _open_lesson
    _open_lesson = lesson_called(lesson)
    earlier = _open_lesson.earlier()
    if marking.is_grading():
        _define(reference.load(piece for other in earlier for piece in other.pieces))
        return
    restore(f"{_open_lesson.unit}/{_open_lesson.file}")
    work = Work(Path.cwd()).load(earlier)
    _define(work.variables)
    exercises = [name for other in earlier for name in other.exercises if name not in VARIABLES]
    _report({name: work.standings[name] for name in exercises}).show()
    keeping.remind()


def _define(pieces: dict[str, Any]) -> None:
    learner.namespace().update({name: piece for name, piece in pieces.items() if callable(piece)})


def _report(standings: dict[str, Standing]) -> Notice:
    own = [name for name, standing in standings.items() if standing.kind == "passed"]
    borrowed = [name for name, standing in standings.items() if standing.borrowed]
    lacking = [name for name in standings if name not in own + borrowed]
    lines = []
    if lacking:
        lines.append("Some of your earlier code is not ready.")
        alike = groupby(lacking, lambda name: (lesson_of(name).name, standings[name].words))
        lines += [f"{lesson}: {_listed(names)} ({words})" for (lesson, words), names in alike]
        lines.append("")
        lines.append("Finish it there, save that notebook, and run this cell again.")
        if reference.source(lacking[0]):
            lines.append("Or borrow the course's version for now. Run this in a new cell:")
            lines.append(f"    from forestlab import stand_in\n    stand_in({_quoted(lacking)})")
    if own:
        lines.append(f"Loaded your own {_listed(own)}.")
    if borrowed:
        lines.append(f"Standing in until yours is right: the course's {_listed(borrowed)}.")
    return Notice("waiting" if lacking else "passed", "\n".join(lines) or "Ready.")


def _quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def stand_in(*names: str) -> None:
    """Use the course's version of earlier exercises, in later notebooks, until yours is right."""
    if marking.is_grading():
        return
    try:
        sources = {name: reference.source(name) for name in names}
    except UnknownName as unknown:
        Notice("failed", str(unknown)).show()
        return
    if lacking := [name for name, source in sources.items() if not source]:
        Notice("info", f"This copy of the course has no stand-in for {_listed(lacking)}.").show()
        return
    Path(STAND_INS).write_text(json.dumps(stand_ins(Path.cwd()) | sources, indent=1))
    if _open_lesson:
        carry_forward(_open_lesson.name)
