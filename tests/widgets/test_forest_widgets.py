"""The widgets of unit 2's forest show what the learner's own code gives."""

import html
import re

import numpy as np
import pytest

from forestlab import data
from forestlab.widgets.engine.frames import Frames
from forestlab.widgets.unit2 import out_of_bag
from forestlab.widgets.unit2.correlation_slider import FormulaAgainstSimulation
from forestlab.widgets.unit2.vote_slider import TEST_ROWS, ForestOnTheCircle


def summary(scene, *setting):
    frames = Frames(scene)
    list(frames.make(setting, 60))
    return html.unescape(re.search('alt="(.*?)"', frames.ready[setting])[1])


def test_the_formula_is_theirs_even_when_it_is_wrong(notebook, define):
    assert "formula gives 36.0" in summary(FormulaAgainstSimulation, 0.2, 5)
    define("def variance_of_average(rho, sigma, n_trees): return sigma**2 / n_trees")
    assert "formula gives 20.0" in summary(FormulaAgainstSimulation, 0.2, 5)


def test_the_vote_is_that_of_their_own_forest(notebook, define):
    define("""
        class RandomForest(RandomForest):
            def predict(self, X):
                return np.max([tree.predict(X) for tree in self.trees], axis=0)
    """)
    X, y = data.noisy_circle(TEST_ROWS, seed=1)
    votes = notebook["RandomForest"](5, "gini", random_state=0).fit(*data.noisy_circle()).predict(X)
    assert f"test accuracy {np.mean(votes == y):.0%}" in summary(ForestOnTheCircle, 5)


def test_an_importance_of_the_wrong_shape_is_explained(reference, monkeypatch):
    monkeypatch.setattr(reference, "impurity_importance", lambda forest, n_features: 1.0)
    houses = data.houses_with_garages(20)
    with pytest.raises(ValueError, match="impurity_importance must return one number for each"):
        out_of_bag.importances(reference, out_of_bag.grown(reference, houses, 1), houses)
