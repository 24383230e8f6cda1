"""What 08_boosting says about its results is true."""

import numpy as np
import pytest
from pytest import approx

from forestlab.widgets.unit2 import boosting
from forestlab.widgets.unit2.boosting import Wave

SIZES = np.array([[500.0], [900.0], [1500.0], [1900.0]])
PRICES = np.array([60.0, 80.0, 160.0, 180.0])


def test_the_four_houses(reference):
    whole = reference.BoostedTrees(1, 1.0, 1).fit(SIZES, PRICES)
    assert PRICES - whole.start == approx([-60, -40, 40, 60])
    assert whole.trees[0].predict(SIZES) == approx([-50, -50, 50, 50])
    assert abs(PRICES - whole.predict(SIZES)) == approx([10] * 4)
    half = reference.BoostedTrees(1, 0.5, 1).fit(SIZES, PRICES)
    assert half.predict(SIZES) == approx([95, 95, 145, 145])


@pytest.mark.parametrize("seed", range(8))
def test_residuals_lose_their_shape_and_then_the_test_error_rises(reference, seed):
    wave = Wave(seed)
    first, middle, last = (wave.boosted(reference, trees, 0.1) for trees in (1, 30, 300))
    shape = np.sin(wave.X[:, 0])
    assert np.corrcoef(first.residuals, shape)[0, 1] ** 2 > 0.7
    assert np.corrcoef(middle.residuals, shape)[0, 1] ** 2 < 0.2
    assert first.errors.train > middle.errors.train > last.errors.train
    assert first.errors.test > last.errors.test > middle.errors.test + 0.02


def test_the_slider_finds_its_best_sooner_at_a_higher_rate(reference):
    scene, best = boosting.BoostingRounds(reference), []
    for rate in boosting.RATES:
        list(scene.compute(30, rate))
        errors = {trees: fit.errors for trees, fit in scene.fits[rate].items()}
        best.append(min(errors, key=lambda trees: errors[trees].test))
        assert (np.diff([error.train for error in errors.values()]) < 0).all()
    assert (np.diff(best) < 0).all() and best[-1] <= 5
    direct = reference.BoostedTrees(30, 0.1, 2).fit(scene.wave.X, scene.wave.y)
    train = np.sqrt(np.mean((direct.predict(scene.wave.X) - scene.wave.y) ** 2))
    assert f"train RMSE {train:.3f}" in scene.summary((30, 0.1))


@pytest.mark.parametrize("seed", range(4))
def test_the_forest_levels_off(reference, seed):
    one, some, many = (
        Wave().fit(reference.RandomForest(trees, min_samples_leaf=3, random_state=seed)).errors.test
        for trees in (1, 30, 300)
    )
    assert one > many == approx(some, abs=0.015)


def test_it_fits_the_training_rows_as_scikit_learn_does(reference):
    ensemble = pytest.importorskip("sklearn.ensemble")
    wave = Wave()
    ours = reference.BoostedTrees(50, 0.1, 2).fit(wave.X, wave.y)
    theirs = ensemble.GradientBoostingRegressor(n_estimators=50, max_depth=2).fit(wave.X, wave.y)
    assert ours.predict(wave.X) == approx(theirs.predict(wave.X))
