"""In the judge: read one message from the answer's process, which may send anything at all."""

import json
import math
import re
from collections import Counter, OrderedDict, deque, namedtuple
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import IO, Any, Protocol

import numpy as np

from autograder.sandbox.wire import FIELDS, HEADER, MOST_BYTES, MOST_TEXT

DTYPE = re.compile(r"[<>|][biufcSUMm][1-9]\d{0,5}(\[\d{0,3}[a-zA-Z]{1,2}\])?")
MOST_EMPTY = 10**6  # items that cost the sender nothing, as in a range or an array of no columns
MOST_KEY_PARTS = 10**4  # in one key of a set or a dictionary
HANDLE_KEYS = FIELDS | {"o", "c"}

Frame = tuple[bytes, bytes]  # a message's text, and the bytes behind it


class Malformed(Exception):
    """The message breaks the format or one of its limits."""


class Objects(Protocol):
    """What the numbers in a message stand for."""

    def describe(self, *description: Any) -> None: ...
    def handle(self, number: int, kind: int, fields: dict[str, Any]) -> Any: ...
    def kind(self, number: int) -> type: ...
    def argument(self, place: int) -> Any: ...
    def ours(self, number: int) -> Any: ...


def read_frame(stream: IO[bytes]) -> Frame:
    """Read one message's text and bytes. Raise EOFError if the other process has gone."""
    text_size, byte_size = HEADER.unpack(_exactly(stream, HEADER.size))
    if text_size > MOST_TEXT or byte_size > MOST_BYTES:
        raise Malformed("it is too large")
    return _exactly(stream, text_size), _exactly(stream, byte_size)


def decode(frame: Frame, objects: Objects) -> list[Any]:
    """Decode a message into a list of its kind and then its parts, or raise Malformed."""
    text, decoder = frame[0], _Decoder(frame[1], objects)
    try:
        _, kind, *parts = json.JSONDecoder(object_hook=decoder.tagged).decode(text.decode())
    except Exception as error:  # any shape of JSON may come
        raise Malformed(type(error).__name__) from None
    if type(kind) is not str:
        raise Malformed("it is of no kind")
    return [kind, *parts]


def _exactly(stream: IO[bytes], size: int) -> bytes:
    if len(content := stream.read(size) if size else b"") < size:
        raise EOFError
    return content


def _of(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(kind)
    return value


def _wholes(values: Any, bits: int = 64) -> list[int]:
    if any(_of(int, value).bit_length() > bits for value in _of(list, values)):
        raise OverflowError
    return list(values)


def _keys(keys: Any) -> list[Any]:
    """Refuses keys that are made to collide, or nested deeply enough to overflow C's stack."""
    for key in _of(list, keys):
        parts = [key]
        for part in parts if isinstance(key, tuple | frozenset) else ():
            parts += part if isinstance(part, tuple | frozenset) else ()
            if len(parts) > MOST_KEY_PARTS:
                raise ValueError("a key is too large")
    if len(keys) > 100 and max(Counter(map(hash, keys)).values()) > 100:
        raise ValueError("the keys collide")
    return list(keys)


def _pairs(both: Any) -> dict[Any, Any]:
    keys, values = _of(list, both)
    return dict(zip(_keys(keys), _of(list, values), strict=True))


def _decimal(text: Any) -> Decimal:
    number = Decimal(_of(str, text))
    if len(text) > 10**4 or abs(number.adjusted()) > 10**4:
        raise OverflowError
    return number


def _with_fields(parts: Any) -> Any:
    name, fields, values = _of(list, parts)
    # `namedtuple` compiles code, from names that it has checked to be identifiers.
    return namedtuple(
        _of(str, name)[:80], [_of(str, one)[:80] for one in fields[:200]], rename=True
    )(*values)


SIMPLE: dict[str, Callable[[Any], Any]] = {
    "tuple": lambda items: tuple(_of(list, items)),
    "deque": lambda items: deque(_of(list, items)),
    "set": lambda items: set(_keys(items)),
    "frozenset": lambda items: frozenset(_keys(items)),
    "dict": _pairs,
    "Counter": lambda both: Counter(_pairs(both)),
    "OrderedDict": lambda both: OrderedDict(_pairs(both)),
    "fields": _with_fields,
    "int": lambda text: _wholes([int(_of(str, text), 16)], 10**6)[0],
    "float": lambda text: float.fromhex(_of(str, text)),
    "str": lambda text: _of(str, text),
    "complex": lambda parts: complex(*(_of(float, part) for part in parts)),
    "Fraction": lambda parts: Fraction(*_wholes(parts, 10**4)),
    "Decimal": _decimal,
    "timedelta": lambda parts: timedelta(*_wholes(parts)),
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time.fromisoformat,
    "nothing": lambda _: NotImplemented,
}


class _Decoder:
    def __init__(self, raw: bytes, objects: Objects) -> None:
        self.raw, self.objects = raw, objects
        self.used, self.empty = 0, 0

    def tagged(self, tagged: dict[str, Any]) -> Any:
        if "o" in tagged:
            if not tagged.keys() <= HANDLE_KEYS:
                raise KeyError("no such field")
            return self.objects.handle(_of(int, tagged.pop("o")), _of(int, tagged.pop("c")), tagged)
        [(tag, content)] = tagged.items()
        match tag:
            case "argument":
                return self.objects.argument(_of(int, content))
            case "array" | "number":
                dtype, shape, *place = _of(list, content)
                if not DTYPE.fullmatch(dtype):
                    raise TypeError("no such dtype")
                array = np.frombuffer(self._bytes(place), dtype).reshape(self._shape(shape))
                return array.copy() if tag == "array" else array.reshape(())[()]
            case "objects":
                shape, items = _of(list, content)
                return np.fromiter(_of(list, items), object).reshape(self._shape(shape))
            case "bytes" | "bytearray":
                return (bytes if tag == "bytes" else bytearray)(self._bytes(content))
            case "range":
                self._spend(len(numbers := range(*_wholes(content))))
                return numbers
            case "class":
                return self.objects.describe(*_of(list, content))
            case "type":
                return self.objects.kind(_of(int, content))
            case "yours":
                return self.objects.ours(_of(int, content))
        return SIMPLE[tag](content)

    def _bytes(self, place: Any) -> bytes:
        """Return the raw bytes at `place`, which is a start and a size.

        No more bytes are given out than were sent, so a message cannot swell.
        """
        start, size = _wholes(place)
        self.used += size
        if min(start, size) < 0 or max(start + size, self.used) > len(self.raw):
            raise IndexError("no such bytes")
        return self.raw[start : start + size]

    def _shape(self, shape: Any) -> list[int]:
        if min(sizes := _wholes(shape), default=0) < 0 or len(sizes) > 32:
            raise ValueError("no such shape")
        self._spend(math.prod(size or 1 for size in sizes) if 0 in sizes else 0)
        return sizes

    def _spend(self, items: int) -> None:
        self.empty += items
        if self.empty > MOST_EMPTY:
            raise MemoryError
