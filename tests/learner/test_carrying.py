"""Code from saved notebooks reaches the later ones."""

import json
import random
import sys

import pytest

from forestlab import carry_forward, stand_in
from forestlab.work.folder import InTheKernel

FIRST = "01_variance"
WITH_HELPER = """
    def variance(values):
        return average([(value - average(values)) ** 2 for value in values])
"""
HELPER = "import math\ndef average(values):\n    return math.fsum(values) / len(values)"
LOADED = "✓ Loaded your own variance, total_variance, variance_reduction."


@pytest.fixture(autouse=True)
def first_lesson_solved(desk):
    desk.solve(FIRST)


def test_the_forest_is_made_of_their_own_code(desk):
    desk.solve("02_splits", "03_tree", "04_bootstrap", "05_forest")
    desk.write(FIRST, "variance", WITH_HELPER, above=HELPER)
    carry_forward("06_reflections")
    assert desk.said.startswith("✓ Loaded your own")
    desk.variables["variance"].__globals__["average"] = lambda values: 1 / 0
    with pytest.raises(ZeroDivisionError):
        desk.variables["RandomForestRegressor"]().fit([[i] for i in range(9)], list(range(9)))


@pytest.mark.parametrize("where", ["above", "below"])
def test_helpers_and_imports_in_added_cells_come_along(desk, where):
    desk.write(FIRST, "variance", WITH_HELPER, **{where: f"%matplotlib inline\n{HELPER}"})
    carry_forward("02_splits")
    assert desk.said == LOADED
    assert desk.variables["variance"]([1, 3]) == 1


def test_an_answer_written_in_an_added_cell_counts(desk):
    stub = "def variance(values):\n    raise NotImplementedError"
    desk.write(FIRST, "variance", stub, above=HELPER, below=WITH_HELPER)
    carry_forward("02_splits")
    assert desk.said == LOADED


def test_prints_plots_and_other_side_effects_stay_behind(desk, capsys, monkeypatch):
    monkeypatch.delitem(sys.modules, "matplotlib.pyplot", raising=False)
    noise = """
import matplotlib.pyplot as plt, random
plt.plot([1, 2])
random.seed(5)
print(average([1]))
open("touched", "w").close()
while True: pass
"""
    desk.write(FIRST, "variance", WITH_HELPER, above=HELPER + noise)
    state = random.getstate()
    carry_forward("02_splits")
    assert desk.said == LOADED
    assert capsys.readouterr().out == "" and random.getstate() == state
    assert "matplotlib.pyplot" not in sys.modules and not (desk.folder / "touched").exists()


def test_an_endless_line_that_a_piece_needs_is_stopped(desk, monkeypatch):
    monkeypatch.setattr(InTheKernel, "patience", 0.1)
    desk.write(FIRST, "variance", "n = 0\nwhile True: n += 1\ndef variance(values): return n")
    carry_forward("02_splits")
    assert "01_variance: variance (its line while True: n += 1 ran for too long" in desk.said


def test_a_syntax_error_matters_only_in_the_answer(desk):
    desk.write(FIRST, "variance", WITH_HELPER, above=HELPER, below="def oops(:")
    carry_forward("02_splits")
    assert desk.said == LOADED
    desk.write(FIRST, "variance_reduction", "def variance_reduction(:")
    carry_forward("02_splits")
    assert "01_variance: variance_reduction (its cell has a syntax error" in desk.said
    assert "Loaded your own variance, total_variance." in desk.said


@pytest.mark.parametrize("content", [b"", b'{"cells": [', b"[]", b'{"cells": [3]}', b"\xff\xfe\0"])
def test_a_damaged_notebook_is_named_and_left_alone(desk, content):
    path = desk.folder / f"{FIRST}.ipynb"
    path.write_bytes(content)
    carry_forward("02_splits")
    assert "01_variance.ipynb cannot be read as a notebook" in desk.said
    assert path.read_bytes() == content


def test_a_missing_notebook_is_named(desk):
    (desk.folder / f"{FIRST}.ipynb").unlink()
    carry_forward("02_splits")
    assert "01_variance.ipynb is not in this folder" in desk.said


def test_a_notebook_stripped_of_metadata_still_loads(desk):
    path = desk.folder / f"{FIRST}.ipynb"
    cells = [cell | {"metadata": {}} for cell in json.loads(path.read_bytes())["cells"]]
    path.write_text(json.dumps({"cells": cells}))
    carry_forward("02_splits")
    assert desk.said == LOADED


def test_reusing_a_name_breaks_nothing(desk):
    desk.write(FIRST, "variance", WITH_HELPER, above=HELPER, below="average = variance = 3")
    carry_forward("02_splits")
    desk.variables.update(variance=7, average=None)
    assert desk.variables["variance_reduction"]([1, 3, 5, 7], [1, 3], [5, 7]) == 4


def test_a_stand_in_serves_until_their_own_is_right(desk):
    desk.write(FIRST, "variance", "def variance(values):\n    return 1")
    saved = (desk.folder / f"{FIRST}.ipynb").read_bytes()
    carry_forward("02_splits")
    assert "variance (check not passed)" in desk.said and 'stand_in("variance"' in desk.said
    assert "total_variance, variance_reduction (waiting for variance)" in desk.said

    stand_in("variance")
    assert "the course's variance." in desk.said and "Loaded your own total_variance" in desk.said
    assert desk.variables["variance"]([0, 4]) == 4
    assert (desk.folder / f"{FIRST}.ipynb").read_bytes() == saved
    carry_forward("03_tree")
    assert "the course's variance." in desk.said

    desk.solve(FIRST)
    carry_forward("02_splits")
    assert desk.said == LOADED


def test_a_misspelt_stand_in_gets_a_suggestion(desk):
    stand_in("varience")
    assert "Did you mean variance?" in desk.said


@pytest.mark.parametrize("content", ["{", "[1]", '{"variance": 3}'])
def test_a_damaged_list_of_stand_ins_is_named_and_their_code_still_loads(desk, content):
    (desk.folder / "stand-ins.json").write_text(content)
    desk.write(FIRST, "variance_reduction", "")
    carry_forward("02_splits")
    assert "stand-ins.json is damaged" in desk.outputs[0]
    assert "Loaded your own variance, total_variance." in desk.said


def test_a_hand_out_offers_no_stand_in(desk, hand_out):
    desk.write(FIRST, "variance", "")
    carry_forward("02_splits")
    assert "variance (not written yet)" in desk.said and "stand_in" not in desk.said
    stand_in("variance")
    assert "has no stand-in" in desk.said
