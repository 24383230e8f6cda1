"""Why averaging helps: a crowd of guessers, then a crowd of trees."""

from typing import TYPE_CHECKING, Any

import numpy as np

from forestlab import data
from forestlab.widgets.drawing import style
from forestlab.widgets.drawing.trials import fit_and_predict
from forestlab.widgets.engine.picture import PictureCode, picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

AGENTS = 50
LONE_ERROR = 20
WAVE_X = np.linspace(0, 2 * np.pi, 400)


def crowd_errors(shared: float, seed: int = 0) -> np.ndarray:
    """RMSE of the average of 1, 2, ... agents, who have this share of their variance in common."""
    rng = np.random.default_rng(seed)
    houses = 10_000
    common = rng.normal(0, LONE_ERROR * shared**0.5, (houses, 1))
    own = rng.normal(0, LONE_ERROR * (1 - shared) ** 0.5, (houses, AGENTS))
    averages = (common + own).cumsum(axis=1) / np.arange(1, AGENTS + 1)
    return np.sqrt((averages**2).mean(axis=0))


@picture()
def crowd(code: PictureCode) -> tuple["Figure", str]:
    """The error of a crowd's average guess, as the crowd grows."""
    fig, ax = style.figure()
    endings = []
    for label, shared, colour in [
        ("all shared", 1.0, style.INK),
        ("half shared", 0.5, style.ACCENT),
        ("all their own", 0.0, style.MODEL),
    ]:
        errors = crowd_errors(shared)
        ax.plot(range(1, AGENTS + 1), errors, color=colour, linewidth=2)
        ax.text(AGENTS, errors[-1] + 0.7, f"errors {label}", ha="right")
        endings.append(f"{errors[-1]:.0f} if their errors are {label}")
    ax.set(xlabel="agents in the crowd", ylabel="RMSE of their average (thousands)")
    ax.set(xlim=(0, AGENTS + 1), ylim=(0, LONE_ERROR + 3))
    return fig, f"The average of {AGENTS} agents is typically off by {', '.join(endings)}."


def wave_models(code: Any) -> tuple[Any, Any]:
    return (
        code.DecisionTree(max_depth=6),
        code.RandomForestRegressor(n_estimators=25, max_depth=6),
    )


def distance_from_wave(fit: np.ndarray) -> float:
    return float(np.sqrt(np.mean((fit - np.sin(WAVE_X)) ** 2)))


@picture("DecisionTree", "RandomForestRegressor")
def forest_on_a_wave(code: PictureCode) -> tuple["Figure", str]:
    """A deep tree beside a forest of deep trees, on a noisy sine wave."""
    train, grid = data.noisy_sine(), WAVE_X[:, None].tolist()
    tree, forest = wave_models(code)
    fits = [fit_and_predict(model, train, grid) for model in code.steps([tree, forest])]

    fig, axes = style.figure(columns=2, height=3.6, sharey=True)
    for member in forest.trees:
        axes[1].plot(WAVE_X, member.predict(grid), color=style.GREY, alpha=0.2, linewidth=0.7)
    titles = ["one tree of depth 6", f"the average of {len(forest.trees)} such trees"]
    for ax, fit, title in zip(axes, fits, titles):
        ax.scatter(*train, s=7, color=style.TRAIN, label="training points", zorder=3)
        ax.plot(WAVE_X, np.sin(WAVE_X), "--", color=style.INK, linewidth=1, label="true wave")
        ax.plot(WAVE_X, fit, color=style.MODEL, linewidth=1.8, label="prediction")
        ax.set(title=title, xlabel="feature")
    axes[0].set_ylabel("target")
    axes[0].legend(frameon=False, fontsize=9, loc="lower left")
    lone, together = map(distance_from_wave, fits)
    return fig, f"RMSE from the true wave: {lone:.2f} for the tree, {together:.2f} for the forest."
