"""Share the unmarked answers among markers, and choose the sample that is marked twice."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from autograder.marking.answers import Answer

SAMPLE, FEWEST, MOST = 0.05, 2, 15  # of each question's answers


@dataclass
class Shares:
    """Who marks which answer, by its token. It is kept, so that late work moves nobody's share."""

    markers: list[str] = field(default_factory=list)
    first: dict[str, str] = field(default_factory=dict)
    second: dict[str, str] = field(default_factory=dict)

    def give_out(self, waiting: Sequence[Answer]) -> None:
        """Give the answers that nobody has to those with the least still to mark.

        Each marker gets one run of them, so that few markers share a question.
        """
        loads = Counter(self.first[one.token] for one in waiting if one.token in self.first)
        new = [one for one in waiting if one.token not in self.first]
        counts = dict.fromkeys(self.markers, 0)
        for _ in new:
            counts[min(self.markers, key=lambda name: loads[name] + counts[name])] += 1
        names = (name for name, count in counts.items() for _ in range(count))
        self.first |= {one.token: name for one, name in zip(new, names)}

    def sample(self, answers: Sequence[Answer], waiting: Sequence[Answer]) -> None:
        """Fill each question's sample from the `waiting` answers, each for another marker."""
        loads = Counter(self.second.values())
        sizes = Counter(one.place for one in answers if one.token in self.first)
        chosen = Counter(one.place for one in answers if one.token in self.second)
        for place, group in groupby(waiting if self.markers[1:] else [], lambda one: one.place):
            wanted = min(max(math.ceil(SAMPLE * sizes[place]), FEWEST), MOST) - chosen[place]
            free = sorted({one.token for one in group} - self.second.keys())  # so, at random
            for token in free[: max(wanted, 0)]:
                others = (name for name in self.markers if name != self.first[token])
                self.second[token] = name = min(others, key=loads.__getitem__)
                loads[name] += 1
