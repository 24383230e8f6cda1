"""nbgrader's tables and ours, and how to open them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import JSON, Column, MetaData, Row, String, Table, make_url, select, text
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from autograder.course.problems import AGAIN, Problem

GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__
NOTEBOOKS, SUBMISSIONS = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__
STUDENTS, UNITS = api.Student.__table__, api.Assignment.__table__

_OURS = MetaData()


def _by_notebook(name: str) -> Table:
    """Keyed by names, so that its rows outlive a lesson that is removed and put back."""
    keys = (Column(key, String(128), primary_key=True) for key in ("unit", "student", "notebook"))
    return Table(name, _OURS, *keys, Column("content", JSON))


HISTORIES, APPEALS = _by_notebook("forestlab_history"), _by_notebook("forestlab_appeals")
GIVEN = _by_notebook("forestlab_given")

# nbgrader totals marks by these columns, and indexes none of them.
INDEXES = {"grade": "notebook_id", "comment": "notebook_id", "submitted_notebook": "assignment_id"}


NEW_GRADEBOOK = (
    "Put it back from a backup. To start a new one, without the manual marks, move any damaged "
    "one away and run `autograder release`, `roster` and `deadline`, then `nbgrader autograde`."
)


@contextmanager
def explaining() -> Iterator[None]:
    """Turn the database's errors into problems with a way out."""
    try:
        yield
    except DatabaseError as error:
        match getattr(error.orig, "sqlite_errorname", "").split("_")[1:2]:
            case ["BUSY" | "LOCKED"]:
                cause = f"is locked by another program. Close that. {AGAIN}"
            case ["CORRUPT" | "NOTADB"]:
                cause = f"is damaged. {NEW_GRADEBOOK}"
            case _:
                advice = "See that the disk has room and that you may write to the folder."
                cause = f"cannot be used ({error.orig}). {advice} {AGAIN}"
        raise Problem(f"The gradebook {cause}") from error


def is_lost(course: CourseDirectory) -> bool:
    """Whether work has been graded into a gradebook that is no longer there."""
    url = make_url(course.db_url)
    if url.get_backend_name() != "sqlite" or not url.database:
        return False
    path = Path(url.database)
    is_there = path.exists() and path.stat().st_size
    return not is_there and any(Path(course.root, course.autograded_directory).glob("*/*/*"))


def require_gradebook(course: CourseDirectory) -> None:
    if is_lost(course):
        raise Problem(f"The gradebook is missing or empty. {NEW_GRADEBOOK}")


@contextmanager
def reading(course: CourseDirectory) -> Iterator[Session]:
    require_gradebook(course)
    with explaining(), api.Gradebook(course.db_url, course.course_id) as gradebook:
        yield gradebook.db


@contextmanager
def writing(course: CourseDirectory, afresh: bool = False) -> Iterator[Session]:
    """Open a transaction, which is committed only if the block raises nothing.

    With `afresh`, a lost gradebook is started anew instead of being refused.
    """
    if not afresh:
        require_gradebook(course)
    with explaining(), api.Gradebook(course.db_url, course.course_id) as gradebook:
        _OURS.create_all(gradebook.engine)
        if gradebook.engine.name == "sqlite":
            for table, column in INDEXES.items():
                index = f"CREATE INDEX IF NOT EXISTS by_{table} ON {table} ({column})"
                gradebook.db.execute(text(index))
        yield gradebook.db
        gradebook.db.commit()


def find(db: Session, table: Table, **keys: Any) -> Row[Any] | None:
    return db.execute(select(table).filter_by(**keys)).first()


def put(db: Session, table: Table, keys: dict[str, Any], **values: Any) -> Row[Any]:
    """Make or update a row. Returns it as it was before any update."""
    if (row := find(db, table, **keys)) is None:
        db.execute(table.insert().values(**keys, **values))
        return put(db, table, keys)
    if any(getattr(row, column) != value for column, value in values.items()):
        db.execute(table.update().filter_by(**keys).values(**values))
    return row


class UnitCells:
    """What the gradebook knows of a unit's master: by notebook, and then by the cell's name."""

    def __init__(self, db: Session, unit: str) -> None:
        assignment = db.scalar(select(api.Assignment).filter_by(name=unit))
        notebooks = assignment.notebooks if assignment else []
        self.name, self.id = unit, assignment and assignment.id
        self.due = assignment and assignment.duedate
        self.notebook_ids = {notebook.name: notebook.id for notebook in notebooks}
        self.points: dict[str, dict[str, float]] = {}
        self.graded: dict[str, dict[str, str]] = {}  # ids
        self.commented: dict[str, dict[str, str]] = {}
        for notebook in notebooks:
            graded = notebook.grade_cells + notebook.task_cells
            commented = notebook.solution_cells + notebook.task_cells
            self.points[notebook.name] = {cell.name: cell.max_score for cell in graded}
            self.graded[notebook.name] = {cell.name: cell.id for cell in graded}
            self.commented[notebook.name] = {cell.name: cell.id for cell in commented}
