"""In the judge: let an answer use a test's function or object, but not look inside the test."""

import builtins
import io
import operator
from collections.abc import Callable, Iterator
from types import FunctionType, MethodType
from typing import Any

from autograder.sandbox import wire
from forestlab.checks import doubles

TESTS_MODULES = (
    "__main__",
    "forestlab.checks",
    "forestlab.marking",
    "unittest.mock",
    "autograder.judge",
)
USES: dict[str, Callable[..., Any]] = {
    "call": lambda thing, /, *args, **kwargs: thing(*args, **kwargs),
    **{one.__name__: one for one in (iter, next, len, bool, str, hash)},
    **{
        name: getattr(operator, name)
        for name in [*wire.COMPARISONS, "getitem", "setitem", "contains"]
    },
}


def _is_a_tests(defined: Any) -> bool:
    return defined.__module__.startswith(TESTS_MODULES) and defined.__module__ != doubles.__name__


def is_lent(thing: Any) -> bool:
    """Return whether an object stays with the judge: it holds a test's code or cannot be copied."""
    if isinstance(thing, type | FunctionType):
        return _is_a_tests(thing) or "<" in thing.__qualname__
    return _is_a_tests(type(thing)) or isinstance(thing, Iterator | io.IOBase | MethodType)


def uses_of(thing: Any) -> tuple[str, ...]:
    """The special methods that it has of its own."""
    own = {name: getattr(type(thing), f"__{name}__", None) for name in USES}
    return tuple(
        n for n, one in own.items() if one and one is not getattr(object, f"__{n}__", None)
    )


def use(thing: Any, how: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
    if how not in ("getattr", "setattr"):
        return USES[how](thing, *args, **kwargs)
    # A function's or a generator's attributes lead to the test's own variables.
    is_open = _is_a_tests(type(thing)) or isinstance(thing, io.IOBase)
    if (how, args) == ("getattr", ["__name__"]) or (is_open and not args[0].startswith("_")):
        return getattr(builtins, how)(thing, *args)
    raise AttributeError(args[0])
