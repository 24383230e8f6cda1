"""Each slider of unit 2 shows what a direct call of the learner's code gives."""

import numpy as np
import pytest

from forestlab.data import noisy_circle, noisy_sine
from forestlab.widgets.drawing import boundary
from forestlab.widgets.engine.frames import Frames
from forestlab.widgets.unit2 import bias_variance
from forestlab.widgets.unit2.boosting import BoostingRounds
from forestlab.widgets.unit2.circle_trees import CartOnACircle, TwoSamples
from forestlab.widgets.unit2.correlation_slider import FormulaAgainstSimulation
from forestlab.widgets.unit2.mix_slider import DragTheMix
from forestlab.widgets.unit2.pruning import DragThePrice
from forestlab.widgets.unit2.vote_slider import ForestOnTheCircle

TRAIN, TEST = noisy_circle(), noisy_circle(2000, seed=1)


@pytest.fixture
def frame(notebook):
    def make(scene, *setting):
        frames = Frames(scene)
        list(frames.make(setting, 60))
        return frames.ready[setting]

    return make


def accuracies(predict, form=".1%"):
    train, test = (np.mean(predict(X) == y) for X, y in (TRAIN, TEST))
    return f"train accuracy {train:{form}}, test accuracy {test:{form}}"


def test_the_mix(frame):
    assert "gini is 0.375, and your entropy is 0.811" in frame(DragTheMix, 5)


def test_cart_on_a_circle(frame, reference):
    tree = reference.CART("gini", max_depth=6, min_samples_leaf=3).fit(*TRAIN)
    assert accuracies(tree.predict) in frame(CartOnACircle, 6, 3)


def test_two_samples(frame, reference):
    trees = [reference.CART("gini", max_depth=5).fit(*noisy_circle(seed=seed)) for seed in (4, 5)]
    share = np.mean(trees[0].predict(boundary.GRID) != trees[1].predict(boundary.GRID))
    assert f"disagree on {share:.0%}" in frame(TwoSamples, 5, 2)


def test_bias_and_variance(frame, reference):
    tables = [map(np.array, noisy_sine(200, seed=seed)) for seed in range(20)]
    grid = bias_variance.GRID
    fits = [reference.CART(max_depth=7).fit(*table).predict(grid[:, None]) for table in tables]
    bias, variance = np.mean((np.mean(fits, 0) - np.sin(grid)) ** 2), np.var(fits, 0).mean()
    assert f"bias {bias:.3f}, variance {variance:.3f}" in frame(bias_variance.BiasAndVariance, 7)


def test_the_price_of_a_leaf(frame, reference):
    tree = reference.PrunedTree(0.005, criterion="gini").fit(*TRAIN)
    assert accuracies(tree.predict) in frame(DragThePrice, 0.005)


def test_the_formula(frame):
    assert "formula gives 44.0" in frame(FormulaAgainstSimulation, 0.3, 5)


def test_the_vote(frame, reference):
    forest = reference.RandomForest(5, criterion="gini", random_state=0).fit(*TRAIN)
    assert accuracies(forest.predict, ".0%") in frame(ForestOnTheCircle, 5)


def test_boosting(frame, reference):
    X, y = map(np.array, noisy_sine(60))
    model = reference.BoostedTrees(n_estimators=20, learning_rate=0.3, max_depth=2).fit(X, y)
    rmse = np.sqrt(np.mean((model.predict(X) - y) ** 2))
    assert f"train RMSE {rmse:.3f}" in frame(BoostingRounds, 20, 0.3)
