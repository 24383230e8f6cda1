"""Let a unit's cells change after students have handed it in, which nbgrader alone refuses."""

from typing import Any

from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.course import Problem
from forestlab.notebook.cells import cell_id


def _is_kept(cell: NotebookNode) -> bool:
    kinds = utils.is_grade, utils.is_solution, utils.is_locked, utils.is_task
    return any(kind(cell) for kind in kinds)


class ReconcileCells(NbGraderPreprocessor):
    """Runs before SaveCells, which then finds the cells that it expects and fills them in."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> Any:
        place = resources["nbgrader"]["notebook"], resources["nbgrader"]["assignment"]
        with Gradebook(resources["nbgrader"]["db_url"]) as book:
            try:
                notebook = book.find_notebook(*place)
            except MissingEntry:
                return nb, resources
            for belongs, stored, add, scored in [
                (utils.is_grade, notebook.grade_cells, book.add_grade_cell, True),
                (utils.is_task, notebook.task_cells, book.add_task_cell, True),
                (utils.is_solution, notebook.solution_cells, book.add_solution_cell, False),
                (_is_kept, notebook.source_cells, book.add_source_cell, False),
            ]:
                wanted = {cell_id(cell): cell for cell in nb.cells if belongs(cell)}
                for old in list(stored):
                    if not wanted.pop(old.name, None):
                        _remove(book, old)
                for name, cell in wanted.items():
                    details = {} if belongs is utils.is_solution else {"cell_type": cell.cell_type}
                    add(name, *place, **details, **({"max_score": 0} if scored else {}))
            book.db.commit()
        return nb, resources


def _remove(book: Gradebook, cell: Any) -> None:
    grades, comments = getattr(cell, "grades", []), getattr(cell, "comments", [])
    if any(g.manual_score is not None or g.extra_credit for g in grades) or any(
        comment.manual_comment for comment in comments
    ):
        raise Problem(
            f"The cell {cell.name} is gone from the master, but a marker has marked it. "
            "Put it back under that id, with 0 points if it should no longer count."
        )
    for row in [*grades, *comments, cell]:
        book.db.delete(row)
