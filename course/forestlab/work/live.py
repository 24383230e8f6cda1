"""Look into the open notebook's kernel, to find code that it holds but no saved cell does."""

import ast
import time
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple

from IPython import get_ipython

from forestlab.notebook.lessons import Lesson
from forestlab.notebook.outline import HOME_OF, names_set_by
from forestlab.notebook.statements import ANYTHING, Statement, statements_if_any
from forestlab.runtime import learner
from forestlab.runtime.uses import uses
from forestlab.work.standings import Work

CARRIED = "__carried__"  # in the notebook's variables: what its first cell put there

_deleted: dict[str, float] = {}  # when, by cell id


class Ran(NamedTuple):
    number: int  # as shown beside the cell
    statement: Statement

    def __str__(self) -> str:
        return f"cell [{self.number}], at `{self.statement.line[:60]}`"


def name_of(answer: Any) -> str:
    """The exercise that a learner means, whether they give its name or their answer to it."""
    if isinstance(answer, str):
        return answer
    variables = learner.namespace()
    own_name = getattr(answer, "__name__", repr(answer)[:40])
    held_by = [name for name in HOME_OF if name in variables and variables[name] is answer]
    return own_name if own_name in held_by or not held_by else held_by[-1]


@cache
def watch_for_deletions() -> None:
    """Start recording when each cell is deleted.

    JupyterLab sends, with each cell to run, the ids of those deleted since the last one.
    """
    if kernel := getattr(get_ipython(), "kernel", None):

        def note(_: object) -> None:
            ids = kernel.get_parent().get("metadata", {}).get("deletedCells") or []
            _deleted.update(dict.fromkeys(ids, time.time()))

        kernel.shell.events.register("pre_run_cell", note)


def history() -> list[Ran]:
    shell = get_ipython()
    cells = shell.history_manager.input_hist_raw if shell and shell.history_manager else []
    return [Ran(n, one) for n, cell in enumerate(cells) for one in statements_if_any(cell)]


def importing(libraries: Iterable[str]) -> Ran | None:
    """The latest statement that names one of these libraries."""
    texts = ((ran, ast.unparse(ran.statement.node)) for ran in reversed(history()))
    return next((ran for ran, text in texts if any(one in text for one in libraries)), None)


def unsaved(exercise: str, lesson: Lesson, work: Work) -> list[Ran]:
    """Statements behind the answer in this kernel that its saved notebook lacks, or soon will."""
    variables, folder = learner.namespace(), work.folder(lesson)
    live = uses(variables, names_set_by(exercise))
    file = folder.listing.files.get(folder.found.file.get(lesson.name, ""))
    gone = {cell for cell, when in _deleted.items() if file and when > file.stat().st_mtime}
    cells = [cell for cell in folder.found.cells.get(lesson.name, []) if cell.kind == "code"]
    same = live.digest == uses(work.read_in[exercise].variables, names_set_by(exercise)).digest
    if same and work.standings[exercise].loaded and gone.isdisjoint(cell.id for cell in cells):
        return []
    kept = (cell.source for cell in cells if cell.id not in gone)
    saved = {ast.dump(one.node) for cell in kept for one in statements_if_any(cell)}
    carried = variables.get(CARRIED, {})
    wanted = {n for n in live.names if n not in carried or carried[n] is not variables.get(n)}
    setting, touching, wholesale = [], [], []
    for ran in reversed(history()):
        sets, reads = ran.statement.sets, ran.statement.reads
        is_saved = ast.dump(ran.statement.node) in saved
        if sets & wanted:
            is_function = isinstance(ran.statement.node, ast.FunctionDef | ast.ClassDef)
            wanted = wanted - sets | (set() if is_function else reads - carried.keys())
            setting += [] if is_saved else [ran]
        elif ANYTHING in sets and not is_saved:
            wholesale.append(ran)
        elif not (is_saved or same) and _may_change(ran.statement, wanted, variables):
            touching.append(ran)
    return setting or touching or (wholesale if wanted & variables.keys() and not same else [])


def _may_change(statement: Statement, names: set[str], variables: dict[str, Any]) -> bool:
    """Whether it takes an item or an attribute of one of them, as `table[i] = 1` does."""
    return any(
        isinstance(node, ast.Attribute | ast.Subscript)
        and isinstance(node.value, ast.Name)
        and node.value.id in names
        and not hasattr(variables.get(node.value.id), "__spec__")
        for node in ast.walk(statement.node)
    )
