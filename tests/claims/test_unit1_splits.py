"""What 02_splits says about its numbers is true."""

import math
import random

import pytest
from pytest import approx

from forestlab import data

NO_SPLIT = (None, None, 0.0)
EXAMPLE = [[1, 10], [1, 30], [2, 20], [2, 40]], [1, 5, 3, 7]


def score(reference, X, y, feature, threshold):
    _, left, _, right = reference.partition(X, y, feature, threshold)
    return reference.variance_reduction(y, left, right)


def midpoints(X, feature):
    distinct = sorted({row[feature] for row in X})
    return [(low + high) / 2 for low, high in zip(distinct, distinct[1:])]


def test_the_by_hand_example(reference):
    assert reference.variance([55, 65, 150, 160, 170]) == 2450
    assert score(reference, *data.six_houses(), 0, 550) == approx(680.56, abs=0.005)


def test_the_two_questions_disagree_about_one_house():
    X, _ = data.six_houses()
    assert [row for row in X if (row[0] <= 1200) != (row[1] <= 2)] == [[900, 3]]


def test_the_reduction_is_flat_between_two_houses(reference):
    X, y = data.six_houses()
    assert len({score(reference, X, y, 0, threshold) for threshold in range(900, 1500)}) == 1


def test_the_candidates_counted_in_the_prose():
    X, _ = data.six_houses()
    assert midpoints(X, 0) == [550, 750, 1200, 1550, 1650]
    assert midpoints(X, 1) == [2, 3.5]
    X, _ = data.sixteen_houses()
    assert len(midpoints(X, 0) + midpoints(X, 1)) == 18


def test_the_worked_example(reference):
    candidates = [(0, 1.5), (1, 15), (1, 25), (1, 35)]
    assert [score(reference, *EXAMPLE, *split) for split in candidates] == approx([1, 3, 4, 3])
    assert reference.find_best_split(*EXAMPLE) == (1, 25.0, 4.0)
    assert reference.find_best_split(*EXAMPLE, [0]) == (0, 1.5, 1.0)


def test_one_question_on_size_removes_four_fifths_of_the_variance(reference):
    X, y = data.sixteen_houses()
    feature, _, reduction = reference.find_best_split(X, y)
    assert feature == 0
    assert reduction / reference.variance(y) == approx(0.8, abs=0.03)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_greedy_search_finds_no_split_on_xor(reference, offset):
    X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert reference.find_best_split(X, [200, 100, 100, 200]) == NO_SPLIT
    rng = random.Random(0)
    for _ in range(200):
        a, b = offset + rng.random(), offset + 2 + rng.random()
        assert reference.find_best_split(X * 3, [a, b, b, a] * 3) == NO_SPLIT


def test_identical_targets_are_never_split(reference):
    for rows in range(1, 30):
        assert reference.find_best_split([[i] for i in range(rows)], [0.1] * rows) == NO_SPLIT


def test_rounding_does_not_break_a_tie(reference):
    X, y = [[1, 4], [4, 1], [4, 2], [0, 4]], [2, 0, 2, 4]
    assert reference.find_best_split(X, y)[:2] == (0, 0.5)
    assert reference.find_best_split(X, y, [1, 0])[:2] == (1, 1.5)


def test_adjacent_floats_are_separated(reference):
    low = math.nextafter(1, 2)
    high = math.nextafter(low, 2)
    assert (low + high) / 2 == high
    assert reference.find_best_split([[low], [high]], [0, 2]) == (0, low, 1.0)
