import pytest

from forestlab.checks import examining


@pytest.fixture
def impatient(monkeypatch):
    """Stop an endless loop sooner than a learner's would be stopped."""
    monkeypatch.setattr(examining, "CALL_SECONDS", 0.05)
    monkeypatch.setattr(examining, "HASTY_SECONDS", 0.01)
