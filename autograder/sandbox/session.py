"""The grader's end of one sandboxed process: ask it things, and stop it at its limits."""

import json
import math
import os
import secrets
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from autograder.sandbox.launching import Child, launch
from autograder.sandbox.limits import MB, CannotConfine, Limits

WALL_FACTOR = 5  # limits count CPU time, which a busy machine does not use up; this ends a sleep
MOST_FILES = 200
TOO_SLOW, CRASHED = "ran for too long", "crashed or ended Python"

Listener = Callable[[dict[str, Any]], float | None]


class Died(Exception):
    """The process is gone. The message ends a sentence about the student's code."""


class Forged(Died):
    """Something other than our kernel answered."""


class Session:
    def __init__(
        self, child: Child, limits: Limits, scratch: str, files: Mapping[str, bytes]
    ) -> None:
        self.child, self.limits, self.scratch = child, limits, scratch
        self.process = psutil.Process(child.pid)
        self._handed_in = len(files), sum(map(len, files.values()))
        self.ended = threading.Event()
        self._deadlines = math.inf, math.inf
        self._reason = CRASHED

    def ask(self, seconds: float, hear: Listener | None = None, **request: Any) -> dict[str, Any]:
        """A reply counts only if it repeats the request's proof, which our kernel adds last.

        News that comes before the reply goes to `hear`, which may set a shorter limit for a while.
        """
        proof = secrets.token_hex(16)
        line = memoryview(json.dumps(request | {"proof": proof}).encode() + b"\n")
        try:
            self._deadlines = whole = self._after(seconds)
            while line:
                line = line[self.child.requests.write(line) :]
            while "news" in (reply := self._next(proof)) and hear:
                limit = hear(reply)
                self._deadlines = whole if limit is None else min(whole, self._after(limit))
            return reply
        except (OSError, psutil.Error):
            raise Died(self._reason) from None
        finally:
            self._deadlines = math.inf, math.inf

    def _after(self, seconds: float) -> tuple[float, float]:
        return self._cpu() + seconds, time.monotonic() + seconds * WALL_FACTOR

    def _next(self, proof: str) -> dict[str, Any]:
        if not (answer := self.child.replies.readline(8 * 1024 * self.limits.output_kb + MB)):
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
        sizes = [path.stat().st_size for path in Path(self.scratch).rglob("*") if path.is_file()]
        count, size = len(sizes) - self._handed_in[0], sum(sizes) - self._handed_in[1]
        too_much = count > MOST_FILES or size > limits.disk_mb * MB
        return "wrote too much to disk" if too_much else ""


@contextmanager
def session(limits: Limits, files: Mapping[str, bytes]) -> Iterator[Session]:
    """`files` are the student's own, by their path in the scratch folder."""
    with (
        tempfile.TemporaryDirectory(prefix="forestlab-", ignore_cleanup_errors=True) as scratch,
        launch(limits, scratch) as child,
    ):
        if problem := json.loads(child.replies.readline()).get("unconfined"):
            raise CannotConfine(problem)
        for name, content in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        opened = Session(child, limits, scratch, files)
        watcher = threading.Thread(target=opened.watch, daemon=True)
        watcher.start()
        try:
            yield opened
        finally:
            opened.ended.set()
            watcher.join()
