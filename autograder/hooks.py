"""The only place that reaches into nbgrader where it offers no setting.

pyproject.toml bounds nbgrader's version, and the tests run its real commands.
"""

import sys
from typing import Any

from nbgrader.apps import (
    ValidateApp,
    ZipCollectApp,
    api,
    autogradeapp,
    generatefeedbackapp,
    validateapp,
)
from nbgrader.validator import Validator

from autograder.course import reporting
from autograder.feedback import GenerateFeedback
from autograder.grading.converter import Autograde
from autograder.lms.collecting import Collection


def install() -> None:
    # Both the command and formgrader's button look each converter up by name.
    autogradeapp.Autograde = api.Autograde = Autograde
    generatefeedbackapp.GenerateFeedback = api.GenerateFeedback = GenerateFeedback

    # `nbgrader validate` would exit with 0 whatever it found.
    validateapp.Validator, ValidateApp.start = _Validator, _validate

    # Between its two plug-ins, zip_collect stops at a repeated file and deletes earlier work.
    ZipCollectApp.extract_archive_files = lambda app: None
    ZipCollectApp.process_extracted_files = _collect


class _Validator(Validator):
    def validate(self, filename: str) -> Any:
        results = super().validate(filename)
        _failures.extend(results.keys() & {"failed", "changed", "type_changed"})
        return results


_failures: list[str] = []


def _validate(app: ValidateApp, start: Any = ValidateApp.start) -> None:
    _failures.clear()
    start(app)
    if _failures:
        sys.exit(1)


def _collect(app: ZipCollectApp) -> None:
    with reporting(app.log):
        Collection(app).run()
