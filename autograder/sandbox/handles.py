"""In the judge: objects and classes that stand for those of the answer's process."""

import builtins
import copy
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from autograder.sandbox import serving, wire
from forestlab.runtime.guard import TimeUp

if TYPE_CHECKING:
    from autograder.sandbox.remote import Remote

# NumPy would take a memory address from some other special attributes.
READABLE = {"__name__", "__qualname__", "__doc__", "__defaults__", "__wrapped__"}
SHOWING = {*wire.OPERATORS, "contains"}
MOST_BASES = 20


def _attribute(owner: Any, remote: "Remote", name: str) -> Any:
    if name.startswith("__") and name not in READABLE or name.startswith("_remote"):
        raise AttributeError(name)
    return remote.read(getattr, owner, name)


class RemoteClass(type):
    """A class of the answer's. Calling it makes an object there."""

    _remote: "Remote"
    _remote_class: int

    def __call__(cls, /, *args: Any, **kwargs: Any) -> Any:
        return cls._remote.call(cls, args, kwargs)

    def __getattr__(cls, name: str) -> Any:
        return _attribute(cls, cls._remote, name)


class Handle(metaclass=RemoteClass):
    """Stands for an object in the answer's process.

    Its `__dict__` holds only the fields that came with it, until the next call.
    """

    _remote: "Remote"

    def __getattr__(self, name: str) -> Any:
        return _attribute(self, self._remote, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._remote.call(setattr, (self, name, value))

    def __delattr__(self, name: str) -> None:
        self._remote.call(delattr, (self, name))

    def __copy__(self) -> Any:
        return self._remote.call(copy.copy, (self,))

    def __deepcopy__(self, memo: object) -> Any:
        return self._remote.call(copy.deepcopy, (self,))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        array = (
            self._remote.read(np.asarray, self, dtype) if hasattr(type(self), "__len__") else None
        )
        if type(array) is not np.ndarray:
            (array := np.empty((), object))[()] = self
        return array

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """The judge's own copy of a given class, so that `isinstance` works; else its type."""
        given = (self._remote.given.get(kind.__name__) for kind in type(self).__mro__)
        return next((kind for kind in given if isinstance(kind, type)), type(self))


def _passed_on(name: str) -> Callable[..., Any]:
    def method(self: Handle, /, *args: Any, **kwargs: Any) -> Any:
        remote = self._remote
        if name == "call":
            return remote.call(self, args, kwargs)
        if name == "exit":  # a traceback holds the test's frames
            args = (*args[:2], None)
        if name in wire.COMPARISONS and type(args[0]) in remote.given.values():
            return getattr(_copy_here(self), f"__{name}__")(*args)
        # An object that is shown the expected value can claim to equal it.
        shows = name in SHOWING and not isinstance(type(args[0]), RemoteClass)
        if shows and not remote.may_show(name):
            return args[0] in list(cast(Any, self)) if name == "contains" else NotImplemented
        return remote.call(serving.special, (self, name, *args))

    return method


def _copy_here(value: Any) -> Any:
    """Copy a handle to an object of a given class into an object of the judge's own class."""
    if type(value) in (list, tuple):
        return type(value)(map(_copy_here, value))
    if not isinstance(type(value), RemoteClass):
        return value
    here: Any = object.__new__(object if value.__class__ is type(value) else value.__class__)
    if type(here) is not object:
        fields = dict(value._remote.read(serving.attributes, value))
        vars(here).update({name: _copy_here(field) for name, field in fields.items()})
    return here


METHODS = {name: _passed_on(name) for name in [*wire.PROTOCOLS, *wire.OPERATORS]}


def class_for(
    remote: "Remote",
    number: int,
    name: str,
    module: str,
    built_in: bool,
    bases: list[type],
    special: list[str],
) -> type:
    """Return the class that stands, in the judge, for one in the answer's process.

    Built-in classes are the judge's own. An exception class is a real one, so it can be raised
    here.
    """
    if built_in and name == "TimeUp":
        return TimeUp
    if built_in and isinstance(kind := getattr(builtins, name, None), type):
        return kind
    inside: dict[str, Any] = {"_remote": remote, "_remote_class": number, "__module__": module[:80]}
    if errors := [base for base in bases[:MOST_BASES] if issubclass(base, BaseException)]:
        inside["__str__"] = lambda error: vars(error).get("_words", "")
        inside["__getattr__"] = lambda error, name: _attribute(
            vars(error).get("_handle"), remote, name
        )
        return type(name[:80], tuple(errors), inside)
    inside |= {f"__{method}__": METHODS[method] for method in special}
    inside.setdefault("__hash__", object.__hash__)
    inside["__doc__"] = _Doc()
    parents = tuple(base for base in bases[:MOST_BASES] if isinstance(base, RemoteClass))
    return RemoteClass(name[:80], parents or (Handle,), inside)


class _Doc:
    def __get__(self, handle: Any, kind: RemoteClass) -> Any:
        return kind._remote.read(getattr, kind if handle is None else handle, "__doc__")
