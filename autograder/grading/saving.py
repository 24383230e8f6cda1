"""Store one student's results: marks first, then notebooks, then the record."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.grading.marks import Marks
from autograder.grading.master import Master
from autograder.grading.records import NotebookRecord, Record, marked_notebook, write_json
from autograder.grading.submission import Submission, digest


def save(submission: Submission, masters: Sequence[Master], marks: Marks, folder: Path) -> Record:
    """Returns the record, for the caller to sign and write."""
    old = Record.read(folder)
    if old.digest:
        replace(old, digest="").write(folder)  # from here on, an interrupted run starts again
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
            write_json(path, marked_notebook(master, submission.rebuilt[master.name], outcome))
        elif record.notebooks[master.name].status != "kept":
            path.unlink(missing_ok=True)
    return record


def _graded(
    submission: Submission, master: Master, marks: Marks, row: str, before: NotebookRecord
) -> NotebookRecord:
    rebuilt, outcome = submission.rebuilt[master.name], submission.outcomes[master.name]
    by_marker = [part for part in rebuilt.parts if part.id in master.points and part.role != "test"]
    answers = {part.id: digest(part.source) for part in by_marker}
    changed = [name for name, now in answers.items() if before.answers.get(name, now) != now]
    marks.save(row, master.name, outcome.scores, rebuilt.blank, changed, bool(outcome.notes))
    return NotebookRecord("graded", outcome.notes, outcome.feedback, outcome.mistakes, answers)


def _absent(
    submission: Submission, master: Master, marks: Marks, row: str, before: NotebookRecord
) -> NotebookRecord:
    unreadable, earlier = master.name in submission.unreadable, marks.score(row, master.name)
    if unreadable and (earlier or before.status in ("graded", "kept")):
        note = f"unreadable now, so it keeps the {earlier:g} points of an earlier hand-in"
        return replace(before, status="kept", notes=[note])
    blank = [*master.points, *master.answers]
    marks.save(row, master.name, {}, blank, (), flagged=unreadable)
    lost = earlier - marks.score(row, master.name)
    notes = [f"no longer handed in, so its earlier {lost:g} points are gone"] if lost else []
    if before.status == "missing":
        notes = notes or before.notes
    return NotebookRecord("unreadable" if unreadable else "missing", notes)
