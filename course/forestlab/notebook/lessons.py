"""Read a folder of lessons: the named cells in each, and which lessons each one builds on."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from forestlab.notebook.cells import Cell, Unreadable, cell_of, notebook_in

CARRIES_FORWARD = re.compile(r"""(?m)^(?:forestlab\.)?carry_forward\(["']([^"']+)["']\)""")


@dataclass(frozen=True)
class Lesson:
    unit: str  # its folder; empty if the learner has no notebook for it, and gets its pieces
    name: str  # the notebook's file name, without its ending
    called: str = ""  # the name that it gives `carry_forward`; empty in a plain nbgrader notebook
    title: str = ""
    exercises: tuple[str, ...] = ()  # those with a `check`
    provided: tuple[str, ...] = ()  # given code that is carried forward like an exercise
    unjudged: tuple[str, ...] = ()  # written questions, and exercises with no `check`
    # What an exercise sets, if that is not one thing of its own name.
    variables: dict[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    builds_on: tuple["Lesson", ...] = field(default=(), compare=False, repr=False)
    # Lessons whose code it loads only for its demonstrations.
    borrows: tuple["Lesson", ...] = field(default=(), compare=False, repr=False)
    master: Path | None = field(default=None, compare=False)
    supplied: dict[str, str] = field(default_factory=dict, compare=False)  # the pieces' source

    @property
    def pieces(self) -> tuple[str, ...]:
        return self.provided + self.exercises

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"

    @property
    def path(self) -> str:
        return f"{self.unit}/{self.name}"

    def earlier(self) -> list["Lesson"]:
        """The lessons whose code this one starts with."""
        return list(dict.fromkeys([*self.borrows, *self.builds_on]))

    def is_a_copy_of(self, original: "Lesson") -> bool:
        """Whether this is a shipped lesson, even if it was edited, moved, renamed or damaged."""
        own, theirs = ({*one.pieces, *one.unjudged} for one in (self, original))
        return original.name in (self.name, self.called) and bool(own & theirs or not own)

    def left_out(self, pieces: Iterable[str]) -> "Lesson":
        """This lesson for a learner who does not work it, and is given these pieces."""
        return replace(self, unit="", exercises=(), provided=tuple(pieces), unjudged=())


def with_their_bases(lessons: Iterable[Lesson]) -> list[Lesson]:
    """The lessons and all that they build on, each after those that it needs."""
    return list(dict.fromkeys(one for lesson in lessons for one in [*lesson.builds_on, lesson]))


def defines_its_id(cell: Cell) -> bool:
    return bool(re.search(rf"(?m)^(def|class) {re.escape(cell.id)}\b", cell.source))


def read_lessons(
    paths: Iterable[Path], has_suite: Callable[[str], bool], shipped: Sequence[Lesson] = ()
) -> list[Lesson]:
    """Read these notebooks as lessons. Each builds on those before it in its folder.

    One of the `shipped` lessons keeps what it builds on, wherever that was moved or if it is gone.
    """
    linking = _Linking(dict(_read(path, has_suite) for path in sorted(paths)), shipped)
    return [linking.linked(lesson) for lesson in linking.borrowed]


def _read(path: Path, has_suite: Callable[[str], bool]) -> tuple[Lesson, list[str]]:
    """Return a lesson, and the names of those that it borrows from."""
    lesson = Lesson(path.parent.name, path.stem, title=path.stem, master=path)
    with suppress(Unreadable, OSError, LookupError, TypeError, AttributeError):  # told on use
        notebook = notebook_in(path.read_bytes())
        cells = {cell.id: cell for cell in map(cell_of, notebook["cells"])}
        code = "\n".join(cell.source for cell in cells.values() if cell.kind == "code")
        answers = [cell for cell in cells.values() if cell.role in ("answer", "written")]
        checked = [c for c in answers if f"{c.id}-behaviour" in cells and has_suite(c.id)]
        return replace(
            lesson,
            called=call[1] if (call := CARRIES_FORWARD.search(code)) else "",
            title=_title(path, "".join(cell.source for cell in [*cells.values()][:1])),
            exercises=tuple(cell.id for cell in checked),
            provided=tuple(c.id for c in cells.values() if c.role == "given" and defines_its_id(c)),
            unjudged=tuple(cell.id for cell in answers if cell not in checked),
            variables={c.id: names for c in checked if (names := _blanks(c))},
        ), list(notebook["metadata"].get("forestlab", {}).get("borrows", ()))
    return lesson, []


def _title(path: Path, text: str) -> str:
    heading = re.match(r"# (?:(\d+)\. )?([^:\n]+)", text)
    if not heading:
        return path.stem
    unit = re.fullmatch(r"unit(\d+)", path.parent.name)
    return f"{unit[1]}.{heading[1]} {heading[2]}" if unit and heading[1] else heading[2]


def _blanks(cell: Cell) -> tuple[str, ...]:
    """The variables that a cell sets to None, for the learner to fill in."""
    return () if defines_its_id(cell) else tuple(re.findall(r"(?m)^(\w+) = None\b", cell.source))


def named(name: str, lessons: Sequence[Lesson], *units: str) -> Lesson | None:
    """Find a lesson by its name or, if its file was renamed, by what it calls itself.

    Of several, the one in the first of these folders is taken.
    """
    fitting = [lesson for lesson in lessons if name in (lesson.name, lesson.called)]
    return max(
        fitting, key=lambda one: [one.name == name, *map(one.unit.__eq__, units)], default=None
    )


class _Linking:
    def __init__(self, borrowed: Mapping[Lesson, list[str]], shipped: Sequence[Lesson]) -> None:
        self.borrowed, self.shipped = borrowed, {lesson.name: lesson for lesson in shipped}
        self._linked: dict[Lesson, Lesson] = {}
        self._begun: set[Lesson] = set()

    def linked(self, lesson: Lesson) -> Lesson:
        if lesson not in self._linked:
            self._begun.add(lesson)
            borrows = [self._find(name, lesson) for name in self.borrowed.get(lesson, [])]
            self._linked[lesson] = replace(
                lesson, builds_on=self._all(self._bases(lesson)), borrows=self._all(borrows)
            )
        return self._linked[lesson]

    def _all(self, lessons: Iterable[Lesson | None]) -> tuple[Lesson, ...]:
        # One that is begun and not yet linked is waiting for this one: files were renumbered.
        usable = (one for one in lessons if one and (one in self._linked or one not in self._begun))
        return tuple(with_their_bases(map(self.linked, usable)))

    def _shipped_as(self, lesson: Lesson) -> Lesson | None:
        return next(filter(lesson.is_a_copy_of, self.shipped.values()), None)

    def _bases(self, lesson: Lesson) -> list[Lesson | None]:
        before = [
            other
            for other in self.borrowed
            if lesson.called and other.called and other.unit == lesson.unit
            if other.file < lesson.file
        ]
        if not (original := self._shipped_as(lesson)):
            return [*before]
        own = [other for other in before if not self._shipped_as(other)]
        return [*(self._find(other.name, lesson) for other in original.builds_on), *own]

    def _find(self, name: str, user: Lesson) -> Lesson | None:
        if not (original := self.shipped.get(name)):
            return named(name, list(self.borrowed), user.unit)
        copies = [lesson for lesson in self.borrowed if lesson.is_a_copy_of(original)]
        return named(name, copies, user.unit, original.unit) or original.left_out(original.pieces)
