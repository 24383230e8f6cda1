"""What unit 2's lesson on fast splits says is true. Its timings are in benchmarks/tree.py."""

import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from forestlab.notebook import reference as solutions


def test_the_formula_gives_the_fall_in_variance(reference):
    for seed in range(20):
        y = np.random.default_rng(seed).normal(100, 30, 9)
        slow = [reference.impurity_decrease(y, y[:k], y[k:], np.var) for k in range(1, 9)]
        assert reference.variance_gains(y[:, None])[:, 0] == approx(slow)


def test_the_worked_examples(reference):
    gains = reference.variance_gains(np.array([[1.0, 7], [1, 1], [7, 1]]))
    assert gains == approx(np.array([[2, 8], [8, 2]]))
    counts = np.array([[3, 1], [2, 2], [0, 5]])
    assert reference.impurity_of_counts(counts, "gini") == approx([0.375, 0.5, 0])
    assert reference.impurity_of_counts(counts, "entropy") == approx([0.8113, 1, 0], abs=5e-5)
    gains = reference.class_gains(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), "gini")
    assert 6 * gains == approx(np.array([[1, 1], [3, 0], [1, 1]]))
    X, y = np.array([[900.0, 3], [500, 2], [1500, 3], [600, 1]]), np.array([65.0, 50, 150, 55])
    assert reference.best_split(X, y) == approx((0, 1200, 4900 / 3))
    for column, threshold in enumerate([750, 2.5]):
        split = reference.best_split(X[:, [column]], y, min_samples_leaf=2)
        assert split == approx((0, threshold, 756.25))


def test_a_chessboard_takes_one_useless_cut_and_then_a_perfect_one(reference):
    X, y = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])
    feature, threshold, gain = reference.best_split(X, y, "gini")
    assert (threshold, gain) == approx((0.5, 0))
    left = X[:, feature] <= threshold
    assert reference.best_split(X[left], y[left], "gini") == approx((1 - feature, 0.5, 0.5))
    assert DecisionTreeClassifier().fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("criterion", ["squared_error", "gini", "entropy"])
@pytest.mark.parametrize("least", [1, 15])
def test_the_best_gain_is_scikit_learns(reference, criterion, least):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X = rng.integers(12, size=(50, 4)).astype(float)
        y, kind = X[:, 1] + rng.normal(0, 5, 50), DecisionTreeRegressor
        if criterion != "squared_error":
            y, kind = np.digitize(y, [3, 8]), DecisionTreeClassifier
        stump = kind(criterion=criterion, max_depth=1, min_samples_leaf=least).fit(X, y).tree_
        theirs = (stump.impurity * stump.n_node_samples) @ [1, -1, -1] / 50
        assert reference.best_split(X, y, criterion, least)[2] == approx(theirs)


def test_both_searches_in_the_race_find_the_same_split(reference):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X, y = rng.random((40, 1)), rng.normal(size=40)
        assert reference.best_split(X, y) == approx(
            reference.find_best_split(X.tolist(), y.tolist())
        )


def test_the_old_search_does_a_hundred_times_the_work_on_ten_times_the_rows():
    scored = []

    def counting_variance(values):
        scored.append(len(values))
        return np.var(values)

    old = solutions.load(["total_variance", "find_best_split"], {"variance": counting_variance})
    work = []
    for rows in 30, 300:
        scored.clear()
        old["find_best_split"]([[x] for x in range(rows)], list(range(rows)))
        work.append(sum(scored))
    assert work[1] / work[0] == approx(100, rel=0.05)
