"""What 06_reflections says about its experiments is true."""

from functools import partial

import numpy as np
import pytest
from pytest import approx

from forestlab import data
from forestlab.runtime.guard import seeded
from forestlab.widgets.drawing import models
from forestlab.widgets.drawing.trials import fit_and_predict, held_out_rmse, lone_tree, small_forest
from forestlab.widgets.unit1 import feature_trials, jump_trials, noise_trials

HOUSES, NEW_HOUSES = data.sixteen_houses(), data.five_new_houses()


def means(runs):
    return [np.mean(results) for results in runs.values()]


def test_noise_hurts_the_tree_more(reference):
    clean = noise_trials.races(reference, 0, range(400))
    noisy = noise_trials.races(reference, 15, range(1000))
    assert means(clean) == approx([4.8, 8], abs=0.6)
    assert means(noisy) == approx([15, 11], abs=0.8)
    assert np.mean(np.less(noisy["forest"], noisy["lone tree"])) == approx(0.8, abs=0.06)


def test_the_trees_clean_win_is_luck(reference):
    sizes = [size for size, _ in HOUSES[0]]
    midpoints = {(low + high) / 2 for low, high in zip(sizes, sizes[1:])}
    assert {size for size, _ in NEW_HOUSES[0]} <= midpoints

    bigger = [[size + 1, rooms] for size, rooms in NEW_HOUSES[0]], NEW_HOUSES[1]
    assert held_out_rmse(lone_tree(reference), HOUSES, bigger) == approx(11.9, abs=0.05)
    with seeded(0):
        one, both = (
            [
                models.fitted(reference.RandomForestRegressor(20, max_features=count), HOUSES)
                for _ in range(200)
            ]
            for count in (1, None)
        )
    assert np.mean([models.errors(each, HOUSES, bigger).test < 11.9 for each in one + both]) > 0.9
    lucky = np.array([models.errors(each, HOUSES, NEW_HOUSES).test for each in both])
    assert 3 < lucky.mean() < 3.7
    assert np.mean(lucky < 4.8) > 0.8


def test_dropping_the_700_sq_ft_house_moves_the_tree_by_29(reference):
    X, y = HOUSES
    assert fit_and_predict(lone_tree(reference), HOUSES, [[750, 2]]) == 66
    assert fit_and_predict(lone_tree(reference), (X[:4] + X[5:], y[:4] + y[5:]), [[750, 2]]) == 95


def test_the_worst_jump_shrinks_as_trees_are_added(reference):
    tree, five, twenty, fifty = means(jump_trials.largest_jumps(reference, range(60)))
    assert tree == 29
    assert tree > five > twenty > fifty
    assert twenty == approx(11, abs=1)  # four standard errors


def test_the_forests_average_change_is_larger_and_mostly_its_own_randomness(reference):
    tree, tree_control = jump_trials.mean_changes(partial(lone_tree, reference), range(16))
    forest, control = jump_trials.mean_changes(partial(small_forest, reference), range(96))
    assert tree_control == 0
    assert forest / tree == approx(3, abs=0.7)
    assert 0.75 < control / forest < 1


def contest(reference, table, seeds):
    return feature_trials.agreement_and_error(reference, feature_trials.CONTESTS[table], seeds)


def test_one_feature_of_two_buys_little_variety_and_doubles_the_error(reference):
    agreement, error = contest(reference, "houses", range(30))
    assert min(agreement["all features"]) == 1
    assert min(agreement["1 per tree"]) >= 0.5
    bagging, few = means(error)
    assert few / bagging == approx(2, abs=0.6)


def test_on_copies_few_features_tie_with_bagging_and_more_trees_win(reference):
    seeds = range(feature_trials.SEEDS)
    agreement, error = contest(reference, "copies", seeds)
    assert means(agreement)[0] > means(agreement)[1] == approx(0.2, abs=0.06)
    assert means(error)[1] == approx(means(error)[0], rel=0.05)
    with seeded(0):
        fifty = [
            held_out_rmse(
                reference.RandomForestRegressor(50, max_depth=2, max_features=7),
                *feature_trials.CONTESTS["copies"].train_and_test(seed),
            )
            for seed in seeds
        ]
    assert np.mean(np.less(fifty, error["all features"])) > 0.6


def test_on_junk_few_features_do_little_better_than_the_mean(reference):
    seeds = range(3 * feature_trials.SEEDS)
    agreement, error = contest(reference, "junk", seeds)
    tables = map(feature_trials.CONTESTS["junk"].train_and_test, seeds)
    no_model = np.mean([feature_trials.error_of_the_mean(*each) for each in tables])
    assert means(agreement)[0] > means(agreement)[1] == approx(0.2, abs=0.06)
    bagging, few = means(error)
    assert few > 1.05 * bagging
    assert 0.9 * no_model < few < no_model


def errors_on_300_rows(generate):
    """Bagging, 7 features per tree and 7 per split. Plain Python is too slow at this size."""
    ensemble = pytest.importorskip("sklearn.ensemble")
    errors = []
    for seed in range(4):
        X, y = map(np.array, generate(800, seed))
        forests = [
            ensemble.RandomForestRegressor(25, max_features=None, random_state=seed),
            ensemble.BaggingRegressor(n_estimators=25, max_features=7, random_state=seed),
            ensemble.RandomForestRegressor(25, max_features=7, random_state=seed),
        ]
        misses = [each.fit(X[:300], y[:300]).predict(X[300:]) - y[300:] for each in forests]
        errors.append(np.sqrt(np.mean(np.square(misses), axis=1)))
    return np.mean(errors, axis=0)


def test_with_more_rows_a_draw_per_tree_loses_on_copies_and_one_per_split_catches_up():
    bagging, per_tree, per_split = errors_on_300_rows(data.friedman_with_copies)
    assert 1.02 < per_tree / bagging < 1.15
    assert per_split == approx(bagging, rel=0.03)


def test_a_draw_per_split_makes_up_half_the_lost_ground_on_junk():
    bagging, per_tree, per_split = errors_on_300_rows(data.friedman_with_junk)
    assert (per_tree - per_split) / (per_tree - bagging) == approx(0.5, abs=0.15)
