"""Run a learner's code without letting it hang, print or disturb their random state."""

import ctypes
import io
import linecache
import math
import random
import re
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any

import numpy as np

# Limits count CPU time, so that a busy machine fails nobody. This much more
# wall time catches code that sleeps instead.
WALL_FACTOR = 8


class TimeUp(BaseException):
    """Code ran past its limit. Not an Exception, so `except Exception` lets it through."""

    def __init__(self) -> None:
        # A bare `except:` does catch it. So trace the learner's running frames, and raise again
        # from the first line of any such handler, where its own `try` no longer applies.
        frame: FrameType | None = sys._getframe(1)
        while frame:
            if frame.f_globals.get("__name__") == "__main__":
                frame.f_trace = _raise_in_handler
            frame = frame.f_back
        sys.settrace(lambda *_: None)


def _raise_in_handler(frame: FrameType, event: str, _: object) -> Any:
    line = linecache.getline(frame.f_code.co_filename, frame.f_lineno).strip()
    if event == "line" and re.match(r"except\s*(:|BaseException)", line):
        raise TimeUp
    return _raise_in_handler


class Stopwatch:
    """CPU time that the watched code may still use."""

    def __init__(self, seconds: float) -> None:
        self.restart(seconds)

    def restart(self, seconds: float) -> None:
        self._cpu_end = time.process_time() + seconds
        self._wall_end = time.monotonic() + seconds * WALL_FACTOR

    def stop(self) -> None:
        self.restart(math.inf)

    def expired(self) -> bool:
        return time.process_time() > self._cpu_end or time.monotonic() > self._wall_end


@contextmanager
def time_limit(seconds: float) -> Iterator[Stopwatch]:
    """Raise TimeUp in this thread when the stopwatch runs out. Windows has no alarm signal."""

    set_exception = ctypes.pythonapi.PyThreadState_SetAsyncExc
    thread = ctypes.c_ulong(threading.get_ident())
    stopwatch, finished = Stopwatch(seconds), threading.Event()

    def watch() -> None:
        while not finished.wait(0.05):
            if stopwatch.expired():
                set_exception(thread, ctypes.py_object(TimeUp))

    tracer = sys.gettrace()
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield stopwatch
    finally:
        try:
            stopwatch.stop()  # a last TimeUp may land here
        finally:
            finished.set()
            watcher.join()
            sys.settrace(tracer)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed both global generators, and afterwards put them back as they were."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


class Sink(io.TextIOBase):
    """Discards text, and remembers only whether there was any."""

    used = False

    def write(self, text: str) -> int:
        self.used = True
        return len(text)


@contextmanager
def muted() -> Iterator[Sink]:
    """Silence debugging prints and warnings."""
    sink = Sink()
    with (
        redirect_stdout(sink),
        redirect_stderr(sink),
        warnings.catch_warnings(action="ignore"),
    ):
        yield sink
