"""course/ is what nbgrader makes of solutions/, and `nbgrader validate` agrees with `check`."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from course.lessons import UNITS, copy_units, grading, read
from nbgrader.validator import Validator

from forestlab.notebook.cells import STUB, TEXT_STUB
from forestlab.notebook.outline import LESSONS, VARIABLES
from forestlab.runtime.places import HOME, SOLUTIONS, STUDENT_NOTEBOOKS


@pytest.mark.parametrize("unit", UNITS)
def test_it_equals_what_nbgrader_generates(unit, tmp_path):
    copy_units(SOLUTIONS, tmp_path / "solutions")
    shutil.copy(HOME / "nbgrader_config.py", tmp_path)
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", unit]
    subprocess.run(command, cwd=tmp_path, check=True)
    for lesson in (lesson for lesson in LESSONS if lesson.unit == unit):
        fresh, stored = read(tmp_path / "course", lesson), read(STUDENT_NOTEBOOKS, lesson)
        assert stored.cells == fresh.cells, f"{lesson.file} is out of date: run `make release`"


def test_it_holds_no_answer_mark_scheme_or_hidden_test(each_lesson):
    student = {cell.id: cell.source for cell in read(STUDENT_NOTEBOOKS, each_lesson).cells}
    everything = "\n".join(student.values())
    assert not re.search(r"(BEGIN|END) (SOLUTION|HIDDEN|MARK)|forestlab\.marking", everything)
    for name in each_lesson.unjudged:
        assert student[name] == TEXT_STUB
    for name in each_lesson.exercises:
        assert STUB in student[name] or name in VARIABLES
    for cell in read(SOLUTIONS, each_lesson).cells:
        for secret in re.findall(r"### BEGIN [A-Z ]+\n(.*?) *### END", cell.source, re.DOTALL):
            assert secret.strip() not in student[cell.id]


def failed_cells(notebook, lesson, folder):
    path = folder / lesson.unit / lesson.file
    nbformat.write(notebook, path)
    result = Validator().validate(str(path))
    assert set(result) <= {"failed"}
    ids = {cell.source.strip(): cell.id for cell in notebook.cells}
    return {ids[failure["source"]]: failure["raw_error"] for failure in result.get("failed", [])}


def test_validate_fails_just_the_unwritten_exercise(each_lesson, tmp_path):
    """A student's notebook with every answer right but the last."""
    notebook = read(STUDENT_NOTEBOOKS, each_lesson)
    solved = {cell.id: cell.source for cell in read(SOLUTIONS, each_lesson).cells}
    last = each_lesson.exercises[-1]
    for cell in notebook.cells:
        if grading(cell).get("solution") and cell.id != last:
            cell.source = solved[cell.id]
    failed = failed_cells(notebook, each_lesson, copy_units(SOLUTIONS, tmp_path))
    assert list(failed) == [f"{last}-behaviour"]
    assert "Not attempted" in failed[f"{last}-behaviour"]


@pytest.mark.parametrize("right", [True, False])
def test_validate_tells_a_right_answer_from_a_wrong_one(right, tmp_path):
    lesson = LESSONS[0]
    notebook = read(STUDENT_NOTEBOOKS, lesson)
    solved = {cell.id: cell.source for cell in read(SOLUTIONS, lesson).cells}
    if not right:
        solved["variance_reduction"] = "def variance_reduction(parent, left, right): return 4.0"
    for cell in notebook.cells:
        if grading(cell).get("solution"):
            cell.source = solved[cell.id]
    failed = failed_cells(notebook, lesson, copy_units(SOLUTIONS, tmp_path))
    assert list(failed) == ([] if right else ["variance_reduction-behaviour"])
