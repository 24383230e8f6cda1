from collections import Counter
from math import isqrt
from statistics import fmean
from typing import Any

import numpy as np

from forestlab.checks.exercise import Exercise
from forestlab.checks.helpers import chance
from forestlab.checks.helpers.random_draws import expect_own_generator
from forestlab.checks.trial import Trial
from forestlab.checks.unit2.combine import VOTING, by_column, winner
from forestlab.checks.values import close, plain, shown

exercise = Exercise()
CRITERIA = ("squared_error", *VOTING)
Table = tuple[np.ndarray, np.ndarray]


def table(t: Trial, rows: int, columns: int = 1, criterion: str = "squared_error") -> Table:
    """No column repeats a value, so that a deep tree gives every row its own target."""
    X = np.array([t.rng.sample(range(3 * rows), rows) for _ in range(columns)], dtype=float).T
    if criterion in VOTING:
        return X, np.array([(2, 0, 3)[row % 3] for row in range(rows)])
    return X, np.array([round(t.rng.uniform(0, 99), 3) for _ in range(rows)])


def grown(t: Trial, X: np.ndarray, y: np.ndarray, trees: int, **settings: Any) -> Any:
    forest = t.call(**{"n_estimators": trees, "random_state": t.rng.randrange(999)} | settings)
    t.method(forest, "fit", X, y)
    for name in "trees", "samples":
        if (found := len(getattr(forest, name, []))) != trees:
            t.fail(f"has {found} entries in `.{name}`; expected {trees}.")
    if any(getattr(tree, "root", None) is None for tree in forest.trees):
        t.fail("did not fill `.trees` with fitted trees.")
    return forest


def samples(t: Trial, rows: int, trees: int, **settings: Any) -> list[list[int]]:
    forest = grown(t, np.arange(float(rows))[:, None], np.zeros(rows), trees, **settings)
    for sample in forest.samples:
        whole = isinstance(sample, np.ndarray) and sample.dtype.kind in "iu"
        if not whole or sample.shape != (rows,) or not set(sample.tolist()) <= set(range(rows)):
            t.fail(f"has the sample `{shown(sample)}`; expected an array of {rows} row numbers.")
    return [sample.tolist() for sample in forest.samples]


def columns_seen(forest: Any, columns: int) -> set[Any]:
    return {columns if tree.max_features is None else tree.max_features for tree in forest.trees}


def expect_columns(t: Trial, forest: Any, columns: int, expected: int) -> None:
    for seen in columns_seen(forest, columns):
        if seen != expected or not isinstance(seen, int | np.integer):
            t.fail(f"lets a split see {shown(seen)} of the {columns} columns; expected {expected}.")


def draws_of(forest: Any) -> tuple[list[Any], list[Any]]:
    return plain(forest.samples), [tree.root.feature for tree in forest.trees]


def stumps(t: Trial, trees: int, columns: int, **settings: Any) -> Any:
    """The columns are alike, so each root asks about the one that it drew."""
    X = np.tile(np.arange(40.0)[:, None], columns)
    return grown(t, X, X[:, 0], trees, max_features=1, max_depth=1, **settings)


def long_draw(t: Trial, random_state: int | None) -> Any:
    return draws_of(stumps(t, 2, 30, random_state=random_state))


def answers(forest: Any, X: np.ndarray) -> np.ndarray:
    return np.array([tree.predict(X.copy()) for tree in forest.trees])


def expect_predictions(t: Trial, forest: Any, X: np.ndarray, criterion: str) -> None:
    expected = by_column(answers(forest, X), winner if criterion in VOTING else fmean)
    result = t.method(forest, "predict", X)
    t.expect(result, np.array(expected))
    if not isinstance(result, np.ndarray) or (criterion in VOTING and result.dtype.kind == "f"):
        t.fail(f"{t.returned}; expected an array, as `combine` returns.")
    t.script.pop()


@exercise.minor_rule
def holds_n_trees(t: Trial) -> None:
    """fit makes n_estimators random trees, and returns self"""
    for count in 1, 3:
        forest = grown(t, *table(t, 2), count)
        if t.script[-1].result is not forest:
            t.fail(f"{t.returned}; expected `self`.")
        if len({id(tree) for tree in forest.trees}) != count:
            t.fail("holds one and the same tree more than once.")
        if not all(hasattr(tree, "rng") for tree in forest.trees):
            t.fail("holds a tree that is not a `RandomTree`.")
    forest = t.call()
    t.method(forest, "fit", *table(t, 1))
    if len(forest.trees) != 100:
        t.fail(f"has {len(forest.trees)} trees; expected 100 by default.")


@exercise.rule
def bootstrap_samples(t: Trial) -> None:
    """each tree has its own bootstrap sample"""
    drawn = [tuple(sorted(sample)) for sample in samples(t, 3, 360)]
    chance.expect_rate(t, "drew a sample with no repeats", drawn.count((0, 1, 2)), 360, 2 / 9)
    counts = Counter(row for sample in drawn for row in sample)
    for row in range(3):
        chance.expect_rate(t, f"drew row {row}", counts[row], 3 * 360, 1 / 3)
    twins = sum(one == other for one, other in zip(drawn[::2], drawn[1::2]))
    chance.expect_rate(t, "gave two trees the same sample", twins, 180, 93 / 729)
    for trees in 1, 2:
        for sample in samples(t, 1201, trees):
            # Repeats are negatively associated, so the bound for independent tries holds.
            chance.expect_rate(t, "left a row out", 1201 - len(set(sample)), 1201, 0.367, 0.368)


