"""Run a saved notebook's code as IPython would, with output off and a limit on each statement."""

import __future__

import builtins
import os
import runpy
import sys
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, chdir, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.utils.capture import capture_output

from forestlab.notebook.cells import cells_in
from forestlab.notebook.parts import Part
from forestlab.notebook.program import Program, Step
from forestlab.notebook.statements import RUN_FILE, Statement, statements_of
from forestlab.runtime import learner
from forestlab.runtime.guard import Stopwatch, TimeUp, muted, seeded, set_for_now, time_limit
from forestlab.runtime.imports import OF_THE_COURSE, Gate, libraries_put_back

FUTURE = __future__.annotations.compiler_flag
_sleep = time.sleep


class Host:
    """Sets the limits for reading a notebook, and is told how its statements went."""

    glance: float = 3  # CPU seconds for a statement of the learner's
    plenty: float = 30  # once these have gone on a notebook, the rest get a fifth of a glance
    patience: float = 3  # for a statement of the course's, or one that an answer turns out to need
    libraries: Collection[str] | None = None  # that a first reading may import; None is all

    def may_run(self, step: Step, seconds: float, run: Callable[[], None]) -> bool:
        """Whether to run a statement. It is asked of each one that could hang or end Python."""
        return True

    def running(self, part: Part) -> AbstractContextManager[object]:
        return nullcontext()

    def failed(self, part: Part, error: BaseException) -> None:
        pass

    def input(self, prompt: object = "") -> str:
        raise EOFError("nobody is there to answer input()")


@dataclass(frozen=True)
class Terms:
    libraries: Collection[str] | None
    needed: frozenset[Step] = frozenset()  # these get the host's patience, and a second try
    skipped: frozenset[Step] = frozenset()
    until: Part | None = None


@dataclass(frozen=True)
class Failure:
    words: str  # the end of a sentence about the statement
    too_slow: bool = False
    library: str = ""  # that it could not import

    @property
    def cut_short(self) -> bool:
        """Whether it might have worked with more time, or more libraries."""
        return self.too_slow or bool(self.library)


class Reading:
    """One run of a notebook's code, in variables of its own."""

    def __init__(
        self, program: Program, earlier: Mapping[str, Any], host: Host, terms: Terms
    ) -> None:
        """Set up fresh variables, starting from `earlier`, the pieces from earlier lessons."""
        self.program, self.earlier, self.host, self.terms = program, earlier, host, terms
        self.gate = Gate(terms.libraries)
        self.given: dict[str, Any] = {}  # what each given cell defined under its own id
        self.failures: dict[Step, Failure] = {}
        self.set_in: dict[str, Part] = {}  # the cell that last gave each exercise its value
        self._module, self._flags, self._spent = ModuleType("__main__"), 0, 0.0
        self._folder = os.getcwd()  # which its code may change
        self.variables = vars(self._module)
        self.variables.update(earlier)
        self.variables.update(exit=sys.exit, quit=sys.exit, display=nothing, get_ipython=nothing)
        self.variables[RUN_FILE] = self._run_file

    @contextmanager
    def entered(self, stopwatch: Stopwatch | None = None) -> Iterator[None]:
        """Make this reading the notebook that Python and `check` see, for the length of a block."""
        with (
            learner.as_main(self._module),
            chdir(self._folder),
            self.gate.open(stopwatch),
            _nothing_shown(),
        ):
            yield
            self._folder = os.getcwd()

    def run(self, after: Callable[["Reading", Part], None] | None = None) -> "Reading":
        host, terms = self.host, self.terms
        cells = [(part, self.program.steps(part, terms.needed)) for part in self.program.parts]
        self.variables[learner.READING] = self.earlier
        with (
            seeded(0),
            libraries_put_back(),
            muted(),
            set_for_now(time, sleep=_sleep_unless_read),
            set_for_now(builtins, input=host.input),
            time_limit(host.patience) as stopwatch,
            self.entered(stopwatch),
        ):
            stopwatch.stop()
            for part, steps in cells:
                self._run_cell(part, steps, stopwatch)
                if after:
                    after(self, part)
                if part is terms.until:
                    break
            else:  # cells are often run out of order, so what a line needs may stand below it
                for step, failure in list(self.failures.items()):
                    if step in terms.needed and not failure.cut_short:
                        del self.failures[step]
                        self._run_cell(step.part, [step], stopwatch)
        self.variables.pop(learner.READING, None)
        self.gate.refused.clear()
        self.gate.allowed = terms.libraries and OF_THE_COURSE  # for answers that import when called
        return self

    def _run_cell(self, part: Part, steps: Sequence[Step], stopwatch: Stopwatch) -> None:
        if not steps:
            return
        before = {name: self.variables.get(name) for name in self.program.answers}
        with self.host.running(part):
            for step in steps:
                kept = dict(self.variables) if step.whose == "default" else {}
                self._run_step(step, stopwatch)
                self.variables.update(kept)
        if part.role == "given" and part.id in self.variables:
            self.given[part.id] = self.variables[part.id]
        for name, old in before.items():
            if self.variables.get(name) is not old:
                self.set_in[self.program.answers[name]] = part

    def _run_step(self, step: Step, stopwatch: Stopwatch) -> None:
        host, started = self.host, time.process_time()
        risky = step.whose in ("own", "demo") and not step.statement.is_instant
        seconds = host.patience
        if risky and step not in self.terms.needed:
            seconds = host.glance if self._spent < host.plenty else host.glance / 5

        def run() -> None:
            self._execute(step.statement)

        try:
            if step in self.terms.skipped or (risky and not host.may_run(step, seconds, run)):
                self._spent += seconds
                self.failures[step] = Failure("ran for too long, or ended Python", too_slow=True)
                return
            stopwatch.restart(seconds)
            try:
                run()
            finally:
                stopwatch.stop()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            module = (error.name or "") if isinstance(error, ModuleNotFoundError) else ""
            library = module if module in self.gate.refused else ""
            words = learner.describe(error).partition("\n")[0]
            self.failures[step] = Failure(words, isinstance(error, TimeUp), library)
            host.failed(step.part, error)
        self._spent += time.process_time() - started if risky else 0

    def _execute(self, statement: Statement) -> None:
        code = statement.compiled(self._flags)
        self._flags |= code.co_flags & FUTURE
        exec(code, self.variables)

    def _run_file(self, name: str) -> None:
        """Run a script or a notebook in this reading's variables, as `%run` does."""
        if name.endswith(".ipynb"):
            for cell in cells_in(Path(name).read_bytes()):
                for statement in statements_of(cell.source, name) if cell.kind == "code" else ():
                    self._execute(statement)
            return
        path = name if Path(name).is_file() else f"{name}.py"
        defined = runpy.run_path(path, dict(self.variables), "__main__")
        self.variables.update({key: value for key, value in defined.items() if key[:2] != "__"})


def nothing(*_: object, **__: object) -> None:
    pass


def _sleep_unless_read(seconds: float) -> None:
    """Sleep as `time.sleep` does, except while a saved notebook is being read.

    It checks at each call, since an answer may keep hold of it by `from time import sleep`.
    """
    if not learner.being_read():
        _sleep(seconds)


@contextmanager
def _nothing_shown() -> Iterator[None]:
    def figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    before = figures()
    try:
        with capture_output(stdout=False, stderr=False):
            yield
    finally:
        for number in figures() - before:
            with suppress(Exception):
                sys.modules["matplotlib.pyplot"].close(number)
