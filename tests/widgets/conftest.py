import linecache
import textwrap
from unittest import mock

import pytest

from forestlab import learner


@pytest.fixture
def notebook(reference, monkeypatch):
    """A learner's variables, holding right answers."""
    variables = reference.DecisionTree.fit.__globals__
    monkeypatch.setattr(learner, "namespace", lambda: variables)
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    with mock.patch.dict(variables):
        yield variables


@pytest.fixture
def define(notebook):
    """Run a cell, keeping its lines for tracebacks as IPython does."""

    def run(source):
        source = textwrap.dedent(source)
        name = f"<cell {hash(source)}>"
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        exec(compile(source, name, "exec"), notebook)

    return run
