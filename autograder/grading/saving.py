"""Store one student's results: marks first, then notebooks, then the record."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.grading.job import Outcome
from autograder.grading.marks import Marks
from autograder.grading.master import Master
from autograder.grading.records import NotebookRecord, Record, marked_notebook, write_json
from autograder.grading.submission import Submission
from forestlab.notebook.memory import digest
from forestlab.notebook.parts import Part, new_lines


def save(submission: Submission, masters: Sequence[Master], marks: Marks, folder: Path) -> Record:
    """Returns the record, for the caller to sign and write."""
    old = Record.read(folder)
    masters = [master for master in masters if master.name not in submission.unchanged]
    if old.notebooks:
        # From here on, an interrupted run starts again, for all that it was changing.
        kept = {
            n: one if n in submission.unchanged else replace(one, digest="")
            for n, one in old.notebooks.items()
        }
        replace(old, digest="", notebooks=kept).write(folder)
    record = Record(notes=submission.notes, notebooks=dict(old.notebooks))
    row = marks.open(submission.student, submission.timestamp)
    for master in masters:
        before = old.notebooks.get(master.name, NotebookRecord("missing"))
        store = _graded if master.name in submission.outcomes else _absent
        record.notebooks[master.name] = store(submission, master, marks, row, before)
    marks.db.commit()
    for master in masters:
        path = folder / f"{master.name}.ipynb"
        if outcome := submission.outcomes.get(master.name):
            write_json(path, marked_notebook(master, submission.parts[master.name], outcome))
        elif record.notebooks[master.name].status != "kept":
            path.unlink(missing_ok=True)
    return record


def _graded(
    submission: Submission, master: Master, marks: Marks, row: str, before: NotebookRecord
) -> NotebookRecord:
    parts, outcome = submission.parts[master.name], submission.outcomes[master.name]
    answers, changed = {}, []
    for part in (part for part in parts if part.id in master.points and part.role != "test"):
        is_task = part.role not in ("answer", "written")
        now = answers[part.id] = digest(master.cells[part.id].source if is_task else part.source)
        # Format 1 showed an answer without its id to the marker, but kept the stub's digest.
        unnamed = part.saved and part.saved.id != part.id
        if before.answers.get(part.id, now) not in (now, unnamed and digest(part.released)):
            changed.append(part.id)
    blank = _blank(parts, outcome)
    marks.save(row, master.name, outcome.scores, blank, changed, bool(outcome.notes))
    notes = outcome.notes + outcome.remarks
    return NotebookRecord("graded", notes, outcome.feedback, outcome.mistakes, answers)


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


def _absent(
    submission: Submission, master: Master, marks: Marks, row: str, before: NotebookRecord
) -> NotebookRecord:
    unreadable, earlier = master.name in submission.unreadable, marks.score(row, master.name)
    if unreadable and (earlier or before.status in ("graded", "kept")):
        note = f"unreadable now, so it keeps the {earlier:g} points of an earlier hand-in"
        return replace(before, status="kept", notes=[note], digest="")
    blank = [*master.points, *master.answers]
    marks.save(row, master.name, {}, blank, (), flagged=unreadable)
    lost = earlier - marks.score(row, master.name)
    notes = [f"no longer handed in, so its earlier {lost:g} points are gone"] if lost else []
    if before.status == "missing":
        notes = notes or before.notes
    return NotebookRecord("unreadable" if unreadable else "missing", notes)
