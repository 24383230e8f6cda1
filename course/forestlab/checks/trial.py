"""One rule's access to the answer: it makes the calls, and words what went wrong."""

import gc
import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NoReturn

from forestlab import data, runtime
from forestlab.checks import doubles
from forestlab.checks.values import close, fresh, shown, unchanged
from forestlab.notebook import reading, reference
from forestlab.runtime.guard import Stopwatch, seeded
from forestlab.runtime.imports import SOLVERS

Case = tuple[Any, ...]
Shrinker = Callable[..., Iterable[Case]]

OUTSIDE_HELP = {*SOLVERS, "forestlab", "autograder"}
HARMLESS = (runtime.__name__, reading.__name__, data.__name__, doubles.__name__, __name__)
WATCHED_CALLS = 3  # of each rule, since watching triples the time that a call takes
SHRINKING_SECONDS = 0.3


class Wrong(Exception):
    """The answer broke a rule. The message is for the learner."""


class Outsourced(BaseException):
    """The answer handed its work to a library, or to the course."""


class Place:
    """Where the answer runs. For `check` that is here; the grader's subclass is another process."""

    is_here = True

    def apply(self, rule: Callable[["Trial"], Any], trial: "Trial", seed: int, key: object) -> Any:
        """Run a rule with the global generators seeded. `key` stands for that rule on that seed."""
        with seeded(seed):
            return rule(trial)

    def method(self, owner: Any, name: str) -> Any:
        return getattr(owner, name)

    def run(
        self, function: Any, args: Sequence[Any], kwargs: Mapping[str, Any], seconds: float
    ) -> Any:
        return function(*args, **kwargs)

    def repeat(self, times: int, function: Any, args: Sequence[Any]) -> list[Any]:
        """Make the same call many times in one batch, and return the results.

        Only a place in another process implements this, since only there is a batch quicker.
        """
        raise NotImplementedError

    def beside(self, function: Any, /, *args: Any) -> Any:
        """Call a library's function, or make a double, in the answer's process."""
        return function(*args)


@dataclass
class Call:
    name: str
    args: Case
    kwargs: dict[str, Any]
    result: Any = None
    finished: bool = False
    given: list[Any] = field(default_factory=list)  # the copies that the answer received

    def __str__(self) -> str:
        named = [f"{name}={shown(value)}" for name, value in self.kwargs.items()]
        return f"{self.name}({', '.join([*map(shown, self.args), *named])})"


