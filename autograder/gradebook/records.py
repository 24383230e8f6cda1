"""What grading leaves in autograded/<student>/<unit>/: the notebooks as marked, and a record."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from autograder.course.stored import Damaged, read_json, write_json
from forestlab.notebook.cells import Cell, Unreadable, cells_in

RECORD = "record.json"

# "kept": unreadable now, while the gradebook still holds the marks of an earlier hand-in.
Status = Literal["graded", "missing", "unreadable", "kept"]


@dataclass
class NotebookRecord:
    status: Status
    notes: list[str] = field(default_factory=list)
    feedback: dict[str, str] = field(default_factory=dict)  # by exercise
    mistakes: dict[str, dict[str, str]] = field(default_factory=dict)  # by exercise: name, advice
    scores: dict[str, float] = field(default_factory=dict)  # by test
    digest: str = ""  # of all that its run rested on
    work: str = ""  # the digest of the submission that it is for
    master: str = ""  # and the master's version

    def agrees_with(self, gradebook: Mapping[str, float | None], cells: Set[str]) -> bool:
        """Whether the gradebook has a row for each of the cells, and this record's scores.

        It may not, if either was put back from a backup, or a cell was removed and put back.
        """
        same = all(gradebook.get(test) == score for test, score in self.scores.items())
        return same and gradebook.keys() == cells


@dataclass
class Record:
    """The results of one student's grading that the gradebook has no column for.

    It is written last, so it also shows that their grading finished.
    """

    digest: str = ""
    notes: list[str] = field(default_factory=list)
    notebooks: dict[str, NotebookRecord] = field(default_factory=dict)
    work: str = ""  # these two are from `freshness.work_in`
    dates: str = ""
    format: Literal[1, 2] = 2

    @classmethod
    def read(cls, folder: Path) -> "Record":
        """Read a folder's record. A missing or damaged one is empty, so the work is regraded."""
        try:
            return read_json(folder / RECORD, cls)
        except Damaged:
            return cls()

    def write(self, folder: Path) -> None:
        write_json(folder / RECORD, self)

    def all_notes(self) -> list[str]:
        own = [f"{name}: {note}" for name, one in self.notebooks.items() for note in one.notes]
        missing = [name for name, one in self.notebooks.items() if one.status == "missing"]
        return self.notes + own + ([f"not handed in: {', '.join(missing)}"] if missing else [])


def read_marked(folder: Path, notebook: str) -> list[Cell]:
    """The cells of a marked notebook; none if it is missing or damaged."""
    try:
        return cells_in((folder / f"{notebook}.ipynb").read_bytes())
    except (FileNotFoundError, Unreadable):
        return []
