"""Look into the learner's running code: its variables, what it uses, and where it failed."""

import linecache
import os
import sys
import sysconfig
import traceback
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from types import CodeType, FrameType, FunctionType
from typing import Any

from forestlab.guard import TimeUp
from forestlab.notice import Notice
from forestlab.places import PACKAGE

LIBRARIES = (str(PACKAGE), "<frozen", *map(sysconfig.get_path, ["stdlib", "purelib", "platlib"]))


def namespace() -> dict[str, Any]:
    """The notebook's variables."""
    return vars(sys.modules["__main__"])


def under_nbgrader() -> bool:
    """Whether nbgrader is running the notebook, to grade or to validate it."""
    return "NBGRADER_EXECUTION" in os.environ


def is_theirs(code: CodeType) -> bool:
    return not code.co_filename.startswith(LIBRARIES)


def reachable(roots: Iterable[Any]) -> list[Any]:
    """The roots, and every function and class of the learner's that they mention."""
    found: dict[int, Any] = {}
    waiting = list(roots)
    while waiting:
        if id(thing := waiting.pop()) in found:
            continue
        if isinstance(thing, type) and thing.__module__ == "__main__":
            waiting += [*vars(thing).values(), *thing.__bases__]
        elif isinstance(thing, FunctionType) and is_theirs(thing.__code__):
            waiting += [thing.__globals__.get(name) for name in _names_in(thing.__code__)]
        elif isinstance(thing, staticmethod | classmethod):
            waiting.append(thing.__func__)
        else:
            continue
        found[id(thing)] = thing
    return list(found.values())


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def fingerprint(names: Iterable[str]) -> Hashable:
    """Changes whenever these pieces, or a helper or constant that they use, is redefined."""
    roots = [namespace().get(name) for name in names]
    used = reachable(roots)
    constants = [
        (name, repr(value))
        for function in used
        if isinstance(function, FunctionType)
        for name in _names_in(function.__code__)
        if isinstance(value := function.__globals__.get(name), int | float | str)
    ]
    return frozenset([*map(id, roots), *used, *constants])


@contextmanager
def swapped(variables: dict[str, Any], replacements: Mapping[str, Any]) -> Iterator[None]:
    """Within this block, `variables` and the code defined in them see other pieces."""
    new_for = {id(variables[name]): new for name, new in replacements.items() if name in variables}
    scopes = {id(variables): variables}
    for thing in reachable(variables.values()) if replacements else []:
        if isinstance(thing, FunctionType):
            scopes[id(thing.__globals__)] = thing.__globals__
    undo = [
        (scope, name, old)
        for scope in scopes.values()
        for name, old in scope.items()
        # By identity, so that an alias is swapped too.
        if id(old) in new_for and (callable(old) or name in replacements)
    ]
    absent = replacements.keys() - variables.keys()
    try:
        for scope, name, old in undo:
            scope[name] = new_for[id(old)]
        variables.update(replacements)
        yield
    finally:
        for scope, name, old in undo:
            scope[name] = old
        for name in absent:
            variables.pop(name, None)


def last_frame(error: BaseException) -> tuple[FrameType, int] | None:
    """The deepest place in the learner's code that the error passed through."""
    places = traceback.walk_tb(error.__traceback__)
    return next((place for place in reversed(list(places)) if is_theirs(place[0].f_code)), None)


def function_at_fault(error: BaseException) -> str:
    place = last_frame(error)
    return place[0].f_code.co_qualname.split(".<")[0] if place else "your code"


def describe(error: BaseException) -> str:
    """What went wrong, as the end of a sentence about their code, and then their line."""
    if isinstance(error, TimeUp):
        what = "was stopped, because it ran for too long. Is there a loop that never ends?"
    else:
        what = f"raised {type(error).__name__}: {str(error)[:300]}"
    if not (place := last_frame(error)):
        return what
    frame, number = place
    line = linecache.getline(frame.f_code.co_filename, number).strip()
    name = function_at_fault(error)
    return f"{what}\nIn {'this cell' if name == '<module>' else f'`{name}`'}, at:\n    {line}"


def explain(error: BaseException) -> Notice:
    if isinstance(error, NotImplementedError):
        return Notice("waiting", f"Waiting for `{function_at_fault(error)}` to be written.")
    if isinstance(error, NameError) and function_at_fault(error) == "<module>":
        return Notice("waiting", f"Waiting for `{error.name}`. Have you run the cells above?")
    return Notice("failed", f"Your code {describe(error)}")
