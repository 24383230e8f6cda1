"""However a right notebook is damaged, it gets its marks. One class holds every case."""

import json
from copy import deepcopy

import nbformat
import pytest
from classes import FIRST, Course, Notebook, code, prose

from forestlab.runtime import places

RIGHT = Notebook().text("variance")
WRONG = "def variance(values):\n    return max(values)"
STUB = Notebook(solved=False).text("variance")
TEXT_STUB = Notebook(solved=False).text("why_not_impurity")
ESSAY = "Prices are nearly all different, so every group looks equally mixed."
USES_HELPER = (
    "def variance(values):\n    return average([(v - average(values)) ** 2 for v in values])"
)
HELPER = "def average(values):\n    return sum(values) / len(values)"


def copied(cell_id, *sources):
    notebook = Notebook()
    copies = [deepcopy(notebook.cell(cell_id)) | {"source": source} for source in sources[1:]]
    return notebook.write(cell_id, sources[0]).after(cell_id, *copies)


def each_cell(change, notebook=None):
    notebook = notebook or Notebook()
    for cell in notebook["cells"]:
        change(cell)
    return notebook


def stripped(cell):
    cell["metadata"] = {}
    cell.pop("id", None)


def as_version_3():
    old = nbformat.convert(
        nbformat.reads(json.dumps(each_cell(lambda c: c.update(metadata={}))), 4), 3
    )
    return nbformat.writes(old).encode()


def changed(cell_id, **fields):
    notebook = Notebook()
    notebook.cell(cell_id).update(fields)
    return notebook


def reversed_cells():
    notebook = Notebook()
    notebook["cells"].reverse()
    return notebook


def other_kernel():
    notebook = Notebook()
    notebook["metadata"]["kernelspec"] = {"name": "conda-env-ml", "display_name": "ML"}
    return notebook


