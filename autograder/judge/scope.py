"""The variables that tests run in: the master's given code, and the student's answers by handle."""

import ast
import builtins
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from autograder.sandbox import serving
from autograder.sandbox.remote import Remote
from forestlab.notebook.outline import names_set_by
from forestlab.notebook.statements import Statement, statements_if_any

IMPORTS = (ast.Import, ast.ImportFrom)


def students_names(answers: dict[str, str]) -> tuple[set[str], set[str]]:
    """What the master's answer cells set or may fill, and the other names that they use."""
    owned = {name for exercise in answers for name in names_set_by(exercise)}
    used: set[str] = set()
    for statement in (one for source in answers.values() for one in statements_if_any(source)):
        if not isinstance(statement.node, IMPORTS):
            owned |= statement.sets | set(_filled_by(statement))
            used |= statement.reads
    return owned, used


def _filled_by(statement: Statement) -> Iterable[str]:
    """Yield the names whose values a statement may change without assigning to them at top level.

    Examples are `results.append(1)`, `table[0] = 1` and `global count`.
    """
    is_definition = isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
    for node in ast.walk(statement.node):
        match node:
            case ast.Global(names):
                yield from names
            case (
                ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ) if name in statement.reads:
                yield name
            case ast.Expr(ast.Call(args=args)) if not is_definition:
                yield from (one.id for one in args if isinstance(one, ast.Name))


class Scope(dict[str, Any]):
    """The tests' variables. Names that the master's answers set come from the student's notebook.

    No other name does, so their code cannot replace a built-in, a library or a test's helper.
    """

    def __init__(self, remote: Remote, owned: set[str], used: set[str]) -> None:
        super().__init__(__name__="__main__", __builtins__=builtins)
        self.remote, self.owned, self.used = remote, owned, used
        self.testing = False  # what a test sets or deletes, it does in the notebook too

    def _is_theirs(self, name: str, value: Any) -> bool:
        is_library = isinstance(value, type(builtins))
        return name in self.owned and not is_library

    def __missing__(self, name: str) -> Any:
        if name in self.owned:
            with suppress(NameError):
                return self.remote.read(serving.named, name)
        raise KeyError(name)

    def __setitem__(self, name: str, value: Any) -> None:
        theirs = self._is_theirs(name, value)
        if self.testing and (theirs or name in self.used) and not isinstance(value, type(builtins)):
            with suppress(Exception):  # it cannot cross
                self.remote.beside(serving.rebind, name, value)
        if not self.testing:
            self.remote.share(name, value)
        if self.testing or not theirs:
            super().__setitem__(name, value)

    def forget_answers(self) -> None:
        """Drop what tests have put under the student's names, before another reading is tried."""
        for name in [name for name, value in self.items() if self._is_theirs(name, value)]:
            super().__delitem__(name)

    def __delitem__(self, name: str) -> None:
        if self.testing and (name in self.owned or name in self.used):
            self.remote.beside(serving.rebind, name)
            self.pop(name, None)
        else:
            super().__delitem__(name)


class Main:
    """Stands for `__main__`, so that a test can `patch("__main__.helper")`."""

    __spec__ = None

    def __init__(self, scope: Scope) -> None:
        vars(self)["_scope"] = scope

    def __getattr__(self, name: str) -> Any:
        try:
            return self._scope[name]
        except KeyError:
            raise AttributeError(name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        self._scope[name] = value

    def __delattr__(self, name: str) -> None:
        del self._scope[name]
