"""What the repeated experiments share: fitting a model, scoring it, and a dot for each run."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from forestlab.data.houses import Rows, Table
from forestlab.widgets.drawing import models, style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Runs = dict[str, list[float]]  # for each label, one result a seed


def fit_and_predict(model: Any, train: Table, X_new: Rows) -> np.ndarray:
    return models.predictions(models.fitted(model, train), X_new)


def held_out_rmse(model: Any, train: Table, test: Table) -> float:
    return models.rmse(test, fit_and_predict(model, train, test[0]))


def lone_tree(code: Any) -> Any:
    """The tree that races on the sixteen houses."""
    return code.DecisionTree(max_depth=10)


def small_forest(code: Any, trees: int = 20) -> Any:
    """The forest that races on the sixteen houses."""
    return code.RandomForestRegressor(n_estimators=trees, max_depth=3, max_features=1)


def dots(ax: "Axes", runs: Mapping[str, Sequence[float]], colour: str, digits: int = 1) -> None:
    """Draw a column of dots for each label, with a bar at its mean."""
    for column, results in enumerate(runs.values()):
        spread = np.linspace(-0.17, 0.17, len(results) + 2)[1:-1]
        ax.scatter(column + spread, results, s=22, color=colour, alpha=0.7, lw=0, clip_on=False)
        mean = float(np.mean(results))
        ax.hlines(mean, column - 0.22, column + 0.22, color=style.INK, linewidth=1.5)
        ax.text(column + 0.25, mean, f"{mean:.{digits}f}", va="center", fontsize=9)
    ax.set_xticks(range(len(runs)), list(runs))
    ax.set_xlim(-0.5, len(runs) - 0.4)
