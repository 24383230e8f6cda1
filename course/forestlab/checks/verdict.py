"""The outcome of a suite, and its wording for the learner and for marking."""

import builtins
from dataclasses import dataclass, field

from forestlab.checks.trial import Call
from forestlab.notebook.outline import lesson_of
from forestlab.runtime.notice import Kind, Notice


@dataclass
class Verdict:
    name: str
    kind: Kind = "passed"
    share: float = 0.0  # of the marks
    problem: str = ""  # the first failure, with its input
    kept: list[str] = field(default_factory=list)  # labels of rules
    broken: list[str] = field(default_factory=list)
    mistakes: dict[str, str] = field(default_factory=dict)  # name: advice
    blames: str = ""  # another piece, which this one uses and which is at fault
    timed_out: bool = False
    is_unwritten: bool = False  # it waits for its own code, and not for another piece
    is_partial: bool = False  # marking has further rules
    raised: str = ""  # the built-in kind of error with which it first crashed
    calls: list[Call] = field(default_factory=list, repr=False)  # that lead to the first failure

    def notice(self) -> Notice:
        if self.kind == "passed":
            state = "passes" if self.is_partial else "is right"
            more = (
                " Marking also tries other kinds of input that the task allows." * self.is_partial
            )
            return Notice(
                "passed", f"`{self.name}` {state}. Checked: {'; '.join(self.kept)}.{more}"
            )
        if self.blames:
            state = "is not written yet" if self.kind == "waiting" else "does not pass its check"
            return Notice(
                self.kind,
                f"`{self.name}` uses `{self.blames}`, which {state}. Start there: "
                f"`check({self.blames})` is in {lesson_of(self.blames).name}.",
            )
        lines = [self.problem, *self.mistakes.values()]
        if self.kept:
            lines += ["", f"Already right: {'; '.join(self.kept)}."]
        return Notice(self.kind, "\n".join(lines))

    def feedback(self) -> str:
        """Word the verdict for a marked notebook, using only our text so no hidden input leaks."""
        if self.kind == "passed":
            return f"{self.name} is right."
        if self.kind == "waiting" and not self.kept:
            return f"{self.name} was not attempted."
        broken = [f"Not right yet: {'; '.join(self.broken)}."] if self.broken else []
        crash = [f"{self.name} crashed: it raised {self.raised}."] if self.raised else []
        return "\n".join([*crash, *self.mistakes.values(), *broken]).replace("`", "")


def built_in_kind(error: BaseException | None) -> str:
    """Return the name of the nearest built-in class of an error.

    A learner chooses the names of their own error classes, so feedback must not quote those.
    """
    kinds = (kind for kind in type(error).__mro__ if vars(builtins).get(kind.__name__) is kind)
    return next(kinds).__name__
