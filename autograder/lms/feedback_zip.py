"""Pack feedback as the LMS takes it back: under the names that it gave the hand-ins."""

import io
import json
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from nbformat import v4
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course.problems import Problem, listing
from autograder.lms.file_names import LMS_NAME
from autograder.reports.feedback import PAGE, page_for, write_feedback
from autograder.results.standing import Result, held_back, results
from forestlab.runtime.files import write_whole

UPLOAD = {
    "canvas": 'Upload it with "Re-Upload Submissions", on the assignment\'s page.',
    "moodle": 'Upload it with "Upload multiple feedback files in a zip", after the grades.',
}


def return_feedback(course: CourseDirectory, config: Config, unit: str) -> str:
    """Write the feedback pages, and a zip of them for each LMS.

    Return, in words, what was written and who was left out.
    """
    everyone = results(course, config, unit)
    write_feedback(course, unit, everyone)
    marked = [one for one in everyone if one.status == "marked"]
    said, reached = [], set()
    for lms, advice in UPLOAD.items():
        path = Path(course.root, "uploads", f"{unit}-{lms}-feedback.zip")
        files: dict[str, bytes] = {}
        for name, readers in _readers(everyone, lms):
            files |= [_as_taken(lms, name, _page(course, unit, readers))]
            reached |= {one.student.id for one in readers}
        if files:
            write_whole(path, _zipped(files))
            said.append(f"Wrote {path}, with {len(files)} pages. {advice}")
        else:
            path.unlink(missing_ok=True)
    others = [one.student.id for one in marked if one.student.id not in reached]
    title = f"In no zip, so send feedback/<student>/{unit}/{PAGE} yourself"
    left_out = [held_back(everyone), listing(title, others)]
    if not marked:
        cause = f"No mark for {unit} is final yet. Collect, grade and mark first."
        raise Problem("\n".join(filter(None, [cause, *left_out])))
    if not said:
        said = [f"A zip needs work that `nbgrader zip_collect {unit}` took from Canvas or Moodle."]
    return "\n".join(filter(None, [*said, *left_out]))


def _readers(everyone: list[Result], lms: str) -> Iterator[tuple[str, list[Result]]]:
    """Yield each hand-in's name in the LMS, with the students who see what is returned under it.

    A hand-in is left out unless they all have the same work and a final mark.
    """
    shared: dict[str, list[Result]] = {}
    for one in everyone:
        shared.setdefault(one.receipt.sent_as.get(lms, ""), []).append(one)
    for name, readers in shared.items():
        named = LMS_NAME.fullmatch(name)
        is_known = named and named["attachment"] if lms == "canvas" else name.rpartition("_")[1]
        one_work = len({one.record.work for one in readers}) == 1
        if is_known and one_work and all(one.status == "marked" for one in readers):
            yield name, readers


def _page(course: CourseDirectory, unit: str, readers: list[Result]) -> bytes:
    """Build the feedback page for one student or a team.

    A team's page leaves out what concerns one member only: excuses, and lateness.
    """
    first = readers[0]
    if not first.receipt.team:
        return page_for(course, unit, first)
    lines = [
        replace(line, excused=False, reason="") if line.excused else line for line in first.lines
    ]
    return page_for(course, unit, replace(first, lines=lines, penalties={}), first.receipt.team)


def _as_taken(lms: str, name: str, page: bytes) -> tuple[str, bytes]:
    if lms == "moodle":
        return f"{name}_assignsubmission_file_/{PAGE}", page
    # Canvas shows the file under the hand-in's own name, so it must be of that kind.
    if name.lower().endswith(".zip"):
        return name, _zipped({PAGE: page})
    return name, _as_notebook(page) if name.lower().endswith(".ipynb") else page


def _as_notebook(page: bytes) -> bytes:
    body = page.decode().partition("<body>")[2].rpartition("</body>")[0]
    shown = v4.new_output("display_data", {"text/html": body})
    cell = v4.new_code_cell("# Your feedback is below.", id="feedback", outputs=[shown])
    return json.dumps(v4.new_notebook(cells=[cell])).encode()


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
