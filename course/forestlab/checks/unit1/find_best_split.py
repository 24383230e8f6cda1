from collections.abc import Callable
from typing import Any

import numpy as np

from forestlab.checks.exercise import Exercise
from forestlab.checks.trial import Trial, without_a_row
from forestlab.checks.unit1.cuts import Cut, Cuts
from forestlab.checks.unit1.inputs import SIZES, Rows, coarse_table, rescaled, table, tables
from forestlab.checks.values import close, plain, shown

exercise = Exercise()
NO_SPLIT = (None, None, 0.0)
XOR = ([[0, 0], [0, 1], [1, 0], [1, 1]], [2, 6, 6, 2])
# In none of these is the best cut the first or the last that is tried, nor tied.
PROBES = [
    ([[9, 3, 5], [1, 20, 1], [40, 7, 2], [6, 12, 9], [17, 33, 4]], [1, 20, 3, 24, 23]),
    ([[70, 1], [2, 8], [33, 2], [9, 5], [5, 3], [18, 7], [41, 9]], [30, 2, 26, 1, 5, 4, 33]),
    ([[4, 64, 1], [7, 3, 8], [1, 40, 6], [8, 9, 2], [2, 16, 3], [6, 5, 7]], [9, 0, 14, 1, 3, 2]),
]


def ask(t: Trial, X: Rows, y: list[float], features: list[int] | None = None) -> Any:
    result = t.call(X, y) if features is None else t.call(X, y, feature_indices=features)
    if len(plain(result)) != 3:
        t.fail(f"{t.returned}; expected three things: `(feature, threshold, reduction)`.")
    return plain(result)


def verify(t: Trial, X: Rows, y: list[float], features: list[int] | None = None) -> None:
    result, cuts = ask(t, X, y, features), Cuts(X, y, features)
    feature, threshold, reduction = result
    within = 1e-6 * cuts.top + cuts.slack
    if isinstance(feature, int) and cuts.allows(feature, threshold):
        if close(reduction, cuts.top, within):
            return
    elif not cuts.helps and close(result, NO_SPLIT):
        return
    t.fail(f"{t.returned}; expected `{shown(cuts.best[0].triple if cuts.helps else NO_SPLIT)}`.")


def verify_exactly(t: Trial, X: Rows, y: list[float], features: list[int] | None = None) -> None:
    """Only for tables whose arithmetic is exact, so that a tie is a tie for every method."""
    cuts = Cuts(X, y, features)
    t.expect(ask(t, X, y, features), cuts.best[0].triple if cuts.helps else NO_SPLIT)


def verify_sides(t: Trial, X: Rows, y: list[float]) -> None:
    (feature, threshold, _), cuts = ask(t, X, y), Cuts(X, y)
    if not any(c.feature == feature and c.below <= threshold < c.above for c in cuts.best):
        verify(t, X, y)


@exercise.rule
def finds_the_best_sides(t: Trial) -> None:
    """picks the best feature and gap"""
    t.each(verify_sides, tables(t.rng), without_a_row)


@exercise.rule
def returns_midpoint_and_reduction(t: Trial) -> None:
    """returns the midpoint and its reduction"""
    t.each(verify, [*tables(t.rng), *tables(t.rng, fractions=True)], without_a_row)
    t.each(verify, [table(t.rng, 3, 9), table(t.rng, 6, 12)], without_a_row)
    # Only one of this long column's many gaps is the best.
    X, y = table(t.rng, 130, 1)
    edge = sorted(X)[t.rng.choice([1, 37, 67, 127])]
    verify(t, X, [target + 500 * (row > edge) for row, target in zip(X, y)])


@exercise.rule
def copes_with_repeats(t: Trial) -> None:
    """repeated values, zeros and negatives"""
    t.each(verify, [([[-1], [1]], [0, 4]), ([[0, 0], [0, 2]], [0, -4])])
    cases = [coarse_table(t.rng, rows, columns) for rows in SIZES for columns in (1, 2, 3)]
    t.each(verify, cases, without_a_row)


