"""Random planted forests, so that no check on out-of-bag rows needs the learner's own forest."""

from collections.abc import Callable, Iterator
from math import dist, nan
from typing import Any

import numpy as np

from forestlab.checks.trial import Trial
from forestlab.data.planted import PlantedForest, PlantedNode, PlantedTree

Planted = tuple[PlantedForest, np.ndarray, np.ndarray]
Say = Callable[[list[int], int], int]  # of a sample and a row: how many times that tree is heard

CLASSES = (0, 1, 3)
VOTING = ("gini", "entropy")
SIZES = [(2, 1), (3, 2), (4, 3), (5, 2), (6, 6), (8, 4), (12, 9)]  # rows and trees


def _target(t: Trial, criterion: str) -> float:
    return t.rng.choice(CLASSES) if criterion in VOTING else t.rng.randrange(-20, 200) / 4


def _node(t: Trial, criterion: str, columns: int, depth: int) -> PlantedNode:
    if not depth:
        return PlantedNode(_target(t, criterion))
    children = [_node(t, criterion, columns, depth - 1) for _ in range(2)]
    question = t.rng.randrange(columns), t.rng.choice([0.75, 1.25])
    return PlantedNode(_target(t, criterion), 1.0, 2**depth, *question, *children)


def planted(t: Trial, criterion: str, rows: int, trees: int, columns: int = 2) -> Planted:
    """Make up a planted forest and its table, in which equal rows are common.

    The first tree's sample leaves at least one row out.
    """
    X = np.array([t.rng.choices([0.5, 1.0, 1.5], k=columns) for _ in range(rows)])
    samples = [t.rng.choices(range(rows), k=rows) for _ in range(trees)]
    samples[0][0] = samples[0][1]
    forest = PlantedForest(
        trees=[PlantedTree(root=_node(t, criterion, columns, 2)) for _ in samples],
        samples=[np.array(sample) for sample in samples],
        criterion=criterion,
    )
    return forest, X, np.array([_target(t, criterion) for _ in range(rows)])


def forests(t: Trial, *criteria: str) -> Iterator[Planted]:
    """Yield a planted forest for each size and criterion, the smallest first."""
    return (planted(t, criterion, *size) for size in SIZES for criterion in criteria)


def with_no_gaps(case: Planted) -> Planted:
    """Add two trees to the forest, so that every row is left out by at least one tree."""
    forest, X, _ = case
    forest.trees += [
        PlantedTree(root=forest.trees[0].root.left),
        PlantedTree(root=forest.trees[0].root.right),
    ]
    forest.samples += [np.full(len(X), 0), np.full(len(X), 1)]
    return case


def left_out(sample: list[int], row: int) -> int:
    return row not in sample


def everyone(sample: list[int], row: int) -> int:
    return 1


def heard(forest: PlantedForest, X: np.ndarray, say: Say = left_out) -> list[list[Any]]:
    """For each row, the answers of the trees that have a say."""
    by_row: list[list[Any]] = [[] for _ in X]
    for tree, sample in zip(forest.trees, forest.samples):
        for row, answer in enumerate(tree.predict(X).tolist()):
            by_row[row] += [answer] * say(sample.tolist(), row)
    return by_row


def verdicts(
    forest: PlantedForest, X: np.ndarray, say: Say = left_out, gap: float = nan
) -> list[float]:
    return [forest.verdict(answers) if answers else gap for answers in heard(forest, X, say)]


def judged(predictions: list[float], y: np.ndarray) -> list[tuple[float, float]]:
    return [pair for pair in zip(predictions, y.tolist()) if not np.isnan(pair[0])]


def score(pairs: list[tuple[float, float]], criterion: str) -> float:
    if criterion in VOTING:
        return sum(said != true for said, true in pairs) / len(pairs)
    return float(dist(*zip(*pairs)) / len(pairs) ** 0.5)


def error_of(forest: PlantedForest, X: np.ndarray, y: np.ndarray, say: Say = left_out) -> float:
    return score(judged(verdicts(forest, X, say), y), forest.criterion)
