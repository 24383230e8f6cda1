"""`nbgrader generate_feedback`: one page for each student.

It is built from marks, our own wording and the student's answers. It holds no cell of the master
and nothing that was printed, since a student's code can print a test or a reference answer.
"""

import json
import secrets
from fnmatch import fnmatch
from pathlib import Path
from types import SimpleNamespace

from nbgrader import converters
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course import reporting
from autograder.grading.master import masters_of
from autograder.grading.records import own_text
from autograder.grading.submission import SECRET
from autograder.marksheet import Item, items_of
from autograder.pages import render
from autograder.results import Result, results


class GenerateFeedback(converters.GenerateFeedback):
    def start(self) -> None:
        course, unit = self.coursedir, self.coursedir.assignment_id
        with reporting(self.log):
            left_out = course.student_id_exclude.split(",")
            chosen = [
                result
                for result in results(course, self.config, unit)
                if fnmatch(result.student.id, course.student_id)
                and result.student.id not in left_out
            ]
            count = write_feedback(course, self.config, unit, chosen)
        self.log.info(
            "Wrote %s/<student>/%s/feedback.html for %d", self._output_directory, unit, count
        )


def write_feedback(course: CourseDirectory, config: Config, unit: str, chosen: list[Result]) -> int:
    items = items_of(masters_of(course, config, unit))
    graded = [result for result in chosen if result.record.notebooks]
    for result in graded:
        submitted, marked, folder = (
            Path(course.format_path(step, result.student.id, unit))
            for step in (
                course.submitted_directory,
                course.autograded_directory,
                course.feedback_directory,
            )
        )
        notebooks = [
            SimpleNamespace(
                name=name, status=record.status, items=_lines(result, name, items, marked)
            )
            for name, record in sorted(result.record.notebooks.items())
        ]
        page = render("feedback.html", unit=unit, result=result, notebooks=notebooks)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "feedback.html").write_bytes(page)
        (folder / "timestamp.txt").write_text(f"{result.timestamp} UTC" if result.timestamp else "")
        if (secret := submitted / SECRET).is_file() and not secret.is_symlink():
            (folder / SECRET).write_bytes(secret.read_bytes()[:1000])
            for notebook in notebooks:  # the exchange fetches one page for each notebook's name
                (folder / f"{notebook.name}.html").write_bytes(page)
        elif not (folder / SECRET).exists():
            (folder / SECRET).write_text(secrets.token_hex())
    return len(graded)


def _lines(result: Result, notebook: str, items: list[Item], marked: Path) -> list[SimpleNamespace]:
    path = marked / f"{notebook}.ipynb"
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    answers = {cell["id"]: own_text(cell) for cell in cells}
    return [
        SimpleNamespace(
            name=item.name,
            most=item.most,
            points=item.points(result),
            pending=item.is_pending(result),
            feedback=result.record.notebooks[notebook].feedback.get(item.name),
            comment=result.comments.get((notebook, item.name)),
            answer=answers.get(item.name),
        )
        for item in items
        if item.notebook == notebook
    ]
