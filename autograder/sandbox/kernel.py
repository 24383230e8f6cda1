"""In the answer's process: read the student's notebook. It holds no test, suite or seed."""

import builtins
import marshal
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from types import ModuleType
from typing import IO, Any

import matplotlib

import forestlab
from autograder.sandbox import serving
from autograder.sandbox.host import Announcing, Reporting
from autograder.sandbox.limits import Limits
from forestlab import data
from forestlab.notebook.answers import Answers, libraries_lacking, unchecked
from forestlab.notebook.outline import names_set_by
from forestlab.notebook.parts import Part
from forestlab.notebook.program import Program
from forestlab.notebook.reading import Reading, nothing
from forestlab.notebook.statements import run_for_result, statements_of
from forestlab.runtime import guard, learner
from forestlab.runtime.guard import muted, set_for_now, time_limit
from forestlab.runtime.imports import SOLVERS
from forestlab.runtime.uses import swapped

Compiled = dict[str, bytes]  # the course's pieces, marshalled


def warm_up() -> None:
    """Load libraries and data, and stub the learner's commands, before any notebook is known."""
    matplotlib.use("agg")
    __import__("matplotlib.pyplot")  # its font cache cannot be reached from inside
    statements_of("%warm up")
    data.ames(), data.penguins()
    guard.keep_time_for_marks()  # the judge ends a sleep
    time.sleep = nothing
    # What a learner calls has nothing to do here, and the real code would bring the suites along.
    widgets = sys.modules["forestlab.widgets"] = ModuleType("forestlab.widgets")
    widgets.__getattr__ = lambda name: _widget(name)  # type: ignore[method-assign]
    vars(forestlab).update(dict.fromkeys(forestlab.__all__, nothing), data=data, widgets=widgets)
    vars(forestlab).update(carry_forward=_carry_forward, when_ready=ExitStack)


def _widget(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    return nothing


def _carry_forward(lesson: str) -> None:
    learner.namespace().update(learner.namespace().get(learner.READING, {}))


def _defined(pieces: Compiled, earlier: dict[str, Any]) -> dict[str, Any]:
    """Define each piece in variables of its own, on top of those before it, and return them."""
    defined: dict[str, Any] = {}
    for piece, code in pieces.items():
        variables = {**earlier, **defined, "__name__": "__main__"}
        with suppress(Exception):  # it rests on something that the student has taken away
            exec(marshal.loads(code), variables)
            defined |= {name: variables[name] for name in names_set_by(piece)}
    return defined


class Kernel:
    """Reads the notebook and sets up each attempt. The judge calls it through `serving`."""

    def __init__(self, limits: Limits, requests: IO[bytes], replies: IO[bytes]) -> None:
        self.limits = limits
        self.server = serving.Server(requests, replies, limits.output_kb * 1024)
        self.attempt = ExitStack()
        self.readings: Iterator[Reading] = iter(())

    def serve(self, barred: bool) -> None:
        # Where there is confinement, these cannot be read either.
        sys.modules.update(dict.fromkeys(["forestlab.checks", *SOLVERS * barred]))  # type: ignore[arg-type]
        self.server.tell("ready", self)
        with suppress(EOFError):
            self.server.serve()

    def read(
        self, name: str, parts: list[Part], earlier: Compiled, banned: set[str], modules: Compiled
    ) -> tuple[dict[str, str], dict[str, str]]:
        """Read the notebook. Return the cell that sets each exercise, and syntax errors by cell."""
        os.environ["HOME"] = tempfile.tempdir = scratch = os.getcwd()
        os.environ["NBGRADER_EXECUTION"] = "autograde"
        sys.path += ["", scratch]  # last, so that no file of theirs takes a library's place
        for module, code in modules.items():
            exec(marshal.loads(code), vars(sys.modules.setdefault(module, ModuleType(module))))
        self.banned, self.host = banned, Reporting(self.limits, banned, self.server.tell)
        self.answers = Answers(Program(name, parts), _defined(earlier, {}), self.host)
        set_in = {name: part.id for name, part in self.answers.first.set_in.items()}
        return set_in, self.answers.program.syntax_errors

    def turn_to(self, names: set[str], test: str) -> bool:
        self.names, self.readings = names, self.answers.readings(names, test)
        return self.next_reading()

    def next_reading(self) -> bool:
        self.attempt.close()
        self.reading = next(self.readings, None)
        return self.reading is not None

    def build_on(self, references: Compiled, own: dict[str, list[Part]]) -> None:
        """Start an attempt, with the course's pieces or those in the student's `own` notebooks."""
        self.attempt.close()
        assert self.reading
        variables, enter = self.reading.variables, self.attempt.enter_context
        programs = [Program(*notebook) for notebook in own.items()]
        host = Announcing(self.limits, self.banned, self.server.tell)
        pieces = unchecked(programs, self.answers.earlier, host) if own else {}
        enter(self.reading.entered())
        enter(muted())
        enter(set_for_now(builtins, input=self.host.input))
        enter(
            swapped(
                variables, pieces or _defined(references, variables), bool(self.reading.gate.own)
            )
        )
        self.server.stopwatch = enter(time_limit(float("inf")))

    def hindrances(self) -> tuple[list[str], bool]:
        """The libraries that the answer could not import, and whether it called `input`."""
        assert self.reading
        asked, self.host.asked_for_input = self.host.asked_for_input, False
        return libraries_lacking(self.reading, self.names), asked

    def answer_input_with(self, function: Any) -> None:
        builtins.input = function or self.host.input

    def run_beside(self, test: str) -> Any:
        """Run a test that is tagged to run in the answer's process, and return its result."""
        return run_for_result(test, learner.namespace())