@exercise.rule
def fitted_to_their_samples(t: Trial) -> None:
    """trees[i] is fitted to the rows samples[i]"""
    for rows, columns, criterion in (4, 1, CRITERIA[0]), (7, 3, CRITERIA[0]), (7, 4, "gini"):
        X, y = table(t, rows, columns, criterion)
        forest = grown(t, X, y, 4, criterion=criterion)
        for place, (tree, sample) in enumerate(zip(forest.trees, forest.samples)):
            same_root = criterion in VOTING or close(tree.root.value, y[sample].mean())
            if not (
                same_root
                and tree.root.n_samples == rows
                and close(tree.predict(X[sample]), y[sample])
            ):
                t.fail(f"did not fit `trees[{place}]` to just the rows `{shown(sample)}`.")


@exercise.rule
def passes_the_settings_on(t: Trial) -> None:
    """the criterion and the settings reach every tree"""
    brakes: list[dict[str, Any]] = [
        {"max_depth": 0},
        {"max_depth": 1, "min_samples_leaf": 5},
        {"min_impurity_decrease": 1e6},
        {"ccp_alpha": 1e6},
    ]
    for criterion, brake in [*((c, brakes[1]) for c in CRITERIA), *(("gini", b) for b in brakes)]:
        X, y = table(t, 10, 1, criterion)
        forest = grown(t, X, y, 2, criterion=criterion, **brake)
        for tree, sample in zip(forest.trees, forest.samples):
            alone = t.variables["PrunedTree"](criterion=criterion, **brake)
            alone.fit(X[sample], y[sample])
            if not close(tree.root.impurity, alone.root.impurity):
                t.fail(f"has a tree whose root does not hold its sample's {criterion} impurity.")
            if not close(tree.predict(X[sample]), alone.predict(X[sample])):
                t.fail("has a tree that differs from a lone tree with those settings and rows.")


@exercise.rule
def columns_for_each_split(t: Trial) -> None:
    """max_features, given or by default"""
    for criterion in CRITERIA:
        for columns in 1, 2, 3, 5, 8, 9, 15, 16, 26:
            usual = isqrt(columns) if criterion in VOTING else max(columns // 3, 1)
            forest = grown(t, *table(t, 1, columns, criterion), 2, criterion=criterion)
            expect_columns(t, forest, columns, usual)
        for given in 1, 4, 9:
            forest = grown(
                t, *table(t, 1, 9, criterion), 2, criterion=criterion, max_features=given
            )
            expect_columns(t, forest, 9, given)
    counts = Counter(draws_of(stumps(t, 60, 3))[1])
    for column in range(3):
        chance.expect_rate(t, f"opened a tree with column {column}", counts[column], 60, 1 / 3)


@exercise.rule
def combines_the_trees(t: Trial) -> None:
    """predict is the trees' mean, or their majority vote"""
    for criterion in CRITERIA:
        for rows, trees in (3, 1), (6, 2), (6, 5):
            X, y = table(t, rows, 2, criterion)
            forest = grown(t, X, y, trees, criterion=criterion)
            for new in np.vstack([X, table(t, 8, 2)[0]]), X[:1]:
                expect_predictions(t, forest, new, criterion)
    forest = grown(t, X, y, 7, max_depth=0)  # whole-number targets are still averaged
    expect_predictions(t, forest, X, "squared_error")


@exercise.minor_rule
def follows_random_state(t: Trial) -> None:
    """all chance comes from random_state"""
    expect_own_generator(t, long_draw)
    seed = t.rng.randrange(999)
    forest = stumps(t, 8, 30, random_state=seed)
    first = draws_of(forest)
    t.method(forest, "fit", *t.script[-1].args)
    if draws_of(forest) != first:
        t.fail("drew differently at its second fit to the same data.")
    rows, columns = draws_of(stumps(t, 8, 30, random_state=seed + 1))
    if rows == first[0] or columns == first[1]:
        what = "rows" if rows == first[0] else "columns"
        t.fail(f"drew the same {what} as with `random_state={seed}`.")
    forest = stumps(t, 1, 1, random_state=None)
    first = draws_of(forest)
    t.method(forest, "fit", *t.script[-1].args)
    if draws_of(forest) == first:
        t.fail("drew the very same at its second fit, with no `random_state`.")


@exercise.minor_rule
def starts_afresh(t: Trial) -> None:
    """refitting, and two forests at once"""
    forest = grown(t, *table(t, 2), 3, max_depth=0)
    expect_predictions(t, forest, np.zeros((1, 1)), "squared_error")
    X, y = table(t, 5, 6)
    t.method(forest, "fit", X, y)
    if [len(sample) for sample in forest.samples] != [5] * 3 or len(forest.trees) != 3:
        t.fail("should hold just 3 trees and 3 samples, all from the second fit.")
    if any(tree.root.n_samples != 5 or tree.root.left for tree in forest.trees):
        t.fail("should hold trees of depth 0, fitted to the second table.")
    expect_columns(t, forest, 6, 2)
    expect_predictions(t, forest, X, "squared_error")
    before = answers(forest, X), plain(forest.samples)
    grown(t, *table(t, 2), 2)
    if not close((answers(forest, X), forest.samples), before):
        t.fail("changed a forest that was fitted before it.")
