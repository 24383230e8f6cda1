"""A forest judged on its out-of-bag rows: its error by size, and the two kinds of importance."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from forestlab.data.garages import COLUMNS, houses_with_garages
from forestlab.widgets.drawing import style
from forestlab.widgets.drawing.boundary import predictions
from forestlab.widgets.engine.picture import PictureCode, picture
from forestlab.widgets.engine.running import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TREES = 60
SIZES = [1, 2, 3, 5, 10, 20, 40, TREES]
TEST_ROWS = 2000

Houses = tuple[np.ndarray, np.ndarray]


class Scores(NamedTuple):
    train: float
    test: float
    out_of_bag: float
    unjudged: float  # the percentage of rows with no out-of-bag prediction


def grown(code: Any, houses: Houses, trees: int = TREES, seed: int = 0, **settings: Any) -> Any:
    forest = code.RandomForest(n_estimators=trees, random_state=seed, **settings)
    forest.fit(*map(np.copy, houses))
    return forest


def scores(code: Any, forest: Any, train: Houses, test: Houses) -> Scores:
    seen, unseen = (np.sqrt(np.mean((predictions(forest, X) - y) ** 2)) for X, y in (train, test))
    error = number(code.oob_error(forest, *map(np.copy, train)), "oob_error")
    gaps = np.isnan(code.oob_predictions(forest, train[0].copy()))
    return Scores(seen, unseen, error, 100 * gaps.mean())


@picture("RandomForest", "oob_predictions", "oob_error")
def oob_against_test(code: PictureCode) -> tuple["Figure", str]:
    """Your `oob_error` beside the error on a real test set, as the forest grows."""
    train, test = houses_with_garages(), houses_with_garages(TEST_ROWS, seed=1)
    by_size = {n: scores(code, grown(code, train, n), train, test) for n in code.steps(SIZES)}
    seen, unseen, out_of_bag, unjudged = zip(*by_size.values())

    fig, (left, right) = style.figure(2, height=3.5, width_ratios=[3, 2])
    left.plot(SIZES, out_of_bag, "D-", color=style.INK, ms=5, label="out of bag")
    left.plot(SIZES, unseen, "s-", color=style.TEST, ms=5, label="test")
    left.plot(SIZES, seen, "o-", color=style.TRAIN, ms=5, label="train")
    left.set(ylabel="RMSE (thousands)", ylim=(0, None))
    right.plot(SIZES, unjudged, "D-", color=style.INK, ms=5)
    right.set(ylabel="houses with no prediction (%)")
    for ax in left, right:
        ax.set(xscale="log", xlabel="trees (log scale)")
        ax.set_xticks(SIZES, map(str, SIZES))
        ax.minorticks_off()
        ax.grid(axis="y", color=style.FAINT)
    style.legend(fig)
    return fig, " ".join(
        f"With {size} trees: out-of-bag RMSE {by_size[size].out_of_bag:.1f}, test RMSE "
        f"{by_size[size].test:.1f}, and {by_size[size].unjudged:.0f}% have no prediction."
        for size in (5, TREES)
    )


def importances(code: Any, forest: Any, houses: Houses, seed: int = 0) -> dict[str, np.ndarray]:
    rng = np.random.default_rng(seed)
    found = {
        "impurity": code.impurity_importance(forest, len(COLUMNS)),
        "permutation": code.permutation_importance(forest, *map(np.copy, houses), rng),
    }
    for kind, values in found.items():
        if np.shape(values) != (len(COLUMNS),):
            raise ValueError(f"{kind}_importance must return one number for each column")
    return {kind: np.asarray(values, dtype=float) for kind, values in found.items()}


@picture("RandomForest", "impurity_importance", "permutation_importance")
def two_importances(code: PictureCode, min_samples_leaf: int = 1) -> tuple["Figure", str]:
    """Your two measures of importance, on houses where the truth is known."""
    houses = houses_with_garages()
    importances(code, grown(code, houses, 1), houses)  # an unwritten piece stops us early
    forest = grown(code, houses, min_samples_leaf=min_samples_leaf)
    found = importances(code, forest, houses)

    fig, axes = style.figure(2, height=3.0, sharey=True)
    units = ["share of all the credit", "rise in out-of-bag RMSE (thousands)"]
    rankings = []
    for ax, (kind, values), unit in zip(axes, found.items(), units):
        for label, part, colour in [
            ("affects the price", slice(2), style.MODEL),
            ("junk", slice(2, None), style.GREY),
        ]:
            bars = ax.barh(COLUMNS[part], values[part], color=colour)
            bars.set_label(label if ax is axes[0] else None)
            ax.bar_label(bars, fmt="%.2f", padding=3, fontsize=9)
        ax.axvline(0, color=style.INK, lw=0.8)
        ax.use_sticky_edges = False
        ax.margins(x=0.17)
        ax.set(title=f"{kind} importance", xlabel=unit)
        ranked = ", ".join(f"{COLUMNS[i]} {values[i]:.2f}" for i in np.argsort(-values))
        rankings.append(f"By {kind}: {ranked}.")
    axes[0].invert_yaxis()
    style.legend(fig)
    return fig, " ".join(rankings)
