from collections import Counter
from itertools import combinations, pairwise
from math import comb
from typing import Any

import numpy as np

from forestlab.checks.exercise import Exercise
from forestlab.checks.helpers import chance
from forestlab.checks.helpers.list_inputs import Rows, table
from forestlab.checks.helpers.trees import (
    depth_of,
    features_in,
    fitted,
    groups,
    leaf_values,
    questions,
    trained,
)
from forestlab.checks.trial import Trial
from forestlab.checks.unit1.decision_tree.rules import staircase
from forestlab.checks.values import shown

exercise = Exercise()
# A deep tree needs each of these columns to tell one kind of row from the last kind.
ONE_KIND_A_COLUMN = (
    [[int(kind == column) for column in range(4)] for kind in range(5)] * 4,
    [1, 3, 9, 27, 81] * 4,
)
ALL_KINDS_DRAWN = 1 - 5 * (4 / 5) ** 20  # at least


def roots(t: Trial, forest: Any) -> list[Any]:
    found = [getattr(tree, "root", None) for tree in forest.trees]
    if not found or any(root is None for root in found):
        t.fail("did not fill `.trees` with fitted trees.")
    return found


def grown(t: Trial, X: Any, y: Any, **settings: Any) -> list[Any]:
    return roots(t, trained(t, X, y, **settings))


