from types import SimpleNamespace

import pytest

from forestlab import reference as solutions
from forestlab.outline import LESSONS


@pytest.fixture(scope="session")
def reference():
    """The reference answers, as attributes."""
    return SimpleNamespace(**solutions.load(p for lesson in LESSONS for p in lesson.pieces))
