"""Load an instructor's suite, and record its visible part as data for the hand-out."""

import ast
import json
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from autograder.course.problems import Problem
from autograder.judge.recorder import Recorder, Unrecordable
from forestlab.checks.examining import FIXED_SEEDS
from forestlab.checks.exercise import Exercise, Match, Test, suite_in, words_of
from forestlab.checks.recorded import player
from forestlab.checks.trial import Wrong
from forestlab.runtime import places
from forestlab.runtime.guard import TimeUp, muted, seeded, time_limit

SECONDS, MOST_MB = 30, 20  # for recording one suite, and of its record
HIDE_IT = "Compare each result itself with `t.expect`, or make this an `@exercise.hidden_rule`"


def _file(name: str) -> str:
    return f"{places.SUITES}/{name}.py"


def load(name: str, source: bytes) -> Exercise:
    return suite_in(source, _file(name))


@contextmanager
def _blaming(name: str, function: Any = None) -> Iterator[None]:
    """Turn any failure into a Problem that names the suite's line."""
    try:
        yield
    except (Exception, SystemExit, TimeUp) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == _file(name)]
        line = getattr(error, "lineno", None) or (frames and frames[-1].lineno)
        line = line or (function and function.__code__.co_firstlineno)
        cause = {
            Wrong: f"the master's own answer fails: {error}",
            Unrecordable: str(error),
            AssertionError: f"the master's own answer fails this assert. {error}",
            TimeUp: f"it takes more than {SECONDS} seconds",
        }.get(type(error), f"{type(error).__name__}: {getattr(error, 'msg', error)}")
        where = f"{_file(name)}, line {line}" if line else _file(name)
        raise Problem(f"{where}: {cause.rstrip('. ')}.") from None


def record(name: str, source: bytes, pieces: dict[str, Any]) -> dict[str, Any]:
    """Try a whole suite on the master's answer, and return what a hand-out may hold of it."""
    with muted(), seeded(0), time_limit(SECONDS) as stopwatch:

        def tried(test: Test | Match) -> tuple[Recorder, Any]:
            recorder = Recorder(name, pieces, f"{FIXED_SEEDS[0]} {name} {test.__name__}", stopwatch)
            return recorder, test(recorder)

        with _blaming(name):
            suite = _usable(name, source, pieces)
        rules, mistakes = [], []
        for rule in suite.rules:
            with _blaming(name, rule.test):
                recorder, result = tried(rule.test)
                if result is False:
                    raise Wrong("the rule returns False")
                if not rule.hidden:
                    scripts = recorder.recorded()
                    _require_sound(recorder.doubt or _other_ways_to_fail(rule.test, source))
                    rules.append([rule.test.__name__, rule.label, scripts, rule.minor])
                    tried(player(rule.test.__name__, rule.label, scripts))  # as `check` will
        for matches in suite.mistakes:
            with _blaming(name, matches):
                recorder, says_so = tried(matches)
                if says_so is None:
                    raise Unrecordable("a mistake must `return t.acts_like(...)`")
            if (scripts := recorder.recorded()) and says_so and not recorder.doubt:
                mistakes.append([matches.__name__, words_of(matches), scripts])
    whole = {"rules": rules, "mistakes": mistakes, "is_partial": len(rules) < len(suite.rules)}
    if len(json.dumps(whole)) > MOST_MB * 2**20:
        raise Problem(f"{_file(name)}: its visible cases take over {MOST_MB} MB. Use smaller ones.")
    return whole


def _usable(name: str, source: bytes, pieces: dict[str, Any]) -> Exercise:
    if not callable(pieces.get(name)):
        raise Unrecordable(
            f"the master's cell {name} must define a function or a class of that name, from given "
            "cells and earlier exercises. For a value, use plain tests"
        )
    suite = load(name, source)
    if all(rule.hidden or rule.minor for rule in suite.rules):
        raise Unrecordable("`check` needs at least one `@exercise.rule`")
    return suite


def _require_sound(doubt: str) -> None:
    if doubt:
        raise Unrecordable(f"students cannot get this rule: {doubt}. {HIDE_IT}")


def _other_ways_to_fail(rule: Test, source: bytes) -> str:
    """Name anything in a rule, or in the functions that it uses, that a record would miss."""
    functions = {n.name: n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)}
    own = functions.pop(rule.__name__, None)
    for function in (used := [own] if own else []):
        for node in ast.walk(function):
            match node:
                case ast.Assert() | ast.Attribute(attr="fail") | ast.Name("AssertionError"):
                    return f"it can fail at line {node.lineno}"
                case ast.Return(ast.Constant(False) | ast.Compare()) if function is own:
                    return f"it can fail at line {node.lineno}"
                case ast.Name(helper) if helper in functions:
                    used.append(functions.pop(helper))
    return ""
