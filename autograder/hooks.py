"""The only place that reaches into nbgrader where it offers no setting.

pyproject.toml bounds nbgrader's version, and the tests run its real commands.
"""

from nbgrader.apps import api, autogradeapp

from autograder.grading.converter import Autograde


def install() -> None:
    # Both the command and formgrader's button look the converter up by this name.
    autogradeapp.Autograde = api.Autograde = Autograde  # type: ignore[misc]
