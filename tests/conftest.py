import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from forestlab.notebook import reference as solutions
from forestlab.notebook.outline import LESSONS

pytest_plugins = ["terms", "rounds"]


@pytest.fixture(scope="session", autouse=True)
def private_memory(tmp_path_factory):
    """What readings remember stays out of this user's own Jupyter folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_DATA_DIR", str(tmp_path_factory.mktemp("jupyter")))
        yield


@pytest.fixture(scope="session", autouse=True)
def quick_starts():
    """For the programs that tests start: see the module in that folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).with_name("left_out")), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def reference():
    """The reference answers, as attributes."""
    return SimpleNamespace(**solutions.load(p for lesson in LESSONS for p in lesson.pieces))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under CI a skipped test fails, so that a missing browser or confinement cannot pass."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Not allowed under CI: {report.longrepr[2]}"
    return report


def pytest_generate_tests(metafunc):
    """A test that takes `each_lesson` runs once for every lesson of the course."""
    if "each_lesson" in metafunc.fixturenames:
        metafunc.parametrize("each_lesson", LESSONS, ids=lambda lesson: lesson.name)
