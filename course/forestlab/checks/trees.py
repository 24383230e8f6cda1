"""Inspect a tree of `Node`s through the attributes that the contracts name."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from forestlab.checks.trial import Trial


@dataclass(frozen=True)
class Group:
    """A node, and the rows that reach it."""

    node: Any
    rows: np.ndarray
    path: tuple[str, ...]

    @property
    def depth(self) -> int:
        return len(self.path)

    @property
    def is_leaf(self) -> bool:
        return self.node.value is not None

    @property
    def name(self) -> str:
        return f"`{'.'.join(['root', *self.path])}`"


def groups(trial: Trial, root: Any, X: Any) -> Iterator[Group]:
    """Every node, parents first."""
    table = np.asarray(X, dtype=float)
    waiting = [Group(root, np.arange(len(table)), ())]
    seen = set()
    while waiting:
        group = waiting.pop()
        node = group.node
        if not all(hasattr(node, part) for part in ("feature", "threshold", "left", "value")):
            kind = "None" if node is None else f"a {type(node).__name__}"
            trial.fail(f"left {group.name} as {kind}; expected a `Node`.")
        if not group.is_leaf and (node.feature is None or node.threshold is None):
            trial.fail(f"left {group.name} with neither a value nor a whole question.")
        if not group.is_leaf and id(node) in seen:
            trial.fail(f"made {group.name} a node that stands elsewhere in the tree too.")
        seen.add(id(node))
        yield group
        if not group.is_leaf:
            if not isinstance(node.feature, int | np.integer) or node.feature >= table.shape[1]:
                trial.fail(f"made {group.name} ask about feature {node.feature!r}.")
            yes = table[group.rows, node.feature] <= node.threshold
            waiting.append(Group(node.right, group.rows[~yes], (*group.path, "right")))
            waiting.append(Group(node.left, group.rows[yes], (*group.path, "left")))


def leaf_values(trial: Trial, root: Any, X: Any) -> np.ndarray:
    values = np.empty(len(X))
    for group in groups(trial, root, X):
        if group.is_leaf:
            values[group.rows] = group.node.value
    return values


def questions(root: Any) -> list[tuple[Any, int]]:
    """The nodes that are not leaves, each with its depth."""
    found = [(root, 0)] if root.value is None else []
    for node, depth in found:
        found += [(child, depth + 1) for child in (node.left, node.right) if child.value is None]
    return found


def depth_of(root: Any) -> int:
    return max((depth + 1 for _, depth in questions(root)), default=0)


def features_in(root: Any) -> frozenset[int]:
    return frozenset(int(node.feature) for node, _ in questions(root))


def trained(trial: Trial, X: Any, y: Any, *args: Any, **settings: Any) -> Any:
    """Make a model of the class under test, and fit it."""
    model = trial.call(*args, **settings)
    trial.method(model, "fit", X, y)
    return model


def fitted(trial: Trial, X: Any, y: Any, *args: Any, **settings: Any) -> Any:
    """As `trained`, but `fit` must also return `self` or `None`."""
    model = trained(trial, X, y, *args, **settings)
    result = trial.script[-1].result
    if result is not None and result is not model:
        trial.fail(f"{trial.returned}; expected `self` or `None`.")
    return model
