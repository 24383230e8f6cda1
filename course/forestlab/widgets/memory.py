"""Reuse the answers of a learner's function.

Trees that differ only in their brakes search the same groups of rows for the same splits, and
that search is nearly all of the work.
"""

import pickle
import random
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

from forestlab import learner


def remembering(function: Callable[..., Any]) -> Callable[..., Any]:
    answers: dict[bytes, Any] = {}

    def recall(*args: Any, **kwargs: Any) -> Any:
        question = pickle.dumps((args, kwargs))
        if question in answers:
            return answers[question]
        state = random.getstate()
        answer = function(*args, **kwargs)
        # A call that drew random numbers or changed its arguments cannot be skipped next time.
        if random.getstate() == state and pickle.dumps((args, kwargs)) == question:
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
