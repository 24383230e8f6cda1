"""A panel follows its controls and the learner's code, and disturbs nothing."""

import asyncio
import random
import subprocess
import sys

import pytest

from forestlab import widgets
from forestlab.widgets.engine import frames, running
from forestlab.widgets.engine import panel as panels
from forestlab.widgets.engine.panel import Panel
from forestlab.widgets.unit1.resample_button import Resample
from forestlab.widgets.unit1.tree_sliders import TreeOnAWave
from forestlab.widgets.unit1.variance_slider import DragAValue


def shown(scene):
    panel = Panel(scene)
    panel.show()
    return panel


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


def test_it_waits_for_unwritten_code_and_then_follows_each_version(define):
    define("def variance(values):\n    raise NotImplementedError")
    panel = shown(DragAValue)
    assert "Waiting" in panel.picture.value
    for answer in (7, 8):
        define(f"def variance(values):\n    return {answer}")
        panel.follow_code()
        assert f"variance is {answer}.00" in panel.picture.value


def test_it_follows_a_helper(define):
    define("def helper():\n    return 1\ndef variance(values):\n    return helper()")
    panel = shown(DragAValue)
    define("def helper():\n    return 2")
    panel.follow_code()
    assert "variance is 2.00" in panel.picture.value


def test_it_waits_for_a_piece_that_is_not_defined(notebook):
    del notebook["variance"]
    assert "Waiting" in shown(DragAValue).picture.value


@pytest.mark.parametrize(
    "body, words",
    [
        ("return len(values) / 0", "len(values) / 0"),
        ("print(values)", "variance returned None"),
        ("while True: pass", "while True"),
    ],
)
def test_it_says_what_went_wrong(define, monkeypatch, body, words):
    monkeypatch.setattr(running, "SECONDS", 0.3)
    define(f"def variance(values):\n    {body}")
    assert words in shown(DragAValue).picture.value


def test_it_leaves_prints_random_state_and_variables_alone(notebook, define, capsys):
    define("def bootstrap_sample(X, y, draw=bootstrap_sample):\n    print('hi'); return draw(X, y)")
    state, variables = random.getstate(), dict(notebook)
    assert "Sample 1" in shown(Resample).picture.value
    assert "train RMSE" in shown(TreeOnAWave).picture.value
    assert (random.getstate(), notebook) == (state, variables)
    assert "hi\n" not in capsys.readouterr().out


def test_a_fast_drag_draws_only_where_it_ends(notebook):
    async def drag():
        panel, pictures = shown(DragAValue), []
        panel.picture.observe(pictures.append, "value")
        for value in range(14, 25):
            panel.controls[0].value = value
        await until(lambda: "and 24 have" in panel.picture.value)
        assert len(pictures) == 1

    asyncio.run(drag())


def test_the_next_setting_is_ready_before_it_is_asked_for(notebook):
    async def wait_and_step():
        panel = shown(DragAValue)
        panel.follow_code()
        await until(lambda: (13.5,) in panel._frames.ready)
        panel.controls[0].value = 13.5
        assert "and 13.5 have" in panel.picture.value

    asyncio.run(wait_and_step())


def test_only_the_panel_last_used_looks_far_ahead(notebook):
    earlier, later = shown(DragAValue), shown(DragAValue)
    for panel in (earlier, later):
        list(panel._look_ahead())
    assert len(earlier._frames.ready) == panels.NEAREST
    assert len(later._frames.ready) == len(DragAValue.controls[0].values)


def test_it_follows_a_changed_constant(define):
    define("ANSWER = 1\ndef variance(values):\n    return ANSWER")
    panel = shown(DragAValue)
    define("ANSWER = 2")
    panel.follow_code()
    assert "variance is 2.00" in panel.picture.value


def test_slow_work_shows_progress_and_then_hides_it(notebook, monkeypatch):
    monkeypatch.setattr(running, "PATIENCE", -1)
    monkeypatch.setattr(frames, "SPELL", 0)
    panel, reports = Panel(TreeOnAWave), []
    panel.progress.observe(lambda change: reports.append(change.new), "value")
    panel.show()
    assert "<progress" in reports[0] and reports[-1] == ""


def test_no_widget_does_anything_while_grading(notebook, monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    widgets.forest_on_the_town()
    assert capsys.readouterr().out == ""


def test_importing_the_widgets_loads_no_drawing_library():
    script = "import sys, forestlab.widgets; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
