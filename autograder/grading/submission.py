"""One student's submission: the jobs that it needs, and then what came of them."""

import hashlib
import hmac
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from autograder.grading.finding import find_notebooks
from autograder.grading.job import Job, Outcome
from autograder.grading.master import Master
from autograder.grading.rebuilding import Rebuilt, rebuild
from autograder.sandbox.limits import Limits


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode(errors="replace")).hexdigest()


@dataclass
class Submission:
    student: str
    timestamp: datetime | None = None
    rebuilt: dict[str, Rebuilt] = field(default_factory=dict)  # by notebook
    jobs: dict[str, Job] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    unreadable: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def digest(self, checks: str) -> str:
        """Changes if anything does that could change a mark or a note."""
        return digest(checks, self.jobs, self.timestamp, sorted(self.unreadable), self.notes)


def prepare(
    student: str, folder: Path, masters: Sequence[Master], private_seed: bytes, limits: Limits
) -> Submission:
    found = find_notebooks(folder, masters)
    submission = Submission(student, unreadable=found.unreadable, notes=found.notes)
    _read_timestamp(folder / "timestamp.txt", submission)
    so_far: dict[str, str] = {}
    for master in (master for master in masters if master.name in found.cells):
        cells = found.cells[master.name]
        rebuilt = submission.rebuilt[master.name] = rebuild(cells, master)
        second = rebuild(cells, master, prefer_late=True).parts if rebuilt.redefined else None
        for name in dict.fromkeys(rebuilt.redefined):
            submission.notes.append(f"{name} is defined again further down; the better one counts")
        seed = hmac.new(private_seed, master.name.encode(), "sha256").hexdigest()
        so_far[f"{master.name}.ipynb"] = _code_of(rebuilt)
        submission.jobs[master.name] = Job(
            rebuilt.parts, master.points, master.references, dict(so_far), seed, limits, second
        )
    return submission


def _code_of(rebuilt: Rebuilt) -> str:
    """A notebook for the loader, without the tests."""
    cells = [
        {"id": part.id, "cell_type": "code", "source": "" if part.role == "test" else part.source}
        for part in rebuilt.parts
        if part.role not in ("shown", "text")
    ]
    return json.dumps({"cells": cells})


def _read_timestamp(path: Path, submission: Submission) -> None:
    if path.is_file() and not path.is_symlink() and not path.parent.is_symlink():
        try:
            with path.open(encoding="utf-8-sig") as file:
                submission.timestamp = parse_utc(file.read(100).strip())
        except (ValueError, OverflowError, OSError):
            submission.notes.append("timestamp.txt holds no time, so lateness is not known")
