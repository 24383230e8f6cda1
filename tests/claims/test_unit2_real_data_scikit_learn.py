"""On real data, the reference forest is as accurate as scikit-learn's with the same settings."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from forestlab.widgets.unit2 import library_match
from forestlab.widgets.unit2.real_tables import problem_called


def mean_errors(reference, name, seeds, **settings):
    """Our (held-out, out-of-bag) errors and theirs. Each seed also divides the rows anew."""
    pytest.importorskip("sklearn")
    ours, theirs = [], []
    for seed in range(seeds):
        problem = problem_called(name, reference, seed)
        forest = problem.fitted(problem.forest(reference, random_state=seed, **settings))
        out_of_bag = reference.oob_error(forest, problem.X_train, problem.y_train)
        ours.append((problem.error(problem.predictions(forest), problem.y_test), out_of_bag))
        other = library_match.library_forest(problem, random_state=seed, oob_score=True, **settings)
        problem.fitted(other)
        if problem.is_regression:
            out_of_bag = problem.error(other.oob_prediction_, problem.y_train)
        else:
            out_of_bag = 1 - other.oob_score_
        theirs.append((problem.error(problem.predictions(other), problem.y_test), out_of_bag))
    return np.mean(ours, axis=0), np.mean(theirs, axis=0)


@pytest.mark.parametrize("settings", [{}, {"max_features": 17, "min_samples_leaf": 5}], ids=str)
def test_ames_errors_are_within_three_percent(reference, settings):
    ours, theirs = mean_errors(reference, "ames", seeds=6, n_estimators=40, **settings)
    assert ours == approx(theirs, rel=0.03)


def test_penguin_errors_are_within_two_points(reference):
    ours, theirs = mean_errors(reference, "penguins", seeds=10, n_estimators=40)
    assert ours == approx(theirs, abs=0.02)


def test_scikit_learn_leans_on_the_same_four_columns(reference):
    pytest.importorskip("sklearn")
    problem = problem_called("ames", reference)
    for seed in range(5):
        forest = library_match.library_forest(problem, random_state=seed)
        shares = library_match.showing_of(forest, problem, reference).importances
        leading = set(sorted(shares, key=shares.get)[-4:])
        assert leading == {"living_area", "basement_area", "garage_cars", "year_built"}


def test_scikit_learn_counts_a_repeated_row_once_in_a_leaf(reference):
    pytest.importorskip("sklearn")
    problem = problem_called("ames", reference)
    forest = library_match.library_forest(problem, n_estimators=1, min_samples_leaf=5)
    problem.fitted(forest)
    distinct_rows = problem.X_train[np.unique(forest.estimators_samples_[0])]
    assert np.unique(forest.apply(distinct_rows), return_counts=True)[1].min() == 5


def test_without_scikit_learn_the_comparison_says_so(reference, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.ensemble", None)
    code = SimpleNamespace(**vars(reference), steps=iter)
    _, summary = library_match.beside_scikit_learn.__wrapped__(code, "penguins")
    assert summary.startswith("Yours: held-out error")
    assert summary.endswith(library_match.NOT_INSTALLED)
