"""Notice, and undo, changes to the code that the tests rely on."""

import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

from forestlab import marking
from forestlab.checks.exercise import Exercise

OURS = ("forestlab", "autograder")
NOT_TESTS = "forestlab.widgets"
OURS_TO_SET = ("builtins.input", "builtins.__import__")  # a reading sets these, and puts them back
LIBRARIES = "builtins contextlib itertools json math numpy numpy.random random statistics".split()


class Seal:
    def __init__(self) -> None:
        ours = [name for name in sys.modules if name.startswith(OURS)]
        ours = [name for name in ours if not name.startswith(NOT_TESTS)]
        self._modules = {name: sys.modules[name] for name in ours + LIBRARIES}
        self._tables: list[tuple[str, Any, dict[str, Any], list[int]]] = []
        self._functions: list[FunctionType] = []
        self._lists: list[Any] = []
        for name, module in self._modules.items():
            self._watch(name, module, deep=name in ours)
        self._inner = self._inner_state()
        self.accept_marks()

    def _watch(self, label: str, owner: Any, deep: bool) -> None:
        table = dict(vars(owner))
        self._tables.append((label, owner, table, list(map(id, table.values()))))
        for thing in table.values() if deep else []:
            if isinstance(thing, FunctionType):
                self._functions.append(thing)
                self._functions += filter(None, [getattr(thing, "__wrapped__", None)])
            elif isinstance(thing, Exercise):
                self._lists += [thing.rules, thing.mistakes]
                self._watch(label, thing, deep=False)
            elif isinstance(thing, type) and thing.__module__ == label and thing is not owner:
                self._watch(f"{label}.{thing.__name__}", thing, deep=True)

    def _inner_state(self) -> list[int]:
        parts: list[Any] = [function.__code__ for function in self._functions]
        parts += [item for items in self._lists for item in items]
        parts += [sys.modules.get(name) for name in self._modules]
        self._alive = getattr(self, "_alive", parts)  # so that no id is used again
        return list(map(id, parts))

    def accept_marks(self) -> None:
        self._marks = {name: repr(marked.verdict) for name, marked in marking.MARKED.items()}

    def broken(self, marking_now: str = "") -> list[str]:
        """The names that were changed. Those in modules and classes are put back."""
        changed = [name for entry in self._tables for name in self._restore(*entry)]
        if self._inner_state() != self._inner:
            changed.append("forestlab's code")
        for name, marked in marking.MARKED.items():
            first_mark = name == marking_now and name not in self._marks
            if not first_mark and self._marks.get(name) != repr(marked.verdict):
                changed.append("forestlab's marks")
        self.accept_marks()
        return changed

    @staticmethod
    def _restore(label: str, owner: Any, table: dict[str, Any], ids: list[int]) -> Iterator[str]:
        now = vars(owner)
        if list(map(id, now.values())) == ids:
            return
        for name in now.keys() | table.keys():
            if f"{label}.{name}" in OURS_TO_SET:
                continue
            if name in table and now.get(name, ids) is not table[name]:
                setattr(owner, name, table[name])
                yield f"{label}.{name}"
            elif name not in table and label.startswith(OURS):
                # Importing a submodule or issuing a warning adds a name, and is no change.
                if name.startswith("__") or isinstance(now[name], ModuleType):
                    continue
                delattr(owner, name)
                yield f"{label}.{name}"
