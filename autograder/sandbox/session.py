"""The grader's end of one sandboxed process: ask it things, and stop it at its limits."""

import json
import math
import os
import secrets
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from autograder.sandbox.launching import Child, launch
from autograder.sandbox.limits import MB, CannotConfine, Limits

WALL_FACTOR = 5  # limits count CPU time, which a busy machine does not use up; this ends a sleep
MOST_FILES = 200
TOO_SLOW, CRASHED = "ran for too long", "crashed or ended Python"


class Died(Exception):
    """The process is gone. The message ends a sentence about the student's code."""


class Forged(Died):
    """Something other than our kernel answered."""


class Session:
    def __init__(self, child: Child, limits: Limits, scratch: str) -> None:
        self.child, self.limits, self.scratch = child, limits, scratch
        self.process = psutil.Process(child.pid)
        self.ended = threading.Event()
        self._deadlines = math.inf, math.inf
        self._reason = CRASHED

    def ask(self, seconds: float, **request: Any) -> dict[str, Any]:
        """A reply counts only if it repeats the request's proof, which our kernel adds last."""
        proof = secrets.token_hex(16)
        line = memoryview(json.dumps(request | {"proof": proof}).encode() + b"\n")
        try:
            self._deadlines = self._cpu() + seconds, time.monotonic() + seconds * WALL_FACTOR
            while line:
                line = line[self.child.requests.write(line) :]
            answer = self.child.replies.readline(8 * 1024 * self.limits.output_kb + MB)
        except (OSError, psutil.Error):
            answer = b""
        self._deadlines = math.inf, math.inf
        if not answer:
            raise Died(self._reason)
        with suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(answer), dict) and reply.get("proof") == proof:
                return reply
        raise Forged("wrote to the grader's channel")

    def _cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def watch(self) -> None:
        while not self.ended.wait(0.05):
            with suppress(psutil.Error, FileNotFoundError):
                family = self._family()
                if reason := self._excess(family):
                    self._reason = reason
                    for process in family:
                        with suppress(psutil.Error):
                            process.kill()

    def _family(self) -> list[psutil.Process]:
        if self.limits.processes == 1 or os.name != "posix":
            return [self.process]
        family = []
        for process in psutil.process_iter():
            with suppress(OSError):
                family += [process] if os.getpgid(process.pid) == self.child.pid else []
        return family or [self.process]

    def _excess(self, family: list[psutil.Process]) -> str:
        limits, (cpu_end, wall_end) = self.limits, self._deadlines
        if time.monotonic() > wall_end or self._cpu() > cpu_end:
            return TOO_SLOW
        if len(family) > limits.processes:
            return "started too many processes"
        if sum(process.num_threads() for process in family) > limits.threads:
            return "started too many threads"
        # Where it can, the system refuses memory first. The margin is for Python's libraries.
        if sum(process.memory_info().rss for process in family) > (limits.memory_mb + 300) * MB:
            return "used too much memory"
        sizes = [entry.stat().st_size for entry in os.scandir(self.scratch)]
        too_much = len(sizes) > MOST_FILES or sum(sizes) > limits.disk_mb * MB
        return "wrote too much to disk" if too_much else ""


@contextmanager
def session(limits: Limits) -> Iterator[Session]:
    with (
        tempfile.TemporaryDirectory(prefix="forestlab-", ignore_cleanup_errors=True) as scratch,
        launch(limits, scratch) as child,
    ):
        if problem := json.loads(child.replies.readline()).get("unconfined"):
            raise CannotConfine(problem)
        opened = Session(child, limits, scratch)
        watcher = threading.Thread(target=opened.watch, daemon=True)
        watcher.start()
        try:
            yield opened
        finally:
            opened.ended.set()
            watcher.join()