@exercise.rule
def obeys_feature_indices(t: Trial) -> None:
    """feature_indices"""
    for rows in SIZES[:-2]:
        subsets = [[0], [2], [3, 1], t.rng.sample(range(4), 3)]
        t.each(verify, [(*table(t.rng, rows, 4), subset) for subset in subsets], without_a_row)
    t.expect(t.call([[1, 5], [2, 9]], [0, 4], [1]), (1, 7, 4))
    t.expect(t.call([[1, 5], [2, 9]], [0, 4], None), (0, 1.5, 4))


@exercise.rule
def first_candidate_wins_a_tie(t: Trial) -> None:
    """ties go to the first candidate"""
    for _ in range(6):
        low, high = t.rng.randrange(9), 9 + t.rng.randrange(9)
        X: Rows = [[high, 1, 50], [low, 3, 20]]
        t.each(verify_exactly, [(X, [low, high], order) for order in (None, [2, 0], [1, 2, 0])])
        # The means and variances of these four, and of any three in a row, are exact.
        y = [low, low + 3 * high, low + 3 * high, low]
        column = sorted(t.rng.sample(range(-20, 90), 4))
        order = t.rng.sample(range(4), 4)
        verify_exactly(t, [[column[i]] for i in order], [y[i] for i in order])
        verify_exactly(t, [[column[i], -(i > 0)] for i in order], [y[i] for i in order])
        verify_exactly(t, [[i > 2, column[i] - 99] for i in order], [y[i] for i in order])


@exercise.minor_rule
def knows_when_nothing_helps(t: Trial) -> None:
    """(None, None, 0.0) when nothing helps"""
    alone, twins = ([[1, 1]], [10]), ([[2, 5], [2, 5]], [1, 7])
    level = [([[1], [2]], [target, target]) for target in (0, 4)]
    hidden = ([[1, 5], [2, 5]], [0, 8], [1])
    t.each(verify_exactly, [alone, twins, *level, XOR, hidden])


@exercise.rule
def any_scale(t: Trial) -> None:
    """tiny and huge values"""
    for rows in 2, 3, 5, 8:
        X, y = table(t.rng, rows, 2)
        cases = [(X, rescaled(y, *how)) for how in [(1e-3, 0), (1e5, 0), (1, 1e9)]]
        cases += [([rescaled(row, *how) for row in X], y) for how in [(2**-20, 0), (1, 10**9)]]
        t.each(verify, cases, without_a_row)
    # A narrow win is still a win.
    verify(t, [[1], [2], [3]], [0, 1000, 2000.01])
    verify(t, [[1], [2], [3]], [0, 0.1, 0.20001])


def reports(t: Trial, mistaken: Callable[[Cut], Any]) -> bool:
    """Whether it finds the best cut, but reports it as `mistaken` does."""
    return t.acts_like(lambda X, y: mistaken(Cuts(X, y).best[0]), PROBES)


def picks(t: Trial, choose: Callable[[list[Cut]], Cut]) -> bool:
    return t.acts_like(lambda X, y: choose(Cuts(X, y).all).triple, PROBES)


def is_right_on_probes(t: Trial) -> bool:
    return reports(t, lambda cut: cut.triple)


@exercise.mistake
def threshold_is_a_value(t: Trial) -> bool:
    """The threshold is one of the column's own values. It should lie midway between two."""
    return reports(t, lambda cut: (cut.feature, cut.below, cut.score)) or reports(
        t, lambda cut: (cut.feature, cut.above, cut.score)
    )


