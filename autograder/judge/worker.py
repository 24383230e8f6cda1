"""The judge's process: `python -m autograder.judge.worker` takes jobs and returns outcomes.

Tests seed the global generators and count CPU time, so each judge is a process of its own.
"""

import gc
import os
import pickle
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

from autograder.judge.job import Job
from autograder.judge.notebook import Judge
from autograder.sandbox.session import write_files
from forestlab.runtime import guard
from forestlab.runtime.uses import is_their_module


@contextmanager
def beside_the_master(job: Job) -> Iterator[None]:
    """Run the block in a scratch folder with copies of the master's files, never the student's."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(folder):
        write_files(Path(folder), {name: job.files[name] for name in job.masters_files})
        sys.path.append(folder)
        try:
            yield
        finally:
            sys.path.remove(folder)
            for name, module in list(sys.modules.items()) if job.masters_files else ():
                if is_their_module(module) and str(module.__file__).startswith(folder):
                    del sys.modules[name]


def main() -> None:
    guard.keep_time_for_marks()
    gc.freeze()
    gc.set_threshold(20_000)
    os.environ.update(NBGRADER_EXECUTION="autograde", MPLBACKEND="agg")
    with (
        open(os.dup(0), "rb") as jobs,
        open(os.dup(1), "wb") as outcomes,
        suppress(EOFError, BrokenPipeError),
    ):
        os.dup2(2, 1)
        while job := pickle.load(jobs):
            try:
                with beside_the_master(job):
                    outcome: object = Judge(job).finish()
            except Exception as error:
                outcome = error
            pickle.dump(outcome, outcomes)
            outcomes.flush()


if __name__ == "__main__":
    main()
