"""Fit and score the learner's models, and plot their errors."""

from typing import Any, NamedTuple

import numpy as np

from forestlab.data.houses import Rows, Table
from forestlab.widgets.drawing import style

DEPTHS = range(1, 11)
TEST_ROWS = 600  # enough for smooth curves


class Errors(NamedTuple):
    train: float
    test: float


def fitted(model: Any, table: Table) -> Any:
    """Fit the model and return it. It gets a copy of the table, in case it changes it."""
    X, y = table
    model.fit([row[:] for row in X], y[:])
    return model


def predictions(model: Any, X: Rows) -> np.ndarray:
    result = np.asarray(model.predict([row[:] for row in X]), dtype=float)
    if result.shape != (len(X),) or not np.isfinite(result).all():
        raise ValueError(f"{type(model).__name__}.predict must return one number for each row")
    return result


def rmse(table: Table, predicted: np.ndarray) -> float:
    return float(np.sqrt(np.mean((predicted - table[1]) ** 2)))


def errors(model: Any, train: Table, test: Table) -> Errors:
    return Errors(*(rmse(table, predictions(model, table[0])) for table in (train, test)))


def plot_errors(ax: Any, x: Any, errors: list[Errors], **look: Any) -> None:
    train, test = zip(*errors)
    ax.plot(x, train, color=style.TRAIN, **look)
    ax.plot(x, test, color=style.TEST, **look)


def mark_errors(ax: Any, x: float, errors: Errors, **look: Any) -> None:
    """Mark train error with a circle and test error with a square, so colour is not needed."""
    ax.plot(x, errors.train, "o", color=style.TRAIN, clip_on=False, zorder=3, **look)
    ax.plot(x, errors.test, "s", color=style.TEST, clip_on=False, zorder=3, **look)
