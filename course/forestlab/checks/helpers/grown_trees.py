"""Tables to grow trees on, and what each node of a grown tree must be."""

from collections import Counter
from collections.abc import Callable
from math import log2
from typing import Any

import numpy as np

from forestlab.checks.helpers.tree_nodes import groups
from forestlab.checks.trial import Trial
from forestlab.checks.values import close, shown

Settings = dict[str, Any]
CRITERIA = ("squared_error", "gini", "entropy")
DEFAULTS: Settings = {
    "criterion": "squared_error",
    "max_depth": None,
    "min_samples_leaf": 1,
    "min_impurity_decrease": 0.0,
}
XOR = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


def table(
    t: Trial, rows: int, criterion: str = "squared_error", columns: int = 2
) -> tuple[np.ndarray, np.ndarray]:
    """Make a random table in which no column repeats a value and the targets are not all alike."""
    X = np.array([t.rng.sample(range(-60, 60), rows) for _ in range(columns)]).T / 2
    if criterion == "squared_error":
        return X, np.array(t.rng.sample(range(-200, 200), rows)) / 4
    return X, np.array(t.rng.sample([0, 1, 3] * (rows // 3 + 1), rows))


def summary(y: np.ndarray, criterion: str) -> tuple[float, float, int]:
    """The value, impurity and size of a group."""
    targets, n = y.tolist(), len(y)
    if criterion == "squared_error":
        centre = sum(targets) / n
        return centre, sum((target - centre) ** 2 for target in targets) / n, n
    counts = Counter(sorted(targets))
    surprise = {k: 1 - c / n if criterion == "gini" else log2(n / c) for k, c in counts.items()}
    return counts.most_common(1)[0][0], sum(surprise[target] for target in targets) / n, n


def expect_summary(t: Trial, name: str, node: Any, y: np.ndarray, criterion: str) -> None:
    for field, expected in zip(("value", "impurity", "n_samples"), summary(y, criterion)):
        if not close(found := getattr(node, field), expected):
            t.fail(f"gave {name} the `{field}` `{shown(found)}`; expected `{shown(expected)}`.")
    if criterion != "squared_error" and not isinstance(node.value, int | np.integer):
        t.fail(f"gave {name} the `value` `{shown(node.value)}`; a class must be an integer.")


def fitted(t: Trial, X: np.ndarray, y: np.ndarray, *args: Any, **settings: Any) -> Any:
    """Make and fit a tree of the class under test, and return it whatever its `fit` returns."""
    tree = t.call(*args, **settings)
    t.method(tree, "fit", X, y)
    return tree


def audit(
    t: Trial,
    tree: Any,
    X: np.ndarray,
    y: np.ndarray,
    settings: Settings,
    search: Callable[..., Any] | None = None,
    slack: float = 1e-9,
    weighted: bool = True,
) -> None:
    """Fail unless every node is what the contract asks for, given the rows that reach it.

    A cut must be the very one that `search` gives or, without that, as good as `best_split`'s. A
    gain within `slack` of the brake, as a share of the impurity, may go either way.
    """
    criterion, max_depth, fewest, least = (DEFAULTS | settings).values()
    for group in groups(t, getattr(tree, "root", None), X):
        node, rows, targets = group.node, X[group.rows], y[group.rows]
        where = f"{group.name} (depth {group.depth}, targets `{shown(targets.tolist())}`)"
        expect_summary(t, where, node, targets, criterion)
        brake = "is at `max_depth`" if group.depth == max_depth else ""
        brake = brake or ("is pure" if len(set(targets.tolist())) == 1 else "")
        if not brake:
            arguments = rows.copy(), targets.copy()
            best_split = t.variables["best_split"]
            cut = search(*arguments) if search else best_split(*arguments, criterion, fewest)
            brake = "has no allowed cut" if cut[0] is None else ""
        if brake:
            if node.left is not None:
                t.fail(f"split {where}, though it {brake}.")
            continue
        gain = cut[2] * (len(targets) / len(y) if weighted else 1)
        facts = f"its weighted gain is {gain:.6g} and `min_impurity_decrease` is {least:.6g}"
        if node.left is None:
            if gain >= least + slack * node.impurity:
                t.fail(f"made {where} a leaf, though no brake applies: {facts}.")
        elif gain < least - slack * node.impurity:
            t.fail(f"split {where}, though {facts}.")
        elif not close([node.feature, node.threshold], cut[:2]):
            yes = rows[:, node.feature] <= node.threshold
            if search or not _as_good(targets, yes, criterion, fewest, cut[2]):
                asked, best = (f"feature {f} ≤ {shown(v)}" for f, v in (_cut_of(node), cut[:2]))
                t.fail(f"asks {asked} at {where}; expected {best}.")


def _cut_of(node: Any) -> tuple[Any, Any]:
    return node.feature, node.threshold


def _as_good(y: np.ndarray, yes: np.ndarray, criterion: str, fewest: int, gain: float) -> bool:
    if min(yes.sum(), (~yes).sum()) < fewest:
        return False
    before = summary(y, criterion)[1]
    after = sum(summary(side, criterion)[1] * len(side) / len(y) for side in (y[yes], y[~yes]))
    return before - after >= gain - 1e-6 * before
