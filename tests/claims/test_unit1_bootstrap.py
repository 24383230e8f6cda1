"""What 04_bootstrap says about its results is true."""

import numpy as np
from pytest import approx

from forestlab import data
from forestlab.runtime.guard import seeded
from forestlab.widgets.drawing.models import fitted
from forestlab.widgets.unit1.averaging import crowd_errors

HOUSES = data.sixteen_houses()
NEW_HOUSE = [[780, 2]]


def samples(reference, count=500):
    with seeded(0):
        return [reference.bootstrap_sample(*HOUSES) for _ in range(count)]


def test_averaging_removes_only_the_error_that_is_not_shared():
    for seed in range(5):
        own, half, shared = (crowd_errors(share, seed) for share in (0, 0.5, 1))
        assert [own[0], half[0], shared[0]] == approx([20] * 3, abs=0.5)
        assert [own[-1], half[-1], shared[-1]] == approx([2.8, 14.3, 20], abs=0.5)


def test_every_tree_on_the_same_houses_copies_the_expensive_one(reference):
    for seed in range(20):
        with seeded(seed):
            assert fitted(reference.DecisionTree(max_depth=10), HOUSES).predict(NEW_HOUSE) == [95]


def test_a_sample_misses_about_six_houses(reference):
    missed = np.array([sum(row not in X for row in HOUSES[0]) for X, _ in samples(reference)])
    assert missed.mean() / 16 == approx(0.36, abs=0.015)
    assert np.mean(abs(missed - 6) <= 2) > 0.9


def test_the_steps_move_from_sample_to_sample(reference):
    trees = [fitted(reference.DecisionTree(max_depth=2), each) for each in samples(reference, 20)]
    assert len({tuple(tree.predict(HOUSES[0])) for tree in trees}) > 15


def test_two_trees_in_three_still_say_95_and_the_average_comes_down(reference):
    trees = [fitted(reference.DecisionTree(max_depth=10), each) for each in samples(reference, 600)]
    answers = np.array([tree.predict(NEW_HOUSE)[0] for tree in trees])
    assert np.mean(answers == 95) == approx(2 / 3, abs=0.07)
    assert (answers.reshape(20, 30).mean(axis=1) < 93).all()


def test_bagged_trees_all_open_with_size(reference):
    trees = [fitted(reference.DecisionTree(max_depth=1), each) for each in samples(reference)]
    assert {tree.root.feature for tree in trees} == {0}


def test_with_one_feature_each_half_the_trees_ask_about_bedrooms(reference):
    with seeded(1):
        stumps = [
            reference.DecisionTree(max_depth=1, feature_indices=reference.choose_features(2, 1))
            for _ in range(500)
        ]
    roots = [fitted(stump, each).root.feature for stump, each in zip(stumps, samples(reference))]
    assert np.mean(roots) == approx(0.5, abs=0.07)
