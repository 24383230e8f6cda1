"""The only place that reaches into nbgrader where it offers no setting.

pyproject.toml bounds nbgrader's version, and the tests run its real commands.
"""

from nbgrader.apps import api, autogradeapp, generatefeedbackapp

from autograder.feedback import GenerateFeedback
from autograder.grading.converter import Autograde


def install() -> None:
    # Both the command and formgrader's button look each converter up by name.
    autogradeapp.Autograde = api.Autograde = Autograde
    generatefeedbackapp.GenerateFeedback = api.GenerateFeedback = GenerateFeedback
