"""In the judge: call into the answer's process, and take back only plain data and handles."""

import builtins
import io
import math
import operator
import pickle
import random
import sys
from array import array
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from types import FunctionType
from typing import Any

import numpy as np

from autograder.sandbox import lending, serving, wire
from autograder.sandbox.decoding import Frame, Malformed, decode
from autograder.sandbox.handles import RemoteClass, class_for
from autograder.sandbox.limits import CannotConfine
from autograder.sandbox.replay import Exchange, Replays
from autograder.sandbox.session import GARBLED, Died, Session, TooSlow
from forestlab.checks.trial import Place, Trial
from forestlab.notebook.outline import names_set_by
from forestlab.runtime.guard import TimeUp, random_state, seeded

MOST_CLASSES = 2000
RAISED = (Exception, SystemExit, GeneratorExit, TimeUp)  # anything else becomes a RuntimeError

_replays = Replays()


class OnArrival:
    """A call that is made as the request is unpickled, which saves asking for its result first."""

    def __init__(self, function: Any, *args: Any) -> None:
        self.call = function, args


class _Pickler(pickle.Pickler):
    remote: "Remote"

    def reducer_override(self, thing: Any) -> Any:
        kind, remote = type(thing), self.remote
        if kind is np.ndarray:
            return NotImplemented
        if kind is OnArrival:
            return thing.call
        if (number := remote.numbers.get(id(thing))) is not None:
            return serving.held, (number,)
        if name := remote.names.get(id(thing)):
            return serving.named, (name,)
        if remote.stays(thing):
            remote.lent.setdefault(id(thing), thing)
            number = list(remote.lent).index(id(thing))
            return serving.judges, (number, kind.__name__, lending.uses_of(thing))
        return NotImplemented


