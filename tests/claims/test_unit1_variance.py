"""What 01_variance says about its numbers is true."""

import random
import statistics

import pytest
from pytest import approx

from forestlab.widgets.unit1.variance_slider import OTHERS, VALUES

ELM_ROW = [98, 104, 100, 96, 102]
MILL_LANE = [70, 170, 90, 40, 130]
DOOR = [100], MILL_LANE
GARDEN = [170, 90, 100], [70, 40, 130]


def mean_squared_miss(values, guess):
    return statistics.fmean((value - guess) ** 2 for value in values)


def random_groups():
    rng = random.Random(0)
    return [[rng.uniform(0, 200) for _ in range(rng.randint(2, 12))] for _ in range(200)]


def test_worked_examples(reference):
    assert reference.variance([1, 3]) == 1.0
    assert reference.total_variance([1, 3], [10]) == approx(2 / 3)
    assert reference.variance_reduction([1, 3, 5, 7], [1, 3], [5, 7]) == 4.0


def test_the_streets_share_a_mean_but_not_a_variance(reference):
    assert reference.mean(ELM_ROW) == reference.mean(MILL_LANE) == 100
    assert (reference.variance(ELM_ROW), reference.variance(MILL_LANE)) == (8, 2080)
    assert mean_squared_miss(MILL_LANE, 90) == mean_squared_miss(MILL_LANE, 110) == 2180


def test_no_guess_beats_the_mean(reference):
    for values in random_groups():
        best = min(mean_squared_miss(values, guess) for guess in range(0, 200, 5))
        assert reference.variance(values) <= best


def test_smaller_units_make_the_variance_a_million_times_larger(reference):
    assert reference.variance([1000 * price for price in MILL_LANE]) == approx(2080e6)


def test_variance_stays_accurate_near_a_billion(reference):
    for values in random_groups():
        shifted = [1e9 + value / 100 for value in values]
        assert reference.variance(shifted) == approx(statistics.pvariance(shifted), rel=1e-6)


@pytest.mark.parametrize(
    "sides, means, plain_average, total, reduction",
    [(DOOR, [100, 100], 1040, 1733, 0), (GARDEN, [120, 80], 1333, 1333, 400)],
)
def test_only_weighting_ranks_the_garden_above_the_door(
    reference, sides, means, plain_average, total, reduction
):
    assert [reference.mean(side) for side in sides] == means
    assert round(sum(map(reference.variance, sides)) / 2) == plain_average
    assert round(reference.total_variance(*sides)) == total
    assert round(reference.variance_reduction([100, *MILL_LANE], *sides)) == reduction


def test_a_useless_split_never_rounds_below_zero(reference):
    for values in random_groups():
        assert 0 <= reference.variance_reduction(values * 3, values, values * 2) < 1e-9


def test_cutting_off_the_roofless_garage_wins_easily(reference):
    v = [10, 9, 11, 8, 10, 1]
    *others, last = [reference.variance_reduction(v, v[:cut], v[cut:]) for cut in range(1, 6)]
    assert last > 2 * max(others)
    assert others[0] < last / 10


def test_the_model_answers_variances(reference):
    assert reference.variance([100, 101, 102]) == approx(0.67, rel=0.01)
    assert reference.variance([10, 100, 900]) == approx(160_000, rel=0.01)


def test_twice_as_far_more_than_triples_the_sliders_variance(reference):
    at_15, at_20 = (reference.variance([*OTHERS, last]) for last in (15, 20))
    assert {15, 20} <= set(VALUES)
    assert (round(at_15), round(at_20)) == (5, 16)
    assert at_20 > 3 * at_15
