"""Fit the reference CART, scikit-learn's tree and unit 1's tree to one table, in CPU time."""

import time
from statistics import median
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from forestlab.data import friedman_with_junk
from forestlab.notebook import reference
from forestlab.notebook.outline import lesson_of

ROWS, FEATURES, DEPTH = 2_000, 8, 10
ROUNDS = 31


def answer(name: str) -> Any:
    lesson = lesson_of(name)
    return reference.load(p for other in [*lesson.earlier(), lesson] for p in other.pieces)[name]


def seconds_to_fit(model: Any, X: Any, y: Any) -> float:
    start = time.process_time()
    model.fit(X, y)
    return time.process_time() - start


def main() -> None:
    rows, targets = friedman_with_junk(ROWS)
    X, y = np.array(rows)[:, :FEATURES].copy(), np.array(targets)
    ours, theirs = answer("CART")(max_depth=DEPTH), DecisionTreeRegressor(max_depth=DEPTH)
    # In turns, so that a busy spell slows both alike.
    rounds = [[seconds_to_fit(model, X, y) for model in (ours, theirs)] for _ in range(ROUNDS)]
    cart, sklearn = (median(times) for times in zip(*rounds))
    first = answer("DecisionTree")(max_depth=DEPTH)
    unit1 = seconds_to_fit(first, X.tolist(), y.tolist())
    if not np.allclose(ours.predict(X), [theirs.predict(X), first.predict(X.tolist())]):
        raise RuntimeError("The three trees differ, so their times cannot be compared")

    print(f"Depth {DEPTH} on {ROWS:,} rows of {FEATURES} features ({theirs.get_n_leaves()} leaves)")
    print(f"scikit-learn: {1000 * sklearn:8.1f} ms (median of {ROUNDS})")
    print(f"CART:         {1000 * cart:8.1f} ms, {cart / sklearn:.2f}x that (goal: 3x at most)")
    print(f"unit 1:       {1000 * unit1:8.1f} ms, {unit1 / cart:.0f}x CART (goal: 100x at least)")
