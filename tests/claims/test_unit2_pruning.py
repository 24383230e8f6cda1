"""What 04_pruning says about its results is true, and its pruning agrees with scikit-learn's."""

import re
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from forestlab import data
from forestlab.checks.helpers.all_prunings import prunings
from forestlab.widgets.unit2.circle_trees import grown, samples
from forestlab.widgets.unit2.pruning import ALPHAS, DragThePrice, chosen_alpha, outline, pruned

SEEDS = range(10)  # the pictures show the first
SWITCHES = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


@pytest.fixture
def small_tree(reference):
    X, y = np.arange(1.0, 9)[:, None], np.repeat([0.0, 2, 8, 12], 2)
    return reference.CART().fit(X, y).root


def distinct(alphas):
    """scikit-learn repeats a price for each branch that falls at it."""
    return alphas[np.diff(alphas, prepend=-1) > 1e-10]


def expect_the_same_pruning(reference, library, X, y, **settings):
    path = distinct(reference.pruning_path(reference.CART(**settings).fit(X, y).root))
    theirs = library(random_state=0, **settings).cost_complexity_pruning_path(X, y)
    assert len(path) > 4
    assert path == approx(distinct(theirs.ccp_alphas), abs=1e-10)
    for alpha in ((path[:-1] + path[1:]) / 2)[:: len(path) // 4]:
        ours = reference.PrunedTree(alpha, **settings).fit(X, y)
        theirs = library(ccp_alpha=alpha, random_state=0, **settings).fit(X, y)
        assert reference.count_leaves(ours.root) == theirs.get_n_leaves()
        assert ours.predict(X) == approx(theirs.predict(X))


@pytest.mark.parametrize("seed", range(5))
def test_a_regression_tree_is_pruned_as_scikit_learns(reference, seed):
    wave = [np.array(part) for part in data.noisy_sine(200, seed=seed)]
    expect_the_same_pruning(reference, DecisionTreeRegressor, *wave, max_depth=3)
    X, y = (np.array(part) for part in data.town(80, seed=seed))
    noise = np.random.default_rng(seed).normal(size=80)  # so that no two cuts tie
    expect_the_same_pruning(reference, DecisionTreeRegressor, X, y + noise)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("seed", range(5))
def test_a_class_tree_is_pruned_as_scikit_learns(reference, criterion, seed):
    """The leaves are large, since in small groups ties lead to different trees."""
    X, y = data.noisy_circle(2000, seed=seed)
    settings = {"criterion": criterion, "max_depth": 4, "min_samples_leaf": 40}
    expect_the_same_pruning(reference, DecisionTreeClassifier, np.round(X * 1000), y, **settings)


def test_a_brake_gives_up_on_the_switches_and_pruning_does_not(reference):
    assert reference.CART("gini", min_impurity_decrease=0.001).fit(*SWITCHES).root.is_leaf()
    trees = [reference.PrunedTree(a, criterion="gini").fit(*SWITCHES) for a in (0.001, 0.2)]
    assert [reference.count_leaves(tree.root) for tree in trees] == [4, 1]


def test_the_small_trees_tables(reference, small_tree):
    assert sorted(p.error for p in prunings(small_tree)) == [0, 0.5, 2, 2.5, 22.75]
    assert sorted(p.cost(1) for p in prunings(small_tree)) == [3.5, 4, 4.5, 5, 23.75]
    best = reference.prune(small_tree, 1)
    assert reference.tree_cost(best, 1) == 3.5
    assert [node.value for node in reference.all_nodes(best) if node.is_leaf()] == [1, 8, 12]
    assert reference.pruning_path(small_tree).tolist() == [0, 0.5, 2, 20.25]


def test_a_full_tree_of_depth_6_has_over_200_billion_prunings(reference):
    node, ways = reference.TreeNode(0, 0, 1), 1
    for depth in range(1, 7):
        node, ways = reference.TreeNode(0, 0, 1, 0, 0, node, node), 1 + ways**2
        assert depth > 4 or len(prunings(node)) == ways
    assert 200e9 < ways < 220e9


def test_pruning_first_helps_and_then_hurts(reference):
    sizes, scores = [], []
    for train, test in map(samples, SEEDS):
        full = grown(reference, train).root
        models, errors = zip(*(pruned(reference, full, a, train, test) for a in ALPHAS))
        sizes.append([reference.count_leaves(model.root) for model in models])
        scores.append(errors)
    sizes, scores = np.array(sizes), np.array(scores)
    assert (np.diff(scores[:, :, 0]) <= 0).all()
    middle = ALPHAS.index(0.008)
    for size, test in (sizes[0], scores[0, :, 1]), (sizes.mean(0), scores[:, :, 1].mean(0)):
        assert size[0] == approx(80, abs=8) and size[middle] == approx(10, abs=3)
        assert (test[0], test[middle]) == approx((71, 77), abs=1.5)
    assert (scores[sizes < 5].mean(axis=0) < scores[sizes == 5].mean(axis=0) - 10).all()


def test_boxes_around_one_point_go_first(reference):
    for train, _ in map(samples, SEEDS):
        full = grown(reference, train).root
        before, after = (
            [node.n_samples for node in reference.all_nodes(root) if node.is_leaf()]
            for root in (full, reference.prune(full, 0.008))
        )
        assert before.count(1) > 20
        assert after.count(1) <= 1 and len(after) >= 5


def test_the_slider_shows_the_branches_that_stay(reference):
    scene = DragThePrice(reference)
    steps = scene.compute(0.01)
    with pytest.raises(StopIteration) as end:
        while True:
            next(steps)
    result = end.value.value
    scene.draw(result)
    tree = reference.PrunedTree(0.01, criterion="gini").fit(*scene.train)
    leaves, (X, y) = reference.count_leaves(tree.root), scene.test
    assert f"keeps {leaves} of" in scene.summary(result)
    assert f"test accuracy {np.mean(tree.predict(X) == y):.1%}" in scene.summary(result)
    assert sum(kept for _, kept in outline(scene.full, result.root)) == 2 * (leaves - 1)


def test_the_example_of_cross_validation(reference):
    X, y = np.arange(8.0).reshape(8, 1), np.repeat([0, 1], 4)
    alphas = np.array([0.0, 0.1, 0.9])
    assert reference.choose_alpha(X, y, alphas, n_folds=4, criterion="gini") == 0.1


def test_cross_validation_lands_near_the_best_alpha(reference):
    code = SimpleNamespace(**vars(reference), steps=iter)
    summaries = [chosen_alpha.__wrapped__(code, seed)[1] for seed in SEEDS]
    numbers = np.array([re.findall(r"\d[\d.]*", text) for text in summaries], dtype=float)
    _, kept, leaves, chosen, unpruned, best = numbers.T
    assert np.median(kept / leaves) < 0.2
    assert np.mean(chosen - unpruned) == approx(5, abs=1.5)
    assert 0 < np.mean(best - chosen) < 2.5 and best[0] - chosen[0] < 3
    assert chosen.max() < 82
