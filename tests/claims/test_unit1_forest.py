"""What 05_forest says about its results is true."""

import numpy as np
from pytest import approx

from forestlab import data
from forestlab.runtime.guard import seeded
from forestlab.widgets.drawing import models, trials
from forestlab.widgets.unit1 import averaging

HOUSES, NEW_HOUSES = data.sixteen_houses(), data.five_new_houses()
TOWN, REST_OF_TOWN = data.town(), data.town(models.TEST_ROWS, seed=1)


def fitted_forest(reference, table, seed, **settings):
    with seeded(seed):
        return models.fitted(reference.RandomForestRegressor(**settings), table)


def test_the_worked_example_and_the_mansion(reference):
    for seed in range(30):
        forest = fitted_forest(reference, HOUSES, seed, n_estimators=20)
        assert forest.predict([[575, 1], [1950, 4]]) == approx([55, 194], abs=7)
        largest, *mansions = forest.predict([[2000, 4], [3000, 4], [10_000, 4]])
        assert mansions == [largest, largest]
        assert largest <= max(HOUSES[1])


def test_the_lone_tree_nearly_always_wins_the_first_race(reference):
    lone = models.errors(models.fitted(trials.lone_tree(reference), HOUSES), HOUSES, NEW_HOUSES)
    with seeded(0):
        forests = [
            trials.held_out_rmse(trials.small_forest(reference), HOUSES, NEW_HOUSES)
            for _ in range(100)
        ]
    assert lone == approx((0, 4.8), abs=0.05)
    assert np.mean(forests) == approx(8, abs=0.6)
    assert np.mean(np.greater(forests, lone.test)) > 0.9


def test_the_forest_wobbles_less_and_lies_closer_to_the_wave(reference):
    grid = averaging.WAVE_X[:, None].tolist()
    for seed in range(10):
        with seeded(seed):
            tree, forest = (
                trials.fit_and_predict(model, data.noisy_sine(), grid)
                for model in averaging.wave_models(reference)
            )
        assert averaging.distance_from_wave(forest) < averaging.distance_from_wave(tree)
        assert abs(np.diff(forest)).sum() < abs(np.diff(tree)).sum()


def errors_by_size(forest):
    """Test RMSE in the town of the forest's first tree, its first two, and so on."""
    totals = np.cumsum([tree.predict(REST_OF_TOWN[0]) for tree in forest.trees], axis=0)
    return [models.rmse(REST_OF_TOWN, total / size) for size, total in enumerate(totals, 1)]


def test_in_the_town_the_tree_overfits_and_the_forest_does_not(reference):
    trees = [models.fitted(reference.DecisionTree(depth), TOWN) for depth in models.DEPTHS]
    train, test = zip(*(models.errors(tree, TOWN, REST_OF_TOWN) for tree in trees))
    assert list(train) == sorted(train, reverse=True)
    assert min(test) == approx(33, abs=0.5)
    assert min(test[0], test[-1]) > min(test) + 3

    forests_of_one = []
    for seed in range(3):
        middling, deep = (
            fitted_forest(reference, TOWN, seed, n_estimators=50, max_depth=depth)
            for depth in (5, 10)
        )
        errors = errors_by_size(deep)
        assert errors[-1] == approx(29, abs=1.2)
        assert errors[-1] == approx(errors_by_size(middling)[-1], abs=1)
        assert errors[0] - errors[9] > 0.7 * (errors[0] - errors[-1])
        assert errors[-1] < min(errors) + 0.7
        forests_of_one += [models.errors(tree, TOWN, REST_OF_TOWN).test for tree in deep.trees]
    assert np.mean(np.greater(forests_of_one, test[-1])) > 0.7
