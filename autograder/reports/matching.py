"""Find texts that share rare passages, at a cost that grows with their total length."""

import builtins
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from rapidfuzz.distance import Indel

CODE = re.compile(
    r"""(?P<comment>\#[^\n]*|\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)''')"""
    r"""|(?P<text>"[^"\n]*"|'[^'\n]*')|(?P<name>[^\W\d]\w*)|\d[\w.]*|[^\s\w]"""
)
FIXED = {*keyword.kwlist, *dir(builtins), "self"}
CODE_RUN, WORD_RUN = 10, 4  # tokens in a passage
LONGEST = 20_000  # characters of a text that are compared


@dataclass(frozen=True)
class Text:
    tokens: tuple[str, ...]  # in code, every variable is the same token
    passages: frozenset[int]


def _passages(tokens: Sequence[object], length: int) -> frozenset[int]:
    return frozenset(map(hash, zip(*(tokens[start:] for start in range(length)))))


def prose(text: str) -> Text:
    words = tuple(re.findall(r"\w+", text[:LONGEST].casefold()))
    return Text(words, _passages(words, WORD_RUN))


def comments(source: str) -> str:
    return "\n".join(one[0] for one in CODE.finditer(source[:LONGEST]) if one["comment"])


def code(source: str, given: Collection[str]) -> Text:
    """Code without its comments, layout and choice of names. The `given` names count as they are.

    In a passage, a variable is known by how far back it was last used, which renaming keeps.
    """
    tokens: list[str] = []
    pattern: list[object] = []
    last: dict[str, int] = {}
    for found in (one for one in CODE.finditer(source[:LONGEST]) if not one["comment"]):
        word, place = "''" if found["text"] else found[0], len(tokens)
        is_a_librarys = tokens[-1:] == ["."] and tokens[-2:-1] != ["self"]
        if found["name"] and not (word in FIXED or word in given or is_a_librarys):
            back, last[word] = place - last.get(word, -CODE_RUN), place
            tokens.append("_")
            pattern.append(back if back < CODE_RUN else 0)
        else:
            tokens.append(word)
            pattern.append(word)
    return Text(tuple(tokens), _passages(pattern, CODE_RUN))


def likeness(one: Text, other: Text) -> float:
    """The share of two texts' tokens that are the same and in the same order."""
    return Indel.normalized_similarity(one.tokens, other.tokens)


def sharing(
    passages: Iterable[frozenset[int]], most_holders: int
) -> Iterator[tuple[int, int, int]]:
    """Yield two texts' places, and how many passages they share that few other texts have."""
    holders = defaultdict(list)
    for place, own in enumerate(passages):
        for passage in own:
            holders[passage].append(place)
    rare = Counter(tuple(own) for own in holders.values() if 1 < len(own) <= most_holders)
    shared: Counter[tuple[int, int]] = Counter()
    for places, count in rare.items():
        for pair in combinations(places, 2):
            shared[pair] += count
    for (one, other), count in shared.items():
        yield one, other, count
