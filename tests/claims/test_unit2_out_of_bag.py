"""What 06_out_of_bag says about its results is true."""

import numpy as np
import pytest
from pytest import approx
from sklearn.ensemble import RandomForestRegressor

from forestlab import data
from forestlab.widgets.unit2 import out_of_bag

SIZE, GARAGE, LOTTERY, COIN = range(4)
TEST = data.houses_with_garages(1000, seed=1)


@pytest.fixture(scope="module")
def towns(reference):
    """The lesson's houses and forest, and then others like them."""
    found = []
    for seed in 0, 2, 3:
        houses = data.houses_with_garages(seed=seed)
        found.append((houses, out_of_bag.grown(reference, houses, seed=seed)))
    return found


def test_the_tiny_forest(reference):
    tiny, X, y = data.tiny_forest()
    assert reference.oob_predictions(tiny, X) == approx([np.nan, 160, 100, 180], nan_ok=True)
    assert reference.oob_error(tiny, X, y) == approx(52.92, abs=0.005)
    assert reference.impurity_importance(tiny, 2) == approx(np.array([10_000, 14_400]) / 24_400)
    for garages, error in ([1, 1, 0, 0], 52.92), ([0, 0, 1, 1], 40):
        shuffled = np.column_stack([X[:, 0], garages])
        assert reference.oob_error(tiny, shuffled, y) == approx(error, abs=0.005)
    for tree, rows, credit in zip(tiny.trees, tiny.samples, [6400, 14_400, 3600]):
        assert 4 * reference.best_split(X[rows], y[rows])[2] == approx(credit)
        assert ((tree.predict(X[rows]) - y[rows]) ** 2).sum() == 4 * tree.root.impurity - credit


def test_the_out_of_bag_error_runs_high_and_then_comes_close(reference, towns):
    few, twenty, many = (
        [
            out_of_bag.scores(
                reference,
                out_of_bag.grown(reference, houses, size, forest.random_state),
                houses,
                TEST,
            )
            for houses, forest in towns
        ]
        for size in (5, 20, out_of_bag.TREES)
    )
    assert all(scores.out_of_bag > scores.test for scores in few)
    assert [scores.unjudged for scores in few] == approx([10] * len(towns), abs=5)
    assert max(scores.unjudged for scores in twenty) < 0.5
    gaps = [scores.out_of_bag / scores.test - 1 for scores in many]
    assert np.abs(gaps).max() < 0.1
    assert min(gaps) < 0 < max(gaps)
    assert np.mean([third.test / whole.test for third, whole in zip(twenty, many)]) < 1.04
    assert all(scores.train < scores.test / 2 for scores in many)


def test_only_impurity_importance_prefers_the_lottery_to_the_garage(reference, towns):
    for seed, (houses, forest) in enumerate(towns):
        impurity, permutation = out_of_bag.importances(reference, forest, houses, seed).values()
        assert np.argsort(-impurity).tolist() == [SIZE, LOTTERY, GARAGE, COIN]
        assert impurity[LOTTERY] > 4 * impurity[COIN]
        assert np.argsort(-permutation)[:2].tolist() == [SIZE, GARAGE]
        assert permutation[[LOTTERY, COIN]] == approx([0, 0], abs=0.06 * permutation[SIZE])


def test_large_leaves_take_much_of_the_lotterys_credit_away(reference, towns):
    for houses, deep in towns:
        forest = out_of_bag.grown(reference, houses, min_samples_leaf=20)
        before, after = (reference.impurity_importance(f, 4)[LOTTERY] for f in (deep, forest))
        assert after < 0.6 * before


def test_a_copied_column_looks_less_important(reference):
    for seed in range(5):
        X, y = data.houses_with_garages(seed=seed)
        rng, rises = np.random.default_rng(seed), []
        for table in X[:, [SIZE, GARAGE]], X[:, [SIZE, GARAGE, SIZE]]:
            forest = reference.RandomForest(10, max_features=2, random_state=seed, max_depth=4)
            forest.fit(table, y)
            rises.append(reference.permutation_importance(forest, table, y, rng)[SIZE])
        assert rises[1] < 0.8 * rises[0]


def test_the_error_and_the_importances_are_close_to_scikit_learns(reference, towns):
    ratios = []
    for houses, forest in towns:
        settings = {"max_features": 1, "oob_score": True, "random_state": 0}
        theirs = RandomForestRegressor(len(forest.trees), **settings).fit(*houses)
        error = np.sqrt(np.mean((theirs.oob_prediction_ - houses[1]) ** 2))
        ratios.append(reference.oob_error(forest, *houses) / error)
        ours = reference.impurity_importance(forest, 4)
        assert ours == approx(theirs.feature_importances_, abs=0.05)
    assert np.mean(ratios) == approx(1, abs=0.03)
