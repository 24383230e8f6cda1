"""One student's submission: the jobs that it needs, and then what came of them."""

import hmac
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path

from autograder.course.master import Master
from autograder.course.submitted import NOT_THEIRS, find_notebooks, read_timestamp
from autograder.judge.job import Job, Outcome
from autograder.sandbox.limits import Limits
from forestlab.notebook.parts import Part, parts_of
from forestlab.runtime.files import digest

BESIDE_TAG = "beside-the-answer"


@dataclass
class Submission:
    student: str
    timestamp: datetime | None = None
    parts: dict[str, list[Part]] = field(default_factory=dict)  # by notebook
    jobs: dict[str, Job] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    unchanged: set[str] = field(default_factory=set)  # notebooks that need no new run
    unreadable: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    work: tuple[str, str] = "", ""  # from `freshness.work_in`

    @cached_property
    def _of_jobs(self) -> dict[str, str]:
        return {name: digest(job, self.parts[name]) for name, job in self.jobs.items()}

    def digests(self, notebook: str, checks: str) -> tuple[str, str]:
        """Return two digests of all that one notebook's result rests on.

        The first leaves out the student's earlier notebooks, and the second includes them.
        """
        own = digest(checks, self._of_jobs[notebook])
        earlier = self.jobs[notebook].earlier.items()
        return own, digest(own, [self._of_jobs.get(name, parts) for name, parts in earlier])

    def digest(self, checks: str) -> str:
        """Return a digest of everything that could change a mark or a note."""
        work = self._of_jobs, self.work[0], self.timestamp
        return digest(checks, work, sorted(self.unreadable), self.notes)


def job_for(
    master: Master,
    parts: list[Part],
    earlier: dict[str, list[Part]],
    files: dict[str, bytes],
    private_seed: bytes,
    limits: Limits,
) -> Job:
    ours = master.files
    # As in nbgrader, the master's files replace the student's.
    files = {n: files[n] for n in files if not any(_clash(n, other) for other in ours)} | ours
    return Job(
        name=master.name,
        parts=_without_prose(parts),
        earlier=earlier,
        files=files,
        checksums={name: zlib.crc32(content) for name, content in files.items()},
        masters_files=list(ours),
        tests=master.tests,
        written_tests={name: master.cells[name].source for name in master.tests},
        beside=[n for n in master.tests if BESIDE_TAG in master.cells[n].metadata.get("tags", [])],
        answers={name: master.cells[name].source for name in master.answers},
        points=master.points,
        scales=master.scales,
        references=master.references,
        suites=master.suites,
        bars_solvers=master.bars_solvers,
        has_planted=master.has_planted,
        seed=hmac.new(private_seed, master.name.encode(), "sha256").hexdigest(),
        limits=limits,
    )


def _without_prose(parts: list[Part]) -> list[Part]:
    return [part for part in parts if part.role != "prose" and not part.is_their_prose]


def _clash(one: str, other: str) -> bool:
    return f"{one}/".startswith(f"{other}/") or other.startswith(f"{one}/")


def prepare(
    student: str, folder: Path, masters: Sequence[Master], private_seed: bytes, limits: Limits
) -> Submission:
    found, unreadable, notes = find_notebooks(folder, masters)
    timestamp = read_timestamp(folder, notes)
    submission = Submission(student, timestamp, unreadable=unreadable, notes=notes)
    read = cache(Path.read_bytes)
    before = [master for master in masters[0].materials.earlier if master.name in found.cells]
    earlier = {m.name: _without_prose(parts_of(found.cells[m.name], m.released)) for m in before}
    modules = {n: path for m in before for n, path in found.files_beside(m.name).items()}
    for master in (master for master in masters if master.name in found.cells):
        parts = submission.parts[master.name] = parts_of(found.cells[master.name], master.released)
        beside = (modules | found.files_beside(master.name)).items()
        files = {name: read(path) for name, path in beside if name not in NOT_THEIRS}
        job = submission.jobs[master.name] = job_for(
            master, parts, earlier, files, private_seed, limits
        )
        earlier = earlier | {master.name: job.parts}
    return submission
