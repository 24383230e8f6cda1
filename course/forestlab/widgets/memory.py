"""Reuse the answers of a learner's function.

Trees that differ only in their brakes search the same groups of rows for the same splits, and
that search is nearly all of the work.
"""

import hashlib
import pickle
import random
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from forestlab import learner


def digest(thing: Any) -> bytes:
    """Far smaller to keep than the rows themselves."""
    return hashlib.sha256(pickle.dumps(thing)).digest()


def random_state() -> tuple[Any, ...]:
    _, key, *place = np.random.get_state()
    return random.getstate(), np.asarray(key).tobytes(), place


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


class Memory:
    def __init__(self, names: Sequence[str]) -> None:
        namespace = learner.namespace()
        self._functions = {
            name: remembering(namespace[name]) for name in names if name in namespace
        }

    def in_use(self) -> AbstractContextManager[None]:
        """Within this block only, the learner's code calls the functions that remember."""
        return learner.swapped(learner.namespace(), self._functions)
