"""Reuse the answers of a learner's function, or of their tree.

Trees that differ only in their brakes search the same groups of rows for the same splits, and
that search is nearly all of the work. A forest of 21 trees repeats the fits of a forest of 20.
"""

import hashlib
import pickle
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from forestlab.runtime import learner
from forestlab.runtime.guard import random_state
from forestlab.runtime.uses import swapped

MOST_TABLES = 4


def digest(thing: Any) -> bytes:
    """Hash a value's pickle, which gives a key far smaller to keep than the rows themselves."""
    return hashlib.sha256(pickle.dumps(thing)).digest()


def remembering(function: Callable[..., Any]) -> Callable[..., Any]:
    answers: dict[bytes, Any] = {}

    def recall(*args: Any, **kwargs: Any) -> Any:
        question = digest((args, kwargs))
        if question in answers:
            return answers[question]
        state = random_state()
        answer = function(*args, **kwargs)
        # A call that drew random numbers or changed its arguments cannot be skipped next time.
        if random_state() == state and digest((args, kwargs)) == question:
            answers[question] = answer
        return answer

    return recall


@dataclass
class Fitted:
    tree: Any  # which the learner's forest never gets hold of
    returns_itself: bool
    predicted: dict[int, Any] = field(default_factory=dict)  # by the table's place among `tables`

    def predict(self, X: Any, tables: list[Any]) -> Any:
        """Predict for `X`, reusing the result if this tree has been asked about those rows.

        `tables` are the few lists of rows that every tree is asked about.
        """
        if not (type(X) is list and len(X) > 1 and type(X[0]) is list):
            return self.tree.predict(X)
        place = next((place for place, rows in enumerate(tables) if rows == X), len(tables))
        if place in self.predicted:
            return copy(self.predicted[place])
        if place == len(tables) < MOST_TABLES:
            tables.append([row[:] for row in X])
        state, answer = random_state(), self.tree.predict(X)
        is_pure = random_state() == state and tables[place : place + 1] == [X]
        if is_pure and isinstance(answer, list | tuple | np.ndarray):
            self.predicted[place] = copy(answer)
        return answer


def remembering_trees(kind: Any) -> type:
    """Wrap the learner's tree class so that it repeats no `fit` or `predict` that it has seen.

    It assumes nothing of the forest. One that does anything else with a tree gets a real tree.
    """
    known: dict[bytes, Fitted] = {}
    tables: list[Any] = []

    class Tree:
        __slots__ = ("_real", "_recipe", "_fitted")

        def __init__(self, *args: Any, **kwargs: Any) -> None:
            self._real, self._recipe = kind(*args, **kwargs), b""
            self._fitted: Fitted | None = None

        def __init_subclass__(cls) -> None:
            raise TypeError("a subclass needs the real tree")

        def _realised(self) -> Any:
            if self._fitted:
                settings, X, y = pickle.loads(self._recipe)
                self._real, self._fitted = kind.__new__(kind), None
                vars(self._real).update(settings)
                self._real.fit(X, y)
            return self._real

        def __getattr__(self, name: str) -> Any:
            if name in Tree.__slots__:  # while it is being copied
                raise AttributeError(name)
            return getattr(self._realised(), name)

        def __setattr__(self, name: str, value: Any) -> None:
            if name in Tree.__slots__:
                object.__setattr__(self, name, value)
            else:
                setattr(self._realised(), name, value)

        def fit(self, X: Any, y: Any) -> Any:
            tree = self._realised()
            recipe = pickle.dumps((vars(tree), X, y))
            if (question := hashlib.sha256(recipe).digest()) not in known:
                before = random_state(), digest((X, y))
                result = tree.fit(X, y)
                if (random_state(), digest((X, y))) != before or result not in (tree, None):
                    return result
                known[question] = Fitted(tree, result is tree)
            self._recipe, self._fitted = recipe, known[question]
            return self if known[question].returns_itself else None

        def predict(self, X: Any) -> Any:
            return self._fitted.predict(X, tables) if self._fitted else self._real.predict(X)

    return Tree


class Memory:
    def __init__(self, names: Sequence[str]) -> None:
        pieces = {name: piece for name in names if (piece := learner.namespace().get(name))}
        self._pieces = {
            name: remembering_trees(piece) if isinstance(piece, type) else remembering(piece)
            for name, piece in pieces.items()
        }

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def in_use(self) -> AbstractContextManager[None]:
        """Swap the learner's pieces for versions that remember, for the length of a block."""
        return swapped(learner.namespace(), self._pieces)
