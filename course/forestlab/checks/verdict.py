"""The outcome of a suite, and its wording for the learner and for marking."""

from dataclasses import dataclass, field

from forestlab.notice import Kind, Notice
from forestlab.outline import lesson_of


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

    def notice(self) -> Notice:
        if self.kind == "passed":
            return Notice("passed", f"`{self.name}` is right. Checked: {'; '.join(self.kept)}.")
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
        """For a marked notebook. All the words are ours, so no hidden input can leak."""
        if self.kind == "passed":
            return f"{self.name} is right."
        if self.kind == "waiting" and not self.kept:
            return f"{self.name} was not attempted."
        broken = [f"Not right yet: {'; '.join(self.broken)}."] if self.broken else []
        return "\n".join([*self.mistakes.values(), *broken]).replace("`", "")
