"""Tell a learner's code from a library's, and find all that an answer uses."""

import dis
import hashlib
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from forestlab.runtime.places import PACKAGE

LIBRARIES = (f"{PACKAGE}{os.sep}", f"{sysconfig.get_path('stdlib')}{os.sep}", "<frozen")
COURSES = "the course's "  # starts the label of the code of a stub, a stand-in or a reference
CONSTANTS = (int, float, complex, str, bytes, range, type(None), np.generic)
MOST_THINGS = 50_000  # of larger data, only a part is looked at


@lru_cache(maxsize=4096)
def is_their_file(name: str) -> bool:
    return not (name.startswith(LIBRARIES) or "site-packages" in name or "dist-packages" in name)


def is_theirs(code: CodeType) -> bool:
    """Whether code comes from a notebook, or from a module beside one."""
    return is_their_file(code.co_filename)


def is_the_courses(code: CodeType) -> bool:
    return code.co_filename.startswith(f"<{COURSES}")


def is_their_module(module: object) -> bool:
    file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return isinstance(file, str) and is_their_file(file)


def _is_their_class(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    return kind.__module__ == "__main__" or module is None or is_their_module(module)


def names_in(code: CodeType, *operations: str) -> frozenset[str]:
    steps = dis.get_instructions(code)
    return frozenset(step.argval for step in steps if step.opname in operations)


@lru_cache(maxsize=2048)
def globals_read(code: CodeType) -> frozenset[str]:
    inner = [globals_read(one) for one in code.co_consts if isinstance(one, CodeType)]
    return names_in(code, "LOAD_GLOBAL", "LOAD_NAME").union(*inner)


@dataclass
class Uses:
    code: list[Any] = field(default_factory=list)  # their functions and classes
    names: set[str] = field(default_factory=set)  # the notebook's variables, set or not
    content: list[object] = field(default_factory=list)

    @property
    def digest(self) -> bytes:
        """A hash that is equal for equal code on equal values, in any kernel or reading."""
        return hashlib.sha256(repr(self.content).encode(errors="replace")).digest()

    def includes(self, thing: Any) -> bool:
        return any(thing is used for used in self.code)


def uses(variables: Mapping[str, Any], names: Iterable[str]) -> Uses:
    """The named things, and every helper, constant and table that they can reach."""
    found, seen = Uses(names=set(names)), {}
    waiting = [variables.get(name) for name in sorted(found.names)]
    while waiting and len(found.content) < MOST_THINGS:
        thing = waiting.pop()
        if isinstance(thing, CONSTANTS):
            found.content.append(hex(thing) if type(thing) is int else thing)
        elif id(thing) not in seen:
            seen[id(thing)] = thing  # kept, so that its id is not used again
            found.content.append(_label(thing))
            if isinstance(thing, FunctionType) and is_theirs(thing.__code__):
                found.code.append(thing)
                if thing.__globals__ is variables:
                    found.names |= globals_read(thing.__code__)
            elif isinstance(thing, type) and _is_their_class(thing):
                found.code.append(thing)
            inside = list(_inside(thing))[:MOST_THINGS]
            waiting += sorted(inside, key=callable)  # code first, in case the data is too large
    return found


def _label(thing: Any) -> object:
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_names, thing.co_varnames
    if isinstance(thing, np.ndarray):
        return thing.shape, hashlib.sha256(thing.flat[:MOST_THINGS].tobytes()).digest()
    if isinstance(thing, list | tuple | dict | set | frozenset):
        return type(thing).__name__, len(thing)
    named = callable(thing) or isinstance(thing, ModuleType)
    return type(thing).__name__, getattr(thing, "__name__", "") if named else ""


def _inside(thing: Any) -> Iterator[Any]:
    if isinstance(thing, FunctionType):
        yield vars(thing).get("__wrapped__")
        if is_theirs(code := thing.__code__):
            yield from (code, thing.__defaults__, thing.__kwdefaults__, vars(thing))
            yield from (thing.__globals__.get(name) for name in sorted(globals_read(code)))
            for cell in thing.__closure__ or ():
                with suppress(ValueError):  # not set yet
                    yield cell.cell_contents
    elif isinstance(thing, CodeType):
        yield from thing.co_consts
    elif isinstance(thing, type):
        if _is_their_class(thing):
            yield from thing.__bases__
            yield from (value for name, value in vars(thing).items() if name != "__firstlineno__")
    elif is_their_module(thing):
        yield from (value for name, value in vars(thing).items() if not name.startswith("__"))
    elif isinstance(thing, dict):
        yield from (*thing, *thing.values())
    elif isinstance(thing, list | tuple | set | frozenset):
        yield from thing
    elif isinstance(thing, partial):
        yield from (thing.func, thing.args, thing.keywords)
    elif isinstance(thing, MethodType):
        yield from (thing.__func__, thing.__self__)
    elif isinstance(thing, property):
        yield thing.fget
    elif isinstance(thing, SimpleNamespace) or _is_their_class(type(thing)):
        yield from (type(thing), getattr(thing, "__dict__", None))
    elif callable(thing):
        yield getattr(thing, "__wrapped__", None)


def replace(
    variables: dict[str, Any], pieces: Mapping[str, Any], everywhere: bool = True
) -> list[tuple[Any, str, Any]]:
    """Put `pieces` into `variables`, aliases included, and return the code that they replaced.

    With `everywhere`, also replace them for the code that `variables` holds from modules and other
    notebooks.
    """
    if not pieces:
        return []
    new_for = {id(variables[name]): new for name, new in pieces.items() if name in variables}
    scopes = {id(variables): variables}
    if everywhere:
        holding_code = [n for n, one in variables.items() if callable(one) or is_their_module(one)]
        for thing in uses(variables, holding_code).code:
            if isinstance(thing, FunctionType):
                scopes[id(thing.__globals__)] = thing.__globals__
    replaced = [
        (scope, name, old)
        for scope in scopes.values()
        for name, old in scope.items()
        # By identity, so that an alias is replaced too.
        if id(old) in new_for and callable(old)
    ]
    for scope, name, old in replaced:
        scope[name] = new_for[id(old)]
    variables.update(pieces)
    return replaced


@contextmanager
def swapped(
    variables: dict[str, Any], pieces: Mapping[str, Any], everywhere: bool = True
) -> Iterator[None]:
    """Replace pieces as `replace` does, and put the old ones back when the block ends."""
    before = {name: variables[name] for name in pieces if name in variables}
    replaced = replace(variables, pieces, everywhere)
    try:
        yield
    finally:
        for scope, name, old in replaced:
            scope[name] = old
        for name in pieces:
            variables.pop(name, None)
        variables.update(before)
