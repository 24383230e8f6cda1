"""Refuse to release what the instructor plainly meant to keep from students."""

import re

from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions

from autograder.course.master import Master, Materials
from autograder.course.problems import Problem
from autograder.course.tailoring import HINT_3

SECRET = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|forestlab\.checks\.exercise")
LIKE_A_MARKER = re.compile(r"(?im)^\W*#\W*(begin|end)[ _]*(solution|hidden).*")


def require_no_leak(materials: Materials) -> None:
    for name, content in materials.files.items():
        if SECRET.search(content):
            raise Problem(
                f"{name} lies beside the masters, so it would be handed out, and it holds answers "
                f"or tests. Move it out of {materials.course.source_directory}/."
            )
    for master in materials.masters:
        _require_true_markers(master)
        for cell in master.released if not materials.assignment.third_hint else ():
            if cell.role == "prose" and re.search(HINT_3, cell.source):
                raise Problem(
                    f"{master.path}: the third hint in the cell {cell.id} cannot be left out. "
                    "Write it as <details><summary>Hint 3</summary> ... </details>."
                )


def _require_true_markers(master: Master) -> None:
    solutions = ClearSolutions(config=master.materials.config)
    tests = ClearHiddenTests(config=master.materials.config)
    markers = [solutions.begin_solution_delimeter, solutions.end_solution_delimeter]
    markers += [tests.begin_test_delimeter, tests.end_test_delimeter]
    for cell in master.notebook.cells:
        for line in LIKE_A_MARKER.finditer(cell.source if cell.cell_type == "code" else ""):
            if not any(marker in line[0] for marker in markers):
                raise Problem(
                    f"{master.path}: `{line[0].strip()}` in the cell {cell.id} hides nothing. "
                    f"Spell it as one of: {', '.join(f'### {marker}' for marker in markers)}."
                )
