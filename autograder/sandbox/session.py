"""The judge's end of one sandboxed process, which it stops at its limits."""

import math
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from autograder.sandbox.decoding import Frame, Malformed, read_frame
from autograder.sandbox.launching import Child, launch
from autograder.sandbox.limits import MB, Limits

# Limits count CPU time, which a busy machine does not use up. Time asleep is counted apart.
SLEEP_FACTOR = 5
POLL = 0.05  # seconds
MOST_FILES = 200
TOO_SLOW, CRASHED = "ran for too long", "crashed or ended Python"
GARBLED = "sent something that the grader could not read"


class Died(BaseException):
    """Raised when the process is gone. The message ends a sentence about the student's code.

    It is not an Exception, so that no test can catch it by accident.
    """


class TooSlow(Died):
    def __init__(self) -> None:
        super().__init__(TOO_SLOW)


class Session:
    def __init__(self, child: Child, limits: Limits, files: Mapping[str, bytes]) -> None:
        self.child, self.limits = child, limits
        self.process = psutil.Process(child.pid)
        self._handed_in = len(files), sum(map(len, files.values()))
        self.ended = threading.Event()
        self.cpu = 0.0
        self._death: Died | None = None
        self.waiting = False  # for a reply
        self.allow(math.inf)

    def allow(self, seconds: float) -> None:
        """Let the process use this much CPU time, counted from now."""
        self._allowance = [seconds + POLL, seconds * SLEEP_FACTOR]  # the last look may be that old

    def require_alive(self) -> None:
        if self._death:
            raise self._death

    def exchange(self, request: bytes) -> Frame:
        """Send a request, if there is one, and read the next message."""
        self.require_alive()
        rest, self.waiting = memoryview(request), True
        try:
            while rest:
                rest = rest[self.child.requests.write(rest) :]
            return read_frame(self.child.replies)
        except (EOFError, OSError):
            raise self.end() from None
        except Malformed:
            raise self.end(GARBLED) from None
        except BaseException:  # half way through a message, so the channel is of no more use
            self.end(TooSlow())
            raise
        finally:
            self.waiting = False

    def end(self, reason: Died | str = CRASHED) -> Died:
        """Mark the process as dead, and return the error to raise. The first reason is kept."""
        self._death = self._death or (Died(reason) if isinstance(reason, str) else reason)
        return self._death

    def watch(self) -> None:
        while not self.ended.wait(POLL):
            with suppress(psutil.Error, OSError):
                family = self._family()
                if reason := self._overrun() or self._excess(family):
                    self.end(reason)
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

    def _overrun(self) -> TooSlow | None:
        """Charge the process for its CPU time and sleep, and return TooSlow if either has run out.

        Waiting for a core, or for the judge, is free.
        """
        before, self.cpu = self.cpu, sum(self.process.cpu_times()[:2])
        allowance = self._allowance
        allowance[0] -= self.cpu - before
        if self.waiting and self.cpu == before and self.process.status() != psutil.STATUS_RUNNING:
            allowance[1] -= POLL
        return TooSlow() if min(allowance) < 0 else None

    def _excess(self, family: list[psutil.Process]) -> str:
        limits = self.limits
        if len(family) > limits.processes:
            return "started too many processes"
        if sum(process.num_threads() for process in family) > limits.threads:
            return "started too many threads"
        # Where it can, the system refuses memory first. The margin is for Python's libraries.
        if sum(process.memory_info().rss for process in family) > (limits.memory_mb + 300) * MB:
            return "used too much memory"
        sizes = [path.stat().st_size for path in self.child.scratch.rglob("*") if path.is_file()]
        count, size = len(sizes) - self._handed_in[0], sum(sizes) - self._handed_in[1]
        return "wrote too much to disk" if count > MOST_FILES or size > limits.disk_mb * MB else ""


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@contextmanager
def session(limits: Limits, files: Mapping[str, bytes], barred: bool = True) -> Iterator[Session]:
    """Start a sandboxed process, and watch its limits until the block ends.

    `files` go into its scratch folder. If `barred`, it cannot import the SOLVERS.
    """
    with launch(limits, barred) as child:
        write_files(child.scratch, files)
        opened = Session(child, limits, files)
        watcher = threading.Thread(target=opened.watch, daemon=True)
        watcher.start()
        try:
            yield opened
        finally:
            opened.ended.set()
            watcher.join()
