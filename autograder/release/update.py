"""Bring the installed Forestlab's lessons into a course folder, and keep the instructor's edits."""

import json
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory

from autograder.course.problems import Problem
from autograder.course.stored import read_json, write_json
from forestlab import __version__
from forestlab.notebook.bases import Base, base_of, first_bases
from forestlab.notebook.cells import Unreadable, cells_of, notebook_in
from forestlab.notebook.lessons import Lesson
from forestlab.notebook.merging import Merge
from forestlab.notebook.outline import LESSONS, lessons_of_a_course
from forestlab.runtime import places
from forestlab.work.backups import Changes

BASES = "shipped.json"  # by lesson: its cells as Forestlab last brought them


def _shipped(lesson: Lesson) -> Path:
    return places.SHIPPED / lesson.unit / lesson.file


def _cells(lesson: Lesson) -> list[dict[str, Any]]:
    return list(notebook_in(_shipped(lesson).read_bytes())["cells"])


def note_base(root: Path) -> None:
    write_json(root / BASES, {one.name: base_of(_cells(one), settings=True) for one in LESSONS})


def update_course(course: CourseDirectory) -> str:
    root, solutions = Path(course.root), Path(course.root, course.source_directory)
    if solutions.resolve() == places.SHIPPED:
        raise Problem("This folder is Forestlab itself. Update it with git.")
    stored = read_json(root / BASES, dict[str, dict[str, str]], "delete it")
    bases, changes = stored or first_bases(settings=True), Changes(root)
    masters = lessons_of_a_course(solutions, root / places.SUITES, LESSONS)
    for lesson in LESSONS:
        copies = [master for master in masters if master.is_a_copy_of(lesson)]
        skipped, place = len(changes.skipped), solutions / lesson.unit / lesson.file
        is_new = not copies and lesson.name not in bases  # and not removed by the instructor
        if is_new and place.exists():
            changes.skip(place, "a new lesson has that name. Rename yours, and update again")
        elif is_new:
            changes.add(place, _shipped(lesson).read_bytes())
        for path in (copy.master for copy in copies if copy.master):
            _merge(path, lesson, bases.get(lesson.name, {}), changes)
        if len(changes.skipped) == skipped:
            bases = bases | {lesson.name: base_of(_cells(lesson), settings=True)}
    write_json(root / BASES, bases)
    lines = [f"Forestlab {__version__}.", *(line.replace("`", "") for line in changes.lines())]
    if changes.added or changes.updated:
        lines.append(
            "Students get nothing yet. For each assignment that is out, run `autograder regrade`, "
            "and `autograder handout` to make its corrected zip."
        )
    return "\n".join(lines)


def _merge(path: Path, lesson: Lesson, base: Base, changes: Changes) -> None:
    try:
        cells_of(own := notebook_in(path.read_bytes()))
    except Unreadable as reason:
        return changes.skip(path, reason)
    merge = Merge(own["cells"], _cells(lesson), base, for_instructor=True)
    if merge.cells != own["cells"] or merge.conflicts:
        text = json.dumps(own | {"cells": merge.cells}, indent=1, ensure_ascii=False)
        changes.replace(path, f"{text}\n".encode(errors="replace"), merge.conflicts)
