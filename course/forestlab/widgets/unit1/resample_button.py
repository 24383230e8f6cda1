"""A button that resamples the sixteen houses; see who was drawn, and how the tree changes."""

from typing import NamedTuple

import numpy as np

from forestlab.data import sixteen_houses
from forestlab.runtime.guard import seeded
from forestlab.widgets.drawing import models, style
from forestlab.widgets.engine.running import Code
from forestlab.widgets.engine.scene import Button, Scene, show

ROWS, PRICES = sixteen_houses()
SIZES = np.array([row[0] for row in ROWS])
GRID = np.arange(440, 2061, 5)
GHOSTS = 8  # earlier trees that stay in view
CENTRED_BOLD = {"ha": "center", "va": "center_baseline", "weight": "bold"}


class Sample(NamedTuple):
    number: int
    counts: np.ndarray  # how often each house was drawn
    fit: np.ndarray
    first_cut: float | None


class Resample(Scene):
    needs = ("bootstrap_sample", "DecisionTree")
    controls = (Button("Resample"),)

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.figure, self.ax = style.figure(height=3.5)
        self.ax.set(xlim=(GRID[0], GRID[-1]), xlabel="size (sq ft)")
        self.ax.set(ylim=(30, 230), ylabel="price (thousands)")
        style.key(self.ax, "drawn (once, unless numbered)", color=style.TRAIN, marker="o", ls="")
        style.key(self.ax, "never drawn", color=style.TRAIN, marker="o", mfc="white", ls="")
        style.key(self.ax, "this sample's tree", color=style.MODEL, lw=2.5)
        style.key(self.ax, "earlier trees", color=style.GREY, alpha=0.4)
        style.legend(self.figure)

    def compute(self, number: int) -> list[Sample]:
        return [self._sample(each) for each in range(max(1, number - GHOSTS), number + 1)]

    def _sample(self, number: int) -> Sample:
        with seeded(number):
            X, y = self.code.bootstrap_sample(*sixteen_houses())
        # The tree sees sizes alone, so that its whole fit can be drawn.
        sizes = [[float(row[0])] for row in X]
        tree = models.fitted(self.code.DecisionTree(max_depth=2), (sizes, list(y)))
        counts = np.array([sizes.count([size]) for size in SIZES])
        fit = models.predictions(tree, GRID[:, None].tolist())
        return Sample(number, counts, fit, tree.root.threshold)

    def draw(self, result: list[Sample]) -> None:
        *earlier, sample = result
        for ghost in earlier:
            self.ax.step(GRID, ghost.fit, color=style.GREY, alpha=0.3, lw=1)
        self.ax.step(GRID, sample.fit, color=style.MODEL, lw=2.5)
        for size, price, count in zip(SIZES, PRICES, sample.counts):
            face = style.TRAIN if count else "white"
            self.ax.plot(size, price, "o", color=style.TRAIN, mfc=face, ms=15 if count > 1 else 7)
            if count > 1:
                self.ax.text(size, price, count, color="white", **CENTRED_BOLD)

    def summary(self, result: list[Sample]) -> str:
        number, counts, _, cut = result[-1]
        question = "asks no question" if cut is None else f"first asks: size ≤ {cut:g}?"
        return (
            f"Sample {number}. Houses drawn once: {sum(counts == 1)}; more than once: "
            f"{sum(counts > 1)}; never: {sum(counts == 0)}. Its depth-2 tree {question}"
        )


def resample() -> None:
    """Draw new samples with your `bootstrap_sample`, and fit your `DecisionTree` to each."""
    show(Resample)
