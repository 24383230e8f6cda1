"""The mix slider and the race run the learner's code."""

from types import SimpleNamespace

import pytest

from forestlab import widgets
from forestlab.widgets.engine.running import Code
from forestlab.widgets.unit2 import split_race
from forestlab.widgets.unit2.mix_slider import DragTheMix


def test_the_mix_shows_their_two_measures(notebook, define):
    define("def gini(y): return y.sum() / 100")
    scene = DragTheMix(Code(DragTheMix.needs))
    assert "gini is 0.100, and your entropy is 1.000" in scene.summary(scene.compute(10))


def test_the_race_retires_a_slow_search_and_reports_its_slope(monkeypatch):
    monkeypatch.setattr(split_race, "seconds_for", lambda search: search())
    code = SimpleNamespace(
        steps=iter,
        find_best_split=lambda X, y: len(y) ** 2 / 1e6,
        best_split=lambda X, y: len(y) / 1e7,
    )
    times = split_race.run_race(code)
    assert split_race.ROWS[len(times["find_best_split"]) - 1] == 500
    assert len(times["best_split"]) == len(split_race.ROWS)
    assert [split_race.slope(seconds) for seconds in times.values()] == pytest.approx([2, 1])


def test_the_race_says_that_it_waits_for_unit_1(notebook, capsys):
    del notebook["find_best_split"]
    widgets.race_the_splits()
    assert "from lesson 2 of unit 1" in capsys.readouterr().out
