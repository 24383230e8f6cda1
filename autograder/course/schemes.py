"""A question's mark scheme, as points that a marker can tick."""

import re
from dataclasses import dataclass

from forestlab.notebook.cells import MARK_SCHEME

POINT = re.compile(
    r"(?m)^ {0,3}(?:[-*+] +|\d+[.)] +)?\(?(\d+(?:\.\d+)?) ?(?:points?|pts?|marks?)\b\)?",
    re.IGNORECASE,
)
MOST_POINTS = 9  # one for each key


@dataclass(frozen=True)
class Scheme:
    points: tuple[tuple[float, str], ...] = ()  # what each is worth, and for what
    notes: str = ""  # the rest; all of it, if its points do not add up to the question's


def scheme_in(source: str, most: float) -> Scheme:
    text = found[1] if (found := MARK_SCHEME.search(source)) else ""
    notes, *rest = POINT.split(text)
    points = []
    for worth, words in zip(rest[::2], rest[1::2]):
        own, _, after = words.lstrip(" :.-–—").partition("\n\n")
        points.append((float(worth), " ".join(own.split())))
        notes += f"\n\n{after}"
    if len(points) > MOST_POINTS or abs(sum(worth for worth, _ in points) - most) > 0.011:
        return Scheme(notes=text.strip())
    return Scheme(tuple(points), notes.strip())


def in_words(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def scaled(scheme: str, factor: float) -> str:
    """A scheme's text, with each of its points worth `factor` times as much."""
    return POINT.sub(lambda point: f"- {in_words(round(float(point[1]) * factor, 3))}", scheme)
