"""An instructor's suites as a hand-out has them: calls and their right results, with no code."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from forestlab.checks.exercise import Exercise, Rule
from forestlab.checks.trial import Trial
from forestlab.checks.values import SCALARS
from forestlab.runtime import places

FILE = "own-checks.json"  # in a hand-out's package
COLLECTIONS: dict[str, Any] = {one.__name__: one for one in (list, tuple, set, frozenset, dict)}


@dataclass
class Step:
    """A call of the answer, or of a method of what an earlier step returned."""

    args: Any  # written by `as_data`, like the next two
    kwargs: Any
    expected: Any = None  # the result and its tolerance, if the result is compared
    owner: int | None = None
    method: str = ""


def as_data(value: Any) -> Any:
    """Write a value so that JSON keeps its types. Raise TypeError if it is not plain data."""
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) in SCALARS:
        return value
    if type(value) is np.ndarray and value.dtype.kind in "biufU":
        return ["array", value.ravel().tolist(), value.dtype.str, value.shape]
    if type(value) in COLLECTIONS.values():
        items = value.items() if type(value) is dict else value
        return [type(value).__name__, *map(as_data, items)]
    raise TypeError(f"a {type(value).__name__} cannot be handed out")


def from_data(data: Any) -> Any:
    match data:
        case ["array", items, kind, shape]:
            return np.array(items, kind).reshape(shape)
        case [kind, *items]:
            return COLLECTIONS[kind](map(from_data, items))
    return data


def _play(trial: Trial, script: list[dict[str, Any]]) -> None:
    results: list[Any] = []
    for step in (Step(**stored) for stored in script):
        args, kwargs = from_data(step.args), from_data(step.kwargs)
        if step.owner is None:
            results.append(trial.call(*args, **kwargs))
        else:
            results.append(trial.method(results[step.owner], step.method, *args, **kwargs))
        if step.expected:
            trial.expect(results[-1], *from_data(step.expected))


def player(name: str, words: str, scripts: list[Any]) -> Callable[[Trial], Any]:
    def play(trial: Trial) -> bool:
        for script in scripts:
            _play(trial, script)
        return True

    play.__name__, play.__doc__ = name, words
    return play


@cache
def _records() -> dict[str, Any]:
    path = places.PACKAGE / FILE
    return json.loads(path.read_bytes()) if path.exists() else {}


def suite_from(record: dict[str, Any]) -> Exercise:
    rules = [Rule(player(*rule), rule[1], minor) for *rule, minor in record["rules"]]
    return Exercise(rules, [player(*one) for one in record["mistakes"]], record["is_partial"])


def suite_of(name: str) -> Exercise | None:
    return suite_from(_records()[name]) if name in _records() else None
