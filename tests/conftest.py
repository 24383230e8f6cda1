from types import SimpleNamespace

import pytest

from forestlab import reference as solutions
from forestlab.outline import LESSONS


@pytest.fixture(scope="session")
def reference():
    """The reference answers, as attributes."""
    return SimpleNamespace(**solutions.load(p for lesson in LESSONS for p in lesson.pieces))


def pytest_generate_tests(metafunc):
    """A test that takes `each_lesson` runs once for every lesson of the course."""
    if "each_lesson" in metafunc.fixturenames:
        metafunc.parametrize("each_lesson", LESSONS, ids=lambda lesson: lesson.name)
