import math

import numpy as np

from forestlab.checks.exercise import Exercise
from forestlab.checks.trial import Trial, without_a_value
from forestlab.checks.unit2.mixes import MEASURES, NATS, Array, labels, over_shares
from forestlab.checks.values import ROUGHLY, is_rounded

exercise = Exercise()
TRUTH = MEASURES["entropy"]
PROBES = [(np.array(y),) for y in ([0, 0, 1], [1, 0, 1, 1, 1], [2, 0, 1, 2, 2, 1, 2])]


def verify(t: Trial, y: Array) -> None:
    t.expect(t.call(y), TRUTH(y))


@exercise.rule
def roughly_right(t: Trial) -> None:
    """two classes, to two decimal places"""
    for y in (labels(t.rng, size) for size in (2, 3, 5, 7, 12)):
        t.expect(t.call(y), TRUTH(y), ROUGHLY)


@exercise.rule
def many_classes(t: Trial) -> None:
    """any number of classes"""
    shapes = (3, 2), (7, 3), (11, 4), (29, 6), (90, 15), (1500, 300)
    groups = [np.append(labels(t.rng, size, range(k)), range(k)) for size, k in shapes]
    t.each(verify, zip(groups), without_a_value)


@exercise.rule
def absent_classes(t: Trial) -> None:
    """class numbers that are absent"""
    groups = [labels(t.rng, 9, classes) for classes in ([1, 2], [0, 3], [2, 5, 40])]
    t.each(verify, zip(groups), without_a_value)


@exercise.minor_rule
def pure_groups(t: Trial) -> None:
    """pure groups"""
    t.each(verify, zip(map(np.array, [[0], [1], [0, 0], [3] * 7])))


@exercise.mistake
def uses_another_base(t: Trial) -> bool:
    """The logarithm has the wrong base. Bits count halvings, so they need base 2."""
    return any(t.acts_like(m, PROBES) for m in (NATS, lambda y: TRUTH(y) * math.log10(2)))


@exercise.mistake
def has_the_wrong_sign(t: Trial) -> bool:
    """The sign is wrong. The logarithm of a share is negative; that of 1 / share is not."""
    return t.acts_like(lambda y: -TRUTH(y), PROBES)


@exercise.mistake
def does_not_weight(t: Trial) -> bool:
    """Every class counts equally here. Weight each one's questions by its share."""
    total = over_shares(lambda share: -math.log2(share))
    return any(t.acts_like(m, PROBES) for m in (total, lambda y: total(y) / len(set(y))))


@exercise.mistake
def rounds_the_result(t: Trial) -> bool:
    """The result is rounded. Return every digit, and round only when you print."""
    return is_rounded([t.call(y) for (y,) in PROBES], [TRUTH(y) for (y,) in PROBES])


@exercise.mistake
def takes_the_log_of_zero(t: Trial) -> bool:
    """An absent class has a share of 0, whose logarithm spoils the sum. Leave such classes out."""
    return t.acts_like(TRUTH, PROBES) and math.isnan(t.call(np.array([0, 2, 2])))


@exercise.mistake
def knows_two_classes(t: Trial) -> bool:
    """It is right for classes 0 and 1, but not once there is a third."""
    return t.acts_like(TRUTH, PROBES[:2]) and not t.holds(verify, *PROBES[2])
