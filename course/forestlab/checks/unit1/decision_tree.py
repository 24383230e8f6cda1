from collections.abc import Callable
from typing import Any

import numpy as np

from forestlab.checks.exercise import Exercise
from forestlab.checks.trees import depth_of, fitted, groups, leaf_values, questions
from forestlab.checks.trial import Trial, without_a_row
from forestlab.checks.unit1.cuts import Cuts
from forestlab.checks.unit1.find_best_split import XOR
from forestlab.checks.unit1.inputs import SIZES, Rows, coarse_table, rescaled, table, tables
from forestlab.checks.values import close, shown

exercise = Exercise()
Values = list[float]
Settings = dict[str, Any]
DEFAULTS: Settings = {"max_depth": 5, "min_samples_split": 2, "feature_indices": None}
DEEP: Settings = {"max_depth": 50}


def staircase(rows: int) -> tuple[Rows, Values]:
    """Each best split takes off just the top row, so the tree is as deep as it is allowed."""
    return [[row] for row in range(rows)], [4**row for row in range(rows)]


def audit(t: Trial, tree: Any, X: Rows, y: Values, settings: Settings) -> None:
    """Every node must be what the contract asks for, given the rows that reach it."""
    max_depth, fewest, features = (DEFAULTS | settings).values()
    rows, targets = np.array(X, dtype=float), np.array(y, dtype=float)
    for group in groups(t, getattr(tree, "root", None), rows):
        node, here = group.node, targets[group.rows]
        where = f"{group.name} (depth {group.depth}, targets `{shown([y[i] for i in group.rows])}`)"
        brake = "is at `max_depth`" if group.depth >= max_depth else ""
        brake = brake or ("has fewer rows than `min_samples_split`" if len(here) < fewest else "")
        cuts = None if brake or len(here) < 2 else Cuts(rows[group.rows], here, features)
        if group.is_leaf:
            if cuts and cuts.helps:
                t.fail(f"made {where} a leaf, though no brake applies and a split would help.")
            if not close(node.value, here.mean()):
                t.fail(f"put `{shown(node.value)}` in {where}; expected `{shown(here.mean())}`.")
        elif not cuts or not cuts.all:
            t.fail(f"split {where}, though it {brake or 'has no candidate split'}.")
        elif not cuts.allows(node.feature, node.threshold):
            feature, threshold, _ = cuts.best[0].triple
            asked = f"feature {node.feature} ≤ {shown(node.threshold)}"
            t.fail(f"asks {asked} at {where}; the best is feature {feature} ≤ {shown(threshold)}.")


def verify(t: Trial, X: Rows, y: Values, settings: Settings = DEEP) -> None:
    audit(t, fitted(t, X, y, **settings), X, y, settings)


def verify_predictions(t: Trial, X: Rows, y: Values, settings: Settings = DEEP) -> None:
    tree = fitted(t, X, y, **settings)
    if len({row[0] for row in X}) == len(set(y)) == len(y) > 1 and not questions(tree.root):
        audit(t, tree, X, y, settings)  # a tree that never splits predicts too easily
    edges = [
        [node.threshold + gap] * len(X[0]) for node, _ in questions(tree.root) for gap in (0, 1e-7)
    ]
    for new in X, X[:1], [[-99] * len(X[0]), *edges[:12]], X[::-1]:
        expect_predictions(t, tree, new)


def expect_predictions(t: Trial, tree: Any, X: Rows) -> None:
    expected = leaf_values(t, tree.root, X).tolist()
    t.expect(t.method(tree, "predict", X), expected)
    t.script.pop()


@exercise.rule
def grows_until_nothing_helps(t: Trial) -> None:
    """fit grows the best splits, with means in the leaves"""
    t.each(verify, [*tables(t.rng), table(t.rng, 9, 3, True), staircase(14)], without_a_row)


