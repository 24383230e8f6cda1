"""In the answer's process: turn values into plain data, and other objects into numbers.

Lists, numbers, text and None are themselves. All else is an object with one tag, as in
{"tuple": [1, 2]}. An object that stays here is {"o": number, "c": its class's number}.
"""

import json
from collections import Counter, OrderedDict, deque
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from autograder.sandbox import wire
from autograder.sandbox.wire import FIELDS, MOST_DEPTH, SCALARS

FIELD_DEPTH = 40  # below this, a tree's nodes are sent when they are asked for


class Held:
    """The objects that the judge has handles to."""

    def __init__(self) -> None:
        self.things: list[Any] = []
        self._numbers: dict[int, int] = {}
        self.judges: dict[int, Any] = {}  # what stands for the judge's own objects
        self.described: set[int] = set()  # the classes that the judge knows

    def number(self, thing: Any) -> int:
        if (number := self._numbers.get(id(thing))) is None:
            number = self._numbers[id(thing)] = len(self.things)
            self.things.append(thing)
        return number


class Encoder:
    """Writes one message."""

    def __init__(
        self, held: Held, arguments: list[Any] | None = None, fields: bool = False
    ) -> None:
        self.held, self.fields = held, fields
        self._arguments = {id(thing): place for place, thing in enumerate(arguments or ())}
        self._classes: dict[int, list[Any]] = {}
        self._filled: set[int] = set()
        self._bytes = bytearray()

    def message(self, kind: str, *parts: Any) -> bytes:
        """Return the bytes of a whole message, whose `parts` are already plain data."""
        classes = [{"class": described} for described in self._classes.values()]
        text = _dumps([classes, kind, *parts]).encode()
        if len(text) > wire.MOST_TEXT or len(self._bytes) > wire.MOST_BYTES:
            raise MemoryError("the result is too large")
        self.held.described |= self._classes.keys()
        return wire.HEADER.pack(len(text), len(self._bytes)) + text + self._bytes

    def plain(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        if kind in SCALARS:
            return {"int": hex(value)} if kind is int and value.bit_length() > 4000 else value
        if (place := self._arguments.get(id(value))) is not None:
            return {"argument": place}
        if depth > MOST_DEPTH:
            raise RecursionError("the result is nested too deeply")
        return self.contents(value, depth + 1)

    def _each(self, values: Any, depth: int) -> list[Any]:
        kinds = set(map(type, values))
        if kinds <= SCALARS and (int not in kinds or len(kinds) > 1 or _are_small(values)):
            return list(values)
        return [self.plain(value, depth) for value in values]

    def _raw(self, content: bytes) -> list[int]:
        self._bytes += content
        return [len(self._bytes) - len(content), len(content)]

    def contents(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is list:
            return self._each(value, depth)
        if kind is tuple:
            return {"tuple": self._each(value, depth)}
        if kind.__module__ == "__main__" and kind.__base__ is object:
            return self.handle(value, depth)  # the usual case, so it comes early
        if isinstance(value, np.ndarray | np.generic):
            array, tag = np.asarray(value), "array" if isinstance(value, np.ndarray) else "number"
            if array.dtype.kind in "biufcSUMm":
                return {tag: [array.dtype.str, array.shape, *self._raw(array.tobytes())]}
            if array.dtype.kind == "O":
                return {"objects": [array.shape, self._each(array.ravel().tolist(), depth)]}
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return {"fields": [kind.__name__, value._fields, self._each(value, depth)]}
        base: Any
        for base in (Counter, OrderedDict, dict):
            if isinstance(value, base):
                return {base.__name__: [self._each(one, depth) for one in (value, value.values())]}
        for base in (tuple, set, frozenset, deque, list):
            if isinstance(value, base):
                items = self._each(list(value), depth)
                return items if base is list else {base.__name__: items}
        return self._simple(value) or self.handle(value, depth)

    def _simple(self, value: Any) -> Any:
        match value:
            case int():
                return {"int": hex(value)}
            case float():
                return {"float": float.hex(value)}
            case str():
                return {"str": str.__str__(value)}
            case bytes() | bytearray():
                return {
                    "bytes" if isinstance(value, bytes) else "bytearray": self._raw(bytes(value))
                }
            case complex():
                return {"complex": [value.real, value.imag]}
            case range() if abs(value.stop - value.start) <= 10**6 * abs(value.step):
                return {"range": [value.start, value.stop, value.step]}
            case Fraction():
                return {"Fraction": [value.numerator, value.denominator]}
            case Decimal():
                return {"Decimal": str(value)}
            case timedelta():
                return {"timedelta": [value.days, value.seconds, value.microseconds]}
        if type(value) in (datetime, date, time):
            return {type(value).__name__: value.isoformat()}
        return {"nothing": 0} if value is NotImplemented else None

    def handle(self, thing: Any, depth: int = 0) -> dict[str, Any]:
        if (theirs := getattr(type(thing), "_judges_number", None)) is not None:
            return {"yours": theirs(thing)}
        if isinstance(thing, type):
            return {"type": self._class(thing)}
        number = self.held.number(thing)
        handle = {"o": number, "c": self._class(type(thing))}
        if self.fields and depth < FIELD_DEPTH and number not in self._filled:
            self._filled.add(number)
            for name, value in getattr(thing, "__dict__", {}).items():
                if name in FIELDS:
                    handle[name] = value if type(value) in SCALARS else self.plain(value, depth)
        return handle

    def _class(self, kind: type) -> int:
        number = self.held.number(kind)
        if number not in self.held.described and number not in self._classes:
            built_in = kind.__module__ == "builtins" or kind.__name__ == "TimeUp"
            bases = [self._class(base) for base in kind.__bases__ if base is not object]
            special = [
                name
                for name in [*wire.PROTOCOLS, *wire.OPERATORS]
                if any(vars(one).get(f"__{name}__") for one in kind.__mro__[:-1])
            ]
            self._classes[number] = [
                number,
                kind.__name__,
                kind.__module__,
                built_in,
                bases,
                special,
            ]
        return number


def _are_small(numbers: Any) -> bool:
    return max(max(numbers), -min(numbers)).bit_length() <= 4000


_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
