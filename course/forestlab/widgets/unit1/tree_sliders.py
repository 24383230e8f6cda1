"""A tree's two brakes on sliders: its fit, and train and test RMSE by depth."""

from abc import abstractmethod
from typing import Any, NamedTuple

import numpy as np

from forestlab.data import noisy_sine, town
from forestlab.data.houses import Table
from forestlab.widgets.drawing import models, style
from forestlab.widgets.drawing.models import DEPTHS, TEST_ROWS, Errors
from forestlab.widgets.engine.running import Code
from forestlab.widgets.engine.scene import Scene, Slider, Steps, show


class Fit(NamedTuple):
    depth: int
    min_split: int
    by_depth: list[Errors]
    shown: Any  # what `look_at` made of the tree


class TreeSliders(Scene):
    """A scene that plots RMSE by depth on the right. A subclass adds the data and the left half."""

    needs = ("DecisionTree",)
    remember = ("find_best_split",)
    controls = (
        Slider("max_depth", DEPTHS, start=1),
        Slider("min_samples_split", range(2, 41), start=2),
    )
    decimals: int

    def __init__(self, code: Code, train: Table, test: Table) -> None:
        super().__init__(code)
        self.train, self.test = train, test
        self._errors: dict[tuple[int, int], Errors] = {}
        self.figure, (self.left, self.right) = style.figure(2, width_ratios=[5, 4])
        self.right.set(xlim=(0.6, 10.4), xticks=DEPTHS, xlabel="max_depth")
        self.right.grid(axis="y", color=style.FAINT)
        style.key(self.left, "train", color=style.TRAIN, marker="o")
        style.key(self.left, "test", color=style.TEST, marker="s")

    @abstractmethod
    def look_at(self, tree: Any) -> Any:
        """The predictions that the left half shows."""

    def compute(self, depth: int, min_split: int) -> Steps[Fit]:
        for other in DEPTHS:
            if (other, min_split) not in self._errors:
                tree = self._tree(other, min_split)
                self._errors[other, min_split] = models.errors(tree, self.train, self.test)
                yield other / len(DEPTHS)
        by_depth = [self._errors[other, min_split] for other in DEPTHS]
        return Fit(depth, min_split, by_depth, self.look_at(self._tree(depth, min_split)))

    def _tree(self, depth: int, min_split: int) -> Any:
        tree = self.code.DecisionTree(max_depth=depth, min_samples_split=min_split)
        return models.fitted(tree, self.train)

    def draw(self, result: Fit) -> None:
        self.right.axvline(result.depth, color=style.GREY, lw=1)
        models.plot_errors(self.right, DEPTHS, result.by_depth, lw=2)
        models.mark_errors(self.right, result.depth, result.by_depth[result.depth - 1], ms=8)

    def summary(self, result: Fit) -> str:
        train, test = result.by_depth[result.depth - 1]
        best = min(DEPTHS, key=lambda depth: result.by_depth[depth - 1].test)
        return (
            f"max_depth {result.depth}, min_samples_split {result.min_split}: "
            f"train RMSE {train:.{self.decimals}f}, test RMSE {test:.{self.decimals}f}. "
            f"Test RMSE is lowest at depth {best}."
        )


class TreeOnAWave(TreeSliders):
    decimals = 3
    grid = np.linspace(0, 2 * np.pi, 800)

    def __init__(self, code: Code) -> None:
        super().__init__(code, noisy_sine(), noisy_sine(TEST_ROWS, seed=1))
        self.left.plot(*self.train, "o", color=style.TRAIN, ms=4, alpha=0.7, mew=0)
        self.left.plot(self.grid, np.sin(self.grid), "--", color=style.GREY, label="true wave")
        self.left.set(xlim=(0, 2 * np.pi), ylim=(-2, 2), xlabel="x (radians)", ylabel="y")
        self.right.set(ylim=(0, 0.6), ylabel="RMSE (units of y)")
        style.key(self.left, "your tree", color=style.MODEL, lw=2)
        style.legend(self.figure)

    def look_at(self, tree: Any) -> np.ndarray:
        return models.predictions(tree, self.grid[:, None].tolist())

    def draw(self, result: Fit) -> None:
        super().draw(result)
        self.left.step(self.grid, result.shown, where="mid", color=style.MODEL, lw=2)


class TreeOnTheTown(TreeSliders):
    decimals = 1
    dots = 150  # of the test houses, so that they do not bury the training houses

    def __init__(self, code: Code) -> None:
        super().__init__(code, town(), town(TEST_ROWS, seed=1))
        self.left.axline((0, 0), slope=1, ls="--", lw=1, color=style.GREY, label="exactly right")
        self.left.set(xlim=(0, 330), xlabel="true price (thousands)")
        self.left.set(ylim=(0, 330), ylabel="predicted price (thousands)")
        self.right.set(ylim=(0, 55), ylabel="RMSE (thousands)")
        style.legend(self.figure)

    def look_at(self, tree: Any) -> list[np.ndarray]:
        return [models.predictions(tree, X) for X in (self.train[0], self.test[0][: self.dots])]

    def draw(self, result: Fit) -> None:
        super().draw(result)
        train, test = result.shown
        self.left.plot(self.test[1][: self.dots], test, "s", color=style.TEST, ms=3.5, mew=0)
        self.left.plot(self.train[1], train, "o", color=style.TRAIN, ms=4, mew=0, alpha=0.8)


def tree_on_a_wave() -> None:
    """Fit your `DecisionTree` to a noisy sine wave, with its two brakes on sliders."""
    show(TreeOnAWave)


def tree_on_the_town() -> None:
    """Fit your `DecisionTree` to 150 houses, with its two brakes on sliders."""
    show(TreeOnTheTown)
