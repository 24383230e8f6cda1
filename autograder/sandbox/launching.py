"""Start the process for one notebook, with none of the instructor's environment."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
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
    scratch: Path


def environment() -> dict[str, str]:
    return {name: os.environ[name] for name in INHERITED if name in os.environ} | FIXED


def _start(limits: Limits, mode: str, **options: object) -> "subprocess.Popen[bytes]":
    program = [sys.executable, "-P", "-m", f"{__package__}.nursery"]
    return subprocess.Popen(  # type: ignore[call-overload]
        [*program, json.dumps(asdict(limits)), mode],
        env=environment(),
        start_new_session=True,  # Ctrl+C is for the grader, which then ends this in good order
        **options,
    )


def _new_scratch() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="forestlab-", ignore_cleanup_errors=True)


class Nursery:
    """One thread's warm process. It ends when its socket closes, however the grader ends."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._scratch = _new_scratch()  # its forks use it in turn, so one set of rules serves them
        with theirs:
            self.process = _start(limits, "fork", stdin=theirs, cwd=self._scratch.name)
        if (greeting := self.control.recv(4096).decode()) != "ready":
            self.close()
            raise CannotConfine(greeting) if greeting else OSError("the sandbox did not start")

    def close(self) -> None:
        self.control.close()
        self.process.wait()
        self._scratch.cleanup()

    def __del__(self) -> None:
        with suppress(AttributeError):
            self.close()

    @contextmanager
    def fork(self, barred: bool) -> Iterator[Child]:
        ours, theirs = socket.socketpair()
        scratch = Path(self._scratch.name)
        with theirs:
            socket.send_fds(self.control, [bytes([barred])], [theirs.fileno()])
        with ours, ours.makefile("wb", buffering=0) as requests, ours.makefile("rb") as replies:
            try:
                yield Child(int(self.control.recv(32)), requests, replies, scratch)  # type: ignore[arg-type]
            finally:
                self.control.send(b".")
                self.control.recv(32)
                for path in scratch.iterdir():
                    if path.is_dir() and not path.is_symlink():
                        shutil.rmtree(path)
                    else:
                        path.unlink()


_of_this_thread = threading.local()


@contextmanager
def launch(limits: Limits, barred: bool) -> Iterator[Child]:
    if FORKS:
        nursery = getattr(_of_this_thread, "nursery", None)
        if not nursery or nursery.limits != limits or nursery.process.poll() is not None:
            nursery = _of_this_thread.nursery = Nursery(limits)
        with nursery.fork(barred) as child:
            yield child
        return
    if limits.confine:
        raise CannotConfine("it is not Linux")
    pipe = subprocess.PIPE
    with (
        _new_scratch() as scratch,
        _start(
            limits, "barred" if barred else "open", stdin=pipe, stdout=pipe, cwd=scratch
        ) as process,
    ):
        assert process.stdin and process.stdout
        try:
            yield Child(process.pid, process.stdin.raw, process.stdout, Path(scratch))  # type: ignore[attr-defined]
        finally:
            process.kill()
