"""Start the process for one notebook, with none of the instructor's environment."""

import json
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import IO

from autograder.sandbox.limits import CannotConfine, Limits

FORKS = sys.platform == "linux"
# Only what Python and the libraries need in order to start.
INHERITED = """PATH HOME USERPROFILE SYSTEMROOT TEMP TMPDIR LD_LIBRARY_PATH PYTHONPATH
    MPLCONFIGDIR XDG_CACHE_HOME OPENBLAS_CORETYPE""".split()
FIXED = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
FIXED |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MALLOC_ARENA_MAX"], "1")


@dataclass(frozen=True)
class Child:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]


def _start(limits: Limits, mode: str, **options: object) -> "subprocess.Popen[bytes]":
    program = [sys.executable, "-P", "-m", "autograder.sandbox.nursery"]
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return subprocess.Popen(  # type: ignore[call-overload]
        [*program, json.dumps(asdict(limits)), mode],
        env=inherited | FIXED,
        start_new_session=True,  # Ctrl+C is for the grader, which then ends this in good order
        **options,
    )


class Nursery:
    """One thread's warm process. It ends when its socket closes, however the grader ends."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = _start(limits, "fork", stdin=theirs, cwd="/")
        if (greeting := self.control.recv(4096).decode()) != "ready":
            self.close()
            raise CannotConfine(greeting) if greeting else OSError("the sandbox did not start")

    def close(self) -> None:
        self.control.close()
        self.process.wait()

    def __del__(self) -> None:
        with suppress(AttributeError):
            self.close()

    @contextmanager
    def fork(self, scratch: str) -> Iterator[Child]:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.control, [os.fsencode(scratch)], [theirs.fileno()])
        with ours, ours.makefile("wb", buffering=0) as requests, ours.makefile("rb") as replies:
            try:
                yield Child(int(self.control.recv(32)), requests, replies)  # type: ignore[arg-type]
            finally:
                self.control.send(b".")
                self.control.recv(32)


_of_this_thread = threading.local()


@contextmanager
def launch(limits: Limits, scratch: str) -> Iterator[Child]:
    if FORKS:
        nursery = getattr(_of_this_thread, "nursery", None)
        if not nursery or nursery.limits != limits or nursery.process.poll() is not None:
            nursery = _of_this_thread.nursery = Nursery(limits)
        with nursery.fork(scratch) as child:
            yield child
        return
    if limits.confine:
        raise CannotConfine("it is not Linux")
    pipe = subprocess.PIPE
    with _start(limits, "once", stdin=pipe, stdout=pipe, cwd=scratch, bufsize=0) as process:
        assert process.stdin and process.stdout
        try:
            yield Child(process.pid, process.stdin, process.stdout)
        finally:
            process.kill()
