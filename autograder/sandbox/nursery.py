"""The program that students' notebooks run in: `python -m autograder.sandbox.nursery LIMITS`.

On Linux it stays warm and forks once for each notebook. It never sees a notebook itself, so no
fork can find another's work in its memory. Elsewhere it runs a single notebook.
"""

import gc
import json
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from autograder.sandbox.kernel import Kernel
from autograder.sandbox.limits import Limits

if TYPE_CHECKING:
    from autograder.sandbox.confine import Confinement


def silence_standard_streams() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(null, stream)
    os.close(null)


def serve_forks(kernel: Kernel, limits: Limits) -> None:
    """Each request brings a channel and a scratch folder. The next byte ends that fork."""
    from autograder.sandbox.confine import Confinement

    control = socket.socket(fileno=os.dup(0))
    try:
        confinement = Confinement(limits) if limits.confine else None
    except Exception as error:
        control.send(f"{type(error).__name__}: {error}".encode())
        return
    gc.freeze()  # so that collections in a fork do not copy every page
    control.send(b"ready")
    while (request := socket.recv_fds(control, 4096, 1))[1]:
        scratch, [channel] = os.fsdecode(request[0]), request[1]
        if not (child := os.fork()):
            try:
                control.close()
                live_in(scratch, channel, kernel, confinement)
            finally:
                os._exit(0)
        os.setpgid(child, child)
        os.close(channel)
        try:
            control.send(str(child).encode())
            control.recv(1)  # also returns if the grader dies
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)
            os.waitpid(child, 0)
        control.send(b"ended")


def live_in(scratch: str, channel: int, kernel: Kernel, confinement: "Confinement | None") -> None:
    from autograder.sandbox.confine import cap_resources

    silence_standard_streams()
    os.chdir(scratch)
    with open(channel, "rb") as requests, open(channel, "wb", closefd=False) as replies:
        try:
            cap_resources(kernel.limits)
            if confinement:
                confinement.apply(scratch)
        except Exception as error:
            replies.write(json.dumps({"unconfined": repr(error)}).encode() + b"\n")
            return
        kernel.serve(requests, replies)


def main() -> None:
    limits = Limits(**json.loads(sys.argv[1]))
    kernel = Kernel(limits)
    if sys.argv[2] == "fork":
        serve_forks(kernel, limits)
        return
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        silence_standard_streams()
        kernel.serve(requests, replies)


if __name__ == "__main__":
    main()
