"""Check that a master passes its own tests, before it is handed out or graded against."""

import logging
import os
import secrets
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course.master import Master
from autograder.course.problems import Problem
from autograder.gradebook.records import RECORD
from autograder.judge import pools
from autograder.judge.job import Job, Outcome
from autograder.judge.submission import BESIDE_TAG, job_for
from autograder.sandbox.limits import CannotConfine, Limits, Sandbox
from forestlab.notebook.cells import cell_of
from forestlab.notebook.parts import parts_of

SEED_FILE = "private-seed"


def private_seed(course: CourseDirectory, log: logging.Logger) -> bytes:
    path = Path(course.root, SEED_FILE)
    if path.exists() and (seed := path.read_bytes().strip()):
        return seed
    if path.exists() or any(Path(course.root, course.autograded_directory).glob(f"*/*/{RECORD}")):
        log.warning(
            "%s is missing or empty, so a new one is made, and everyone is graded again on new "
            "hidden inputs. To keep the old ones, put it back from a backup and grade again.",
            SEED_FILE,
        )
    partial = path.with_name(f".{SEED_FILE}.partial")
    partial.touch(0o600)
    partial.write_text(secrets.token_hex(16))
    partial.replace(path)  # so that a full disk leaves no empty one
    return path.read_bytes()


def limits_for(course: CourseDirectory, config: Config) -> Limits:
    hidden = os.path.abspath(course.root), os.path.join(course.root, course.source_directory)
    return Sandbox(config=config).limits(hidden)


def _job(master: Master, solved: bool, seed: bytes, limits: Limits) -> Job:
    answers = {name: cell_of(master.cells[name]) for name in master.answers if solved}
    parts = parts_of([answers.get(cell.id, cell) for cell in master.released], master.released)
    return replace(job_for(master, parts, {}, {}, seed, limits), is_the_master=solved)


def prove(
    masters: Sequence[Master], seed: bytes, limits: Limits, executor: Executor, stubs: bool = False
) -> list[Outcome]:
    """Refuse a master whose answers lose a point or, with `stubs`, whose stubs earn one.

    Return the outcome of each one's own answers.
    """
    jobs = [
        _job(one, solved, seed, limits) for one in masters for solved in [True, False][: 1 + stubs]
    ]
    runs = [(job, executor.submit(pools.run, job, pools.code_version())) for job in jobs]
    outcomes = [(job, run.result()) for job, run in runs]
    problems = []
    for job, outcome in outcomes:
        exercises = {part.id: part.exercise for part in job.parts}
        for test, score in outcome.scores.items():
            if job.is_the_master and score < job.points[test]:
                why = outcome.feedback.get(exercises[test], "").replace("\n", " ")
                problems.append(f"The master's own answers fail {test} in {job.name}: {why}")
            elif score and not job.is_the_master:
                problems.append(f"An untouched {job.name} earns {score:g} points from {test}.")
    if problems:
        advice = f'If a test can only work in the answer\'s own process, tag it "{BESIDE_TAG}".'
        raise Problem("\n".join([*problems, f"Mend that in the master. {advice}"]))
    return [outcome for job, outcome in outcomes if job.is_the_master]


def prove_for_release(
    masters: Sequence[Master], course: CourseDirectory, config: Config
) -> list[Outcome]:
    """Refuse a master whose answers lose a point, or whose stubs earn one.

    Only the instructor's own code runs, so a system with no confinement will do.
    """
    limits = limits_for(course, config)
    with pools.pool("", 0) as (executor, _):
        try:
            return prove(masters, b"release", limits, executor, stubs=True)
        except CannotConfine:
            return prove(masters, b"release", replace(limits, confine=False), executor, stubs=True)
