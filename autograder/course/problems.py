"""Turn what can go wrong in a command into a line or two, with the cause and a way out."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

AGAIN = "What was done is saved. Run the same command again to finish."
WAYS_OUT = {errno.ENOSPC: "Free some space", errno.EDQUOT: "Free some space"} | dict.fromkeys(
    [errno.EACCES, errno.EPERM, errno.EROFS], "Give yourself access to it, or work in a copy"
)


class Problem(Exception):
    """Something for the instructor to put right. The message says what."""


def explanation(error: BaseException) -> str:
    """Word an error for the instructor. Return "" for a fault in the program itself."""
    from autograder.sandbox.limits import CannotConfine

    if isinstance(error, Problem | CannotConfine):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return f"Interrupted. {AGAIN}"
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        way_out = WAYS_OUT.get(error.errno or 0, "Mend that")
        return f"{where}{error.strerror}. {way_out}, and run the command again."
    return ""


def words_of(error: BaseException) -> str:
    """An error's own message. nbgrader raises some that `str` cannot show."""
    try:
        return str(error)
    except TypeError:
        return " ".join(map(str, error.args)) or type(error).__name__


@contextmanager
def exiting_plainly() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if message := explanation(error):
            sys.exit(message)
        raise


def printable(text: str, longest: int = 400) -> str:
    """Cut text to length, and replace its unprintable characters with "?".

    Students choose their file names, which must not steer the instructor's terminal.
    """
    return "".join(letter if letter.isprintable() else "?" for letter in text[:longest])


def listing(title: str, lines: list[str]) -> str:
    return "\n  ".join([f"{title}:", *map(printable, lines)]) if lines else ""
