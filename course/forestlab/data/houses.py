"""The small, made-up house tables of unit 1. Every call returns fresh lists."""

Rows = list[list[float]]
Table = tuple[Rows, list[float]]


def six_houses() -> Table:
    """Six houses as [size in square feet, bedrooms], and their prices in thousands."""
    X: Rows = [[500, 1], [600, 1], [900, 3], [1500, 3], [1600, 3], [1700, 4]]
    return X, [50, 55, 65, 150, 160, 170]


def sixteen_houses() -> Table:
    """Sixteen houses and their prices, with the same columns as `six_houses`."""
    sizes = [500, 550, 600, 650, 700, 800, 900, *range(1200, 2001, 100)]
    bedrooms = [1] * 3 + [2] * 4 + [3] * 5 + [4] * 4
    X: Rows = [[size, rooms] for size, rooms in zip(sizes, bedrooms)]
    return X, [48, 54, 57, 64, 66, 95, 81, 120, 127, 136, 149, 157, 171, 205, 189, 197]


def five_new_houses() -> Table:
    """The test set that goes with the sixteen houses."""
    X: Rows = [[575, 1], [750, 2], [1350, 3], [1650, 3], [1950, 4]]
    return X, [55, 70, 132, 165, 192]
