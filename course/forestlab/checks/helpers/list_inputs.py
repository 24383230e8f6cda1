"""Generated inputs, small ones first so that a failure is easy to read."""

from collections.abc import Iterator
from random import Random
from typing import Any

Values = list[Any]  # ints, floats, or a mix
Rows = list[Values]
SIZES = (2, 2, 3, 3, 4, 4, 5, 6, 7, 9, 12, 20)


def numbers(rng: Random, count: int, fractions: bool = False) -> Values:
    if fractions:
        return [round(rng.uniform(-20, 40), 3) for _ in range(count)]
    return [rng.randrange(0, 30) for _ in range(count)]


def lists(rng: Random) -> Iterator[Values]:
    for fractions in False, True:
        yield from (numbers(rng, size, fractions) for size in SIZES)
    yield [7, *numbers(rng, 3, fractions=True)]
    yield numbers(rng, 150, fractions=True)


def sides(rng: Random) -> Iterator[tuple[Values, Values]]:
    for fractions in False, True:
        for size in SIZES:
            yield numbers(rng, size, fractions), numbers(rng, rng.randint(2, size + 2), fractions)


def rescaled(values: Values, scale: float = 1, offset: float = 0) -> Values:
    return [offset + scale * value for value in values]


def table(rng: Random, rows: int, columns: int, fractions: bool = False) -> tuple[Rows, Values]:
    """Make a random table in which no value repeats within a column."""
    pool = range(-50, 400) if fractions or rows > 30 else range(40)
    scale = 1 / 64 if fractions else 1
    by_column = [rescaled(list(rng.sample(pool, rows)), scale) for _ in range(columns)]
    return [list(row) for row in zip(*by_column)], numbers(rng, rows, fractions)


def coarse_table(rng: Random, rows: int, columns: int) -> tuple[Rows, Values]:
    """Make a random table that is full of repeats, zeros and negative values."""
    X: Rows = [[rng.choice([-3, -1, 0, 1, 2]) for _ in range(columns)] for _ in range(rows)]
    return X, [rng.choice([-7, -2, 0, 0, 3, 11]) for _ in range(rows)]


def mixed_tables(rng: Random) -> list[tuple[Rows, Values]]:
    """Make tables that mix ints with fractions, which an array of ints would truncate."""
    whole_X, whole_y = table(rng, 5, 2)
    X, y = table(rng, 5, 2, fractions=True)
    return [(whole_X, y), (X, whole_y), ([[-2, 8], *X], [3, *y])]


def tables(rng: Random, fractions: bool = False) -> Iterator[tuple[Rows, Values]]:
    return (table(rng, rows, 1 + place % 4, fractions) for place, rows in enumerate(SIZES))
