from collections.abc import Callable
from typing import Any

import numpy as np

from forestlab.checks.doubles import ModelMaker
from forestlab.checks.exercise import Exercise
from forestlab.checks.trial import Trial
from forestlab.checks.unit1.inputs import Rows, numbers, table
from forestlab.checks.values import close

exercise = Exercise()
Values = list[float]
MODEL = "with a model that predicts `row[0] * sum(x[0] * target for x, target in zip(X, y))`"
PROBES = [
    ([[1], [1], [1], [1]], [9, -2, 4, 1], [[1], [3], [2]]),
    ([[1], [1], [1]], [3, 5, -20], [[2], [1], [5]]),
]


def changes(X: Any, y: Any, X_new: Any) -> np.ndarray:
    """How leaving out each row (down) moves each prediction (across): see SummingModel."""
    return -np.outer(np.array(X)[:, 0] * y, np.array(X_new)[:, 0])


def verify(t: Trial, X: Rows, y: Values, X_new: Rows) -> ModelMaker:
    t.context, maker = MODEL, ModelMaker()
    t.expect(t.call(maker, X, y, X_new), float(np.abs(changes(X, y, X_new)).max()))
    return maker


@exercise.rule
def finds_the_largest_change(t: Trial) -> None:
    """the largest change, over every row and every prediction"""
    for rows, new in (2, 1), (3, 2), (4, 3), (2, 5), (25, 2):
        for row in {0, rows // 2, rows - 1}:
            for column in {0, new // 2, new - 1}:
                X: Rows = [[1, place] for place in range(rows)]
                y = [
                    99 + value if i == row else value
                    for i, value in enumerate(numbers(t.rng, rows))
                ]
                X_new: Rows = [[3 if place == column else 1, 0] for place in range(new)]
                verify(t, X, y, X_new)


@exercise.rule
def counts_rises_and_falls(t: Trial) -> None:
    """rises and falls, however small"""
    verify(t, [[1], [1]], [-8, 1], [[1]])
    verify(t, [[1], [1]], [8, -1], [[1]])
    verify(t, [[1], [2]], [0, 0], [[1]])
    verify(t, [[1], [2]], [0.0001, 0.0002], [[1]])
    for rows in 2, 3, 5, 8:
        verify(t, *table(t.rng, rows, 2, fractions=True), table(t.rng, 3, 2, fractions=True)[0])


@exercise.rule
def leaves_out_one_row_at_a_time(t: Trial) -> None:
    """repeated rows, and a new model for every fit"""
    big = 40 + t.rng.randrange(30)
    for X, y in ([[2], [2], [1]], [big, big, 1]), ([[2], [2]], [1, big]), ([[1], [2]], [big, big]):
        maker = verify(t, X, y, [[1]])  # type: ignore[arg-type]
    if any(len(model.totals) > 1 for model in maker.made):
        t.fail("fitted one model several times; expected a new one from `make_model` for each fit.")


def gives(t: Trial, mistaken: Callable[[np.ndarray], Any]) -> bool:
    return all(close(t.call(ModelMaker(), *case), mistaken(changes(*case))) for case in PROBES)


@exercise.mistake
def ignores_one_direction(t: Trial) -> bool:
    """Only changes in one direction count. A fall is as much a jump as a rise."""
    return gives(t, lambda moved: moved.max()) or gives(t, lambda moved: -moved.min())


@exercise.mistake
def averages_the_changes(t: Trial) -> bool:
    """That is an average of changes. We want the single largest."""
    return any(gives(t, lambda moved, a=a: np.max(abs(moved).mean(a))) for a in (None, 0, 1))  # type: ignore[misc]


@exercise.mistake
def skips_a_row(t: Trial) -> bool:
    """The first or the last training row is never left out. Every row must have its turn."""
    return gives(t, lambda moved: abs(moved[1:]).max()) or gives(t, lambda m: abs(m[:-1]).max())


@exercise.mistake
def watches_one_prediction(t: Trial) -> bool:
    """Only one row of `X_new` is watched. Any of them may jump the most."""
    return gives(t, lambda moved: abs(moved[:, 0]).max()) or gives(t, lambda m: abs(m[:, -1]).max())


@exercise.mistake
def keeps_the_last(t: Trial) -> bool:
    """That is the jump for the last row left out. Keep the largest so far."""
    return gives(t, lambda moved: abs(moved[-1]).max())