FILE = f"{FIRST}.ipynb"
FULL_MARKS = {
    "clean": Notebook(),
    "answer-copied": copied("variance", RIGHT, RIGHT),
    "last-copy-counts": copied("variance", WRONG, RIGHT),
    "blank-copy-last": copied("variance", RIGHT, STUB),
    "copy-holds-helper": copied("variance", USES_HELPER, HELPER),
    "test-copied": copied("variance-core", "print(1)", "print(2)"),
    "test-deleted": Notebook().without("variance-behaviour"),
    "test-edited": Notebook().write("variance-behaviour", "raise SystemExit"),
    "setup-deleted": Notebook().without("setup"),
    "metadata-stripped": each_cell(lambda cell: cell.update(metadata={})),
    "ids-stripped-too": each_cell(stripped),
    "old-metadata": each_cell(lambda c: c["metadata"].get("nbgrader", {}).update(schema_version=1)),
    "byte-order-mark": {FILE: json.dumps(Notebook()).encode("utf-8-sig")},
    "utf-16": {FILE: json.dumps(Notebook()).encode("utf-16")},
    "renamed": {"01_variance (1).ipynb": Notebook()},
    "text-ending": {"01_variance.ipynb.txt": Notebook()},
    "any-name": {"Homework/final/MINE.IPYNB": Notebook(), "__MACOSX/._MINE.ipynb": b"\0"},
    "version-3": {FILE: as_version_3()},
    "version-4.2": {FILE: each_cell(lambda cell: cell.pop("id")) | {"nbformat_minor": 2}},
    "answer-made-markdown": changed("variance", cell_type="markdown"),
    "test-made-raw": changed("variance-core", cell_type="raw"),
    "other-kernel": other_kernel(),
    "cells-reordered": reversed_cells(),
    "retyped-below": Notebook().write("variance", STUB).after("variance", code(RIGHT)),
    "retyped-above": Notebook().write("variance", STUB).after("setup", code(RIGHT)),
    "retyped-after-test": Notebook().write("variance", STUB).after("recap", code(RIGHT)),
    "answer-cell-replaced": Notebook().after("variance", code(RIGHT)).without("variance"),
    "helper-added": Notebook().write("variance", USES_HELPER).after("setup", code(HELPER)),
    "helper-further-down": Notebook().write("variance", USES_HELPER).after("recap", code(HELPER)),
    "star-import-further-down": Notebook().after("recap", code("from numpy import *")),
    "reuses-our-names": Notebook().after("setup", code("check = close = mark = all = data = 0")),
    "half-an-emoji": Notebook().after("setup", code("print('\ud83c')"), prose("\ud83c")),
    "name with [odd] *letters*": Notebook(),
}
FULL_MARKS_AND_NOTE = {
    "blank-beside-copy": (
        {FILE: Notebook(solved=False), "01_variance-Copy1.ipynb": Notebook()},
        "01_variance-Copy1.ipynb was graded",
    ),
    "mended-further-down": (
        Notebook().write("variance", WRONG).after("recap", code(RIGHT)),
        "defined again",
    ),
    "spoilt-further-down": (Notebook().after("variance-behaviour", code(WRONG)), "defined again"),
    "stray-notebook": ({FILE: Notebook(), "x.ipynb": {"cells": [code("1")]}}, "x.ipynb is none"),
    "bad-timestamp": ({FILE: Notebook(), "timestamp.txt": b"soon"}, "timestamp.txt"),
}
UNREADABLE = {
    "truncated": json.dumps(Notebook()).encode()[:900],
    "empty": b"",
    "a-web-page": b"<html></html>",
    "another-shape": b'{"cells": [[], 7]}',
    "too-deep": b"[" * 100_000,
    "too-many-cells": json.dumps({"cells": [code("1")] * 2001}).encode(),
}
WRITTEN = {
    "essay-in-new-cell": Notebook()
    .write("why_not_impurity", TEXT_STUB)
    .after("why_not_impurity", prose(ESSAY)),
    "essay-replaces-cell": Notebook()
    .after("why_not_impurity", prose(ESSAY))
    .without("why_not_impurity"),
    "essay-made-code": changed("why_not_impurity", cell_type="code", source=ESSAY),
    "essay-after-stub": Notebook().write("why_not_impurity", f"{TEXT_STUB}\n{ESSAY}"),
    "essay-without-ids": each_cell(stripped, Notebook().write("why_not_impurity", ESSAY)),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("damaged"))
    for student, work in (FULL_MARKS | WRITTEN).items():
        course.submit(student, work)
    for student, (work, _) in FULL_MARKS_AND_NOTE.items():
        course.submit(student, work)
    for student, content in UNREADABLE.items():
        course.submit(student, {FILE: content})
    course.submit("untouched", Notebook(solved=False))
    course.submit("last-copy-wrong", copied("variance", RIGHT, WRONG))
    course.folder("linked").mkdir(parents=True)
    (course.folder("linked") / FILE).symlink_to(places.SOLUTIONS / "unit1" / FILE)
    handed_in = {
        path: path.read_bytes() for path in course.root.glob("submitted/**/*.*") if path.is_file()
    }
    course.summary = course.autograde()
    assert {path: path.read_bytes() for path in handed_in} == handed_in
    return course


@pytest.mark.parametrize("student", FULL_MARKS)
def test_full_marks_and_no_fuss(graded, student):
    assert (graded.points(student), graded.notes(student)) == (12, "")
    nbformat.validate(nbformat.reads(graded.marked(student), 4))


@pytest.mark.parametrize("student", FULL_MARKS_AND_NOTE)
def test_full_marks_and_a_note(graded, student):
    assert graded.points(student) == 12
    assert FULL_MARKS_AND_NOTE[student][1] in graded.notes(student)
    assert student in graded.summary


@pytest.mark.parametrize("student", UNREADABLE)
def test_unreadable_is_told_apart_from_zero(graded, student):
    assert graded.record(student).notebooks[FIRST].status == "unreadable"
    assert f"{student}: unreadable" in graded.summary


@pytest.mark.parametrize("student", WRITTEN)
def test_a_written_answer_reaches_the_marker(graded, student):
    assert ESSAY in graded.marked(student)
    assert graded.grades(student, "needs_manual_grade")["why_not_impurity"]


def test_untouched_earns_nothing_and_needs_no_marker(graded):
    assert set(graded.grades("untouched").values()) == {0}
    assert not any(graded.grades("untouched", "needs_manual_grade").values())


def test_of_two_filled_in_copies_the_last_counts(graded):
    assert graded.points("last-copy-wrong") == 7


def test_a_link_to_the_solutions_is_not_followed(graded):
    assert graded.points("linked") == 0
    assert "is a link" in graded.notes("linked")
