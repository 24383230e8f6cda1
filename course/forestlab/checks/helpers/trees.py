"""Inspect a tree of `Node`s through the attributes that the contracts name."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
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


def walk(
    root: Any, X: Any, asks: Callable[[Group], bool], breadth_first: bool = False
) -> Iterator[Group]:
    """Yield every node with the rows that reach it, parents first.

    `asks` vets a node, and tells whether it has a question.
    """
    table = np.asarray(X, dtype=float)
    waiting = deque([Group(root, np.arange(len(table)), ())])
    while waiting:
        group = waiting.popleft()
        has_a_question = asks(group)
        yield group
        if has_a_question:
            node, rows = group.node, group.rows
            yes = table[rows, node.feature] <= node.threshold
            left = Group(node.left, rows[yes], (*group.path, "left"))
            right = Group(node.right, rows[~yes], (*group.path, "right"))
            if breadth_first:
                waiting.extend([left, right])
            else:
                waiting.extendleft([right, left])


def require_fields(trial: Trial, group: Group, fields: Iterable[str], kind: str) -> None:
    if not all(hasattr(group.node, field) for field in fields):
        found = "None" if group.node is None else f"a {type(group.node).__name__}"
        trial.fail(f"left {group.name} as {found}; expected a `{kind}`.")


def groups(trial: Trial, root: Any, X: Any) -> Iterator[Group]:
    """Walk a tree of unit 1's `Node`s, and fail at one that is not as its contract says."""
    seen = set()

    def asks(group: Group) -> bool:
        require_fields(trial, group, ("feature", "threshold", "left", "value"), "Node")
        if group.is_leaf:
            return False
        node = group.node
        if node.feature is None or node.threshold is None:
            trial.fail(f"left {group.name} with neither a value nor a whole question.")
        if id(node) in seen:
            trial.fail(f"made {group.name} a node that stands elsewhere in the tree too.")
        seen.add(id(node))
        if not isinstance(node.feature, int | np.integer) or node.feature >= len(X[0]):
            trial.fail(f"made {group.name} ask about feature {node.feature!r}.")
        return True

    return walk(root, X, asks)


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
    """Make and fit a model as `trained` does, and fail unless `fit` returns `self` or `None`."""
    model = trained(trial, X, y, *args, **settings)
    result = trial.script[-1].result
    if result is not None and result is not model:
        trial.fail(f"{trial.returned}; expected `self` or `None`.")
    return model
