"""In the answer's process: make the calls that the judge asks for, and report what came of them.

Nothing here is trusted. The student's code can change all of it, and gains nothing by that.
"""

import operator
import pickle
import random
from array import array
from collections import deque
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from typing import IO, Any

import numpy as np

from autograder.sandbox import wire
from autograder.sandbox.encoding import Encoder, Held
from autograder.sandbox.host import CappedText
from forestlab.runtime import learner
from forestlab.runtime.guard import Stopwatch, random_state

server: "Server"  # the process's one


def held(number: int) -> Any:
    return server.held.things[number]


def named(name: str) -> Any:
    try:
        return learner.namespace()[name]
    except KeyError:
        raise NameError(f"name {name!r} is not defined") from None


def rebind(name: str, *value: Any) -> None:
    """Set one of the notebook's names or, with no value, delete it."""
    if value:
        learner.namespace()[name] = value[0]
    else:
        named(name)
        del learner.namespace()[name]


def special(thing: Any, name: str, /, *args: Any) -> Any:
    return getattr(type(thing), f"__{name}__")(thing, *args)


def attributes(thing: Any) -> dict[str, Any]:
    return dict(vars(thing))


class Judges:
    """Stands for a function or an object of a test, which stays with the judge."""

    def __init__(self, number: int) -> None:
        vars(self)["_number"] = number

    @staticmethod
    def _judges_number(thing: "Judges") -> int:
        return int(vars(thing)["_number"])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name != "__name__":
            raise AttributeError(name)
        return server.ask(self, "getattr", [name], {})

    def __setattr__(self, name: str, value: Any) -> None:
        server.ask(self, "setattr", [name, value], {})


def judges(number: int, name: str, methods: tuple[str, ...]) -> Any:
    def passed_on(method: str) -> Callable[..., Any]:
        return lambda self, /, *args, **kwargs: server.ask(self, method, list(args), kwargs)

    if number not in server.held.judges:
        kind = type(name, (Judges,), {f"__{method}__": passed_on(method) for method in methods})
        server.held.judges[number] = kind(number)
    return server.held.judges[number]


def _shallow(thing: Any) -> Any:
    """Enough of an argument to tell whether it has changed."""
    kind = type(thing)
    if kind is list or kind is deque or kind is set:
        return list(thing)
    if kind is np.ndarray:
        return [thing.shape, thing.tobytes()]
    if kind is bytearray:
        return [bytes(thing)]
    if kind is np.random.Generator:
        bits = thing.bit_generator
        return [bits.state, getattr(bits.seed_seq, "n_children_spawned", 0)]
    table = thing if isinstance(thing, dict) else vars(thing)
    return [*table, *table.values()]


def _has_changed(thing: Any, before: list[Any]) -> bool:
    now = _shallow(thing)
    if type(thing) in (np.ndarray, np.random.Generator, bytearray):
        return bool(now != before)
    return len(now) != len(before) or not all(map(operator.is_, now, before))


class Server:
    def __init__(self, requests: IO[bytes], replies: IO[bytes], output_room: int) -> None:
        global server
        server, self.requests, self.replies, self.output_room = self, requests, replies, output_room
        self.held = self._of_tests = self._of_the_rule = Held()
        self.stopwatch = Stopwatch(0)
        self._state = random_state()

    def send(self, message: bytes) -> None:
        self.replies.write(message)
        self.replies.flush()

    def tell(self, kind: str, *parts: Any) -> None:
        encoder = Encoder(self.held)
        self.send(encoder.message(kind, *map(encoder.plain, parts)))

    def serve(self) -> Any:
        """Serve the judge's calls until it hangs up, or answers a question of ours."""
        while True:
            kind, *request = pickle.load(self.requests)
            if kind != "call":
                return kind, pickle.loads(request[0])
            self.send(self._reply(*request))

    def ask(self, thing: Judges, method: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        with self.stopwatch.paused():
            self.tell("question", thing, method, args, kwargs)
            kind, answer = self.serve()
        if kind == "error":
            raise answer
        return answer

    def _reply(self, call: bytes, seconds: float, times: int, table: int, state: Any) -> bytes:
        if table == wire.NEW_RULE:
            self._of_the_rule = Held()
        self.held, fields = self._of_the_rule if table else self._of_tests, bool(table)
        if state:
            random.setstate(state[0])
            np.random.set_state(state[1])
            self._state = random_state()
        arguments: list[Any] = []
        before: list[Any] = []
        output = CappedText(self.output_room)
        try:
            try:
                with redirect_stdout(output):
                    if times:
                        result: Any = [self._call(call, seconds) for _ in range(times)]
                    else:
                        result = self._call(call, seconds, arguments, before)
                encoder = Encoder(self.held, arguments, fields)
                outcome = "result", encoder.plain(result)
                return encoder.message(*outcome, *self._effects(encoder, arguments, before, output))
            finally:
                self.stopwatch.stop()
        except BaseException as error:
            encoder = Encoder(self.held, arguments)
            failure = self._failure(encoder, error)
            return encoder.message(
                "error", failure, *self._effects(encoder, arguments, before, output)
            )

    def _call(self, call: bytes, seconds: float, *watching: list[Any]) -> Any:
        self.stopwatch.restart(seconds)
        function, args, kwargs, records = pickle.loads(call)
        if watching and records is not None:
            arguments, before = watching
            copied = set(map(id, records))
            arguments += wire.changeable([*args, *kwargs.values()], lambda one: id(one) in copied)
            before += map(_shallow, arguments)
        return function(*args, **kwargs)

    def _failure(self, encoder: Encoder, error: BaseException) -> list[Any]:
        leftover = isinstance(error, NotImplementedError) and learner.is_leftover(error)
        in_a_loop = type(error).__name__ == "TimeUp" and learner.was_in_a_while_loop(error)
        args = [one if type(one) in wire.SCALARS else None for one in error.args[:20]]
        words = ""
        with suppress(Exception):
            words = str(error)[:2000]
        return [
            encoder.handle(error),
            encoder.handle(type(error)),
            args,
            words,
            leftover,
            in_a_loop,
        ]

    def _effects(
        self, encoder: Encoder, arguments: list[Any], before: list[Any], output: CappedText
    ) -> list[Any]:
        """The arguments that changed, what was printed, and the global generators if they moved."""
        changes = [
            [place, self._changed(encoder, thing)]
            for place, (thing, old) in enumerate(zip(arguments, before))
            if _has_changed(thing, old)
        ]
        old, self._state = self._state, random_state()
        python, numpy = (None if was == now else now for was, now in zip(old, self._state))
        words = python and encoder.plain([array("I", python[1]).tobytes(), python[2]])
        return [changes, output.text(), words, encoder.plain(numpy)]

    @staticmethod
    def _changed(encoder: Encoder, thing: Any) -> Any:
        if isinstance(thing, np.random.Generator):
            return encoder.plain(_shallow(thing))
        is_container = isinstance(thing, list | dict | set | deque | bytearray | np.ndarray)
        return encoder.contents(thing if is_container else vars(thing), 1)
