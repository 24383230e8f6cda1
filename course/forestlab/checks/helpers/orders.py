"""What the two suites on gains share: columns that hold the same targets in different orders."""

from random import Random
from typing import Any

import numpy as np

from forestlab.checks.helpers.mixes import Array, Measure, Score, fall
from forestlab.checks.trial import Trial
from forestlab.checks.values import close


def in_orders(rng: Random, y: Array, columns: int) -> Array:
    return np.column_stack([y[rng.sample(range(len(y)), len(y))] for _ in range(columns)])


def every_cut(Y: Array, measure: Measure, score: Score = fall) -> Array:
    """Score every cut of every column from scratch, which is too slow for an answer to do."""
    return np.array([[score(y[:k], y[k:], measure) for y in Y.T] for k in range(1, len(Y))])


def expect_shape(t: Trial, result: Any, Y: Array) -> None:
    wanted = (len(Y) - 1, Y.shape[1])
    if result is not None and np.shape(result) != wanted:
        t.fail(f"{t.returned}, of shape {np.shape(result)}; expected the shape {wanted}.")


def expect_array(t: Trial, result: Any) -> None:
    if not isinstance(result, np.ndarray):
        t.fail(f"{t.returned}, which is not a NumPy array.")


def long_column(rng: Random, rows: int) -> Array:
    """Make one column of random 0s and 1s, with more 1s towards the end."""
    draws = np.random.default_rng(rng.getrandbits(32)).random(rows)
    return (draws < np.linspace(0, 1, rows)).astype(int)[:, None]


def spot_check(t: Trial, result: Any, Y: Array, measure: Measure) -> None:
    expect_shape(t, result, Y)
    k = t.rng.randrange(len(Y) // 4, len(Y) - 1)
    gain, expected = result[k - 1][0], fall(Y[:k, 0], Y[k:, 0], measure)
    if not close(gain, expected):
        t.fail(f"scored the cut after {k:,} rows as `{gain}`; expected `{expected:.12g}`.")


def has_an_extra_row(result: Any, expected: Array) -> bool:
    return close(result[:-1], expected) or close(result[1:], expected)
