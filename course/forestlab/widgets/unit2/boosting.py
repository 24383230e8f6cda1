"""Boosting on a noisy wave: the residuals shrink, and then the trees go too far."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from forestlab.data import noisy_sine
from forestlab.widgets.drawing import models, style
from forestlab.widgets.drawing.models import TEST_ROWS, Errors
from forestlab.widgets.engine.picture import PictureCode, picture
from forestlab.widgets.engine.running import Code
from forestlab.widgets.engine.scene import Scene, Slider, Steps, show

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 300)
FOREST_SIZES = (1, 3, 10, 30, 100, 300)  # its trees are slower to grow
RATES = (0.03, 0.1, 0.3, 1.0)
DEPTH = 2
GRID = np.linspace(0, 2 * np.pi, 400)


class Fit(NamedTuple):
    curve: np.ndarray
    residuals: np.ndarray
    errors: Errors


class Wave:
    def __init__(self, seed: int = 0) -> None:
        self.X, self.y = map(np.array, noisy_sine(60, seed=seed))
        self.X_test, self.y_test = map(np.array, noisy_sine(TEST_ROWS, seed=seed + 1000))

    def fit(self, model: Any) -> Fit:
        model.fit(self.X.copy(), self.y.copy())
        rows = np.vstack([self.X, self.X_test, GRID[:, None]])
        predicted = np.asarray(model.predict(rows), dtype=float)
        if predicted.shape != (len(rows),):
            raise ValueError(f"{type(model).__name__}.predict must return one number for each row")
        train, test, curve = np.split(predicted, [len(self.y), -len(GRID)])
        misses = self.y - train, self.y_test - test
        return Fit(curve, misses[0], Errors(*(float(np.sqrt(np.mean(m**2))) for m in misses)))

    def boosted(self, code: Any, trees: int, rate: float) -> Fit:
        return self.fit(code.BoostedTrees(n_estimators=trees, learning_rate=rate, max_depth=DEPTH))


def _error_axes(ax: Any) -> None:
    ax.set(xscale="log", xlim=(0.8, 380), ylim=(0, 0.85), xlabel="n_estimators", ylabel="RMSE")
    ax.set_xticks([1, 10, 100], ["1", "10", "100"])
    ax.grid(axis="y", color=style.FAINT)


def _error_keys(ax: Any) -> None:
    style.key(ax, "train", color=style.TRAIN, marker="o")
    style.key(ax, "test", color=style.TEST, marker="s")


class BoostingRounds(Scene):
    needs = ("BoostedTrees",)
    controls = (Slider("n_estimators", SIZES, start=1), Slider("learning_rate", RATES, start=0.1))

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.wave = Wave()
        self.fits: dict[float, dict[int, Fit]] = {rate: {} for rate in RATES}
        self.figure, (self.model, self.left_over, self.errors) = style.figure(3)
        for ax, label in (self.model, "y"), (self.left_over, "residual"):
            ax.set(xlim=(0, GRID[-1]), ylim=(-1.9, 1.9), xlabel="x", ylabel=label)
        self.model.plot(self.wave.X, self.wave.y, "o", color=style.TRAIN, ms=3)
        self.left_over.axhline(0, color=style.GREY, lw=1)
        _error_axes(self.errors)
        style.key(self.model, "your boosted trees", color=style.MODEL, lw=2)
        _error_keys(self.errors)
        style.legend(self.figure)

    def compute(self, trees: int, rate: float) -> Steps[tuple[int, float]]:
        fits = self.fits[rate]
        for size in SIZES[len(fits) :]:
            fits[size] = self.wave.boosted(self.code, size, rate)
            yield sum(fits) / sum(SIZES)
        return trees, rate

    def draw(self, result: tuple[int, float]) -> None:
        trees, rate = result
        fit, x = self.fits[rate][trees], self.wave.X[:, 0]
        self.model.plot(GRID, fit.curve, color=style.MODEL, lw=2)
        self.left_over.vlines(x, 0, fit.residuals, color=style.TRAIN, lw=0.6)
        self.left_over.plot(x, fit.residuals, "o", color=style.TRAIN, ms=3)
        models.plot_errors(self.errors, SIZES, [one.errors for one in self.fits[rate].values()])
        models.mark_errors(self.errors, trees, fit.errors, ms=7)

    def summary(self, result: tuple[int, float]) -> str:
        trees, rate = result
        fits = self.fits[rate]
        best = min(fits, key=lambda size: fits[size].errors.test)
        train, test = fits[trees].errors
        return (
            f"n_estimators {trees}, learning_rate {rate:g}: "
            f"train RMSE {train:.3f}, test RMSE {test:.3f}. "
            f"At this rate the lowest test RMSE is {fits[best].errors.test:.3f}, "
            f"with n_estimators {best}."
        )


def boosting_rounds() -> None:
    """Add trees to your `BoostedTrees`, and watch the residuals and the errors."""
    show(BoostingRounds)


@picture("BoostedTrees", "RandomForest")
def boosting_and_forest(code: PictureCode) -> tuple["Figure", str]:
    """Train and test error by number of trees, for your forest and your boosted trees."""
    wave = Wave()
    forest: dict[int, Errors] = {}
    boosted: dict[int, Errors] = {}
    for size in code.steps(SIZES):
        boosted[size] = wave.boosted(code, size, 0.1).errors
        if size in FOREST_SIZES:
            model = code.RandomForest(n_estimators=size, min_samples_leaf=3, random_state=0)
            forest[size] = wave.fit(model).errors
    fig, axes = style.figure(2, sharey=True)
    titles = "Forest, min_samples_leaf = 3", "Boosting, learning_rate = 0.1"
    for ax, errors, title in zip(axes, (forest, boosted), titles):
        _error_axes(ax)
        models.plot_errors(ax, list(errors), list(errors.values()))
        for size, pair in errors.items():
            models.mark_errors(ax, size, pair, ms=4)
        style.caption(ax, title)
    _error_keys(axes[0])
    style.legend(fig)
    return fig, (
        f"From 30 trees to 300, the forest's test RMSE goes from {forest[30].test:.3f} to "
        f"{forest[300].test:.3f}, and boosting's from {boosted[30].test:.3f} to "
        f"{boosted[300].test:.3f}."
    )
