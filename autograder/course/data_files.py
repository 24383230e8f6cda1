"""The data and modules that lie beside an assignment's masters."""

import re
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files

from autograder.course.plan import Plan
from autograder.course.plan_file import Assignment
from autograder.course.problems import Problem
from forestlab.notebook.lessons import Lesson, with_their_bases


def files_of(course: CourseDirectory, plan: Plan, assignment: Assignment) -> dict[str, bytes]:
    """The files beside its lessons and beside those that they build on, by their paths there."""
    lessons = with_their_bases(assignment.lessons)
    own, files = {lesson.unit for lesson in assignment.lessons}, dict[str, bytes]()
    for unit in sorted({one.unit for one in lessons} - {""}, key=lambda u: (u not in own, u)):
        others = [one for one in plan.units[unit].lessons if one not in lessons]
        folder = Path(course.root, course.source_directory, unit)
        for name, content in _without_others(
            _beside(folder, course), plan, lessons, others
        ).items():
            if files.setdefault(name, content) != content and unit in own:
                raise Problem(
                    f"{assignment.name} takes lessons from two folders that each have a different "
                    f"{name}. Rename {folder / name}."
                )
    return dict(sorted(files.items()))


def _beside(folder: Path, course: CourseDirectory) -> dict[str, bytes]:
    paths = map(Path, find_all_files(str(folder), course.ignore))
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.suffix != ".ipynb"}


def _without_others(
    files: dict[str, bytes], plan: Plan, lessons: list[Lesson], others: list[Lesson]
) -> dict[str, bytes]:
    """Leave out the files that only the `others` name, so that they wait for their own week."""
    if not (files and others):
        return files
    theirs = _named_by(others, plan, files) - _named_by(lessons, plan, files)
    return {name: content for name, content in files.items() if name not in theirs}


def _named_by(lessons: list[Lesson], plan: Plan, files: dict[str, bytes]) -> set[str]:
    """The files that these lessons or their suites name, or that a module which they name does."""
    saved = (lesson.master.read_bytes() for lesson in lessons if lesson.master)
    texts = [text.replace(b"\\n", b"\n") for text in saved]
    texts += [source for lesson in lessons for source in plan.suites_of(lesson).values()]
    named: set[str] = set()
    for text in texts:
        for name in files.keys() - named:
            if re.search(_mention(name).encode(), text):
                named.add(name)
                texts += [files[name]] * name.endswith(".py")
    return named


def _mention(name: str) -> str:
    """A pattern for how code or text refers to a file: by its name, its folder or an import."""
    first, slash, _ = name.partition("/")
    module = rf"(import|from) ([\w, ]*\b)?{re.escape(first.removesuffix('.py'))}\b"
    as_a_path = rf"{re.escape(first)}(/|\\?[\"'])" if slash else re.escape(first)
    as_a_path = rf"(?<![\w.-]){as_a_path}"
    return f"{module}|{as_a_path}" if name.endswith(".py") else as_a_path
