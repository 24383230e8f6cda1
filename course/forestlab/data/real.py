"""Two real data sets. README.md, beside this file, gives their sources and licences."""

import csv
from functools import cache
from pathlib import Path

import numpy as np

Columns = dict[str, np.ndarray]


def ames() -> tuple[Columns, np.ndarray]:
    """2,930 houses sold in Ames, Iowa: their columns by name, and their prices in thousands."""
    columns = _read("ames.csv", words={"building"})
    prices = columns.pop("price") / 1000
    return columns, prices


def penguins() -> tuple[Columns, np.ndarray]:
    """333 Antarctic penguins: their columns by name, and the name of each one's species."""
    columns = _read("penguins.csv", words={"species", "island", "sex"})
    species = columns.pop("species")
    return columns, species


def hold_out(
    X: np.ndarray, y: np.ndarray, train_rows: int, seed: int = 0
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Pick `train_rows` rows at random for training, and keep the rest for testing.

    The result is (X_train, y_train, X_test, y_test).
    """
    if not 0 < train_rows < len(y):
        raise ValueError(f"train_rows must be from 1 to {len(y) - 1}, not {train_rows}")
    train, test = np.split(np.random.default_rng(seed).permutation(len(y)), [train_rows])
    return X[train], y[train], X[test], y[test]


def _read(file: str, words: set[str]) -> Columns:
    return {name: column.copy() for name, column in _parsed(file, frozenset(words)).items()}


@cache
def _parsed(file: str, words: frozenset[str]) -> Columns:
    header, *rows = csv.reader(Path(__file__).with_name(file).read_text("utf-8").splitlines())
    return {
        name: np.array(values, dtype=str if name in words else float)
        for name, values in zip(header, zip(*rows))
    }
