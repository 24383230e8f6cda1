"""Patch nbgrader where it offers no setting. No other module does so.

pyproject.toml bounds nbgrader's version, and the tests run its real commands.
"""

import glob
import os
import sys
from functools import cache
from importlib.resources import files
from types import SimpleNamespace
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from nbgrader import apps, utils
from nbgrader.apps import api, autogradeapp, generateassignmentapp, generatefeedbackapp, validateapp
from nbgrader.converters import base
from nbgrader.exchange.default import release_feedback
from nbgrader.validator import Validator
from tornado.web import HTTPError

from autograder import marking
from autograder.course.plan import plan_of
from autograder.course.problems import exiting_plainly, explanation
from autograder.gradebook.history import on_show
from autograder.gradebook.tables import explaining, require_gradebook
from autograder.grading.autograde import Autograde
from autograder.lms.collect import collect
from autograder.release.generate import GenerateAssignment
from autograder.reports.feedback import GenerateFeedback
from forestlab.runtime.guard import set_for_now

FORMGRADER = "nbgrader.server_extensions.formgrader"


def install() -> None:
    _in_every_command()
    if f"{FORMGRADER}.apihandlers" in sys.modules:
        _in_formgrader()


@cache
def _in_every_command() -> None:
    # Both the command and formgrader's button look each converter up by name.
    autogradeapp.Autograde = api.Autograde = Autograde
    generatefeedbackapp.GenerateFeedback = api.GenerateFeedback = GenerateFeedback
    generateassignmentapp.GenerateAssignment = api.GenerateAssignment = GenerateAssignment

    # `nbgrader validate` would exit with 0 whatever it found.
    validateapp.Validator = _Validator

    # Between its two plug-ins, zip_collect stops at a repeated file and deletes earlier work.
    apps.ZipCollectApp.extract_archive_files = lambda app: None
    apps.ZipCollectApp.process_extracted_files = collect

    # nbgrader puts the course's path into its patterns, where "[2027]" means one of three digits.
    for module in utils, base, api, release_feedback:
        module.glob = SimpleNamespace(glob=_glob)

    # Formgrader lists the folders of masters, and an assignment of course.toml has none.
    api.NbGraderAPI.get_source_assignments = _assignments
    api.NbGraderAPI.get_assignment = _assignment

    apps.NbGraderApp.start, api.capture_log = _start, _capture_log


def _glob(pattern: str) -> list[str]:
    folder = os.path.dirname(pattern)
    while folder != os.path.dirname(folder) and not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return glob.glob(glob.escape(folder) + pattern.removeprefix(folder))


def _assignments(nbgrader: api.NbGraderAPI) -> set[str]:
    plan = plan_of(nbgrader.coursedir)
    return {n for n in plan.assignments if n in plan.taught or nbgrader.get_submitted_students(n)}


def _assignment(
    nbgrader: api.NbGraderAPI,
    assignment_id: str,
    released: Any = None,
    describe: Any = api.NbGraderAPI.get_assignment,
) -> Any:
    """Describe an assignment to formgrader, with its first lesson's folder as its source."""
    course = nbgrader.coursedir
    if not (planned := plan_of(course).written.get(assignment_id)):
        return describe(nbgrader, assignment_id, released)

    def format_path(step: str, student_id: str, assignment_id: str, escape: bool = False) -> str:
        folder = planned.lessons[0].unit if step == course.source_directory else assignment_id
        return str(type(course).format_path(course, step, student_id, folder, escape))

    with set_for_now(course, format_path=format_path):
        return describe(nbgrader, assignment_id, released)


class _Validator(Validator):
    def validate(self, filename: str) -> Any:
        results = super().validate(filename)
        self.parent.has_failed = getattr(self.parent, "has_failed", False) or bool(
            results.keys() & {"failed", "changed", "type_changed"}
        )
        return results


def _start(app: apps.NbGraderApp, start: Any = apps.NbGraderApp.start) -> None:
    """Run an `nbgrader` command, and end it without a traceback if we can say what went wrong."""
    with exiting_plainly(), explaining():
        if isinstance(app.subapp, apps.ExportApp):  # which would make a new gradebook first
            require_gradebook(app.subapp.coursedir)
        try:
            start(app)
        finally:
            if getattr(app.subapp, "has_failed", False):
                sys.exit(1)


def _capture_log(app: Any) -> dict[str, Any]:
    """Run a formgrader button's command, and report an error that we can explain in plain words."""
    refusal = {}

    def start() -> None:
        try:
            app.start()
        except Exception as error:
            refusal.update({"error": message} if (message := explanation(error)) else {})
            raise

    return {**utils.capture_log(SimpleNamespace(log=app.log, start=start)), **refusal}


@cache
def _in_formgrader() -> None:
    """Patch formgrader to end its session after each request, and to catch stale or failed saves.

    Unpatched, it keeps one database session for good, and its page ignores a save that has failed.
    """
    pages, endpoints = (sys.modules[f"{FORMGRADER}.{one}"] for one in ("handlers", "apihandlers"))
    script = files(marking).joinpath("formgrader.js").read_text("utf-8")

    def end_session(handler: Any) -> None:
        if gradebook := handler.settings.get("nbgrader_gradebook"):
            gradebook.db.remove()

    def write(handler: Any, page: str) -> None:
        shown = htmlsafe_json_dumps(on_show(handler.gradebook.db, *handler.path_args))
        pages.BaseHandler.write(handler, f"{page}<script>const onShow = {shown}\n{script}</script>")

    def mark_sent(handler: Any) -> Any:
        """Return the mark in a request, or refuse it if the answer or its points have changed.

        A page that was opened before a resubmission still shows the older answer.
        """
        mark = endpoints.BaseApiHandler.get_json_body(handler)
        now = on_show(handler.gradebook.db, *handler.path_args).get(mark.get("name"))
        if handler.request.headers.get("X-On-Show", now) != now:
            raise HTTPError(409)
        return mark

    pages.BaseHandler.on_finish, pages.SubmissionHandler.write = end_session, write
    endpoints.GradeHandler.get_json_body = mark_sent