class Remote(Place):
    """One answer's process. `given` are the names that it and the judge each have a copy of."""

    is_here = False

    def __init__(self, session: Session, hear: Callable[..., None]) -> None:
        self.session, self.hear = session, hear
        self.seconds = math.inf  # for each call
        self.operators: set[str] = set()  # that the present test may apply with a plain value
        self.is_the_master = False  # whose run decides them
        self.given: dict[str, Any] = {}
        self.names: dict[int, str] = {}
        self.version: object = None  # of those, which the outcome of a rule may depend on
        self.exchange: Exchange = session.exchange
        self._input = self._usual_input = builtins.input
        self._start(wire.TESTS)
        match self._decoded(session.exchange(b"")):
            case ["ready", kernel]:
                self.kernel = kernel
            case [*_, reason]:  # none of the student's code has run yet
                raise CannotConfine(reason)

    def _start(self, table: int) -> None:
        self._table, self.for_a_suite = table, table != wire.TESTS
        self.numbers: dict[int, int] = {}  # of handles and classes, by their id here
        self.lent: dict[int, Any] = {}
        self._handles: dict[int, Any] = {}
        self._classes: dict[int, type] = {}
        self._filled: list[Any] = []
        self._arguments: list[Any] = []
        self._state: Any = None

    def share(self, name: str, thing: Any) -> None:
        if isinstance(thing, type | FunctionType) and thing.__module__ == "__main__":
            self.given[name], self.names[id(thing)] = thing, name

    def stays(self, thing: Any) -> bool:
        return id(type(thing)) not in self.names and lending.is_lent(thing)

    def may_show(self, operator: str) -> bool:
        self.operators |= {operator} if self.is_the_master else set()
        return operator in self.operators

    # What a suite or a test asks for.

    def apply(self, rule: Callable[[Trial], Any], trial: Trial, seed: int, key: object) -> Any:
        """Run one of a suite's rules on the answer, or recall its result for the same replies.

        Each rule numbers its handles afresh, so that equal answers send equal messages.
        """

        def judge(exchange: Exchange) -> Any:
            trial.place = place = copy(self)
            place.exchange, place.seconds = exchange, trial.seconds
            place.operators, place.is_the_master = set(), False
            place._start(wire.NEW_RULE)
            with seeded(seed):
                trial.variables = trial.variables | place.answers(trial.name)
                return rule(trial)

        self._state = None
        key = key, trial.seconds, self.version
        return _replays.run(key, self.session.exchange, judge, lambda: not trial.changed_arguments)

    def answers(self, exercise: str) -> dict[str, Any]:
        held = dict.fromkeys(names_set_by(exercise))
        for name in held:
            with suppress(NameError):
                held[name] = self.read(serving.named, name)
        return held

    def method(self, owner: Any, name: str) -> Any:
        return (
            OnArrival(getattr, owner, name) if id(owner) in self.numbers else getattr(owner, name)
        )

    def run(
        self, function: Any, args: Sequence[Any], kwargs: Mapping[str, Any], seconds: float
    ) -> Any:
        self.seconds = seconds
        return self._request(function, args, kwargs, copy_back=True)

    def repeat(self, times: int, function: Any, args: Sequence[Any]) -> list[Any]:
        results = self._request(function, args, {}, times=times)
        if type(results) is not list or len(results) != times:
            raise Died(GARBLED)
        return results

    def beside(self, function: Any, /, *args: Any) -> Any:
        return self._request(function, args, {})

    def call(
        self, function: Any, args: Sequence[Any], kwargs: Mapping[str, Any] | None = None
    ) -> Any:
        """Call a function in the answer's process, and copy changes to its arguments back.

        They are not copied back for a suite, whose inputs are shared by the whole class.
        """
        return self._request(function, args, kwargs or {}, copy_back=not self.for_a_suite)

    def read(self, function: Any, /, *args: Any) -> Any:
        return self._request(function, args, {}, changes=False)

    def command(self, name: str, /, *args: Any) -> Any:
        """Call the kernel, under no limit but the session's."""
        seconds, self.seconds = self.seconds, math.inf
        try:
            return self._request(OnArrival(getattr, self.kernel, name), args, {})
        except RAISED:
            raise Died("broke the grader's code in its process") from None
        finally:
            self.seconds = seconds

    # The channel.

    def _pickled(self, value: Any) -> bytes:
        pickler = _Pickler(buffer := io.BytesIO(), 5)
        pickler.remote = self
        pickler.dump(value)
        return buffer.getvalue()

    def _is_record(self, thing: Any) -> bool:
        crosses = not (callable(thing) or id(thing) in self.numbers or self.stays(thing))
        ours = id(type(thing)) in self.names or type(thing).__module__.startswith(
            ("forestlab", "types")
        )
        return crosses and ours and hasattr(thing, "__dict__")

    def _request(
        self,
        function: Any,
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
        times: int = 0,
        copy_back: bool = False,
        changes: bool = True,
    ) -> Any:
        if builtins.input is not self._input and not self.for_a_suite:  # a test has patched it
            self._input = builtins.input
            self.command("answer_input_with", self._input is not self._usual_input and self._input)
        while changes and self._filled:
            vars(self._filled.pop()).clear()
        arguments = wire.changeable([*args, *kwargs.values()], self._is_record) if copy_back else []
        records = [one for one in arguments if hasattr(one, "__dict__")] if copy_back else None
        call = self._pickled((function, args, kwargs, records))
        state = random_state() != self._state and (random.getstate(), np.random.get_state())
        request = pickle.dumps(("call", call, self.seconds, times, self._table, state))
        self._table = self._table and wire.SAME_RULE
        try:
            kind, outcome, *effects = self._reply(request, arguments)
            self._apply(arguments, *effects)
            error = self._error(*outcome) if kind == "error" else None
        except Died:
            raise
        except Exception:
            raise self.session.end(GARBLED) from None
        except BaseException:  # the other end may be left waiting for an answer
            self.session.end(TooSlow())
            raise
        if error is not None:
            raise error
        return outcome

    def _decoded(self, frame: Frame) -> list[Any]:
        try:
            return decode(frame, self)
        except Malformed:
            raise self.session.end(GARBLED) from None

    def _reply(self, request: bytes, arguments: list[Any]) -> list[Any]:
        while True:
            frame, request, self._arguments = self.exchange(request), b"", arguments
            match message := self._decoded(frame):
                case ["result" | "error", *_]:
                    return message
                case ["question", thing, str(method), list(args), dict(kwargs)]:
                    request = pickle.dumps(self._answer(thing, method, args, kwargs))
                case _:
                    self.hear(*message)

    def _answer(self, thing: Any, method: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        try:
            if id(thing) not in self.lent:
                raise TypeError("that is not the test's")
            return "result", self._pickled(lending.use(thing, method, args, kwargs))
        except Exception as error:
            kind = next(one for one in type(error).__mro__ if one.__module__ == "builtins")
            plain = tuple(one for one in error.args if type(one) in wire.SCALARS)
            return "error", self._pickled(OnArrival(kind, *plain))

    def _apply(
        self, arguments: list[Any], changes: Any, printed: Any, python: Any, numpy: Any
    ) -> None:
        for place, new in changes:
            _update(arguments[place], new)
        sys.stdout.write(printed)
        if python:
            random.setstate((3, tuple(array("I", python[0])), python[1] and float(python[1])))
        if numpy:
            *key, place = array("I", numpy)
            if len(key) != 624 or place > 624:
                raise ValueError("NumPy does not check these")
            np.random.set_state(("MT19937", np.array(key, np.uint32), place, 0, 0.0))
        self._state = random_state()

    def _error(
        self, handle: Any, kind: Any, args: Any, words: Any, leftover: Any, in_a_loop: Any
    ) -> BaseException:
        if issubclass(kind, BaseExceptionGroup) or not issubclass(kind, RAISED):
            kind = RuntimeError
        error: BaseException = kind.__new__(kind)
        error.args = tuple(args)
        facts = {"_words": str(words), "_handle": handle, "_leftover": leftover is True}
        vars(error).update(facts, _in_a_loop=in_a_loop is True)
        return error

    # What the numbers in a message stand for.

    def describe(
        self, number: Any, name: Any, module: Any, built_in: Any, bases: Any, special: Any
    ) -> None:
        if len(self._classes) > MOST_CLASSES or {type(name), type(module)} != {str}:
            raise ValueError("no such class")
        parents = [self._classes[base] for base in bases]
        kind = self._classes[number] = class_for(
            self, number, name, module, built_in, parents, special
        )
        if "_remote_class" in vars(kind):
            self.numbers[id(kind)] = operator.index(number)

    def kind(self, number: int) -> type:
        return self._classes[number]

    def handle(self, number: int, kind: int, fields: dict[str, Any]) -> Any:
        if (handle := self._handles.get(number)) is None:
            of = self._classes[kind]
            if not isinstance(of, RemoteClass):
                of = class_for(self, -1, "object", "builtins", False, [], [])
            handle = self._handles[number] = object.__new__(of)
            self.numbers[id(handle)] = number
        if fields:
            vars(handle).update(fields)
            self._filled.append(handle)
        return handle

    def argument(self, place: int) -> Any:
        return self._arguments[place]

    def ours(self, number: int) -> Any:
        return list(self.lent.values())[number]


def _update(old: Any, new: Any) -> None:
    """Change an argument here as the call changed its copy."""
    if isinstance(old, np.random.Generator):
        state, spawned = new
        if isinstance(old.bit_generator, np.random.PCG64):  # NumPy does not check others' states
            old.bit_generator.state = state
            old.spawn(int(spawned > 0))
    elif type(old) is np.ndarray:
        if type(new) is np.ndarray and new.shape != old.shape:
            old.resize(new.shape, refcheck=new.size != old.size)
        old[...] = new
    elif isinstance(old, list | bytearray | deque):
        old.clear()
        old.extend(new)
    else:
        table = old if isinstance(old, dict | set) else vars(old)
        if table is not old and any(name.startswith("__") for name in new):
            raise ValueError("NumPy would take a memory address from some such attributes")
        table.clear()
        table.update(new)
