"""Houses on which the two kinds of feature importance disagree."""

import numpy as np

COLUMNS = ("size", "garage", "lottery number", "coin toss")


def houses_with_garages(rows: int = 300, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Make houses and their prices in thousands, give or take 25.

    Only the size and the garage affect the price.
    """
    rng = np.random.default_rng(seed)
    size, lottery = rng.uniform(500, 2500, rows).round(), rng.random(rows)
    garage, coin = rng.integers(2, size=(2, rows))
    prices = 60 + 0.08 * size + 25 * garage + rng.normal(0, 25, rows)
    return np.column_stack([size, garage, lottery, coin]), prices
