"""Store one student's results: marks first, then notebooks, then the record."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from autograder.course.master import Master
from autograder.course.stored import write_json
from autograder.gradebook.marks import Marks
from autograder.gradebook.records import NotebookRecord, Record, read_marked
from autograder.judge.job import Outcome
from autograder.judge.submission import Submission
from autograder.marking.marked_notebook import absent_notebook, marked_notebook, shown_in
from forestlab.notebook.cells import cell_of
from forestlab.notebook.parts import Part, new_lines

Page = dict[str, Any] | None  # a notebook for formgrader


def save(submission: Submission, masters: Sequence[Master], marks: Marks, folder: Path) -> Record:
    """Store a student's marks and marked notebooks. Return the record to sign and write."""
    old = Record.read(folder)
    masters = [master for master in masters if master.name not in submission.unchanged]
    if old.notebooks:
        # From here on, an interrupted run starts again, for all that it was changing.
        kept = {
            n: one if n in submission.unchanged else replace(one, digest="")
            for n, one in old.notebooks.items()
        }
        replace(old, digest="", notebooks=kept).write(folder)
    notebooks = {n: one for n, one in old.notebooks.items() if n in marks.unit.points}
    marks.open(submission.student, submission.timestamp)
    pages: dict[str, Page] = {}
    for master in masters:
        saving = _Saving(submission, master, marks, folder)
        before = old.notebooks.get(master.name, NotebookRecord("missing"))
        graded = master.name in submission.outcomes
        notebooks[master.name], pages[master.name] = (
            saving.graded() if graded else saving.absent(before)
        )
    marks.commit()
    for name, page in pages.items():
        if page:
            write_json(folder / f"{name}.ipynb", page)
        elif notebooks[name].status != "kept":
            (folder / f"{name}.ipynb").unlink(missing_ok=True)
    return Record(notes=submission.notes, notebooks=notebooks)


class _Saving:
    def __init__(self, submission: Submission, master: Master, marks: Marks, folder: Path) -> None:
        self.submission, self.master, self.marks, self.name = submission, master, marks, master.name
        self.shown_before = cache(lambda: shown_in(read_marked(folder, master.name), master))

    def _store(self, page: dict[str, Any], scores: dict[str, float], blank: set[str]) -> bool:
        shown = shown_in(list(map(cell_of, page["cells"])), self.master)
        return self.marks.save(self.name, scores, blank, shown, self.shown_before)

    def graded(self) -> tuple[NotebookRecord, Page]:
        parts, outcome = self.submission.parts[self.name], self.submission.outcomes[self.name]
        page = marked_notebook(self.master, parts, outcome)
        self._store(page, outcome.scores, _blank(parts, outcome))
        if outcome.notes:
            self.marks.flag(self.name)
        notes = outcome.notes + outcome.remarks
        record = NotebookRecord("graded", notes, outcome.feedback, outcome.mistakes, outcome.scores)
        return record, page

    def absent(self, before: NotebookRecord) -> tuple[NotebookRecord, Page]:
        unreadable = self.name in self.submission.unreadable
        earlier = self.marks.score(self.name)
        if unreadable:
            self.marks.flag(self.name)
        if unreadable and earlier:
            note = f"unreadable now; the gradebook keeps the {earlier:g} points of an earlier copy"
            return replace(before, status="kept", notes=[note], scores={}, digest=""), None
        page = absent_notebook(self.master, "could not be read" if unreadable else "is missing")
        waits = self._store(page, {}, {*self.master.points, *self.master.answers})
        lost = earlier - self.marks.score(self.name)
        notes = [f"no longer handed in, so its earlier {lost:g} points are gone"] if lost else []
        if before.status == "missing":
            notes = notes or before.notes
        zeros = dict.fromkeys(self.master.points, 0.0)
        record = NotebookRecord("unreadable" if unreadable else "missing", notes, scores=zeros)
        return record, page if unreadable or waits else None


def _blank(parts: Sequence[Part], outcome: Outcome) -> set[str]:
    """The answers with no work in them."""
    # A written answer may have been retyped anywhere, so then only a marker can call it missing.
    stray = any(
        part.role != "written" and (part.is_their_prose or not new_lines(part.source, ""))
        for part in parts
        if part.saved
    )
    return {
        part.id
        for part in parts
        if part.role == "answer" or (part.role == "written" and not stray)
        if not (part.has_work or outcome.set_in.get(part.id, part.id) != part.id)
    }