def samples(t: Trial, rows: int, **settings: Any) -> list[tuple[int, ...]]:
    """How often each tree drew each row. Identical rows cannot be split, and with targets that
    are powers of rows + 1, the digits of the root's total are those counts."""
    base, counted = rows + 1, []
    for root in grown(t, [[0]] * rows, [base**row for row in range(rows)], **settings):
        total = round(root.value * rows)
        counted.append(tuple(total // base**row % base for row in range(rows)))
        if abs(root.value * rows - total) > 1e-3 or sum(counted[-1]) != rows:
            t.fail(f"has a tree that predicts {shown(root.value)}: no mean of {rows} targets.")
    return counted


def long_draw(t: Trial) -> Any:
    return [root.value for root in grown(t, [[0]] * 20, [2**i for i in range(20)], n_estimators=3)]


def subsets(t: Trial, trees: int, **settings: Any) -> list[frozenset[int]]:
    found = grown(t, *ONE_KIND_A_COLUMN, n_estimators=trees, max_depth=4, **settings)
    return [features_in(root) for root in found]


def refitted_wider(t: Trial, max_features: int | None) -> list[frozenset[int]]:
    forest = trained(t, [[1]], [5], n_estimators=24, max_features=max_features)
    t.method(forest, "fit", *ONE_KIND_A_COLUMN)
    return [features_in(root) for root in roots(t, forest)]


def deepest(t: Trial, rows: int, **settings: Any) -> int:
    return max(map(depth_of, grown(t, *staircase(rows), **{"n_estimators": 6} | settings)))


@exercise.minor_rule
def holds_n_trees(t: Trial) -> None:
    """fit makes n_estimators trees"""
    for count in 2, 1, 7, None:
        settings = {"n_estimators": count} if count else {}
        trees = fitted(t, *table(t.rng, 3, 2), **settings).trees
        if len({id(tree) for tree in trees}) != len(trees) or len(trees) != (count or 10):
            made = len({id(tree) for tree in trees})
            t.fail(f"has {made} different trees in its {len(trees)}; expected {count or 10}.")


@exercise.rule
def each_tree_has_its_own_sample(t: Trial) -> None:
    """each tree has its own bootstrap sample"""
    first_trees = [samples(t, 3, n_estimators=1)[0] for _ in range(40)]
    chance.expect_rate(t, "drew a sample with no repeats", first_trees.count((1, 1, 1)), 40, 2 / 9)
    for settings, trees in ({}, 500), ({"max_features": 1}, 200):
        drawn = samples(t, 3, n_estimators=trees, **settings)
        whole = drawn.count((1, 1, 1))
        chance.expect_rate(t, "drew a sample with no repeats", whole, len(drawn), 2 / 9)
        for row in range(3):
            count = sum(counts[row] for counts in drawn)
            chance.expect_rate(t, f"drew row {row}", count, 3 * len(drawn), 1 / 3)
        twins = sum(one == other for one, other in list(pairwise(drawn))[::2])
        chance.expect_rate(t, "gave two trees the same sample", twins, len(drawn) // 2, 93 / 729)
    samples(t, 10, n_estimators=10)
    for root in grown(t, [[0]] * 211, [0] * 150 + [1] * 61, n_estimators=3):
        late = root.value * 211
        if abs(late - round(late)) > 1e-6:
            t.fail("has a tree whose sample does not hold 211 rows.")
        chance.expect_rate(t, "drew one of the last 61 rows", round(late), 211, 61 / 211)


@exercise.rule
def passes_the_brakes_on(t: Trial) -> None:
    """both brakes reach every tree"""
    for subset in {}, {"max_features": 1}:
        for limit, rows in (1, 8), (0, 4), (2, 12), (6, 17), (None, 12):
            settings = subset | ({} if limit is None else {"max_depth": limit})
            depth, expected = deepest(t, rows, **settings), 3 if limit is None else limit
            if depth != expected:
                t.fail(f"grew trees to depth {depth}; expected {expected}.")
        for fewest, expected in (8, 1), (9, 0):
            if (depth := deepest(t, 8, min_samples_split=fewest, **subset)) != expected:
                t.fail(f"grew trees to depth {depth}; with only 8 rows, expected {expected}.")
    if not deepest(t, 2, n_estimators=40):
        t.fail("split none of its 40 samples, though by default two rows may be split.")
    found = roots(t, trained(t, *staircase(8), 6, 4, 8, 1))
    if (len(found), max(map(depth_of, found))) != (6, 1):
        t.fail("takes its settings in another order than the task gives.")


@exercise.rule
def rows_keep_their_targets(t: Trial) -> None:
    """rows keep their targets"""
    for rows, settings in (3, {}), (7, {}), (7, {"max_features": 2}), (7, {"max_features": 1}):
        X, _ = table(t.rng, rows, 3)
        y = np.array(t.rng.sample(range(-50, 50), rows))
        for root in grown(t, X, y.tolist(), n_estimators=4, max_depth=9, **settings):
            for leaf in (group for group in groups(t, root, X) if group.is_leaf):
                if not np.isclose(y[leaf.rows], leaf.node.value).any():
                    value = shown(leaf.node.value)
                    t.fail(f"has a leaf of {value}, the target of no row that reaches that leaf.")


@exercise.rule
def each_tree_has_its_own_features(t: Trial) -> None:
    """each tree has its own max_features features"""
    for size, trees in (1, 100), (2, 160), (3, 30), (4, 30):
        used = subsets(t, trees, max_features=size)
        if len(widest := max(used, key=len)) > size:
            t.fail(f"has a tree that asks about the features {sorted(widest)}.")
        full = sum(len(features) == size for features in used)
        what = f"gave a tree {size} different features"
        chance.expect_rate(t, what, full, len(used), ALL_KINDS_DRAWN, up_to=1)
        seen, share = Counter(used), 1 / comb(4, size)
        for subset in combinations(range(4), size):
            what, count = f"gave a tree the features {list(subset)}", seen[frozenset(subset)]
            chance.expect_rate(t, what, count, len(used), share * ALL_KINDS_DRAWN, share + 0.02)
    for settings in {}, {"max_features": None}:
        full = sum(len(features) == 4 for features in subsets(t, 16, **settings))
        chance.expect_rate(t, "let a tree use every feature", full, 16, ALL_KINDS_DRAWN, up_to=1)


def by_tree(t: Trial, forest: Any, X: Rows) -> np.ndarray:
    return np.array([leaf_values(t, root, X) for root in roots(t, forest)])


def expect_predictions(t: Trial, forest: Any, X: Rows) -> None:
    expected = by_tree(t, forest, X).mean(axis=0).tolist()
    t.expect(t.method(forest, "predict", X), expected)
    t.script.pop()


@exercise.rule
def predicts_the_mean(t: Trial) -> None:
    """predict is the mean over the trees"""
    splits = 0
    for rows, trees, subset in (3, 2, None), (4, 1, None), (5, 5, 1), (8, 12, 2):
        X, y = table(t.rng, rows, 3, fractions=rows > 3)
        forest = trained(t, X, [0, *y[1:]], n_estimators=trees, max_features=subset)
        edges = [[n.threshold] * 3 for root in roots(t, forest) for n, _ in questions(root)]
        splits += len(edges)
        for new in X, X[:1], [*edges[:5], *table(t.rng, 3, 3)[0]]:
            expect_predictions(t, forest, new)
    if not splits:
        t.fail("has only trees that never split.")
    expect_predictions(t, trained(t, [[1], [2]], [0, 8], n_estimators=30), [[1], [2]])


@exercise.minor_rule
def starts_afresh(t: Trial) -> None:
    """refitting, and two forests at once"""
    forest = trained(t, [[1], [2]], [5, 5], n_estimators=12)
    expect_predictions(t, forest, [[1, 1, 1]])
    t.method(forest, "fit", [[0, 0, row] for row in range(6)], [100, 100, 100, 200, 200, 200])
    if len(forest.trees) != 12 or by_tree(t, forest, [[0, 0, 0]]).min() < 99:
        t.fail(f"has {len(forest.trees)} trees; expected 12, all from the second fit.")
    expect_predictions(t, forest, [[1, 1, 1]])
    if max(map(len, refitted_wider(t, None))) < 3 or len(set().union(*refitted_wider(t, 1))) < 2:
        t.fail("uses fewer columns than it would have without the first fit.")
    forest = trained(t, *ONE_KIND_A_COLUMN, n_estimators=6)
    t.method(forest, "fit", *staircase(4))
    expect_predictions(t, forest, [[1]])
    first, second = t.call(n_estimators=2), t.call(n_estimators=3)
    t.method(first, "fit", [[1]], [5])
    t.method(second, "fit", [[1]], [9])
    t.context = "with a second forest made and fitted as well"
    if [root.value for root in roots(t, first)] != [5, 5]:
        t.fail("changed the trees of the first forest.")
    expect_predictions(t, first, [[1]])


@exercise.minor_rule
def never_reseeds(t: Trial) -> None:
    """draws afresh at every fit, without reseeding"""
    chance.expect_fresh_draws(t, long_draw)