@dataclass
class Trial:
    name: str
    variables: dict[str, Any]  # for the pieces that a rule needs, such as Node; never for data
    rng: random.Random
    stopwatch: Stopwatch
    seconds: float  # for each call
    shrink: bool = False
    place: Place = field(default_factory=Place)
    script: list[Call] = field(default_factory=list)  # the calls that lead to the latest result
    context: str = ""  # what a reader must know besides the script
    changed_arguments: str = ""
    outside_help: str = ""
    _calls: int = 0

    def call(self, *args: Any, **kwargs: Any) -> Any:
        """Call the answer, on copies of the arguments."""
        self.script = []
        return self.run(self.name, self.variables[self.name], *args, **kwargs)

    def method(self, owner: Any, name: str, *args: Any, **kwargs: Any) -> Any:
        """Call a method of something that the answer made."""
        return self.run(f".{name}", self.place.method(owner, name), *args, **kwargs)

    def calls(self, times: int, *args: Any, of: tuple[Any, str] | None = None) -> list[Any]:
        """Call the answer, or the method named by `of`, many times over, and return the results."""
        earlier = self.script if of else []

        def once() -> Any:
            self.script = earlier[:]
            return self.method(*of, *args) if of else self.call(*args)

        if self.place.is_here or times < 3:
            return [once() for _ in range(times)]
        function = self.place.method(*of) if of else self.variables[self.name]
        return [once(), *self.place.repeat(times - 2, function, args), once()]

    def run(self, label: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        originals = [*args, *kwargs.values()]
        call = Call(label, args, kwargs, given=fresh(originals))
        self.script.append(call)
        self.stopwatch.restart(self.seconds)
        self._calls += 1
        profiler, collecting = sys.getprofile(), gc.isenabled()
        try:
            if self._calls <= WATCHED_CALLS and self.place.is_here and not profiler:
                gc.disable()  # or the finalizers of our garbage would look like the answer's calls
                sys.setprofile(self._watch)
            named = dict(zip(kwargs, call.given[len(args) :]))
            call.result = self.place.run(function, call.given[: len(args)], named, self.seconds)
        finally:
            if not profiler:
                sys.setprofile(None)
            if collecting:
                gc.enable()
            self.stopwatch.restart(self.seconds)
        call.finished = True
        if not self.changed_arguments and not unchanged(call.given, originals):
            after = next(now for now, old in zip(call.given, originals) if not unchanged(now, old))
            self.changed_arguments = f"{self.doing} changed an argument, to `{shown(after)}`."
        return call.result

    def _watch(self, frame: FrameType, event: str, _: object) -> None:
        if event != "call":
            return
        module = str(frame.f_globals.get("__name__"))
        if reference.is_code_of(self.name, frame.f_code.co_filename):
            module = "forestlab"
        if module.partition(".")[0] in OUTSIDE_HELP and not module.startswith(HARMLESS):
            self.outside_help = module.partition(".")[0]
            raise Outsourced

    @property
    def doing(self) -> str:
        calls = f"`{''.join(map(str, self.script)) or self.name}`"
        return f"{calls}, {self.context}," if self.context else calls

    @property
    def returned(self) -> str:
        result = self.script[-1].result if self.script else None
        return f"returned `{shown(result)}`"

    def fail(self, problem: str) -> NoReturn:
        """Raise `Wrong` with a sentence that starts with the call and ends with `problem`."""
        raise Wrong(f"{self.doing} {problem}")

    def expect(self, result: Any, expected: Any, within: float | None = None) -> None:
        if not close(result, expected, within):
            self.fail(f"{self.returned}; expected `{shown(expected)}`.")

    def each(
        self, verify: Callable[..., None], cases: Iterable[Case], smaller: Shrinker | None = None
    ) -> None:
        """Run `verify(trial, *case)` on every case, and fail on the smallest input we can find."""
        for case in cases:
            try:
                verify(self, *case)
            except Exception:
                if self.shrink and smaller:
                    script = self.script
                    smallest = self._smallest(verify, case, smaller)
                    verify(self, *smallest)
                    self.script = script  # only an answer that left it to chance gets here
                raise

    def _smallest(self, verify: Callable[..., None], case: Case, smaller: Shrinker) -> Case:
        end = time.monotonic() + SHRINKING_SECONDS
        candidates = iter(smaller(*case))
        while time.monotonic() < end and (candidate := next(candidates, None)):
            try:
                verify(self, *candidate)
            except Exception:
                case, candidates = candidate, iter(smaller(*candidate))
        return case

    def acts_like(self, mistaken: Callable[..., Any], cases: Iterable[Case]) -> bool:
        """Whether the answer returns what `mistaken` does, in every case."""
        return all(close(self.call(*case), mistaken(*case)) for case in cases)

    def holds(self, verify: Callable[..., object], *case: Any) -> bool:
        with suppress(Exception):
            verify(self, *case)
            return True
        return False


def without_a_row(X: Any, y: Any, *rest: Any) -> Iterator[Case]:
    """Shrinks a case that starts with a table: by half, and then by one row."""
    n = len(y)
    halves = [range(n // 2), range(n // 2, n)] if n > 3 else []
    for kept in [*halves, *([i for i in range(n) if i != gone] for gone in range(n) if n > 1)]:
        if isinstance(X, list):
            yield [X[i] for i in kept], [y[i] for i in kept], *rest
        else:
            yield X[list(kept)], y[list(kept)], *rest


def without_a_value(*lists: Any) -> Iterator[Case]:
    """Shrinks a case made of lists or arrays, by one value."""
    for place, values in enumerate(lists):
        for gone in range(len(values) if len(values) > 1 else 0):
            kept = [i for i in range(len(values)) if i != gone]
            shorter = [values[i] for i in kept] if isinstance(values, list) else values[kept]
            yield *lists[:place], shorter, *lists[place + 1 :]
