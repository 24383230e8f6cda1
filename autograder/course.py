"""Open a course folder with the settings that nbgrader's own commands would use there."""

import logging
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from nbgrader.apps import NbGrader
from nbgrader.converters import NbGraderException
from sqlalchemy.exc import OperationalError

from autograder.sandbox.limits import CannotConfine


class _OneLine(logging.Handler):
    """nbgrader logs a failed step's whole traceback. Its last line holds the cause."""

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage().strip()).startswith("Traceback"):
            message = message.rpartition("\n")[2].partition(": ")[2]
        if not message.startswith(("There was an error processing", "Please see", "Removing")):
            print(message, file=sys.stderr)


QUIET = logging.Logger(__name__, logging.WARNING)
QUIET.addHandler(_OneLine())
AGAIN = "What was done is saved. Run the same command again to finish."


class Problem(Exception):
    """Something for the instructor to put right. The message says what."""


@contextmanager
def reporting(log: logging.Logger) -> Iterator[None]:
    """End one of nbgrader's commands with a clear message in place of a traceback."""
    try:
        yield
        return
    except KeyboardInterrupt:
        message = f"Interrupted. {AGAIN}"
    except OperationalError as error:
        locked = "locked" in str(error.orig)
        cause = "is locked by another program. Close that" if locked else f"failed: {error.orig}"
        message = f"The gradebook {cause}. {AGAIN}"
    except (Problem, CannotConfine, NbGraderException) as error:
        message = str(error)
    log.error("%s", message)
    raise NbGraderException(message)


def open_course(root: Path) -> NbGrader:
    """The result has `coursedir` and `config`."""
    if not (root / "nbgrader_config.py").exists():
        raise Problem(f"{root} has no nbgrader_config.py. Run this from the course's folder.")
    app = NbGrader()
    with chdir(root):
        app.initialize([], root=str(Path.cwd()))
    return app
