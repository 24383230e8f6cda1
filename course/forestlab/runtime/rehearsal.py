"""Try code in a fork first, since nothing inside a process can stop a long call into C."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress

from forestlab.guard import WALL_FACTOR

FINISHED = 117  # an exit code that their own `os._exit` is unlikely to give


def ends_within(seconds: float, run: Callable[[], object]) -> bool:
    """False if `run` overruns or ends Python. Windows has no fork, so there it is always True."""
    if not hasattr(os, "fork"):
        return True
    try:
        child = os.fork()
    except OSError:  # no room for a second process
        return True
    if child:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == FINISHED
    try:
        for alarm in signal.SIGPROF, signal.SIGALRM:
            signal.signal(alarm, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * WALL_FACTOR)
        with suppress(Exception, SystemExit):
            run()
        os._exit(FINISHED)
    finally:
        os._exit(0)
