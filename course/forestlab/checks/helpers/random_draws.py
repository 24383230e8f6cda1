"""What the random tree and the forest must do with their random numbers."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np

from forestlab.checks.trial import Trial

SeededDraw = Callable[[Trial, int | None], Any]  # with too many values to repeat by chance


def _global_state() -> tuple[Any, ...]:
    _, key, place, *_ = np.random.get_state()
    return random.getstate(), np.asarray(key).tobytes(), place


def touches_global_generators(t: Trial, draw: SeededDraw, seed: int | None = 3) -> bool:
    before = _global_state()
    draw(t, seed)
    return before != _global_state()


def expect_own_generator(t: Trial, draw: SeededDraw) -> None:
    before, seed = _global_state(), t.rng.randrange(1, 1000)
    results: list[Any] = []
    for random_state in seed, 0, None:
        first, again = draw(t, random_state), draw(t, random_state)
        if before != _global_state():
            t.fail("used or reseeded a global generator, of `random` or of `np.random`.")
        if random_state is not None and first != again:
            t.fail("drew differently in two runs with the same `random_state`.")
        if random_state is None and first == again:
            t.fail("drew the very same in two runs with no `random_state`.")
        if first in results:
            t.fail(f"drew the very same as with `random_state={[seed, 0][results.index(first)]}`.")
        results.append(first)
