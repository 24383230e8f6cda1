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
        """A clause of the contract, tried on generated inputs. Its docstring is its label."""
        self.rules.append(Rule(test, words_of(test), minor=False))
        return test

    def minor_rule(self, test: Test) -> Test:
        """A clause that an empty answer might keep: it counts only if some other rule holds."""
        self.rules.append(Rule(test, words_of(test), minor=True))
        return test

    def mistake(self, matches: Match) -> Match:
        """True only if the answer behaves as this mistake would. Its docstring is the advice."""
        self.mistakes.append(matches)
        return matches


def exercise_called(name: str) -> Exercise:
    snake_case = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    module = importlib.import_module(f"{__package__}.{lesson_of(name).unit}.{snake_case}")
    found: Exercise = module.exercise
    return found
