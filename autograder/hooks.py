"""The only place that reaches into nbgrader where it offers no setting.

pyproject.toml bounds nbgrader's version, and the tests run its real commands.
"""

from nbgrader.apps import ZipCollectApp, api, autogradeapp, generatefeedbackapp

from autograder.course import reporting
from autograder.feedback import GenerateFeedback
from autograder.grading.converter import Autograde
from autograder.lms.collecting import Collection


def install() -> None:
    # Both the command and formgrader's button look each converter up by name.
    autogradeapp.Autograde = api.Autograde = Autograde
    generatefeedbackapp.GenerateFeedback = api.GenerateFeedback = GenerateFeedback

    # Between its two plug-ins, zip_collect stops at a repeated file and deletes earlier work.
    ZipCollectApp.extract_archive_files = lambda app: None
    ZipCollectApp.process_extracted_files = _collect


def _collect(app: ZipCollectApp) -> None:
    with reporting(app.log):
        Collection(app).run()
