"""Simple objects that the checks hand to an answer, built so that the right result is known."""

from types import SimpleNamespace
from typing import Any


def no_input(prompt: object = "") -> str:
    raise EOFError("nobody answers `input()` in a check. Use the arguments.")


class SummingModel:
    """Predicts a new row's first feature times the sum of (first feature × target) in training.

    So leaving a row out moves each prediction by just that row's term.
    """

    def __init__(self, fit_returns_self: bool = False) -> None:
        self.totals: list[float] = []
        self._fit_returns_self = fit_returns_self

    def fit(self, X: Any, y: Any) -> "SummingModel | None":
        if len(X) != len(y):
            raise ValueError(f"fit was given {len(X)} rows but {len(y)} targets")
        self.totals.append(sum(row[0] * target for row, target in zip(X, y)))
        return self if self._fit_returns_self else None

    def predict(self, X: Any) -> list[float]:
        if not self.totals:
            raise ValueError("predict was called before fit")
        return [row[0] * self.totals[-1] for row in X]


class ModelMaker:
    """A `make_model` that keeps the models it made."""

    __name__ = "make_model"

    def __init__(self, fit_returns_self: bool = False) -> None:
        self.made: list[SummingModel] = []
        self._fit_returns_self = fit_returns_self

    def __call__(self) -> SummingModel:
        self.made.append(SummingModel(self._fit_returns_self))
        return self.made[-1]


class ForestWithRoots(SimpleNamespace):
    """A fitted forest whose trees open with the given features."""

    def __init__(self, node: Any = None, features: Any = ()) -> None:
        stumps = [node(0, 0.5, node(value=1.0), node(value=2.0)) for _ in features]
        roots = [
            node(f, place + 1.5, stumps[place], node(value=3.0)) for place, f in enumerate(features)
        ]
        trees = [SimpleNamespace(root=root, feature_indices=None, max_depth=3) for root in roots]
        super().__init__(trees=trees, n_estimators=len(trees), max_features=None, max_depth=3)

    def __repr__(self) -> str:
        return f"<a forest with root features {[tree.root.feature for tree in self.trees]}>"


def halving(tree_class: type) -> type:
    """A subclass whose `find_split` halves the last column, at a value that some row has."""

    def find_split(self: Any, X: Any, y: Any) -> tuple[Any, Any, float]:
        values = sorted(set(X[:, -1].tolist()))
        if len(values) < 3:
            return None, None, 0.0
        return X.shape[1] - 1, values[(len(values) - 1) // 2], 1.0

    return type("Halving", (tree_class,), {"find_split": find_split})
