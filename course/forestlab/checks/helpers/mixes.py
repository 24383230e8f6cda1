"""Groups of targets for the suites on impurity, and how mixed each really is."""

import math
from collections import Counter
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Measure = Callable[[Array], float]
CLASS_CRITERIA = ("gini", "entropy")


def labels(rng: Random, size: int, classes: Any = (0, 1)) -> Array:
    """Draw class labels in uneven shares. Two or more labels are never all alike."""
    weights = [rng.uniform(0.2, 1) for _ in classes]
    drawn = [*rng.sample(classes, 2), *rng.choices(classes, weights, k=size)][:size]
    return np.array(rng.sample(drawn, size))


def amounts(rng: Random, size: int) -> Array:
    return np.array([round(rng.uniform(-20, 80), 1) for _ in range(size)])


def over_shares(term: Callable[[float], float]) -> Measure:
    """The measure that adds up one term for each class that is present."""
    return lambda y: sum(term(count / len(y)) for count in Counter(y.tolist()).values())


MEASURES: dict[str, Measure] = {
    "gini": over_shares(lambda share: share * (1 - share)),
    "entropy": over_shares(lambda share: -share * math.log2(share)),
    "squared_error": lambda y: float(np.var(y)),
}
NATS = over_shares(lambda share: -share * math.log(share))

Score = Callable[[Array, Array, Measure], float]


def fall(left: Array, right: Array, measure: Measure) -> float:
    whole = np.concatenate([left, right])
    before = measure(whole)
    return sum((before - measure(side)) * len(side) for side in (left, right)) / len(whole)


# What some common mistakes give in the place of `fall`.


def what_remains(left: Array, right: Array, measure: Measure) -> float:
    return measure(np.concatenate([left, right])) - fall(left, right, measure)


def unweighted(left: Array, right: Array, measure: Measure) -> float:
    return measure(np.concatenate([left, right])) - (measure(left) + measure(right)) / 2


def crosswise(left: Array, right: Array, measure: Measure) -> float:
    return 2 * unweighted(left, right, measure) - fall(left, right, measure)
