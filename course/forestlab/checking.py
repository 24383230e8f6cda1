"""`check` and `when_ready`: the two ways a lesson runs the learner's code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from typing import Any

from forestlab import learner, marking
from forestlab.checks import examine
from forestlab.guard import TimeUp, time_limit
from forestlab.notice import Notice
from forestlab.outline import HOME_OF, UnknownName, lesson_of


class CheckFailed(AssertionError):
    """How nbgrader hears of a failed check."""

    def _render_traceback_(self) -> list[str]:
        return str(self).split("\n")  # IPython shows this in place of our frames


def check(answer: Any) -> None:
    """Try your answer on many inputs, as in `check(variance)`, and show the verdict."""
    variables = learner.namespace()
    name = _name_of(answer, variables)
    if marking.is_marked(name):
        return  # the hidden tests give partial marks, which raising would wipe out
    try:
        if name not in lesson_of(name).exercises:
            raise UnknownName(f"`{name}` has no automatic check.")
        with learner.swapped(variables, {} if isinstance(answer, str) else {name: answer}):
            notice = examine(name, variables).notice()
    except UnknownName as unknown:
        notice = Notice("failed", f"{unknown} Give `check` a name, as in `check(variance)`.")
    if notice.kind != "passed" and learner.under_nbgrader():
        raise CheckFailed(notice.plain())
    notice.show()


def _name_of(answer: Any, variables: dict[str, Any]) -> str:
    if isinstance(answer, str):
        return answer
    own_name = getattr(answer, "__name__", repr(answer)[:40])
    held_by = [name for name in HOME_OF if name in variables and variables[name] is answer]
    return own_name if own_name in held_by or not held_by else held_by[-1]


@contextmanager
def when_ready() -> Iterator[None]:
    """Run code that needs your answers; if one is not written yet, just say so."""
    try:
        # nbgrader takes anything on stderr, even a warning, for a failure.
        with redirect_stderr(sys.stdout), time_limit(1 if marking.is_grading() else 10):
            yield
    except (Exception, SystemExit, TimeUp) as error:
        notice = learner.explain(error)
        if isinstance(error, NotImplementedError):
            name = learner.function_at_fault(error)
            notice = Notice("waiting", f"Waiting for `{name}`: the result will show here.", True)
        notice.show()
