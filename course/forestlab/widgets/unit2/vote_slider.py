"""The boundary on the noisy circle, as more and more trees vote."""

from typing import NamedTuple

import numpy as np

from forestlab import data
from forestlab.widgets.drawing import boundary, style
from forestlab.widgets.engine.running import Code
from forestlab.widgets.engine.scene import Scene, Slider, Steps, show

SIZES = [1, 3, 5, 9, 15, 25, 51, 101]  # odd, so that no vote is tied
TEST_ROWS = 2000


class Vote(NamedTuple):
    trees: int
    classes: np.ndarray  # on boundary.GRID
    train: float
    test: float


class ForestOnTheCircle(Scene):
    needs = ("RandomForest",)
    controls = (Slider("n_estimators", SIZES, start=1),)

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.X, self.y = data.noisy_circle()
        X_test, self.y_test = data.noisy_circle(TEST_ROWS, seed=1)
        self.asked = np.vstack([self.X, X_test, boundary.GRID])
        self.votes: list[Vote] = []
        self.figure, (self.map, self.curve) = style.figure(2, height=3.9, width_ratios=[4, 5])
        boundary.set_up(self.map)
        boundary.key(self.map)
        self.curve.set(xscale="log", xlim=(0.85, 120), xlabel="n_estimators (log scale)")
        self.curve.set(ylim=(55, 102), ylabel="accuracy (%)")
        self.curve.set_xticks(SIZES, map(str, SIZES))
        self.curve.minorticks_off()
        self.curve.grid(axis="y", color=style.FAINT)
        style.key(self.curve, "train", color=style.TRAIN, marker="o")
        style.key(self.curve, "test", color=style.TEST, marker="s")
        style.legend(self.figure)

    def compute(self, trees: int) -> Steps[list[Vote]]:
        wanted = SIZES.index(trees) + 1
        for size in SIZES[len(self.votes) : wanted]:
            self.votes.append(self.vote(size))
            yield size / trees
        return self.votes[:wanted]

    def vote(self, size: int) -> Vote:
        forest = self.code.RandomForest(n_estimators=size, criterion="gini", random_state=0)
        forest.fit(self.X.copy(), self.y.copy())
        classes = boundary.predictions(forest, self.asked)
        train, test, grid = np.split(classes, [len(self.y), len(self.y) + TEST_ROWS])
        return Vote(
            size, grid, float(np.mean(train == self.y)), float(np.mean(test == self.y_test))
        )

    def draw(self, result: list[Vote]) -> None:
        boundary.shade(self.map, result[-1].classes)
        boundary.points(self.map, self.X, self.y)
        sizes = [vote.trees for vote in result]
        self.curve.plot(sizes, [100 * vote.train for vote in result], "o-", color=style.TRAIN)
        self.curve.plot(sizes, [100 * vote.test for vote in result], "s-", color=style.TEST)

    def summary(self, result: list[Vote]) -> str:
        last = result[-1]
        return (
            f"n_estimators {last.trees}: train accuracy {last.train:.0%}, test accuracy "
            f"{last.test:.0%}. With 15% of the labels flipped, the true circle scores about 85%."
        )


def forest_on_the_circle() -> None:
    """Add trees to your `RandomForest`, and watch its boundary."""
    show(ForestOnTheCircle)
