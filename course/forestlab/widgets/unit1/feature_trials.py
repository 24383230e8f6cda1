"""Plain bagging against a few features for each tree, on three kinds of table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from forestlab import data
from forestlab.data.houses import Table
from forestlab.runtime.guard import seeded
from forestlab.widgets.drawing import models, style
from forestlab.widgets.drawing.trials import Runs, dots, held_out_rmse
from forestlab.widgets.engine.picture import PictureCode, picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Small, because a plain-Python tree is slow to search fifty columns.
TRAIN_ROWS, TEST_ROWS, SEEDS = 40, 200, 8


@dataclass(frozen=True)
class Contest:
    title: str
    max_features: int
    trees: int = 10
    depth: int = 2
    generate: Callable[[int, int], Table] | None = None  # None means the sixteen houses

    def train_and_test(self, seed: int) -> tuple[Table, Table]:
        if self.generate is None:
            return data.sixteen_houses(), data.five_new_houses()
        X, y = self.generate(TRAIN_ROWS + TEST_ROWS, seed)
        return (X[:TRAIN_ROWS], y[:TRAIN_ROWS]), (X[TRAIN_ROWS:], y[TRAIN_ROWS:])


CONTESTS = {
    "houses": Contest("The sixteen houses: 2 features", 1, trees=20, depth=3),
    "copies": Contest("Copies: 50 features that overlap", 7, generate=data.friedman_with_copies),
    "junk": Contest("Junk: 5 real features among 50", 7, generate=data.friedman_with_junk),
}


def agreement_and_error(code: Any, contest: Contest, seeds: Iterable[int]) -> tuple[Runs, Runs]:
    """Root agreement and test RMSE: bagging first, then the forest with few features."""
    settings = {"all features": None, f"{contest.max_features} per tree": contest.max_features}
    agreement: Runs = {name: [] for name in settings}
    error: Runs = {name: [] for name in settings}
    for seed in seeds:
        for name, max_features in settings.items():
            with seeded(seed):
                forest = code.RandomForestRegressor(
                    n_estimators=contest.trees, max_depth=contest.depth, max_features=max_features
                )
                error[name].append(held_out_rmse(forest, *contest.train_and_test(seed)))
            agreement[name].append(float(code.root_agreement(forest)))
    return agreement, error


def error_of_the_mean(train: Table, test: Table) -> float:
    return models.rmse(test, np.full(len(test[1]), np.mean(train[1])))


@picture("root_agreement", "RandomForestRegressor")
def features_experiment(code: PictureCode, table: str) -> tuple["Figure", str]:
    """What `max_features` does on one table: "houses", "copies" or "junk"."""
    if table not in CONTESTS:
        raise ValueError(f"There is no table {table!r}. Choose from {', '.join(CONTESTS)}.")
    contest = CONTESTS[table]
    agreement, error = agreement_and_error(code, contest, code.steps(range(SEEDS)))

    fig, (left, right) = style.figure(columns=2, height=3.0)
    fig.suptitle(contest.title)
    dots(left, agreement, style.MODEL, digits=2)
    left.set(ylabel="root agreement (share of trees)", ylim=(0, 1.05))
    dots(right, error, style.TEST, digits=2)
    if contest.generate:
        no_model = np.mean([error_of_the_mean(*contest.train_and_test(s)) for s in range(SEEDS)])
        right.axhline(no_model, color=style.GREY, linestyle="--", linewidth=1)
        right.annotate("always guessing the mean", (-0.47, no_model), va="bottom", fontsize=9)
        right.set(ylabel="test RMSE", ymargin=0.15)
    else:
        right.set(ylabel="test RMSE (thousands)", ylim=(0, None))

    def change(runs: Runs) -> str:
        return "from {:.2f} to {:.2f}".format(*map(np.mean, runs.values()))

    bagging, few = error.values()
    return fig, (
        f"Each dot is one seed. With max_features={contest.max_features}, mean root agreement goes "
        f"{change(agreement)} and test RMSE {change(error)}. "
        f"It beats bagging on {np.less(few, bagging).sum()} of {SEEDS} seeds."
    )
