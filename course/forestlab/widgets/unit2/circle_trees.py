"""A classification tree on the noisy circle: its brakes, and how it changes with the sample."""

from typing import Any, NamedTuple

import numpy as np

from forestlab.data import noisy_circle
from forestlab.widgets.drawing import boundary, models, style
from forestlab.widgets.drawing.models import Errors
from forestlab.widgets.engine.running import Code
from forestlab.widgets.engine.scene import Button, Scene, Slider, Steps, show

NO_LIMIT = "None"
DEPTHS: list[Any] = [*range(1, 13), NO_LIMIT]
TEST_ROWS = 2000

Table = tuple[np.ndarray, np.ndarray]


def samples(number: int = 0) -> tuple[Table, Table]:
    """A training set, and a test set that no sample shares a seed with."""
    return noisy_circle(seed=2 * number), noisy_circle(TEST_ROWS, seed=2 * number + 1)


def grown(code: Code, table: Table, depth: Any = NO_LIMIT, **brakes: Any) -> Any:
    tree = code.CART("gini", max_depth=None if depth == NO_LIMIT else depth, **brakes)
    tree.fit(table[0].copy(), table[1].copy())
    return tree


def percentages(tree: Any, train: Table, test: Table) -> Errors:
    return Errors(*(100 * boundary.accuracy(tree, *table) for table in (train, test)))


def set_up_accuracy(ax: Any) -> None:
    ax.set(ylim=(45, 102), ylabel="accuracy (%)")
    ax.grid(axis="y", color=style.FAINT)
    ax.axhline(85, **boundary.TRUTH)
    style.key(ax, "train", color=style.TRAIN, marker="o")
    style.key(ax, "test", color=style.TEST, marker="s")


class Fit(NamedTuple):
    depth: Any
    fewest: int
    by_depth: list[Errors]
    classes: np.ndarray


class CartOnACircle(Scene):
    needs = ("CART",)
    controls = (
        Slider("max_depth", DEPTHS, start=1),
        Slider("min_samples_leaf", [1, 2, 3, 5, 10, 20, 40], start=1),
    )

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.train, self.test = samples()
        self._scores: dict[tuple[Any, int], Errors] = {}
        self.figure, (self.map, self.curves) = style.figure(2, 3.8, width_ratios=[4, 5])
        boundary.set_up(self.map)
        boundary.key(self.map)
        set_up_accuracy(self.curves)
        self.curves.set(xlim=(-0.4, len(DEPTHS) - 0.4), xlabel="max_depth")
        self.curves.set_xticks(range(len(DEPTHS)), [*map(str, DEPTHS[:-1]), "  None"])
        style.legend(self.figure)

    def compute(self, depth: Any, fewest: int) -> Steps[Fit]:
        for place, other in enumerate(DEPTHS):
            if (other, fewest) not in self._scores:
                tree = grown(self.code, self.train, other, min_samples_leaf=fewest)
                self._scores[other, fewest] = percentages(tree, self.train, self.test)
                yield place / len(DEPTHS)
        tree = grown(self.code, self.train, depth, min_samples_leaf=fewest)
        by_depth = [self._scores[other, fewest] for other in DEPTHS]
        return Fit(depth, fewest, by_depth, boundary.predictions(tree, boundary.GRID))

    def draw(self, result: Fit) -> None:
        boundary.shade(self.map, result.classes)
        boundary.points(self.map, *self.train)
        place = DEPTHS.index(result.depth)
        self.curves.axvline(place, color=style.GREY, lw=1)
        models.plot_errors(self.curves, range(len(DEPTHS)), result.by_depth, lw=2)
        models.mark_errors(self.curves, place, result.by_depth[place], ms=8)

    def summary(self, result: Fit) -> str:
        train, test = result.by_depth[DEPTHS.index(result.depth)]
        return (
            f"max_depth {result.depth}, min_samples_leaf {result.fewest}: "
            f"train accuracy {train:.1f}%, test accuracy {test:.1f}%."
        )


class Pair(NamedTuple):
    depth: Any
    tables: list[Table]
    classes: list[np.ndarray]


class TwoSamples(Scene):
    needs = ("CART",)
    controls = (Slider("max_depth", DEPTHS, start=NO_LIMIT), Button("New samples"))

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.figure, self.maps = style.figure(3, 3.3, sharey=True)
        for ax, title in zip(self.maps, ["one sample", "another sample", "where they disagree"]):
            boundary.set_up(ax)
            ax.set_title(title, fontsize=10)
            ax.label_outer()
        boundary.key(self.maps[0])
        style.legend(self.figure)

    def compute(self, depth: Any, click: int) -> Pair:
        tables = [noisy_circle(seed=2 * click + one) for one in (0, 1)]
        trees = [grown(self.code, table, depth) for table in tables]
        return Pair(depth, tables, [boundary.predictions(tree, boundary.GRID) for tree in trees])

    def draw(self, result: Pair) -> None:
        for ax, table, classes in zip(self.maps, result.tables, result.classes):
            boundary.shade(ax, classes)
            boundary.points(ax, *table, size=3)
        differ = np.not_equal(*result.classes).reshape(boundary.SIDE, -1)
        look = {"cmap": "Greys", "vmin": 0, "vmax": 1.5, "interpolation": "nearest"}
        self.maps[2].imshow(differ, extent=(-1, 1, -1, 1), origin="lower", **look)

    def summary(self, result: Pair) -> str:
        share = np.not_equal(*result.classes).mean()
        return f"max_depth {result.depth}: the two trees disagree on {share:.0%} of the square."


def cart_on_a_circle() -> None:
    """Fit your `CART` to the noisy circle, with two of its brakes on sliders."""
    show(CartOnACircle)


def two_samples() -> None:
    """Fit your `CART` to two samples of the same circle, and see where the trees disagree."""
    show(TwoSamples)
