"""Make the gradebook's cells those of the master, in one transaction.

nbgrader's own step refuses any change of cells once students have handed a unit in.
"""

import json
from collections.abc import Mapping
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import select
from sqlalchemy.orm import Session

from autograder.gradebook import history
from autograder.gradebook.tables import COMMENTS, GRADES, NOTEBOOKS, SUBMISSIONS, writing
from forestlab.notebook.cells import cell_id

MARKERS_COLUMNS = {
    GRADES: ("manual_score", "extra_credit", "auto_score", "needs_manual_grade"),
    COMMENTS: ("manual_comment",),
}


def _scored(cell: NotebookNode) -> dict[str, Any]:
    return {"cell_type": cell.cell_type, "max_score": float(cell.metadata.nbgrader.points)}


def _source(cell: NotebookNode) -> dict[str, Any]:
    checksum, locked = cell.metadata.nbgrader.get("checksum"), utils.is_locked(cell)
    return dict(cell_type=cell.cell_type, source=cell.source, locked=locked, checksum=checksum)


def _is_kept(cell: NotebookNode) -> bool:
    kinds = utils.is_grade, utils.is_solution, utils.is_locked, utils.is_task
    return any(kind(cell) for kind in kinds)


KINDS = [
    (api.GradeCell, utils.is_grade, _scored),
    (api.TaskCell, utils.is_task, _scored),
    (api.SolutionCell, utils.is_solution, lambda cell: {}),
    (api.SourceCell, _is_kept, _source),
]


def register(course: CourseDirectory, unit: str, masters: Mapping[str, NotebookNode]) -> set[str]:
    """Make a unit's cells in the gradebook match `masters`.

    Return the students whose manual marks or comments were put by because their cells are gone.
    """
    students: set[str] = set()
    with writing(course, afresh=True) as db:
        assignment = db.scalar(select(api.Assignment).filter_by(name=unit))
        db.add(assignment := assignment or api.Assignment(name=unit, course_id=course.course_id))
        db.flush()
        stored = {notebook.name: notebook for notebook in assignment.notebooks}
        for name in sorted(stored.keys() | masters.keys()):
            notebook = stored.get(name) or api.Notebook(name=name, assignment_id=assignment.id)
            db.add(notebook)
            db.flush()
            cells = masters[name].cells if name in masters else []
            students |= _update(db, unit, notebook, cells)
            if name in masters:
                notebook.kernelspec = json.dumps(masters[name].metadata.get("kernelspec", {}))
            else:
                db.execute(NOTEBOOKS.delete().filter_by(notebook_id=notebook.id))
                db.execute(api.Notebook.__table__.delete().filter_by(id=notebook.id))
    return students


def _update(db: Session, unit: str, notebook: Any, cells: list[NotebookNode]) -> set[str]:
    students: set[str] = set()
    for kind, belongs, details in KINDS:
        wanted = {cell_id(cell): details(cell) for cell in cells if belongs(cell)}
        stored = {c.name: c for c in db.scalars(select(kind).filter_by(notebook_id=notebook.id))}
        for name in stored.keys() - wanted.keys():
            students |= _put_by(db, unit, notebook.name, stored[name])
            db.delete(stored[name])
        for name, columns in wanted.items():
            db.add(cell := stored.get(name) or kind(name=name, notebook_id=notebook.id))
            for column, value in columns.items():
                setattr(cell, column, value)
        db.flush()
    return students


def _put_by(db: Session, unit: str, notebook: str, cell: Any) -> set[str]:
    """Delete a cell's rows from nbgrader's tables, and return who had manual marks or comments.

    Those are kept in the history, and come back if the cell does.
    """
    students = set()
    for table, columns in MARKERS_COLUMNS.items():
        query = (
            select(SUBMISSIONS.c.student_id, *(table.c[column] for column in columns))
            .select_from(table.join(NOTEBOOKS).join(SUBMISSIONS))
            .where(table.c.cell_id == cell.id)
        )
        for student, *values in db.execute(query).all():
            if values[0] is not None or any(values[1:2]):
                known = history.histories(db, unit, student, notebook)
                own = known.setdefault(cell.name, history.History())
                own.put_by[table.name] = dict(zip(columns, values))
                history.keep(db, unit, student, notebook, known)
                students.add(student)
        db.execute(table.delete().filter_by(cell_id=cell.id))
    return students
