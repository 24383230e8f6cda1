"""Every notebook runs to its end in a real kernel, solved and untouched."""

import re

from course.lessons import copy_units, read, run, shown

from forestlab.runtime.places import SOLUTIONS, STUDENT_NOTEBOOKS


def screens(source, lesson, folder):
    """Each code cell's source, and what it showed, by cell id."""
    notebook = run(read(copy_units(source, folder), lesson), folder / lesson.unit)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not [cell.id for cell in cells for out in cell.outputs if out.get("name") == "stderr"]
    return {c.id: c.source for c in cells}, {c.id: shown(notebook, c) for c in cells}


def test_solved_its_checks_pass_and_its_pictures_appear(each_lesson, tmp_path):
    sources, screen = screens(SOLUTIONS, each_lesson, tmp_path)
    for name in each_lesson.exercises:
        assert f"<code>{name}</code> is right" in screen[f"{name}-behaviour"]
    for cell, text in screen.items():
        assert not re.search("forestlab-(failed|waiting)", text), (cell, text)
        if re.search(r"\bwidgets\.\w+\(", sources[cell]):
            assert "<img" in text, (cell, text)
    assert "○ " not in screen["progress"].split("</table>")[0]


def test_untouched_it_waits_calmly(each_lesson, tmp_path):
    sources, screen = screens(STUDENT_NOTEBOOKS, each_lesson, tmp_path)
    for name in each_lesson.exercises:
        assert "Not attempted" in screen[f"{name}-behaviour"]
    for cell, text in screen.items():
        assert "forestlab-failed" not in text, (cell, text)
        if re.search(r"\bwidgets\.\w+\(", sources[cell]):
            assert "<img" in text or "Waiting for" in text, (cell, text)
    assert "<b>0 of" in screen["progress"]
