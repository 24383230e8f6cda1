"""What 05_decorrelation says about its results is true."""

import math

import numpy as np
from pytest import approx
from sklearn.ensemble import RandomForestClassifier

from forestlab import data
from forestlab.widgets.drawing import boundary
from forestlab.widgets.unit2 import correlation_slider, draw_race
from forestlab.widgets.unit2.draw_race import BAGGING, PER_SPLIT, PER_TREE
from forestlab.widgets.unit2.vote_slider import ForestOnTheCircle


def test_the_worked_examples(reference):
    assert reference.variance_of_average(0.4, 10, 3) == approx(60)
    assert reference.variance_of_average(0.5, 10, 100) == approx(50.5)
    assert reference.variance_of_average(0.2, 10, 5) == approx(36)
    X, y = np.array([[1.0, 5], [2, 7], [3, 5], [4, 7]]), np.array([0.0, 2, 4, 6])
    tree = reference.RandomTree(max_features=1, random_state=0)
    splits = [tree.find_split(X, y) for _ in range(400)]
    assert set(splits) == {(0, 2.5, 4.0), (1, 6.0, 1.0)}
    assert splits.count((0, 2.5, 4.0)) == approx(200, abs=40)
    votes = np.array([[0, 1], [2, 1], [2, 0]])
    assert reference.combine(votes, "gini").tolist() == [2, 1]
    assert reference.combine(votes, "squared_error") == approx([1.33, 0.67], abs=0.005)


def test_the_formula_matches_the_simulation(reference):
    for seed in range(10):
        crowds = correlation_slider.Crowds(seed)
        for rho in 0, 0.2, 0.5, 1:
            formula = [reference.variance_of_average(rho, 10, n) for n in correlation_slider.SIZES]
            assert crowds.variances(rho) == approx(formula, rel=0.08)


def test_the_proofs_bounds_and_the_share_that_a_sample_holds(reference):
    for n in [*range(2, 200), 10**6]:
        assert -n / (n - 1) <= n * math.log1p(-1 / n) <= -1
    forest = reference.RandomForest(30, max_depth=0, random_state=0)
    forest.fit(np.zeros((2000, 1)), np.zeros(2000))
    assert [len(set(rows)) / 2000 for rows in forest.samples] == approx([0.63] * 30, abs=0.03)


def test_the_vote_on_the_circle_improves_levels_off_and_keeps_its_islands(reference):
    scene = ForestOnTheCircle(reference)
    list(scene.compute(101))
    votes = {vote.trees: vote for vote in scene.votes}
    inside = np.hypot(*boundary.GRID.T) < boundary.RADIUS
    astray = np.mean(votes[101].classes != inside)
    forest = reference.RandomForest(101, "gini", random_state=0).fit(scene.X, scene.y)
    lone = np.mean([tree.predict(boundary.GRID) != inside for tree in forest.trees], axis=1)
    assert 0.02 < astray < 0.6 * lone.mean()
    assert astray < lone.min()  # closer to the circle than any of its 101 trees
    assert votes[101].test > votes[1].test + 0.04
    assert votes[51].test == approx(votes[101].test, abs=0.015)
    assert votes[101].train == 1
    assert f"test accuracy {votes[101].test:.0%}" in scene.summary(scene.votes)


def test_on_any_seed_the_first_fifteen_trees_bring_most_of_the_gain(reference):
    X, y = data.noisy_circle(2000, seed=1)
    scores = []
    for seed in range(5):
        forest = reference.RandomForest(101, "gini", random_state=seed).fit(*data.noisy_circle())
        votes = np.array([tree.predict(X) for tree in forest.trees])
        scores.append([np.mean((votes[:n].mean(axis=0) > 0.5) == y) for n in (1, 15, 25, 51, 101)])
    one, fifteen, *more, most = np.transpose(scores)
    assert (fifteen - one > most - fifteen).all()
    assert np.mean(more, axis=1) == approx([most.mean()] * 2, abs=0.015)


def test_the_vote_is_as_accurate_as_scikit_learns(reference):
    test = data.noisy_circle(2000, seed=100)
    ours, theirs = [], []
    for seed in range(4):
        train = data.noisy_circle(seed=seed)
        forest = reference.RandomForest(15, "gini", random_state=seed).fit(*train)
        ours.append(boundary.accuracy(forest, *test))
        theirs.append(RandomForestClassifier(15, random_state=seed).fit(*train).score(*test))
    assert np.mean(ours) == approx(np.mean(theirs), abs=0.02)


def raced(reference, table, seed):
    race = draw_race.Race(reference.RandomForest, table, seed)
    for way in [*draw_race.LOOKS] * draw_race.TREES:
        race.add_a_tree(way)
    return [race.errors(way) for way in (BAGGING, PER_TREE, PER_SPLIT)]


def test_among_junk_a_draw_for_each_split_closes_about_half_of_the_gap(reference):
    for seed in range(3):
        bagging, per_tree, per_split = (errors[-1] for errors in raced(reference, "junk", seed))
        assert (per_tree - per_split) / (per_tree - bagging) == approx(0.5, abs=0.2)
    assert math.comb(45, 7) / math.comb(50, 7) == approx(0.45, abs=0.01)  # draws of only junk


def test_among_copies_a_draw_for_each_split_matches_bagging(reference):
    for seed in range(3):
        bagging, per_tree, per_split = raced(reference, "copies", seed)
        assert per_split[-1] < 1.04 * bagging[-1]
        assert per_split[-1] < per_tree[-1]
