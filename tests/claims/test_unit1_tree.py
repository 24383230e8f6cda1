"""What 03_tree says about its results is true, and its tree agrees with scikit-learn's."""

from collections import defaultdict

import pytest
from pytest import approx

from forestlab import data
from forestlab.widgets.drawing.models import DEPTHS, TEST_ROWS, errors

SEEDS = range(10)  # the sliders train on seed 0 and test on seed 1


def fit(reference, table, **brakes):
    return reference.DecisionTree(**brakes).fit(*table)


def train_and_test(source, seed):
    return source(seed=2 * seed), source(TEST_ROWS, seed=2 * seed + 1)


def groups(labels):
    """The sets of row numbers that share a label."""
    rows = defaultdict(set)
    for number, label in enumerate(labels):
        rows[label].add(number)
    return {frozenset(group) for group in rows.values()}


def leaf_of(node, row):
    while not node.is_leaf():
        node = node.left if row[node.feature] <= node.threshold else node.right
    return node


def test_the_hand_built_trees_leaves_are_the_means_of_their_houses(reference):
    Node = reference.Node
    root = Node(1, 2, Node(value=52.5), Node(0, 1200, Node(value=65), Node(value=160)))
    X, y = data.six_houses()
    for row in X:
        prices = [y[i] for i, other in enumerate(X) if leaf_of(root, other) is leaf_of(root, row)]
        assert reference.predict_row(root, row) == reference.mean(prices)


def test_the_worked_example(reference):
    tree = fit(reference, ([[1], [2], [3], [4]], [1, 3, 5, 7]), max_depth=1)
    assert tree.root.threshold == 2.5
    assert tree.predict([[0], [2.5], [9]]) == [2.0, 2.0, 6.0]


def test_the_tree_never_asks_the_sixteen_houses_about_bedrooms(reference):
    def features(node):
        if node.is_leaf():
            return set()
        return {node.feature} | features(node.left) | features(node.right)

    assert features(fit(reference, data.sixteen_houses(), max_depth=10).root) == {0}


def test_a_mansion_costs_the_same_as_the_largest_house(reference):
    for depth in DEPTHS:
        tree = fit(reference, data.sixteen_houses(), max_depth=depth)
        assert tree.predict([[10_000, 9]]) == tree.predict([[2000, 4]])


@pytest.mark.parametrize("seed", SEEDS)
def test_predictions_stay_within_the_training_targets(reference, seed):
    X, y = data.town(40, seed)
    far_away = [[10 * value - 100 for value in row] for row in X]
    assert all(min(y) <= p <= max(y) for p in fit(reference, (X, y)).predict(X + far_away))


def test_a_deep_tree_is_perfect_on_the_sixteen_and_about_five_out_on_new_houses(reference):
    tree = fit(reference, data.sixteen_houses(), max_depth=10)
    assert errors(tree, data.sixteen_houses(), data.five_new_houses()) == (0, approx(5, abs=0.5))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("source", [data.noisy_sine, data.town])
def test_train_error_keeps_falling_but_test_error_turns_back_up(reference, source, seed):
    train, test = train_and_test(source, seed)
    by_depth = [errors(fit(reference, train, max_depth=depth), train, test) for depth in DEPTHS]
    train_errors, test_errors = zip(*by_depth)
    assert list(train_errors) == sorted(train_errors, reverse=True)
    assert train_errors[-1] < test_errors[-1] / 3
    assert min(test_errors) < min(test_errors[0], test_errors[-1])
    if seed == 0:  # on the sliders' own data, the turn must be plain to see
        assert 1.1 * min(test_errors) < min(test_errors[0], test_errors[-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_second_brake_calms_a_deep_tree_on_the_wave(reference, seed):
    train, test = train_and_test(data.noisy_sine, seed)
    free, braked = (fit(reference, train, max_depth=10, min_samples_split=n) for n in (2, 20))
    assert len(set(braked.predict(train[0]))) < len(set(free.predict(train[0]))) / 3
    assert errors(braked, train, test).test < errors(free, train, test).test


@pytest.mark.parametrize("seed", SEEDS)
def test_min_samples_split_of_two_brakes_nothing(reference, seed):
    X, y = data.town(40, seed)
    one, two = (fit(reference, (X, y), max_depth=40, min_samples_split=n) for n in (1, 2))
    assert one.predict(X) == two.predict(X) == y


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("max_depth, min_samples_split", [(1, 2), (3, 2), (5, 2), (10, 8), (30, 2)])
def test_the_tree_partitions_its_rows_as_scikit_learn_does(
    reference, seed, max_depth, min_samples_split
):
    sklearn_tree = pytest.importorskip("sklearn.tree")
    brakes = {"max_depth": max_depth, "min_samples_split": min_samples_split}
    X, y = data.town(80, seed)
    ours = fit(reference, (X, y), **brakes)
    theirs = sklearn_tree.DecisionTreeRegressor(random_state=0, **brakes).fit(X, y)
    assert groups(leaf_of(ours.root, row) for row in X) == groups(theirs.apply(X))
    assert ours.predict(X) == approx(theirs.predict(X))
