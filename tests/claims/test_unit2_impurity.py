"""What unit 2's lesson on impurity says is true."""

import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

KINDS = np.array([0, 0, 1, 0, 1, 0, 1, 0, 0, 1])
GARDEN = np.array([0, 0, 1, 0, 0, 1, 1, 0, 0, 1])


def group(*counts):
    return np.repeat(np.arange(len(counts)), counts)


def error_rate(y):
    return 1 - np.bincount(y).max() / len(y)


def gain(reference, left, right, measure):
    return reference.impurity_decrease(np.append(left, right), left, right, measure)


def test_gini_is_the_chance_that_two_draws_differ(reference):
    assert reference.gini(KINDS) == approx(0.48)
    for seed in range(20):
        first, second = np.random.default_rng(seed).choice(KINDS, (2, 100_000))
        assert (first != second).mean() == approx(0.48, abs=0.005)


def test_entropy_counts_halvings(reference):
    assert [reference.entropy(np.arange(k)) for k in (2, 4, 8)] == approx([1, 2, 3])
    assert reference.entropy(np.array([0, 0, 1, 3])) == approx(1.5)


def test_the_curves_of_the_slider(reference):
    groups = [group(20 - houses, houses) for houses in range(21)]
    for measure, peak in (reference.gini, 0.5), (reference.entropy, 1):
        curve = np.array([measure(y) for y in groups])
        assert curve[[0, 10, 20]] == approx([0, peak, 0])
        assert (np.diff(curve, 2) < 0).all()
    assert np.diff([reference.gini(y) for y in groups])[[0, 9]] == approx([0.095, 0.005])
    assert np.diff([error_rate(y) for y in groups])[:10] == approx(0.05)


@pytest.mark.parametrize(
    ("criterion", "garden", "example"), [("gini", 0.163333, 0.2133), ("entropy", 0.256426, 0.4200)]
)
def test_the_decreases_by_hand_agree_with_scikit_learn(reference, criterion, garden, example):
    measure, sides = getattr(reference, criterion), [KINDS[side == GARDEN] for side in (0, 1)]
    assert [np.bincount(side).tolist() for side in sides] == [[5, 1], [1, 3]]
    assert gain(reference, *sides, measure) == approx(garden, abs=1e-6)
    assert gain(reference, group(4), group(2, 4), measure) == approx(example, abs=5e-5)
    stump = DecisionTreeClassifier(criterion=criterion).fit(GARDEN[:, None], KINDS).tree_
    assert stump.impurity == approx([measure(y) for y in (KINDS, *sides)])
    assert max(map(measure, sides)) < measure(KINDS)


def test_the_error_rate_misses_progress(reference):
    assert gain(reference, group(4), group(4, 2), error_rate) == approx(0)
    assert gain(reference, group(4), group(4, 2), reference.gini) > 0.05


def test_both_measures_reward_any_change_of_mix_and_usually_agree(reference):
    rng, agreements = np.random.default_rng(0), []
    for _ in range(300):
        lefts = rng.integers(1, 20, (2, 2))  # two splits of twenty flats and twenty houses
        gains = [
            [gain(reference, group(*left), group(*20 - left), measure) for left in lefts]
            for measure in (reference.gini, reference.entropy)
        ]
        assert ((np.array(gains) > 1e-12) == (lefts[:, 0] != lefts[:, 1])).all()
        agreements.append(np.argmax(gains[0]) == np.argmax(gains[1]))
    assert np.mean(agreements) > 0.9
