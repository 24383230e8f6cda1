from typing import Any

from forestlab.checks.exercise import Exercise
from forestlab.checks.trial import Trial
from forestlab.checks.values import close

exercise = Exercise()


def planted(t: Trial, row: list[float], depth: int, value: float, gaps: list[float]) -> Any:
    """A tree that leads `row` to `value`. Each threshold is one of `gaps` above the row's value."""
    make = t.variables["Node"]
    node = make(value=value)
    for level in range(depth):
        feature, gap = t.rng.randrange(len(row)), t.rng.choice(gaps)
        decoy = make(value=100 + level)
        if level % 2:
            decoy = make(0, 0.5, decoy, make(value=200 + level))
        node = make(feature, row[feature] + gap, *((node, decoy) if gap >= 0 else (decoy, node)))
    return node


def walks(t: Trial, depths: list[int], gaps: list[float], values: list[float]) -> None:
    for depth in depths:
        for width in 1, 2, 3, 5:
            row: list[float] = [t.rng.choice([-2, 0, 0, 1, 2, 7]) for _ in range(width)]
            value = t.rng.choice(values)
            t.expect(t.call(planted(t, row, depth, value, gaps), row), value)


@exercise.rule
def follows_the_questions(t: Trial) -> None:
    """trees of any depth"""
    walks(t, [1, 1, 1, 2, 2, 3, 4, 7, 40], [-2, -1, -0.25, 0.25, 1, 2], [-3, 4.125, 12, 65])


@exercise.rule
def on_the_threshold(t: Trial) -> None:
    """a row on the threshold, or a hair above it"""
    walks(t, [1, 1, 2, 3], [0], [5, 17])
    walks(t, [1, 2, 3], [-1e-11], [5, 17])


@exercise.minor_rule
def any_leaf(t: Trial) -> None:
    """a lone leaf, and a leaf that holds 0"""
    walks(t, [0], [], [7, -1.5])
    walks(t, [0, 1, 2], [-1, 1], [0, 0.0])


def stump_gives(t: Trial, *results: float, left: float = 10) -> bool:
    """Whether these are its results for rows below, on and above the threshold."""
    make = t.variables["Node"]
    stump = make(1, 5, make(value=left), make(value=20))
    return close([t.call(stump, [9, value]) for value in (3, 5, 8)], results)


@exercise.mistake
def equal_goes_right(t: Trial) -> bool:
    """A row exactly on the threshold goes right. It should go left."""
    return stump_gives(t, 10, 20, 20)


@exercise.mistake
def swaps_the_sides(t: Trial) -> bool:
    """Left and right are swapped: the smaller values go left."""
    return stump_gives(t, 20, 20, 10) or stump_gives(t, 20, 10, 10)


@exercise.mistake
def returns_a_node(t: Trial) -> bool:
    """That is the leaf itself. Return the number that it holds."""
    make = t.variables["Node"]
    return close(t.call(make(0, 5, make(value=10), make(value=20)), [1]).value, 10)


@exercise.mistake
def takes_0_for_no_value(t: Trial) -> bool:
    """A leaf that holds 0 is not seen as a leaf. In Python 0 counts as false: use `is_leaf()`."""
    return stump_gives(t, 10, 10, 20) and not t.holds(lambda t: walks(t, [1], [1], [0]))


@exercise.mistake
def takes_one_step(t: Trial) -> bool:
    """It answers one question and stops. Keep going until you are at a leaf."""
    return stump_gives(t, 10, 10, 20) and t.call(planted(t, [1], 2, 7, [1]), [1]) is None
