"""The errors of a learner's forest at every size, without fitting it again for each."""

import random
from functools import cached_property
from typing import Any

import numpy as np

from forestlab.data.houses import Table
from forestlab.guard import seeded
from forestlab.widgets import models
from forestlab.widgets.models import Errors
from forestlab.widgets.running import SEED

LANDMARKS = (1, 2, 5, 10, 20)  # the sizes on the curve of a forest that has to be refitted
PROBE_ROWS = 20


class Growth:
    """Forests of one tree, each fitted from the random state that the one before left.

    For most code, the first n of them are exactly the forest of n trees.
    """

    def __init__(self, forest: type, depth: int, train: Table, test: Table) -> None:
        self._forest, self._depth, self._train, self._test = forest, depth, train, test
        # Replaced as a whole, so that a step cut short leaves it sound.
        self._grown: tuple[list[Errors], Any, Any] = ([], 0.0, None)

    @property
    def errors(self) -> list[Errors]:
        return self._grown[0]

    def add_a_tree(self) -> None:
        errors, total, state = self._grown
        with seeded(SEED):
            if state:
                random.setstate(state[0])
                np.random.set_state(state[1])
            one = models.fitted(self._forest(n_estimators=1, max_depth=self._depth), self._train)
            state = random.getstate(), np.random.get_state()
            total = total + models.predictions(one, self._train[0] + self._test[0])
        train, test = np.split(total / (len(errors) + 1), [len(self._train[0])])
        latest = Errors(models.rmse(self._train, train), models.rmse(self._test, test))
        self._grown = [*errors, latest], total, state


class ForestErrors:
    """Always the errors of `forest(n_estimators, max_depth)`, fitted after `random.seed(SEED)`."""

    def __init__(self, forest: type, train: Table, test: Table) -> None:
        self._forest, self._train, self._test = forest, train, test
        self._growths: dict[int, Growth] = {}
        self.known: dict[tuple[int, int], Errors] = {}  # by depth and number of trees

    def sizes(self, trees: int) -> list[int]:
        """The sizes to work out, in this order, on the way to a forest of `trees`."""
        smaller = range(1, trees) if self.grows_tree_by_tree else LANDMARKS
        return [*(size for size in smaller if size < trees), trees]

    def work_out(self, depth: int, trees: int) -> None:
        if not self.grows_tree_by_tree:
            self.known[depth, trees] = self._refit(depth, trees, self._train, self._test)
            return
        fresh = Growth(self._forest, depth, self._train, self._test)
        growth = self._growths.setdefault(depth, fresh)
        while len(growth.errors) < trees:
            growth.add_a_tree()
        self.known[depth, trees] = growth.errors[trees - 1]

    @cached_property
    def grows_tree_by_tree(self) -> bool:
        """Try both ways on a few rows."""
        train, test = ((X[:PROBE_ROWS], y[:PROBE_ROWS]) for X, y in (self._train, self._test))
        growth = Growth(self._forest, 3, train, test)
        for _ in range(4):
            growth.add_a_tree()
        refitted = [self._refit(3, trees, train, test) for trees in (2, 4)]
        return bool(np.allclose(growth.errors[1::2], refitted, rtol=1e-9, atol=0))

    def _refit(self, depth: int, trees: int, train: Table, test: Table) -> Errors:
        with seeded(SEED):
            forest = models.fitted(self._forest(n_estimators=trees, max_depth=depth), train)
            return models.errors(forest, train, test)
