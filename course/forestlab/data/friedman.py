"""Friedman's first test problem (1991), whose five inputs are spread over fifty columns."""

import numpy as np

from forestlab.data.houses import Table


def friedman_with_junk(rows: int, seed: int = 0) -> Table:
    """The five inputs, then 45 columns that have nothing to do with the target."""
    rng = np.random.default_rng(seed)
    inputs, y = _friedman(rows, rng)
    return np.hstack([inputs, rng.random((rows, 45))]).tolist(), y


def friedman_with_copies(rows: int, seed: int = 0) -> Table:
    """Ten copies of each input, every copy with noise of its own."""
    rng = np.random.default_rng(seed)
    inputs, y = _friedman(rows, rng)
    return (np.tile(inputs, 10) + rng.normal(0, 0.1, (rows, 50))).tolist(), y


def _friedman(rows: int, rng: np.random.Generator) -> tuple[np.ndarray, list[float]]:
    inputs = rng.random((rows, 5))
    a, b, c, d, e = inputs.T
    signal = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return inputs, (signal + rng.normal(0, 1, rows)).tolist()
