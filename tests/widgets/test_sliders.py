"""Each slider shows what a direct call of the learner's code gives."""

import html
import math
import random
import re

import numpy as np
import pytest

from forestlab.data import noisy_sine, sixteen_houses, town
from forestlab.notebook import reference
from forestlab.widgets.drawing.models import TEST_ROWS
from forestlab.widgets.engine.frames import Frames
from forestlab.widgets.engine.panel import Panel
from forestlab.widgets.unit1.forest_sliders import ForestOnTheTown
from forestlab.widgets.unit1.resample_button import Resample
from forestlab.widgets.unit1.threshold_slider import DragTheThreshold
from forestlab.widgets.unit1.tree_sliders import TreeOnAWave, TreeOnTheTown
from forestlab.widgets.unit1.variance_slider import DragAValue


def summary(scene, *setting):
    frames = Frames(scene)
    list(frames.make(setting, 60))
    return html.unescape(re.search('alt="(.*?)"', frames.ready[setting])[1])


def errors(model, data, decimals=1):
    train, test = data(), data(TEST_ROWS, seed=1)
    random.seed(0)
    np.random.seed(0)
    model.fit(*train)
    train, test = (math.dist(model.predict(X), y) / len(y) ** 0.5 for X, y in (train, test))
    return f"train RMSE {train:.{decimals}f}, test RMSE {test:.{decimals}f}"


def test_dragging_a_value_shows_their_variance(notebook):
    assert "variance is 11.14" in summary(DragAValue, 1.0)


def test_dragging_the_threshold_shows_both_means_and_their_reduction(notebook):
    text = summary(DragTheThreshold, 1200)
    assert re.findall(r"[\d.]*\d", text) == ["1200", "3", "56.7", "3", "160.0", "98"]


@pytest.mark.parametrize(
    "scene, data, decimals", [(TreeOnAWave, noisy_sine, 3), (TreeOnTheTown, town, 1)]
)
def test_tree_sliders_equal_a_direct_fit(notebook, scene, data, decimals):
    tree = notebook["DecisionTree"](max_depth=7, min_samples_split=12)
    assert errors(tree, data, decimals) in summary(scene, 7, 12)


def test_forest_sliders_equal_a_direct_fit(notebook):
    forest = notebook["RandomForestRegressor"](n_estimators=3, max_depth=6)
    text = summary(ForestOnTheTown, 6, 3)
    assert f"Forest: {errors(forest, town)}" in text
    assert f"Lone tree: {errors(notebook['DecisionTree'](max_depth=6), town)}" in text


OTHER_FORESTS = {
    "median": "def predict(self, X): return np.median([t.predict(X) for t in self.trees], axis=0)",
    "trimmed": """def predict(self, X):
        votes, cut = np.sort([t.predict(X) for t in self.trees], axis=0), len(self.trees) // 6
        return votes[cut : len(votes) - cut].mean(axis=0)""",
    "row by row": """def predict(self, X):
        return [mean([t.predict([r])[0] for t in self.trees]) for r in X]""",
    "from the roots": """def predict(self, X):
        return [max(predict_row(t.root, r) for t in self.trees) for r in X]""",
    "weighted in fit": """def fit(self, X, y):
        super().fit(X, y)
        self.weights = [root_mean_squared_error(y, t.predict(X)) ** -4 for t in self.trees]
    def predict(self, X):
        return np.average([t.predict(X) for t in self.trees], axis=0, weights=self.weights)""",
    "changes its trees": """def fit(self, X, y):
        for tree in super().fit(X, y).trees:
            tree.root.threshold *= 1.2""",
    "changes their answers": """def predict(self, X):
        total = self.trees[0].predict(X)
        for tree in self.trees[1:]:
            total[:] = np.add(total, tree.predict(X))
        return np.divide(total, len(self.trees))""",
    "a subclass of the tree": """def fit(self, X, y):
        class Damped(DecisionTree):
            def grow(self, X, y, depth): return super().grow(X, y, depth + 1)
        samples = [bootstrap_sample(X, y) for _ in range(self.n_estimators)]
        self.trees = [Damped(self.max_depth).fit(*sample) for sample in samples]""",
}


@pytest.mark.parametrize("kind", OTHER_FORESTS)
def test_the_numbers_are_those_of_their_own_forest_however_it_works(notebook, define, kind):
    define(f"class RandomForestRegressor(RandomForestRegressor):\n    {OTHER_FORESTS[kind]}")
    forest = notebook["RandomForestRegressor"](n_estimators=6, max_depth=4)
    assert f"Forest: {errors(forest, town)}" in summary(ForestOnTheTown, 4, 6)


def test_forests_that_differ_in_size_share_their_trees(notebook, define):
    define("""
        fits = []
        class DecisionTree(DecisionTree):
            def fit(self, X, y):
                fits.append(self.max_depth)
                return super().fit(X, y)
    """)
    summary(ForestOnTheTown, 2, 4)
    assert notebook["fits"].count(2) == 1 + 4


@pytest.mark.parametrize("draw", ["random.randrange(4)", "numpy.random.randint(4)"])
def test_a_split_search_that_draws_random_numbers_is_not_remembered(notebook, define, draw):
    define(f"""
        import random, numpy
        search = find_best_split
        def find_best_split(X, y, feature_indices=None):
            return search(X, y, [{draw}])
    """)
    tree = notebook["DecisionTree"](max_depth=5)
    assert errors(tree, town) in summary(TreeOnTheTown, 5, 2)


def test_each_click_draws_a_new_sample(notebook):
    panel = Panel(Resample)
    for number in (2, 3):
        panel.controls[0].click()
        random.seed(number)
        X, _ = notebook["bootstrap_sample"](*sixteen_houses())
        assert f"Sample {number}." in panel.picture.value
        assert f"never: {16 - len(set(map(tuple, X)))}." in panel.picture.value


def test_a_frame_holds_nothing_of_the_one_before(notebook):
    used, fresh = Frames(DragTheThreshold), Frames(DragTheThreshold)
    for frames, threshold in [(used, 600), (used, 1200), (fresh, 1200)]:
        list(frames.make((threshold,), 60))
    assert used.ready[1200,] == fresh.ready[1200,]


def test_trees_that_differ_in_their_brakes_share_their_split_searches(notebook, define):
    define("""
        searches, search = [], find_best_split
        def find_best_split(X, *args, **kwargs):
            searches.append(len(X))
            return search(X, *args, **kwargs)
    """)
    summary(TreeOnTheTown, 5, 2)
    assert notebook["searches"].count(150) == 1


def test_carried_trees_share_their_split_searches_too(notebook, define):
    define("""
        searches, search = [], find_best_split
        def find_best_split(X, *args, **kwargs):
            searches.append(len(X))
            return search(X, *args, **kwargs)
    """)
    notebook.update(reference.load(["DecisionTree"], notebook))
    assert notebook["DecisionTree"].fit.__globals__ is not notebook
    summary(TreeOnTheTown, 5, 2)
    assert notebook["searches"].count(150) == 1
