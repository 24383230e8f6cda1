"""Still pictures."""

import random

import pytest

from forestlab.widgets.drawing import style
from forestlab.widgets.engine.picture import picture


@picture("variance")
def spread(code, values=(1, 3)):
    results = [code.variance(list(values)) for _ in code.steps(range(2))]
    fig, ax = style.figure()
    ax.plot(results)
    return fig, f"The variance is {results[-1]}."


def test_it_shows_the_figure_and_its_summary(notebook, capsys):
    spread(values=(0, 4))
    output = capsys.readouterr().out
    assert "Image" in output and "The variance is 4.0." in output


@pytest.mark.parametrize(
    "body, words", [("raise NotImplementedError", "Waiting"), ("return 1 / 0", "return 1 / 0")]
)
def test_it_says_why_there_is_no_picture(define, capsys, body, words):
    define(f"def variance(values):\n    {body}")
    spread()
    assert words in capsys.readouterr().out


def test_it_mutes_prints_and_keeps_the_random_state(define, capsys):
    define("import random\ndef variance(values):\n    print('debug'); return random.random()")
    state = random.getstate()
    spread()
    output = capsys.readouterr().out
    assert "The variance is" in output and "debug" not in output
    assert random.getstate() == state


def test_it_does_nothing_while_grading(notebook, monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    spread()
    assert capsys.readouterr().out == ""
