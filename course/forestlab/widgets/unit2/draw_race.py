"""Columns drawn for each tree, for each split or not at all, on two tables of fifty columns."""

from typing import TYPE_CHECKING, Any

import numpy as np

from forestlab import data
from forestlab.widgets.drawing import style
from forestlab.widgets.drawing.boundary import predictions
from forestlab.widgets.engine.picture import PictureCode, picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TREES, DRAWN, ROWS, TEST_ROWS = 20, 7, 300, 1000
TABLES = {"junk": data.friedman_with_junk, "copies": data.friedman_with_copies}
BAGGING, PER_TREE, PER_SPLIT = "all columns (bagging)", "7 for each tree", "7 for each split"
LOOKS = {BAGGING: (style.INK, ":"), PER_TREE: (style.ACCENT, "--"), PER_SPLIT: (style.MODEL, "-")}


class Race:
    """Three forests on one table, grown a tree at a time."""

    def __init__(self, forest: Any, table: str, seed: int = 0) -> None:
        self.forest, self.rng = forest, np.random.default_rng(seed)
        self.X, self.y = map(np.array, TABLES[table](ROWS, seed))
        self.X_test, self.y_test = map(np.array, TABLES[table](TEST_ROWS, seed + 1000))
        self.misses: dict[str, list[np.ndarray]] = {way: [] for way in LOOKS}

    def add_a_tree(self, way: str) -> None:
        columns = np.arange(self.X.shape[1])
        if way == PER_TREE:
            columns = self.rng.choice(columns, DRAWN, replace=False)
        one = self.forest(
            n_estimators=1,
            max_features=DRAWN if way == PER_SPLIT else len(columns),
            random_state=int(self.rng.integers(2**31)),
            min_samples_leaf=3,  # to save time
        )
        one.fit(self.X[:, columns], self.y.copy())
        self.misses[way].append(predictions(one, self.X_test[:, columns]) - self.y_test)

    def errors(self, way: str) -> np.ndarray:
        """Test RMSE of 1, 2, ... trees, pooled over every way to pick them so no pick is lucky."""
        misses = np.array(self.misses[way])
        products = misses @ misses.T / TEST_ROWS
        alone = np.eye(len(misses), dtype=bool)
        shared = products[~alone].mean()
        return np.sqrt(shared + (products[alone].mean() - shared) / np.arange(1, len(misses) + 1))


@picture("RandomForest")
def per_tree_or_per_split(code: PictureCode) -> tuple["Figure", str]:
    """Race three ways of giving columns to the trees of your `RandomForest`."""
    races = {table: Race(code.RandomForest, table) for table in TABLES}
    for race, way in code.steps([(race, way) for race in races.values() for way in LOOKS] * TREES):
        race.add_a_tree(way)

    fig, axes = style.figure(2, height=3.6, sharey=True)
    endings = []
    for ax, (table, race) in zip(axes, races.items()):
        for way, (colour, line) in LOOKS.items():
            label = way if ax is axes[0] else None
            ax.plot(range(1, TREES + 1), race.errors(way), line, color=colour, lw=2, label=label)
        ax.set(title=f"among {table}", xlabel="trees", xticks=[1, 5, 10, 15, 20])
        ax.grid(axis="y", color=style.FAINT)
        scores = ", ".join(f"{race.errors(way)[-1]:.1f} with {way}" for way in LOOKS)
        endings.append(f"Among {table}: {scores}.")
    axes[0].set(ylabel="test RMSE (units of the target)", ylim=(0, None))
    style.legend(fig)
    return fig, f"Test RMSE of {TREES} trees. {' '.join(endings)}"
