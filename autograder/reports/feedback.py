"""`nbgrader generate_feedback`: one page for each student.

It is built from marks, our own wording and the student's answers. It holds no cell of the master
and nothing that was printed, since a student's code can print a test or a reference answer.
"""

import secrets
from fnmatch import fnmatch
from pathlib import Path
from types import SimpleNamespace

from nbgrader import converters
from nbgrader.coursedir import CourseDirectory

from autograder.course.folder import autograded, submitted
from autograder.course.submitted import SECRET, TIMESTAMP
from autograder.gradebook.records import read_marked
from autograder.marking.marked_notebook import own_text
from autograder.reports.pages import render
from autograder.results.standing import Result, held_back, results

PAGE = "feedback.html"


class GenerateFeedback(converters.GenerateFeedback):
    def start(self) -> None:
        course, unit = self.coursedir, self.coursedir.assignment_id
        left_out = course.student_id_exclude.split(",")
        chosen = [
            result
            for result in results(course, self.config, unit)
            if fnmatch(result.student.id, course.student_id) and result.student.id not in left_out
        ]
        count = write_feedback(course, unit, chosen)
        if names := held_back(chosen):
            self.log.warning("%s", names)
        self.log.info("Wrote %s/<student>/%s/%s for %d", self._output_directory, unit, PAGE, count)


def write_feedback(course: CourseDirectory, unit: str, chosen: list[Result]) -> int:
    """Write a page for each chosen student whose grading is up to date, and return how many.

    A page on work that is no longer the student's present work is deleted.
    """
    count = 0
    for result in chosen:
        folder = Path(course.format_path(course.feedback_directory, result.student.id, unit))
        for name in [PAGE, *(f"{notebook}.html" for notebook in result.record.notebooks)]:
            (folder / name).unlink(missing_ok=True)
        if result.status in ("absent", "not graded"):
            continue
        page, time, count = page_for(course, unit, result), result.entry.timestamp, count + 1
        folder.mkdir(parents=True, exist_ok=True)
        (folder / PAGE).write_bytes(page)
        (folder / TIMESTAMP).write_text(f"{time} UTC" if time else "")
        secret = submitted(course, result.student.id, unit) / SECRET
        if secret.is_file() and not secret.is_symlink():
            (folder / SECRET).write_bytes(secret.read_bytes()[:1000])
            for name in result.record.notebooks:  # the exchange fetches one page for each
                (folder / f"{name}.html").write_bytes(page)
        elif not (folder / SECRET).exists():
            (folder / SECRET).write_text(secrets.token_hex())
    return count


def page_for(course: CourseDirectory, unit: str, result: Result, team: str = "") -> bytes:
    notebooks = []
    for name in dict.fromkeys(line.item.notebook for line in result.lines):
        cells = read_marked(autograded(course, result.student.id, unit), name)
        record = result.record.notebooks[name]
        written = cells if record.status in ("graded", "kept") else []
        answers = {c.id: own_text(c) for c in written if c.role in ("answer", "written")}
        lines = [line for line in result.lines if line.item.notebook == name]
        notebooks.append(SimpleNamespace(name=name, record=record, answers=answers, lines=lines))
    return render("feedback.html", unit=unit, result=result, notebooks=notebooks, team=team)
