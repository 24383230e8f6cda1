"""What both ends of the channel share.

The judge sends pickles. The answer's process sends only JSON, with raw bytes behind it: see
encoding.py for its tags and decoding.py for their limits.
"""

import struct
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

HEADER = struct.Struct("<II")  # the lengths of the text, and of the bytes behind it
MOST_TEXT, MOST_BYTES, MOST_DEPTH = 8 * 2**20, 64 * 2**20, 100
TESTS, NEW_RULE, SAME_RULE = range(3)  # which numbering of handles a request uses
SCALARS = frozenset([int, float, bool, str, type(None)])
MAPPINGS = (dict, Counter, OrderedDict, defaultdict)

# The attributes that suites inspect, which are sent along with an object to save asking for each.
FIELDS = frozenset(
    "root trees samples max_features feature threshold left right value impurity n_samples".split()
)
ARITHMETIC = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift".split()
COMPARISONS = "eq ne lt le gt ge".split()
# The special methods that a handle passes on, besides those for arithmetic and comparisons.
PROTOCOLS = """len iter next reversed bool hash abs round int float index str repr format call
    getitem setitem delitem contains neg pos invert enter exit""".split()
OPERATORS = [*COMPARISONS, *(f"{side}{name}" for name in ARITHMETIC for side in ("", "r", "i"))]


def changeable(arguments: Iterable[Any], is_record: Callable[[Any], bool]) -> list[Any]:
    """All that a call's arguments hold, in an order that is the same on both sides.

    `is_record` tells the objects that cross as copies of their attributes.
    """
    found: list[Any] = []
    waiting, seen = list(arguments), set()
    for thing in waiting:
        kind = type(thing)
        if kind in SCALARS or id(thing) in seen:
            continue
        inside: Any = ()
        if kind in (list, tuple, deque):
            inside = thing
        elif kind in MAPPINGS:
            inside = thing.values()
        elif kind not in (set, bytearray, np.ndarray, np.random.Generator):
            if not is_record(thing):
                continue
            inside = vars(thing).values()
        if kind is not tuple:
            seen.add(id(thing))
            found.append(thing)
        if not SCALARS.issuperset(map(type, inside)):
            waiting += inside
    return found
