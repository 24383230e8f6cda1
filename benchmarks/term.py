"""Each step of an instructor's term, through its command, for a small and a large class.

Running the notebooks is timed in grading.py. Here each distinct notebook is run once and its
outcome reused, so the "autograde" row is the rest of that command: finding, rebuilding and saving.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

from autograder.course.folder import open_course
from autograder.demo.answers import COMMON_SLIPS, hand_in
from autograder.grading.autograde import Autograde
from autograder.judge import pools
from autograder.judge.job import Job, Outcome
from benchmarks.grading import ENVIRONMENT

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from lms.made_up import Student, canvas_download, canvas_roster  # noqa: E402


def autograde(root: Path) -> None:
    outcomes: dict[tuple[object, ...], Outcome] = {}

    def run_once(job: Job, version: str, run: Any = pools.run) -> Outcome:
        if (key := tuple(part for part in job.parts if part.role != "written")) not in outcomes:
            outcomes[key] = run(job, version)
        return outcomes[key]

    app = open_course(root)
    app.coursedir.assignment_id = "unit1"
    with mock.patch.object(pools, "run", run_once):
        Autograde(app.coursedir, config=app.config).start()


def time_term(scratch: Path, size: int) -> dict[str, float]:
    root, seconds = scratch / "course", {}

    def timed(name: str, step: Callable[[], object]) -> None:
        start = time.perf_counter()
        step()
        seconds[name] = time.perf_counter() - start

    def command(*words: str | Path) -> None:
        line = [sys.executable, "-m", *words]
        timed(
            f"{words[0]} {words[1]}",
            lambda: subprocess.run(
                line, cwd=root, env=ENVIRONMENT, capture_output=True, check=True
            ),
        )

    hand_in(scratch / "right", "unit1")
    hand_in(scratch / "slips", "unit1", slips=COMMON_SLIPS)
    students = [
        Student(
            f"s{n}",
            f"First{n}",
            f"Last{n}",
            scratch / ("right" if n % 3 else "slips"),
            late=n % 9 == 0,
        )
        for n in range(size)
    ]
    root.mkdir()
    command("autograder", "new", ".")
    command("autograder", "roster", canvas_roster(scratch / "roster.csv", students))
    command("autograder", "deadline", "unit1", "2027-03-05 23:59", "--zone=UTC", "--late=10%/day")
    command("autograder", "handout", "unit1")
    canvas_download(root / "downloaded/unit1/archive/submissions.zip", students)
    command("nbgrader", "zip_collect", "unit1")
    timed("autograde, less the running", lambda: autograde(root))
    command("autograder", "report", "unit1")
    command("nbgrader", "generate_feedback", "unit1")
    command("nbgrader", "export")
    command("autograder", "regrade", "unit1")  # nothing has changed, so no notebook is run again
    return seconds


def main(sizes: Sequence[int] = (300, 3000)) -> None:
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            for step, seconds in time_term(Path(scratch), size).items():
                print(f"{size:5} students  {step:30}{seconds:7.1f} s", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or (300, 3000))
