"""Load an instructor's suite, and record its visible part as data for the hand-out."""

import json
import random
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from autograder.course.problems import Problem
from forestlab.checks.examining import FIXED_SEEDS
from forestlab.checks.exercise import Exercise, suite_in, words_of
from forestlab.checks.recorded import Step, as_data
from forestlab.checks.trial import Call, Case, Trial, Wrong
from forestlab.checks.values import close, fresh
from forestlab.runtime import places
from forestlab.runtime.guard import Stopwatch, TimeUp, muted, seeded, time_limit

SECONDS, MOST_MB = 30, 20  # for recording one suite, and of its record
HIDE_IT = "Compare each result itself with `t.expect`, or make this an `@exercise.hidden_rule`"

Script = list[Step]


class Unrecordable(Exception):
    pass


def _file(name: str) -> str:
    return f"{places.SUITES}/{name}.py"


def load(name: str, source: bytes) -> Exercise:
    return suite_in(source, _file(name))


class Recorder(Trial):
    """Runs a rule on the master's answer, and notes each call and what is expected of it."""

    def __init__(self, name: str, pieces: dict[str, Any], label: str, stopwatch: Stopwatch) -> None:
        super().__init__(name, pieces, random.Random(label), stopwatch, SECONDS)
        self.scripts: list[list[tuple[Call, Step]]] = []
        self.doubt = ""  # why what it did cannot be handed out
        self._owner: Any = None

    def method(self, owner: Any, name: str, *args: Any, **kwargs: Any) -> Any:
        self._owner = owner
        return super().method(owner, name, *args, **kwargs)

    def run(self, label: str, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        self.script.append(call := Call(label, args, kwargs))
        step = Step(self._data(args), self._data(kwargs))
        if label == self.name:
            self.scripts.append([])
        else:
            step.owner, step.method = self._place_of(self._owner), label.removeprefix(".")
        call.result, call.finished = function(*fresh(args), **fresh(kwargs)), True
        for script in self.scripts[-1:]:
            script.append((call, step))
        return call.result

    def expect(self, result: Any, expected: Any, within: float | None = None) -> None:
        super().expect(result, expected, within)
        if (place := self._place_of(result)) is not None:
            self.scripts[-1][place][1].expected = self._data((expected, within))

    def acts_like(self, mistaken: Callable[..., Any], cases: Iterable[Case]) -> bool:
        differs = False
        for case in cases:
            right, wrong = self.call(*case), mistaken(*fresh(case))
            self.scripts[-1][0][1].expected = self._data((wrong, None))
            differs |= not close(right, wrong)
        if not differs:
            raise Unrecordable(
                "the right answer gives the same results. Add a case where they differ"
            )
        return True

    def _place_of(self, result: Any) -> int | None:
        calls = [call for script in self.scripts[-1:] for call, _ in script]
        found = [place for place, call in enumerate(calls) if call.result is result]
        self.doubt = self.doubt or "" if found else "it uses something that no call returned"
        return found[-1] if found else None

    def _data(self, value: Any) -> Any:
        try:
            return as_data(value)
        except TypeError as error:
            self.doubt = str(error)

    def recorded(self) -> list[list[dict[str, Any]]]:
        """The calls, shortest first, so that a student sees the smallest one that fails."""
        if not (self.scripts and all(script[-1][1].expected for script in self.scripts)):
            self.doubt = self.doubt or "it makes no call, or one whose result it does not expect"
        scripts = ([vars(step) for _, step in script] for script in self.scripts)
        return sorted(scripts, key=lambda script: len(repr(script)))


@contextmanager
def _blaming(name: str, function: Any = None) -> Iterator[None]:
    """Turn any failure into a Problem that names the suite's line."""
    try:
        yield
    except (Exception, SystemExit, TimeUp) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == _file(name)]
        line = getattr(error, "lineno", None) or (frames and frames[-1].lineno)
        line = line or (function and function.__code__.co_firstlineno)
        cause = {
            Wrong: f"the master's own answer fails: {error}",
            Unrecordable: str(error),
            TimeUp: f"it takes more than {SECONDS} seconds",
        }.get(type(error), f"{type(error).__name__}: {getattr(error, 'msg', error)}")
        where = f"{_file(name)}, line {line}" if line else _file(name)
        raise Problem(f"{where}: {cause.rstrip('.')}.") from None


def record(name: str, source: bytes, pieces: dict[str, Any]) -> dict[str, Any]:
    """Try a whole suite on the master's answer, and return what a hand-out may hold of it."""
    rules, mistakes = [], []
    with muted(), seeded(0), time_limit(SECONDS) as stopwatch:

        def tried(test: Callable[[Trial], Any]) -> tuple[Recorder, Any]:
            recorder = Recorder(name, pieces, f"{FIXED_SEEDS[0]} {name} {test.__name__}", stopwatch)
            return recorder, test(recorder)

        with _blaming(name):
            if not callable(pieces.get(name)):
                raise Unrecordable(
                    f"the master's cell {name} must define a function or a class of that name, "
                    "from given cells and earlier exercises. For a value, use plain tests"
                )
            suite = load(name, source)
            if all(rule.hidden or rule.minor for rule in suite.rules):
                raise Unrecordable("`check` needs at least one `@exercise.rule`")
        for rule in suite.rules:
            with _blaming(name, rule.test):
                scripts = (recorder := tried(rule.test)[0]).recorded()
                if recorder.doubt and not rule.hidden:
                    raise Unrecordable(
                        f"students cannot get this rule: {recorder.doubt}. {HIDE_IT}"
                    )
            rules += [[rule.test.__name__, rule.label, scripts, rule.minor]] * (not rule.hidden)
        for matches in suite.mistakes:
            with _blaming(name, matches):
                recorder, says_so = tried(matches)
            if (scripts := recorder.recorded()) and says_so and not recorder.doubt:
                mistakes.append([matches.__name__, words_of(matches), scripts])
    whole = {"rules": rules, "mistakes": mistakes, "is_partial": len(rules) < len(suite.rules)}
    if len(json.dumps(whole)) > MOST_MB * 2**20:
        raise Problem(f"{_file(name)}: its visible cases take over {MOST_MB} MB. Use smaller ones.")
    return whole
