"""How a saved notebook is read inside the sandbox: the grader hears of each step as it starts."""

import io
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from autograder.sandbox.limits import Limits
from forestlab.notebook.parts import Part
from forestlab.notebook.program import Step
from forestlab.notebook.reading import Host
from forestlab.runtime import learner
from forestlab.runtime.imports import OF_THE_COURSE
from forestlab.work.folder import InTheKernel

MOST_BANNED = 12  # after that, only the answer cells' own statements are risked


class CappedText(io.TextIOBase):
    def __init__(self, room: int) -> None:
        self.kept, self.room = b"", room

    def write(self, text: str) -> int:
        if len(self.kept) <= self.room:
            self.kept += text[: self.room + 1].encode(errors="replace")
        return len(text)

    def text(self) -> str:
        cut = "\n[The rest of this output was cut.]" if len(self.kept) > self.room else ""
        return self.kept[: self.room].decode(errors="ignore") + cut


class Announcing(Host):
    """Reads a notebook, skipping banned statements and telling the judge of each other one.

    It is used for a second try on the student's earlier notebooks, whose experiments get little
    time.
    """

    glance, plenty = InTheKernel.glance, InTheKernel.plenty
    libraries: Collection[str] | None = OF_THE_COURSE

    def __init__(self, limits: Limits, banned: Collection[str], tell: Callable[..., None]) -> None:
        self.patience, self.limits, self.banned, self.tell = (
            limits.cell_seconds,
            limits,
            banned,
            tell,
        )

    def may_run(self, step: Step, seconds: float, run: Callable[[], None]) -> bool:
        if step.key in self.banned:
            return False
        self.tell("statement", step.key, float(seconds))
        return True

    @contextmanager
    def running(self, part: Part) -> Iterator[None]:
        yield
        self.tell("between cells")


class Reporting(Announcing):
    """Reads the notebook being graded, and also reports each cell's output and errors."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.glance, self.plenty = self.limits.cell_seconds, self.limits.notebook_seconds
        self._ends = time.process_time() + 2 * self.limits.notebook_seconds
        self.libraries = None
        self._errors: list[str] = []
        self.asked_for_input = False

    def may_run(self, step: Step, seconds: float, run: Callable[[], None]) -> bool:
        too_many = len(self.banned) > MOST_BANNED or time.process_time() > self._ends
        if too_many and step.part.role != "answer":
            self.tell("left out")
            return False
        return super().may_run(step, seconds, run)

    @contextmanager
    def running(self, part: Part) -> Iterator[None]:
        output, self._errors = CappedText(self.limits.output_kb * 1024), []
        self.tell("cell", part.id)
        with redirect_stdout(output), redirect_stderr(output):
            yield
        asked, self.asked_for_input = self.asked_for_input, False
        self.tell("ran", output.text(), "\n".join(self._errors[:3]), asked)

    def failed(self, part: Part, error: BaseException) -> None:
        self._errors.append(f"This code {learner.describe(error)}"[:600])

    def input(self, prompt: object = "") -> str:
        self.asked_for_input = True
        return super().input(prompt)
