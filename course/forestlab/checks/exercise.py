"""How a suite is declared. See unit1/variance.py for a short one."""

import importlib
import importlib.util
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from forestlab.checks.trial import Trial
from forestlab.notebook.outline import lesson_of

Test = Callable[[Trial], None]
Match = Callable[[Trial], bool]


def words_of(function: Callable[..., object]) -> str:
    return " ".join((inspect.getdoc(function) or function.__name__).split())


@dataclass(frozen=True)
class Rule:
    test: Test
    label: str
    minor: bool


@dataclass
class Exercise:
    rules: list[Rule] = field(default_factory=list)
    mistakes: list[Match] = field(default_factory=list)

    def rule(self, test: Test) -> Test:
        """Register a clause of the contract, to be tried on generated inputs.

        The function's docstring is the rule's label.
        """
        self.rules.append(Rule(test, words_of(test), minor=False))
        return test

    def minor_rule(self, test: Test) -> Test:
        """Register a rule that counts only if a main rule holds, as an empty answer may keep it."""
        self.rules.append(Rule(test, words_of(test), minor=True))
        return test

    def mistake(self, matches: Match) -> Match:
        """Register a test that is true only if the answer behaves as a known mistake would.

        The function's docstring is the advice that the learner sees.
        """
        self.mistakes.append(matches)
        return matches


def exercise_called(name: str) -> Exercise:
    snake_case = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    module = importlib.import_module(f"{__package__}.{lesson_of(name).unit}.{snake_case}")
    found: Exercise = module.exercise
    return found
