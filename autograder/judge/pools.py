"""Where jobs run: on this machine's cores, or on a Dask cluster."""

import itertools
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import autograder
from autograder.course.problems import Problem
from autograder.judge.job import Job, Outcome
from autograder.sandbox.launching import environment
from forestlab.runtime import places
from forestlab.runtime.files import digest


@cache
def code_version() -> str:
    """A digest of both packages' code, any of which might decide a mark."""
    files = [*places.PACKAGE.rglob("*.py"), *Path(autograder.__file__).parent.rglob("*.py")]
    return digest(sorted(path.read_text("utf-8") for path in files))


class Worker:
    """One thread's judge process. It ends when its input closes, however the grader ends."""

    def __init__(self) -> None:
        self.owner = os.getpid()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment(),
            start_new_session=True,  # Ctrl+C is for the grader, which then ends this in good order
        )

    def run(self, job: Job) -> Outcome:
        assert self.process.stdin and self.process.stdout
        pickle.dump(job, self.process.stdin)
        self.process.stdin.flush()
        outcome: Outcome | Exception = pickle.load(self.process.stdout)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def __del__(self) -> None:
        with suppress(AttributeError, OSError, ValueError):
            if os.getpid() == self.owner:  # a fork drops other threads' objects too
                self.process.communicate()


_of_this_thread = threading.local()


def run(job: Job, version: str) -> Outcome:
    if version != code_version():
        raise Problem("A worker has another version of Forestlab. Install the same one.")
    if worker := getattr(_of_this_thread, "worker", None):
        with suppress(OSError, ValueError, EOFError):  # not the student's doing: a process was lost
            return worker.run(job)
    _of_this_thread.worker = worker = Worker()
    return worker.run(job)


def _local_pool(workers: int) -> tuple[Executor, int]:
    """Return a thread pool and its width, with each thread kept to one core where that suits.

    A judge and its answer take turns, which is much quicker on one core than across two.
    """
    if not hasattr(os, "sched_getaffinity"):
        return ThreadPoolExecutor(width := workers or os.cpu_count() or 1), width
    cores = sorted(os.sched_getaffinity(0))
    width, turns = workers or len(cores), itertools.cycle(cores)

    def keep_to_a_core() -> None:
        if width % len(cores) == 0:  # otherwise only the system knows which cores are free
            with suppress(OSError):
                os.sched_setaffinity(0, {next(turns)})

    return ThreadPoolExecutor(width, initializer=keep_to_a_core), width


@contextmanager
def pool(cluster: str, workers: int) -> Iterator[tuple[Executor, int]]:
    """Yield an executor, and how many jobs it runs at once. Each thread only waits for a judge."""
    if not cluster:
        executor, width = _local_pool(workers)
        try:
            yield executor, width
        finally:
            executor.shutdown(cancel_futures=True)
        return
    try:
        from distributed import Client

        client = Client(cluster, set_as_default=False)
        client.wait_for_workers(1, timeout=120)
    except ImportError:
        raise Problem("A cluster needs Dask: install Forestlab's `cluster` extra.") from None
    except OSError as error:
        raise Problem(f"No Dask worker answers at {cluster}: {error}") from None
    with client:
        yield client.get_executor(pure=False), workers or sum(client.nthreads().values())
