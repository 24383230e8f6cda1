"""Tree against forest on the sixteen houses, with and without noise in the prices."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from forestlab import data
from forestlab.runtime.guard import seeded
from forestlab.widgets.drawing import style
from forestlab.widgets.drawing.trials import Runs, dots, held_out_rmse, lone_tree, small_forest
from forestlab.widgets.engine.picture import PictureCode, picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RACES = 100


def races(code: Any, sigma: float, seeds: Iterable[int]) -> Runs:
    """Both models' test RMSE. In each race they learn from the same noisy prices."""
    X, y = data.sixteen_houses()
    errors: Runs = {"lone tree": [], "forest": []}
    for seed in seeds:
        with seeded(seed):
            train = X, list(code.add_noise(list(y), sigma))
            for name, model in zip(errors, [lone_tree(code), small_forest(code)]):
                errors[name].append(held_out_rmse(model, train, data.five_new_houses()))
    return errors


@picture("add_noise", "DecisionTree", "RandomForestRegressor")
def noise_experiment(code: PictureCode, sigma: float = 15) -> tuple["Figure", str]:
    """Race the two on clean prices, and on prices with noise of standard deviation `sigma`."""
    fig, axes = style.figure(columns=2, sharey=True)
    wins = []
    for ax, noise, title in zip(axes, [0, sigma], ["clean prices", f"noise of σ = {sigma:g}"]):
        errors = races(code, noise, code.steps(range(RACES)))
        dots(ax, errors, style.TEST)
        ax.set_title(title)
        wins.append(np.less(errors["forest"], errors["lone tree"]).sum())
    axes[0].set(ylabel="test RMSE (thousands)", ylim=(0, None))
    return fig, (
        f"Each dot is one race, and each bar a mean. The forest wins {wins[0]} of {RACES} races "
        f"on clean prices, and {wins[1]} of {RACES} with noise."
    )
