"""The lessons, and the named cells in each, as the course's notebooks define them."""

import json
import re
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from pathlib import Path

from forestlab.notebook.cells import Cell, cell_of, course_cells, notebook_in
from forestlab.runtime import places

FILE = "outline.json"  # in a hand-out's package, whose own notebooks an instructor may have changed


@dataclass(frozen=True)
class Lesson:
    unit: str
    name: str  # the notebook's file name, without its ending
    title: str
    exercises: tuple[str, ...]  # those with a `check`
    provided: tuple[str, ...]  # given in the notebook, and carried forward like an exercise
    written: tuple[str, ...]
    borrows: tuple[str, ...]  # lessons of an earlier unit whose code it loads too
    # What an exercise sets, if that is not one thing of its own name.
    variables: dict[str, tuple[str, ...]] = field(compare=False)

    @property
    def pieces(self) -> tuple[str, ...]:
        return self.provided + self.exercises

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"

    def earlier(self) -> list["Lesson"]:
        """The lessons whose code this one starts with."""
        before = LESSONS[: LESSONS.index(self)]
        return [other for other in before if other.unit == self.unit or other.name in self.borrows]


def _read(path: Path) -> Lesson:
    notebook = notebook_in(path.read_bytes())
    cells = {cell.id: cell for cell in map(cell_of, notebook["cells"])}
    answers = [c for c in cells.values() if c.role == "answer" and f"{c.id}-behaviour" in cells]
    heading = re.match(r"# (?:\d+\. )?([^:\n]+)", next(iter(cells.values())).source)
    return Lesson(
        path.parent.name,
        path.stem,
        heading[1] if heading else path.stem,
        exercises=tuple(cell.id for cell in answers),
        provided=tuple(c.id for c in cells.values() if c.role == "given" and _defines_its_id(c)),
        written=tuple(cell.id for cell in cells.values() if cell.role == "written"),
        borrows=tuple(notebook["metadata"].get("forestlab", {}).get("borrows", ())),
        variables={cell.id: _blanks(cell) for cell in answers if not _defines_its_id(cell)},
    )


def _defines_its_id(cell: Cell) -> bool:
    return bool(re.search(rf"(?m)^(def|class) {re.escape(cell.id)}\b", cell.source))


def _blanks(cell: Cell) -> tuple[str, ...]:
    """The variables that a cell sets to None, for the learner to fill in."""
    return tuple(re.findall(r"(?m)^(\w+) = None\b", cell.source))


def _lessons() -> list[Lesson]:
    if (places.PACKAGE / FILE).exists():
        stored = json.loads((places.PACKAGE / FILE).read_bytes(), object_hook=_with_tuples)
        return [Lesson(**lesson) for lesson in stored]
    home = places.SOLUTIONS if places.SOLUTIONS.is_dir() else places.STUDENT_NOTEBOOKS
    paths = sorted(home.glob("unit*/*.ipynb"))
    return [_read(path) for path in paths if re.fullmatch(r"\d+_\w+", path.stem)]


def _with_tuples(table: dict[str, object]) -> dict[str, object]:
    return {key: tuple(one) if isinstance(one, list) else one for key, one in table.items()}


def as_json() -> str:
    return json.dumps([asdict(lesson) for lesson in LESSONS])


def released(lesson: Lesson) -> list[Cell]:
    """A lesson as it was handed to the learner."""
    return course_cells(places.STUDENT_NOTEBOOKS / lesson.unit / lesson.file)


LESSONS = _lessons()
UNITS = sorted({lesson.unit for lesson in LESSONS})
VARIABLES = {name: names for lesson in LESSONS for name, names in lesson.variables.items()}
_BY_NAME = {lesson.name: lesson for lesson in LESSONS}
HOME_OF = {name: lesson for lesson in LESSONS for name in lesson.pieces + lesson.written}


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
