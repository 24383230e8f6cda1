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

from autograder.sandbox.kernel import Kernel, warm_up
from autograder.sandbox.limits import Limits, NoSeccomp

if TYPE_CHECKING:
    from autograder.sandbox.confine import Confinement


def silence_standard_streams() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(null, stream)
    os.close(null)


def serve_forks(limits: Limits) -> None:
    """Fork a process for each request on the control socket, one at a time.

    Each request brings a channel for a new fork. The next byte ends that fork.
    """
    from autograder.sandbox.confine import Confinement

    control = socket.socket(fileno=os.dup(0))
    try:
        confinement = Confinement(limits, os.getcwd()) if limits.confine else None
    except Exception as error:
        control.send(cause_of(error).encode())
        return
    gc.freeze()  # so that collections in a fork do not copy every page
    gc.set_threshold(20_000)  # answers build many small objects, and few cycles
    control.send(b"ready")
    while (request := socket.recv_fds(control, 1, 1))[1]:
        [barred], [channel] = request[:2]
        if not (child := os.fork()):
            try:
                control.close()
                live_in(channel, limits, confinement, bool(barred))
            finally:
                os._exit(0)
        os.setpgid(child, child)
        os.close(channel)
        try:
            control.send(str(child).encode())
            control.recv(1)  # also returns if the judge dies
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)
            os.waitpid(child, 0)
        control.send(b"ended")


def cause_of(error: Exception) -> str:
    if isinstance(error, NoSeccomp):
        return "libseccomp is missing: install it, as with `apt install libseccomp2`"
    return f"{type(error).__name__}: {error}"


def live_in(channel: int, limits: Limits, confinement: "Confinement | None", barred: bool) -> None:
    from autograder.sandbox.confine import cap_resources

    silence_standard_streams()
    with open(channel, "rb") as requests, open(channel, "wb", closefd=False) as replies:
        kernel = Kernel(limits, requests, replies)
        try:
            cap_resources(limits)
            if confinement:
                confinement.apply(barred)
        except Exception as error:
            kernel.server.tell("unconfined", cause_of(error))
            return
        kernel.serve(barred)


def main() -> None:
    limits = Limits(**json.loads(sys.argv[1]))
    warm_up()
    if sys.argv[2] == "fork":
        serve_forks(limits)
        return
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        silence_standard_streams()
        Kernel(limits, requests, replies).serve(sys.argv[2] == "barred")


if __name__ == "__main__":
    main()
