"""Where jobs run: on this machine's cores, or on a Dask cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from nbgrader.converters import NbGraderException

from autograder.grading.job import Job, Outcome
from autograder.grading.judge import run_job
from autograder.sandbox.session import Died
from forestlab import places
from forestlab.notebook.memory import digest


@cache
def code_version() -> str:
    """A digest of the code that decides marks."""
    own = Path(__file__).parent
    files = [*places.PACKAGE.rglob("*.py"), *own.glob("*.py"), *own.parent.glob("sandbox/*.py")]
    texts = [path.read_text("utf-8") for path in files if path.parent.name != "widgets"]
    return digest(sorted(texts))


def run(job: Job, version: str) -> Outcome:
    if version != code_version():
        raise NbGraderException("A worker has another version of Forestlab. Install the same one.")
    try:
        return run_job(job)
    except (OSError, ValueError, Died):  # not the student's doing: the warm process was lost
        return run_job(job)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def pool(cluster: str, workers: int) -> Iterator[tuple[Executor, int]]:
    """An executor, and how many jobs it runs at once. Each thread only attends a sandbox."""
    if not cluster:
        executor = ThreadPoolExecutor(workers or cores())
        try:
            yield executor, workers or cores()
        finally:
            executor.shutdown(cancel_futures=True)
        return
    try:
        from distributed import Client

        client = Client(cluster, set_as_default=False)
        client.wait_for_workers(1, timeout=120)
    except ImportError:
        raise NbGraderException(
            "A cluster needs Dask: install Forestlab's `cluster` extra."
        ) from None
    except OSError as error:
        raise NbGraderException(f"No Dask worker answers at {cluster}: {error}") from None
    with client:
        yield client.get_executor(pure=False), workers or sum(client.nthreads().values())