@exercise.mistake
def rounds_the_midpoint_down(t: Trial) -> bool:
    """The midpoint has lost its fraction, as happens with `//` or `int`."""
    return reports(t, lambda cut: (cut.feature, cut.triple[1] // 1, cut.score))


@exercise.mistake
def result_in_the_wrong_order(t: Trial) -> bool:
    """The three results are right, but in the wrong order."""
    shuffled = all(
        close(sorted(ask(t, X, y)), sorted(Cuts(X, y).best[0].triple)) for X, y in PROBES
    )
    return shuffled and not is_right_on_probes(t)


@exercise.mistake
def keeps_the_worst(t: Trial) -> bool:
    """That is the split with the smallest reduction. We want the largest."""
    return picks(t, lambda cuts: min(cuts, key=lambda cut: cut.score))


@exercise.mistake
def keeps_the_last(t: Trial) -> bool:
    """That is simply the last candidate. Is the best score so far kept up to date?"""
    return picks(t, lambda cuts: cuts[-1])


@exercise.mistake
def returns_too_early(t: Trial) -> bool:
    """Only the first feature is searched. Is the `return` inside a loop?"""
    return picks(t, lambda cuts: cuts[0]) or t.acts_like(
        lambda X, y: Cuts(X, y, [0]).best[0].triple, PROBES
    )


@exercise.mistake
def forgets_earlier_features(t: Trial) -> bool:
    """That is the best split of the last feature alone. The best so far must outlive each
    feature's turn."""
    return t.acts_like(lambda X, y: Cuts(X, y, [len(X[0]) - 1]).best[0].triple, PROBES)


@exercise.mistake
def reports_what_remains(t: Trial) -> bool:
    """The third result is the variance that remains. It should be the reduction."""
    return all(close(ask(t, X, y)[2], np.var(y) - Cuts(X, y).top) for X, y in PROBES)


@exercise.mistake
def does_not_sort(t: Trial) -> bool:
    """It works only when the rows come in order. Sort a column's values before you pair them."""
    in_order = t.holds(verify, [[1], [8], [9], [40]], [0, 0, 5, 5])
    return in_order and close(ask(t, [[8], [40], [1], [9]], [0, 5, 0, 5])[1], 5)


@exercise.mistake
def ignores_feature_indices(t: Trial) -> bool:
    """It searches every column, whatever `feature_indices` says."""
    return all(close(ask(t, X, y, [2]), Cuts(X, y).best[0].triple) for X, y in PROBES[::2])


@exercise.mistake
def returns_a_position(t: Trial) -> bool:
    """The feature returned is a position in `feature_indices`. It should be the column of `X`."""
    return all(
        close(ask(t, X, y, [2]), (0, *Cuts(X, y, [2]).best[0].triple[1:])) for X, y in PROBES[::2]
    )


@exercise.mistake
def takes_feature_0_for_none(t: Trial) -> bool:
    """Feature 0 is treated as no feature at all. In Python 0 counts as false: ask `is None`."""
    return t.holds(verify, [[5, 1], [5, 2]], [0, 4]) and ask(t, [[1, 5], [2, 5]], [0, 4])[0] is None


@exercise.mistake
def last_candidate_wins(t: Trial) -> bool:
    """In a tie, the later candidate wins. Replace the best only for a strictly better score."""
    return is_right_on_probes(t) and close(ask(t, [[1, 1], [2, 2]], [0, 4]), (1, 1.5, 4))


@exercise.mistake
def reorders_the_features(t: Trial) -> bool:
    """The features are tried in column order. Keep to the order of `feature_indices`."""
    X: Rows = [[1, 1, 1], [2, 2, 2]]
    return ask(t, X, [0, 4], [1, 2])[0] == 1 == ask(t, X, [0, 4], [2, 1])[0]


@exercise.mistake
def accepts_a_useless_split(t: Trial) -> bool:
    """A split that reduces nothing is returned. What score should the search start from?"""
    return is_right_on_probes(t) and close(ask(t, [[1], [2]], [4, 4]), (0, 1.5, 0))


@exercise.mistake
def cuts_between_equal_values(t: Trial) -> bool:
    """It works until a value repeats. Only the gaps between distinct values are candidates."""
    return is_right_on_probes(t) and not t.holds(verify, [[1], [1], [3], [3]], [0, 2, 7, 20])


@exercise.mistake
def loses_digits(t: Trial) -> bool:
    """It fails only on huge targets, whose squares are too long for a float. Take the mean away
    before you square."""
    huge = [(X, rescaled(list(y), 1, 1e9)) for X, y in PROBES]
    return is_right_on_probes(t) and not any(t.holds(verify, *case) for case in huge)
