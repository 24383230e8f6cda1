"""One student's submission: the jobs that it needs, and then what came of them."""

import hmac
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path

from nbgrader.utils import parse_utc

from autograder.grading.finding import find_notebooks
from autograder.grading.job import Job, Outcome
from autograder.grading.master import Master
from autograder.sandbox.limits import Limits
from forestlab.notebook.memory import digest
from forestlab.notebook.parts import Part, parts_of

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"  # the exchange finds a student's feedback by this
NOT_THEIRS = (TIMESTAMP, SECRET)


@dataclass
class Submission:
    student: str
    timestamp: datetime | None = None
    parts: dict[str, list[Part]] = field(default_factory=dict)  # by notebook
    jobs: dict[str, Job] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    unreadable: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def digest(self, checks: str) -> str:
        """Changes if anything does that could change a mark or a note."""
        work = self.jobs, self.parts, self.timestamp
        return digest(checks, work, sorted(self.unreadable), self.notes)


def prepare(
    student: str, folder: Path, masters: Sequence[Master], private_seed: bytes, limits: Limits
) -> Submission:
    found, unreadable, notes = find_notebooks(folder, masters)
    submission = Submission(student, unreadable=unreadable, notes=notes)
    _read_timestamp(folder / TIMESTAMP, submission)
    read = cache(Path.read_bytes)
    earlier: dict[str, list[Part]] = {}
    for master in (master for master in masters if master.name in found.cells):
        parts = submission.parts[master.name] = parts_of(found.cells[master.name], master.released)
        beside = found.files_beside(master.name).items()
        files = {name: read(path) for name, path in beside if name not in NOT_THEIRS}
        code = [part for part in parts if part.role != "prose" and not part.is_their_prose]
        submission.jobs[master.name] = Job(
            name=master.name,
            parts=code,
            tests={part.id: master.cells[part.id].source for part in parts if part.role == "test"},
            points=master.points,
            references=master.references,
            earlier=dict(earlier),
            files=files,
            checksums={name: zlib.crc32(content) for name, content in files.items()},
            seed=hmac.new(private_seed, master.name.encode(), "sha256").hexdigest(),
            limits=limits,
        )
        earlier[master.name] = code
    return submission


def _read_timestamp(path: Path, submission: Submission) -> None:
    if path.is_file() and not path.is_symlink() and not path.parent.is_symlink():
        try:
            with path.open(encoding="utf-8-sig") as file:
                submission.timestamp = parse_utc(file.read(100).strip())
        except (ValueError, OverflowError, OSError):
            submission.notes.append("timestamp.txt holds no time, so lateness is not known")
