"""How a suite is declared. See unit1/variance.py for a short one."""

import glob
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from forestlab.checks.trial import Trial

Test = Callable[[Trial], None]
Match = Callable[[Trial], bool]


def words_of(function: Callable[..., object]) -> str:
    return " ".join((inspect.getdoc(function) or function.__name__).split())


@dataclass(frozen=True)
class Rule:
    test: Test
    label: str
    minor: bool = False
    hidden: bool = False


@dataclass
class Exercise:
    rules: list[Rule] = field(default_factory=list)
    mistakes: list[Match] = field(default_factory=list)
    is_partial: bool = False  # whether marking has rules that this copy lacks

    def rule(self, test: Test) -> Test:
        """Register a clause of the contract, to be tried on generated inputs.

        The function's docstring is the rule's label.
        """
        self.rules.append(Rule(test, words_of(test)))
        return test

    def minor_rule(self, test: Test) -> Test:
        """Register a rule that counts only if a main rule holds, as an empty answer may keep it."""
        self.rules.append(Rule(test, words_of(test), minor=True))
        return test

    def hidden_rule(self, test: Test) -> Test:
        """Register a rule of an instructor's suite that only marking tries."""
        self.rules.append(Rule(test, words_of(test), hidden=True))
        return test

    def mistake(self, matches: Match) -> Match:
        """Register a test that is true only if the answer behaves as a known mistake would.

        The function's docstring is the advice that the learner sees.
        """
        self.mistakes.append(matches)
        return matches


def suite_in(source: str | bytes, filename: str) -> Exercise:
    """Run an instructor's suite, and return the exercise that it declares."""
    variables: dict[str, Any] = {"__name__": "own_suite"}
    exec(compile(source, filename, "exec", dont_inherit=True), variables)
    if not isinstance(exercise := variables.get("exercise"), Exercise):
        raise NameError("it needs the line `exercise = Exercise()`")
    return exercise


def shipped_suite(name: str) -> Path | None:
    """The file or folder that holds the suite of one of our exercises."""
    snake_case = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    paths = Path(__file__).parent.glob(f"unit*/{glob.escape(snake_case)}*")
    found = (path for path in paths if path.stem == snake_case)
    return next((p for p in found if p.is_file() or (p / "__init__.py").exists()), None)
