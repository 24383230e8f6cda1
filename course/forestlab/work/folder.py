"""A learner's folder of saved notebooks, as their own kernel reads it."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from IPython import get_ipython

from forestlab.notebook.lessons import Lesson
from forestlab.notebook.outline import LESSONS, UNITS, released
from forestlab.notebook.parts import Part, parts_of
from forestlab.notebook.program import Step
from forestlab.notebook.reading import Host
from forestlab.runtime.imports import AT_HAND
from forestlab.runtime.rehearsal import finishes, forked
from forestlab.runtime.scratch import Scratch
from forestlab.work.finding import Found, find_lessons
from forestlab.work.memory import Memory
from forestlab.work.own_files import Listing, own_files


def folder_of(unit: str, start: Path) -> Path | None:
    """A unit's folder, seen from itself, from another unit's, or from their parent."""
    files = [lesson.file for lesson in LESSONS if lesson.unit == unit]
    near = [start, start / unit, start.parent / unit]
    # Windows unzips week1.zip into week1/week1, so either folder may lie one deeper.
    near += [start.parent / unit / unit, start.parent.parent / unit / unit]
    near += [start.parent.parent / unit] * start.parent.name.startswith(start.name)
    holding = (folder for folder in near if any((folder / file).exists() for file in files))
    return next(holding, None) or next((folder for folder in near[1:3] if folder.is_dir()), None)


def notebook_folder() -> Path:
    """The open notebook's folder, even after its code has changed to some other."""
    started = Path(getattr(get_ipython(), "starting_dir", "."))
    return Path.cwd() if any(folder_of(unit, Path.cwd()) for unit in UNITS) else started.resolve()


class Folder:
    def __init__(self, path: Path | None, where: str = "this folder") -> None:
        self.path, self.where = path, where
        self._parts: dict[Lesson, list[Part]] = {}
        self._scratches: dict[Path, Scratch] = {}

    @cached_property
    def listing(self) -> Listing:
        return own_files(self.path) if self.path else Listing()

    @cached_property
    def found(self) -> Found:
        return find_lessons(self.listing.files, {o.name: released(o) for o in LESSONS if o.unit})

    def parts(self, lesson: Lesson) -> list[Part]:
        if lesson not in self._parts:
            self._parts[lesson] = parts_of(self.found.cells.get(lesson.name, []), released(lesson))
        return self._parts[lesson]

    def problem(self, lesson: Lesson) -> str:
        """Why a lesson has no saved notebook; empty if it has one."""
        if lesson.name in self.found.cells:
            return ""
        if reason := self.found.damaged.get(lesson.file):
            return f"`{lesson.file}` cannot be read as a notebook: {reason}"
        return f"`{lesson.file}` is not in {self.where}"

    def choice(self, lesson: Lesson) -> str:
        """What to say if a lesson is read from some other file than the one of its name."""
        file = self.found.file.get(lesson.name, lesson.file)
        if file == lesson.file or lesson.file not in self.listing.files:
            return ""
        why = "can be read" if lesson.file in self.found.damaged else "holds more of your work"
        return (
            f"`{file}` counts in place of `{lesson.file}`, because it {why}. "
            "Copy all that you want into one of them, and move the other out of this folder."
        )

    def scratch(self, lesson: Lesson) -> Scratch:
        place = Path(self.found.file.get(lesson.name, "")).parent
        if place not in self._scratches:
            self._scratches[place] = Scratch(self.found.files_beside(lesson.name))
        return self._scratches[place]


class InTheKernel(Host):
    """The host for reading saved work in the learner's own kernel.

    The learner is waiting, so experiments get very little time, and no library beyond NumPy.
    """

    glance, plenty, libraries = 0.02, 0.1, AT_HAND

    def __init__(self, memory: Memory) -> None:
        self._facts = memory.facts

    def may_run(self, step: Step, seconds: float, run: Callable[[], None]) -> bool:
        fact = f"{step.key} {'with patience' if seconds == self.patience else 'at a glance'}"
        if fact not in self._facts:
            self._facts[fact] = finishes(forked(seconds, run))
        return bool(self._facts[fact])
