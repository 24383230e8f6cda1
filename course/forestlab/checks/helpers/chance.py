"""Test randomness by its distribution, since right answers use up random numbers differently."""

import math
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from forestlab.checks.trial import Trial
from forestlab.checks.values import plain

# By the Chernoff bound, one comparison fails a right answer at most this often. No suite makes
# more than a thousand, so none fails a right answer once in a million runs.
FALSE_ALARM = 1e-10

Draw = Callable[[Trial], Any]  # a result with far too many possible values to repeat by chance


def plausible(count: int, tries: int, chance: float, up_to: float | None = None) -> bool:
    """Whether `count` successes in `tries` are believable at a chance from `chance` to `up_to`."""
    share = count / tries
    chance = min(max(share, chance), chance if up_to is None else up_to)
    divergence = 0.0
    for seen, expected in (share, chance), (1 - share, 1 - chance):
        if seen:
            divergence += seen * math.log(seen / expected) if expected else math.inf
    return tries * divergence < math.log(2 / FALSE_ALARM)


def expect_rate(
    trial: Trial, what: str, count: int, tries: int, chance: float, up_to: float | None = None
) -> None:
    if not plausible(count, tries, chance, up_to):
        expected = tries * (chance if up_to is None else up_to)
        how = "often" if count > expected else "seldom"
        trial.fail(f"{what} too {how}: {count:,} times in {tries:,}, not about {expected:,.0f}.")


def _after_seeding(
    trial: Trial, draw: Draw, seed: int, numpy_seed: int
) -> tuple[Any, float, float]:
    random.seed(seed)
    np.random.seed(numpy_seed)
    return plain(draw(trial)), random.random(), np.random.random()


def reseeds(trial: Trial, draw: Draw) -> bool:
    """Whether a call wipes out the seed that either global generator was given."""
    seed = trial.rng.randrange(2**31)
    first, again, other = (_after_seeding(trial, draw, s, s)[1:] for s in (seed, seed, seed + 1))
    return first != again or first[0] == other[0] or first[1] == other[1]


def ignores_the_seed(trial: Trial, draw: Draw) -> bool:
    """Whether something other than the `random` module decides the result."""
    seed = trial.rng.randrange(2**31)
    first, again = (_after_seeding(trial, draw, seed, numpy_seed)[0] for numpy_seed in (1, 2))
    return bool(first != again)


def expect_fresh_draws(trial: Trial, draw: Draw, from_random_module: bool = False) -> None:
    if reseeds(trial, draw):
        trial.fail("reseeded the random generator, which the rest of the program shares.")
    if plain(draw(trial)) == plain(draw(trial)):
        trial.fail("gave the very same result twice running; each call should draw afresh.")
    if from_random_module and ignores_the_seed(trial, draw):
        trial.fail("gave two different results after the same `random.seed`.")
