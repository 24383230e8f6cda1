"""Trees fitted to many samples of one wave: their average, and their spread."""

import numpy as np

from forestlab.data import noisy_sine
from forestlab.widgets.drawing import boundary, style
from forestlab.widgets.drawing.models import DEPTHS
from forestlab.widgets.engine.running import Code
from forestlab.widgets.engine.scene import Scene, Slider, Steps, show

TREES = 20
GRID = np.linspace(0, 2 * np.pi, 300)
LINES = [("bias²", style.GOLD, "^"), ("variance", style.ACCENT, "D"), ("sum", style.INK, "o")]


def errors(fits: np.ndarray) -> tuple[float, float, float]:
    """The squared bias, the variance and their sum. `fits` has a row for each tree."""
    bias = float(np.mean((fits.mean(axis=0) - np.sin(GRID)) ** 2))
    variance = float(fits.var(axis=0).mean())
    return bias, variance, bias + variance


class BiasAndVariance(Scene):
    needs = ("CART",)
    controls = (Slider("max_depth", DEPTHS, start=1),)

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self._fits: dict[int, np.ndarray] = {}
        self.tables = [noisy_sine(200, seed=seed) for seed in range(TREES)]
        self.figure, (self.wave, self.curves) = style.figure(2, width_ratios=[5, 4])
        self.wave.set(xlim=(0, 2 * np.pi), ylim=(-2, 2), xlabel="x (radians)", ylabel="y")
        self.curves.set(xlim=(0.6, 10.4), xticks=DEPTHS, xlabel="max_depth")
        self.curves.set(ylim=(0, 0.12), ylabel="squared units of y")
        self.curves.grid(axis="y", color=style.FAINT)
        style.key(self.wave, "true wave", **boundary.TRUTH)
        style.key(self.wave, "one tree", color=style.GREY, lw=0.8)
        style.key(self.wave, "average", color=style.MODEL, lw=2.5)
        for label, colour, marker in LINES:
            style.key(self.curves, label, color=colour, marker=marker)
        style.legend(self.figure)

    def compute(self, depth: int) -> Steps[int]:
        for other in (other for other in DEPTHS if other not in self._fits):
            fits = []
            for X, y in self.tables:
                tree = self.code.CART(max_depth=other)
                tree.fit(np.array(X), np.array(y))
                fits.append(boundary.predictions(tree, GRID[:, None]))
                yield (other - 1 + len(fits) / TREES) / len(DEPTHS)
            self._fits[other] = np.array(fits)
        return depth

    def draw(self, result: int) -> None:
        fits = self._fits[result]
        self.wave.plot(GRID, fits.T, color=style.GREY, lw=0.6, alpha=0.45)
        self.wave.plot(GRID, fits.mean(axis=0), color=style.MODEL, lw=2.5)
        self.wave.plot(GRID, np.sin(GRID), **boundary.TRUTH)
        self.curves.axvline(result, color=style.GREY, lw=1)
        by_depth = np.array([errors(self._fits[depth]) for depth in DEPTHS])
        for values, (_, colour, marker) in zip(by_depth.T, LINES):
            self.curves.plot(DEPTHS, values, color=colour, marker=marker, ms=4)

    def summary(self, result: int) -> str:
        bias, variance, total = errors(self._fits[result])
        best = min(DEPTHS, key=lambda depth: errors(self._fits[depth])[2])
        return (
            f"max_depth {result}: squared bias {bias:.3f}, variance {variance:.3f}, "
            f"sum {total:.3f}. The sum is lowest at depth {best}."
        )


def bias_and_variance() -> None:
    """Fit your `CART` to 20 samples of a noisy sine wave, with its depth on a slider."""
    show(BiasAndVariance)
