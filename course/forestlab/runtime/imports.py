"""Decide what saved code may import, keep its own modules apart, and undo its changes."""

import builtins
import importlib.util
import math
import os
import random
import statistics
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from forestlab.runtime.guard import Stopwatch, set_for_now
from forestlab.runtime.uses import is_their_file, is_their_module, is_theirs

SOLVERS = ("sklearn", "xgboost", "lightgbm")  # libraries that would do the exercises
WINDOWS = {"antigravity", "idlelib", "tkinter", "turtle", "turtledemo", "webbrowser"}
AT_HAND = frozenset(
    {"__main__", "forestlab", "numpy", "IPython", *sys.stdlib_module_names} - WINDOWS
)
# The course has these too, but they are slow to import and few answers need them.
OF_THE_COURSE = AT_HAND | {"ipywidgets", "matplotlib", "mpl_toolkits", "pylab"}

SHARED = (builtins, math, random, statistics, np, np.random)  # `random.seed = 1` is a usual slip

_import = builtins.__import__


def is_library_name(name: str) -> bool:
    return name in OF_THE_COURSE or name in WINDOWS or name == "autograder"


def _is_own(name: str) -> bool:
    if name in sys.modules:
        return is_their_module(sys.modules[name]) or _is_own_folder(sys.modules[name])
    spec = importlib.util.find_spec(name)
    places = [spec.origin] if spec and spec.origin else spec and spec.submodule_search_locations
    return any(map(is_their_file, places or ()))


def _is_own_folder(module: object) -> bool:
    return any(map(is_their_file, getattr(module, "__dict__", {}).get("__path__", ())))


class Gate:
    """Stands in for `import` while saved code runs. With `allowed` None, anything may come in."""

    def __init__(self, allowed: Collection[str] | None) -> None:
        self.allowed = allowed
        self.refused: set[str] = set()  # in the latest block: not allowed, or not installed
        self.own: dict[str, Any] = {}  # their modules, as this reading imported them
        self.importing = False  # a library, which may do what their own code may not
        self._stopwatch: Stopwatch | None = None

    @contextmanager
    def open(self, stopwatch: Stopwatch | None = None) -> Iterator[None]:
        """Send every import through this gate, for the length of a block.

        The time that a library takes to import is not counted on `stopwatch`.
        """
        self._stopwatch, self.refused = stopwatch, set()
        sys.modules.update(self.own)
        try:
            with set_for_now(builtins, __import__=self._import):
                yield
        finally:
            tops = {name.partition(".")[0] for name in self.own}
            for name in [name for name in sys.modules if name.partition(".")[0] in tops]:
                self.own[name] = sys.modules.pop(name)

    def _import(self, name: str, *args: Any, **named: Any) -> Any:
        top = name.partition(".")[0]
        if (
            top in ("numpy", "autograder") and name in sys.modules
        ):  # unpickling asks thousands of times
            return _import(name, *args, **named)
        level = args[3] if len(args) > 3 else named.get("level", 0)
        if not level and top not in AT_HAND and is_theirs(sys._getframe(1).f_code):
            if not is_library_name(top) and _is_own(top):
                try:
                    return _import(name, *args, **named)
                finally:
                    self.own |= {top: sys.modules[top]} if top in sys.modules else {}
            barred = top in WINDOWS or (self.allowed is not None and top not in self.allowed)
            if barred or not (top in sys.modules or importlib.util.find_spec(top)):
                self.refused.add(top)
                raise ModuleNotFoundError(f"No module named {top!r}", name=top)
        if level or name in sys.modules or self.importing or not self._stopwatch:
            return _import(name, *args, **named)
        with self._stopwatch.paused(), set_for_now(self, importing=True):
            return _import(name, *args, **named)


def importing_a_library() -> bool:
    gate = getattr(builtins.__import__, "__self__", None)
    return isinstance(gate, Gate) and gate.importing


@contextmanager
def libraries_put_back() -> Iterator[None]:
    """Undo what the code changes in the libraries that this kernel shares with it."""
    tables = [(vars(module), dict(vars(module))) for module in SHARED]
    environment, depth = dict(os.environ), sys.getrecursionlimit()
    try:
        with np.errstate(**np.geterr()), np.printoptions():
            yield
    finally:
        for table, before in tables:
            table.update(before)
        sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))  # an answer may need more
        if os.environ != environment:
            os.environ.clear()
            os.environ.update(environment)
