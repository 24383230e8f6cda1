"""Whatever the answer's process sends, the judge gets plain data or one clear refusal."""

import io
import json
from collections import Counter, OrderedDict, deque, namedtuple
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.sandbox import decoding, wire
from autograder.sandbox.decoding import Malformed, decode, read_frame
from autograder.sandbox.encoding import Encoder, Held
from autograder.sandbox.remote import RAISED, Remote
from autograder.sandbox.session import Died, Session

seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)
KEYS = st.integers() | st.text(max_size=3) | st.tuples(st.integers(), st.booleans())
LEAVES = st.one_of(
    *(st.none(), st.booleans(), st.integers(), st.floats(), st.text(), st.binary()),
    *(
        st.complex_numbers(),
        st.fractions(),
        st.decimals(),
        st.datetimes().map(lambda when: when.replace(fold=0)),
        st.timedeltas(),
    ),
    *(
        st.sets(KEYS).map(lambda keys: set(sorted(keys, key=repr)[:1])),
        st.builds(range, st.integers(0, 9)),
    ),
    arrays.arrays(
        arrays.scalar_dtypes() | arrays.unicode_string_dtypes(), arrays.array_shapes(min_side=0)
    ),
    arrays.scalar_dtypes().flatmap(arrays.from_dtype),
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        *(st.lists(inner).map(kind) for kind in (list, tuple, deque)),
        *(st.dictionaries(KEYS, inner).map(kind) for kind in (dict, OrderedDict)),
        st.lists(KEYS).map(Counter),
        st.builds(namedtuple("Pair", "a b"), inner, inner),
    ),
    max_leaves=8,
)
TAGS = [*decoding.SIMPLE, *"argument array number objects bytes range class type yours".split()]
WORDS = st.sampled_from(
    ["<f8", "|O", "|V8", "<U1", "int", "TimeUp", "KeyboardInterrupt", "eq", "0x1"]
)
SHAPES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.integers() | st.floats() | WORDS,
    lambda inner: st.one_of(
        st.lists(inner, max_size=6),
        st.dictionaries(st.sampled_from(TAGS), inner, min_size=1, max_size=1),
        st.dictionaries(st.sampled_from(["o", "c", "left", "__class__"]), inner),
    ),
    max_leaves=14,
)


def framed(text, raw=b""):
    return wire.HEADER.pack(len(text), len(raw)) + text + raw


def read_message(stream, objects):
    return decode(read_frame(stream), objects)


def sent(value):
    encoder = Encoder(Held())
    return encoder.message("result", encoder.plain(value))


def asked(reply):
    """Make one call of a process that says it is ready, and then sends `reply`."""
    ready = [[{"class": [0, "Kernel", "m", False, [], ["call"]]}], "ready", {"o": 1, "c": 0}]
    replies = io.BytesIO(framed(json.dumps(ready).encode()) + reply)
    session = Session(SimpleNamespace(pid=None, requests=io.BytesIO(), replies=replies), None, {})
    return Remote(session, lambda *news: None).run(len, [[1], np.zeros(2), {}], {}, 1)


@seeded
@given(VALUES)
def test_plain_data_arrives_as_it_was(value):
    assert repr(read_message(io.BytesIO(sent(value)), None)[1]) == repr(value)


@seeded
@given(VALUES, st.data())
def test_a_damaged_message_is_read_or_refused(value, data):
    message = bytearray(sent(value))
    for _ in range(data.draw(st.integers(1, 3))):
        message[data.draw(st.integers(0, len(message) - 1))] = data.draw(st.integers(0, 255))
    with suppress(Malformed, EOFError):
        read_message(io.BytesIO(message), None)


@seeded
@given(
    SHAPES,
    st.sampled_from(["result", "error", "question"]),
    st.lists(SHAPES, max_size=6),
    st.booleans(),
)
def test_any_reply_ends_in_a_value_an_error_or_the_death_of_that_process(
    classes, kind, parts, calm
):
    parts = [*parts[:1], [], "", None, None] if calm else parts
    with suppress(Died, *RAISED if kind == "error" else ()):
        asked(framed(json.dumps([classes, kind, *parts]).encode(), bytes(64)))


@pytest.mark.parametrize(
    "value",
    [
        {"range": [0, 10**12, 1]},
        {"array": ["<f8", [10**9, 0], 0, 0]},
        {"array": ["|O8", [8], 0, 64]},
        [{"bytes": [0, 64]}] * 2,
        {"set": [i * (2**61 - 1) for i in range(999)]},
        {"Decimal": "1e999999999"},
        {"o": 1, "c": 0, "__array_interface__": 1},
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_small_message_that_would_cost_much_is_refused(value):
    with pytest.raises(Died):
        asked(framed(json.dumps([[], "result", value, [], "", None, None]).encode(), bytes(64)))


def test_a_huge_message_is_refused_from_its_header():
    with pytest.raises(Malformed, match="too large"):
        read_message(io.BytesIO(wire.HEADER.pack(2**31, 0)), None)
