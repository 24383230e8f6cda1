"""A forest against a lone tree: train and test RMSE by depth and by number of trees."""

from typing import NamedTuple

from forestlab.data import town
from forestlab.runtime.guard import seeded
from forestlab.widgets.drawing import models, style
from forestlab.widgets.drawing.models import DEPTHS, TEST_ROWS, Errors
from forestlab.widgets.engine.running import SEED, Code
from forestlab.widgets.engine.scene import Scene, Slider, Steps, show

LONE = {"ls": (0, (3, 2)), "lw": 1.3}
FOREST = {"lw": 2.5}
# Each is ten real forests, one for each depth, so the steps widen where the curve is flat.
SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50)


class Comparison(NamedTuple):
    depth: int
    trees: int
    lone_by_depth: list[Errors]
    by_depth: list[Errors]
    by_size: dict[int, Errors]


class ForestOnTheTown(Scene):
    needs = ("RandomForestRegressor", "DecisionTree")
    remember = ("find_best_split", "DecisionTree")
    controls = (Slider("max_depth", DEPTHS, start=1), Slider("n_estimators", SIZES, start=5))

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.train, self.test = town(), town(TEST_ROWS, seed=1)
        self.lone: list[Errors] = []
        self.known: dict[tuple[int, int], Errors] = {}  # by depth and number of trees
        self.figure, (self.left, self.right) = style.figure(2, height=3.6, sharey=True)
        self.left.set(xlim=(0.6, 10.4), xticks=DEPTHS, xlabel="max_depth")
        self.left.set(ylim=(0, 49.9), ylabel="RMSE (thousands)")
        self.right.set(xlim=(-1, 52), xticks=[1, 10, 20, 30, 40, 50], xlabel="n_estimators")
        for ax in (self.left, self.right):
            ax.grid(axis="y", color=style.FAINT)
        for name, colour, marker in [("test", style.TEST, "s"), ("train", style.TRAIN, "o")]:
            look = {"color": colour, "marker": marker}
            style.key(self.left, f"lone tree, {name}", **look, **LONE, mfc="white")
            style.key(self.left, f"forest, {name}", **look, **FOREST)
        style.legend(self.figure)

    def compute(self, depth: int, trees: int) -> Steps[Comparison]:
        for other in DEPTHS[len(self.lone) :]:
            tree = models.fitted(self.code.DecisionTree(max_depth=other), self.train)
            self.lone.append(models.errors(tree, self.train, self.test))
            yield 0
        sizes = SIZES[: SIZES.index(trees) + 1]
        wanted = [*((depth, size) for size in sizes), *((other, trees) for other in DEPTHS)]
        for done, (other, size) in enumerate(wanted):
            if (other, size) not in self.known:
                with seeded(SEED):
                    forest = self.code.RandomForestRegressor(n_estimators=size, max_depth=other)
                    errors = models.errors(models.fitted(forest, self.train), self.train, self.test)
                self.known[other, size] = errors
                yield done / len(wanted)
        by_depth = [self.known[other, trees] for other in DEPTHS]
        by_size = {size: self.known[depth, size] for size in sizes}
        return Comparison(depth, trees, self.lone, by_depth, by_size)

    def draw(self, result: Comparison) -> None:
        depth, trees, lone_by_depth, by_depth, by_size = result
        lone, forest = lone_by_depth[depth - 1], by_size[trees]
        models.plot_errors(self.left, DEPTHS, lone_by_depth, **LONE)
        models.plot_errors(self.left, DEPTHS, by_depth, **FOREST)
        models.plot_errors(self.right, [1, 50], [lone, lone], **LONE)
        models.plot_errors(self.right, list(by_size), list(by_size.values()), **FOREST)
        for ax, x in [(self.left, depth), (self.right, trees)]:
            ax.axvline(x, color=style.GREY, lw=1, zorder=1)
            models.mark_errors(ax, x, lone, ms=6, mfc="white")
            models.mark_errors(ax, x, forest, ms=8)
        style.caption(self.left, f"Every depth, with n_estimators = {trees}")
        style.caption(self.right, f"Adding trees, with max_depth = {depth}")

    def summary(self, result: Comparison) -> str:
        lone, forest = result.lone_by_depth[result.depth - 1], result.by_size[result.trees]
        return (
            f"max_depth {result.depth}, n_estimators {result.trees}. "
            f"Forest: train RMSE {forest.train:.1f}, test RMSE {forest.test:.1f}. "
            f"Lone tree: train RMSE {lone.train:.1f}, test RMSE {lone.test:.1f}."
        )


def forest_on_the_town() -> None:
    """Set your `RandomForestRegressor` against your lone `DecisionTree` on 150 houses."""
    show(ForestOnTheTown)
