"""Made-up data of any size. The same seed gives the same rows, whatever else has been drawn."""

import math
import random

from forestlab.data.houses import Rows, Table


def town(rows: int = 150, seed: int = 0) -> Table:
    """Houses and their prices in thousands, give or take 25.

    The columns are size in square feet, age in years, miles from the centre, and a junk
    number that has nothing to do with the price.
    """
    rng = random.Random(seed)
    X: Rows = []
    y = []
    for _ in range(rows):
        size, age, distance = rng.uniform(500, 2500), rng.uniform(0, 50), rng.uniform(0, 20)
        X.append([round(size), round(age), round(distance, 1), round(rng.random(), 2)])
        y.append(round(80 + 0.08 * size - age - 2 * distance + rng.gauss(0, 25), 1))
    return X, y


def noisy_sine(rows: int = 100, sigma: float = 0.3, seed: int = 0) -> Table:
    """One column x between 0 and 2π; the target is sin(x) plus Gaussian noise."""
    rng = random.Random(seed)
    X = [[rng.uniform(0, 2 * math.pi)] for _ in range(rows)]
    return X, [math.sin(x) + rng.gauss(0, sigma) for (x,) in X]