@exercise.rule
def obeys_max_depth(t: Trial) -> None:
    """max_depth"""
    for depth, rows in (1, 3), (1, 6), (0, 2), (0, 5), (2, 7), (2, 12), (3, 16):
        t.each(verify, [(*table(t.rng, rows, 2, rows > 5), {"max_depth": depth})], without_a_row)
    X, y = staircase(7)
    t.each(verify, [(X, y, {"max_depth": 4}), (X, y[::-1], {"max_depth": 4})], without_a_row)


@exercise.rule
def obeys_min_samples_split(t: Trial) -> None:
    """min_samples_split"""
    for fewest in 3, 4, 6:
        settings = DEEP | {"min_samples_split": fewest}
        X, y = staircase(fewest + 2)
        cases = [staircase(fewest - 1), (X, y), (X, y[::-1]), table(t.rng, 2 * fewest + 1, 2)]
        cases.append(([[0]] * (fewest - 1) + [[1]], [0] * (fewest - 1) + [8]))
        t.each(verify, [(*case, settings) for case in cases], without_a_row)


@exercise.rule
def obeys_feature_indices(t: Trial) -> None:
    """feature_indices at every depth"""
    for rows, subset in (2, [1]), (4, [2]), (8, [0]), (9, [1]), (10, [3, 1]), (12, [2, 0, 3]):
        case = (*table(t.rng, rows, 4), DEEP | {"feature_indices": subset})
        t.each(verify, [case], without_a_row)


@exercise.rule
def copes_with_awkward_tables(t: Trial) -> None:
    """zeros, repeats, tiny and huge targets, and groups that no split helps"""
    t.each(verify, [([[3]], [0]), ([[-1], [1]], [0, 4]), ([[1], [2]], [-4, 4])])
    t.each(verify, [coarse_table(t.rng, rows, 1 + rows % 2) for rows in SIZES], without_a_row)
    X, y = table(t.rng, 6, 2)
    t.each(verify, [(X, rescaled(y, 1e-3)), (X, rescaled(y, 1, 1e9))], without_a_row)
    for case in ([[1], [2]], [4, 4]), XOR:
        if questions(fitted(t, *case).root):
            t.fail("split the root, though no split reduces the variance.")


@exercise.rule
def predicts_from_the_leaves(t: Trial) -> None:
    """predict, with rows on a threshold going left"""
    cases = [([[1], [3]], [0, 8]), *(table(t.rng, rows, 1 + rows % 3, True) for rows in (3, 4, 8))]
    t.each(verify_predictions, [*cases, ([[2]], [0]), staircase(9)], without_a_row)
    t.each(verify_predictions, [(*table(t.rng, 9, 3), {"max_depth": 1, "feature_indices": [2]})])


@exercise.minor_rule
def has_the_stated_defaults(t: Trial) -> None:
    """the defaults, and the order of the settings"""
    t.each(verify, [(*staircase(2), {}), (*staircase(8), {}), (*table(t.rng, 9, 4), {})])
    X, y = table(t.rng, 10, 2)
    audit(t, fitted(t, X, y, 2, 4, [1]), X, y, dict(zip(DEFAULTS, [2, 4, [1]])))


@exercise.minor_rule
def starts_afresh(t: Trial) -> None:
    """refitting, and two trees at once"""
    for settings in {"max_depth": 2}, {}:
        tree = fitted(t, *table(t.rng, 6, 1), **settings)
        for X, y in table(t.rng, 8, 3), ([[1, 1, 1]], [5]), table(t.rng, 5, 3):
            t.method(tree, "fit", X, y)
            audit(t, tree, X, y, settings)
            expect_predictions(t, tree, [*X, [9, 9, 9]])
    X, y = table(t.rng, 7, 2)
    first, second = t.call(max_depth=1), t.call(max_depth=3, feature_indices=[1])
    t.method(first, "fit", X, y)
    t.method(second, "fit", *table(t.rng, 6, 2))
    t.context = "with a second tree made and fitted as well"
    audit(t, first, X, y, {"max_depth": 1})
    expect_predictions(t, first, X)


def depths_are(t: Trial, setting: str, values: list[int], depth: Callable[[int], int]) -> bool:
    trees = {value: fitted(t, *staircase(9), **DEEP | {setting: value}) for value in values}
    return all(depth_of(tree.root) == depth(value) for value, tree in trees.items())


