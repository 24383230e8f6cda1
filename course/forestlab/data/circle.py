"""Two classes with a round boundary, which no single cut can follow."""

import math

import numpy as np

RADIUS = math.sqrt(2 / math.pi)  # the circle covers half of the square


def noisy_circle(
    rows: int = 300, flipped: float = 0.15, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Points in the square from -1 to 1: class 1 inside a circle, and class 0 outside it.

    The share `flipped` of the points, picked at random, get the wrong class.
    """
    if not 0 <= flipped <= 1:
        raise ValueError(f"flipped is a share, from 0 to 1, but it is {flipped}")
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, size=(rows, 2))
    inside = np.hypot(X[:, 0], X[:, 1]) < RADIUS
    wrong = rng.permutation(rows) < round(flipped * rows)
    return X, (inside != wrong).astype(int)
