"""Bring marks and feedback up to date after the master has changed."""

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course.folder import changing
from autograder.course.problems import listing
from autograder.gradebook.entries import Entry, read_unit
from autograder.gradebook.marks import Marks, score_of
from autograder.gradebook.tables import UnitCells, writing
from autograder.grading.autograde import Autograde, UnitGrading
from autograder.release.generate import release
from autograder.reports.feedback import write_feedback
from autograder.results.standing import held_back, results, store_penalties


def regrade(course: CourseDirectory, config: Config, unit: str, scale_marks: bool = False) -> str:
    """Release and grade a unit again, and write its feedback anew.

    Return, in words, whose points moved and whose marks are not final.
    """
    with changing(course, unit):
        cells, entries = read_unit(course, unit)
        before, lessons = _totals(cells, entries), cells.points.keys()
        released = release(course, config, unit)
        grading = UnitGrading(Autograde(course, config=config), unit)
        if grading.students():
            grading.run()
        if scale_marks:
            with writing(course) as db:
                Marks(db, unit).scale_to_new_points()
            store_penalties(course, config, unit)
        after, everyone = _totals(*read_unit(course, unit)), results(course, config, unit)
        write_feedback(course, unit, everyone)
    moved = [
        f"{one.student.id} ({one.name}): {before.get(one.student.id, 0):g} -> {now:g}"
        for one in everyone
        if (now := after[one.student.id]) != before.get(one.student.id, 0)
    ]
    lacking = [
        f"{one.student.id}: {name}"
        for one in everyone
        for name, notebook in one.record.notebooks.items()
        if name not in lessons and notebook.status == "missing"
    ]
    parts = [
        *released.notes(),
        f"Marks and feedback are up to date. Scores that moved: {len(moved)}",
        listing("Their points in the gradebook, before any late penalty", moved),
        listing(f"These have 0 for a lesson that is new in {unit}, until they hand it in", lacking),
        held_back(everyone),
    ]
    return "\n".join(filter(None, parts))


def _totals(cells: UnitCells, entries: dict[str, Entry]) -> dict[str, float]:
    return {
        student: round(
            sum(score_of(row) for (n, c), row in entry.grades.items() if cells.points[n][c]), 2
        )
        for student, entry in entries.items()
    }