@exercise.mistake
def root_is_not_kept(t: Trial) -> bool:
    """After `fit`, `self.root` is still `None`. Does `grow` return a node on every path, and does
    `fit` store it?"""
    tree = t.call()
    t.method(tree, "fit", *staircase(3))
    return tree.root is None


@exercise.mistake
def takes_feature_0_for_none(t: Trial) -> bool:
    """A split on feature 0 is taken for no split. In Python 0 counts as false: ask `is None`."""
    first, second = (fitted(t, X, [0, 4]).root for X in ([[1, 5], [2, 5]], [[5, 1], [5, 2]]))
    return not questions(first) and bool(questions(second))


@exercise.mistake
def one_level_too_deep(t: Trial) -> bool:
    """The tree goes one level too deep. A group whose depth equals `max_depth` is a leaf."""
    return depths_are(t, "max_depth", [1, 2, 4], lambda limit: limit + 1)


@exercise.mistake
def one_level_too_shallow(t: Trial) -> bool:
    """The tree stops one level early. The root has depth 0, not 1."""
    return depths_are(t, "max_depth", [1, 2, 4], lambda limit: limit - 1)


@exercise.mistake
def depth_never_brakes(t: Trial) -> bool:
    """`max_depth` stops nothing. Is each child grown one level deeper than its parent?"""
    return depths_are(t, "max_depth", [1, 2, 4], lambda _: 8)


@exercise.mistake
def takes_depth_0_for_no_limit(t: Trial) -> bool:
    """`max_depth=0` is taken for no limit. It means that the root is a leaf."""
    return depths_are(t, "max_depth", [0, 1, 2], lambda limit: limit or 8)


@exercise.mistake
def brakes_one_row_early(t: Trial) -> bool:
    """A group of exactly `min_samples_split` rows becomes a leaf. Only a smaller one should."""
    return depths_are(t, "min_samples_split", [2, 3, 6], lambda fewest: 9 - fewest)


@exercise.mistake
def ignores_min_samples_split(t: Trial) -> bool:
    """`min_samples_split` stops nothing. Compare it with the number of rows in each group."""
    return depths_are(t, "min_samples_split", [3, 6], lambda _: 8)


@exercise.mistake
def feature_indices_is_dropped(t: Trial) -> bool:
    """The search uses features outside `feature_indices`. Pass it on at every depth."""
    X = [[0, 0], [1, 0], [0, 1], [1, 1]]
    tree = fitted(t, X, [0, 1, 50, 51], feature_indices=[1])
    return any(node.feature == 0 for node, _ in questions(tree.root))


@exercise.mistake
def leaves_hold_something_else(t: Trial) -> bool:
    """A leaf holds the sum, the median or one of its targets. It should hold their mean."""
    value = fitted(t, [[1]] * 3, [2, 13, 3]).root.value
    return any(close(value, other) for other in (18, 2, 3, 13))


@exercise.mistake
def swaps_the_children(t: Trial) -> bool:
    """The children are swapped: the rows at or below the threshold belong on the left."""
    root = fitted(t, [[1], [3]], [10, 20]).root
    return close([root.left.value, root.right.value], [20, 10])


@exercise.mistake
def equal_goes_right(t: Trial) -> bool:
    """In `predict`, a row exactly on the threshold goes right. It should go left."""
    return close(t.method(fitted(t, [[1], [3]], [10, 20]), "predict", [[1], [2]]), [10, 20])


@exercise.mistake
def keeps_the_old_tree(t: Trial) -> bool:
    """A second `fit` leaves the first tree in place. Each fit starts afresh."""
    tree = fitted(t, [[1]], [10])
    t.method(tree, "fit", [[1]], [20])
    return close(tree.root.value, 10)


@exercise.mistake
def trees_share_a_root(t: Trial) -> bool:
    """Fitting one tree changes another. Keep the root on `self`, not on the class or a global."""
    first, _ = fitted(t, [[1]], [10]), fitted(t, [[1]], [20])
    return close(t.method(first, "predict", [[1]]), [20])
