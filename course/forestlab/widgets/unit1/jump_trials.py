"""How far predictions move when one of the sixteen houses is left out."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from forestlab import data
from forestlab.runtime.guard import seeded
from forestlab.widgets.drawing import style
from forestlab.widgets.drawing.trials import Runs, dots, fit_and_predict, lone_tree, small_forest
from forestlab.widgets.engine.picture import PictureCode, picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FOREST_SIZES = (5, 20, 50)


def largest_jumps(code: Any, seeds: Iterable[int]) -> Runs:
    def jump(make_model: Callable[[], Any]) -> float:
        X_new, _ = data.five_new_houses()
        return float(code.largest_jump(make_model, *data.sixteen_houses(), X_new))

    jumps: Runs = {"lone tree": [jump(partial(lone_tree, code))]}
    for seed in seeds:
        for trees in FOREST_SIZES:
            with seeded(seed):
                result = jump(partial(small_forest, code, trees))
            jumps.setdefault(f"{trees} trees", []).append(result)
    return jumps


@picture("largest_jump", "DecisionTree", "RandomForestRegressor")
def jump_experiment(code: PictureCode) -> tuple["Figure", str]:
    """The learner's `largest_jump`, for a lone tree and for forests of three sizes."""
    jumps = largest_jumps(code, code.steps(range(8)))
    fig, ax = style.figure()
    dots(ax, jumps, style.MODEL)
    ax.set(ylabel="largest jump (thousands)", ylim=(0, None))
    means = ", ".join(f"{np.mean(results):.1f} for {name}" for name, results in jumps.items())
    return fig, f"Each dot is one seed, and each bar a mean. Largest jump: {means}."


def mean_changes(make_model: Callable[[], Any], seeds: Iterable[int]) -> tuple[float, float]:
    """A prediction's mean change on a refit: without one house, and with all of them."""
    X, y = data.sixteen_houses()
    X_new, _ = data.five_new_houses()
    changes = []
    for seed in seeds:
        i = seed % len(X)
        fewer = X[:i] + X[i + 1 :], y[:i] + y[i + 1 :]
        with seeded(seed):
            first, *refits = (
                fit_and_predict(make_model(), train, X_new) for train in [(X, y), fewer, (X, y)]
            )
        changes.append([np.abs(refit - first).mean() for refit in refits])
    left_out, control = np.mean(changes, axis=0)
    return left_out, control


@picture("DecisionTree", "RandomForestRegressor")
def jump_control(code: PictureCode) -> tuple["Figure", str]:
    """The average change from leaving a house out, beside that from merely fitting again."""
    seeds = range(96)  # leaves each house out six times
    tree, forest = (
        mean_changes(partial(model, code), code.steps(seeds)) for model in [lone_tree, small_forest]
    )
    fig, axes = style.figure(columns=2, sharey=True)
    for ax, changes, title in zip(axes, [tree, forest], ["lone tree", "forest of 20 trees"]):
        labels = ["refit with\none house left out", "refit with\nnothing left out"]
        bars = ax.bar(labels, changes, width=0.55, color=[style.MODEL, style.GREY])
        ax.bar_label(bars, fmt="%.1f", padding=2)
        ax.set(title=title, ymargin=0.12)
    axes[0].set_ylabel("average change (thousands)")
    return fig, (
        f"With one house left out, a prediction moves by {tree[0]:.1f} on average for the tree and "
        f"{forest[0]:.1f} for the forest. With nothing left out: {tree[1]:.1f} and {forest[1]:.1f}."
    )
