"""Find the pieces of left-out lessons that the others need, so that no more is given away."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from autograder.course.master import Master
from forestlab.checks.exercise import shipped_suite
from forestlab.notebook.statements import statements_if_any
from forestlab.runtime import places

WIDGETS = places.PACKAGE / "widgets" / "__init__.py"


def needed_by(masters: Sequence[Master], spare: Mapping[str, str]) -> list[str]:
    """The `spare` pieces that these lessons' code, text, pictures or checks name, and theirs."""
    needed = spare.keys() & {name for master in masters if spare for name in _names_in(master)}
    for piece in reversed([*spare]):  # a piece builds only on those before it
        needed |= spare.keys() & _read_by([spare[piece]] * (piece in needed))
    return [piece for piece in spare if piece in needed]


def _read_by(sources: Iterable[str]) -> set[str]:
    return {name for one in sources for s in statements_if_any(one) for name in s.reads}


def _names_in(master: Master) -> set[str]:
    cells = master.notebook.cells
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    # A task may point to a piece that the reference answer does without.
    tasks = (cell.source for cell in cells if cell.id.endswith(("-task", "-hints")))
    quoted = {
        n for task in tasks for text in task.split("`")[1::2] for n in re.findall(r"\w+", text)
    }
    pictures = set(re.findall(r"\bwidgets\.(\w+)", "\n".join(code)))
    modules = [
        _module(node.module)
        for node in ast.parse(WIDGETS.read_bytes()).body
        if isinstance(node, ast.ImportFrom) and pictures & {alias.name for alias in node.names}
    ]
    for path in filter(None, map(shipped_suite, master.lesson.exercises)):
        modules += path.glob("*.py") if path.is_dir() else [path]
    return _read_by(code) | quoted | _strings_in(modules)


def _module(name: str | None) -> Path:
    return places.PACKAGE.parent.joinpath(*str(name).split(".")).with_suffix(".py")


def _strings_in(modules: list[Path]) -> set[str]:
    """The strings in these modules and in those that they import. They ask for pieces by name."""
    found, seen = set(), set()
    while modules:
        if (path := modules.pop()) in seen or not path.exists():
            continue
        seen.add(path)
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Constant(str(text)):
                    found.add(text)
                case ast.ImportFrom(str(module), names) if re.search(
                    r"\.(unit\d|helpers|drawing)", module
                ):
                    modules += [
                        _module(module),
                        *(_module(f"{module}.{one.name}") for one in names),
                    ]
    return found
