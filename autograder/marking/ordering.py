"""Put texts in an order in which similar ones are neighbours."""

import re
import zlib
from collections.abc import Sequence

import numpy as np

WIDTH = 1024  # words share this many columns, so the cost does not grow with the vocabulary
ROUNDS = 20


def similar_together(texts: Sequence[str]) -> list[int]:
    """Return the texts' places in a new order. Equal texts come one after another."""
    places: dict[tuple[str, ...], list[int]] = {}
    for place, text in enumerate(texts):
        places.setdefault(tuple(re.findall(r"\w+", text.casefold())), []).append(place)
    distinct, counts = list(places), np.zeros((len(places), WIDTH), np.float32)
    for row, words in enumerate(distinct):
        counts[row, [zlib.crc32(word.encode(errors="replace")) % WIDTH for word in words]] = 1
    weighted = counts * np.log((1 + len(counts)) / (1 + counts.sum(axis=0)))
    weighted /= np.linalg.norm(weighted, axis=1, keepdims=True) + 1e-9
    order, waiting = [], [np.arange(len(distinct))]
    while waiting:
        if len(rows := waiting.pop()) <= 2:
            order += [place for row in rows for place in places[distinct[row]]]
        else:
            waiting += [rows[part] for part in _two_kinds(weighted[rows])]
    return order


def _two_kinds(rows: np.ndarray) -> list[np.ndarray]:
    """Cut the rows in two along their first principal component, at a gap that is not lopsided."""
    centred = rows - rows.mean(axis=0)
    along = centred @ centred[np.linalg.norm(centred, axis=1).argmax()]
    for _ in range(ROUNDS):
        along = centred @ (along @ centred)
        along /= np.linalg.norm(along) + 1e-9
    order, margin = np.argsort(along, kind="stable"), len(rows) // 8
    gaps = np.diff(along[order])[margin : len(rows) - 1 - margin]
    return np.split(order, [margin + 1 + gaps.argmax()])
