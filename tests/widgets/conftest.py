import textwrap

import pytest
from answers import compile_visibly

from forestlab.notebook import reference
from forestlab.notebook.outline import LESSONS
from forestlab.runtime import learner


@pytest.fixture
def notebook(monkeypatch):
    """A learner's variables, holding right answers that were all written in this notebook."""
    variables = {"__name__": "__main__"}
    for piece in (piece for lesson in LESSONS for piece in lesson.pieces):
        exec(compile_visibly(reference.source(piece), f"<{piece}>"), variables)
    monkeypatch.setattr(learner, "namespace", lambda: variables)
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    return variables


@pytest.fixture
def define(notebook):
    """Run a cell, keeping its lines for tracebacks as IPython does."""

    def run(source):
        source = textwrap.dedent(source)
        exec(compile_visibly(source, f"<cell {hash(source)}>"), notebook)

    return run
