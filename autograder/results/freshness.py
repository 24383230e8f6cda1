"""Tell whether the marks on record are for the work and the master as they are now."""

from collections.abc import Sequence
from pathlib import Path

from autograder.course.master import Master, is_test
from autograder.course.stored import fingerprint
from autograder.course.submitted import NOT_THEIRS, files_in, read_timestamp
from autograder.gradebook.entries import Entry
from autograder.gradebook.records import Record, read_marked
from forestlab.runtime.files import digest

NOT_GRADED = "the work as it is now has not been graded; run `nbgrader autograde`"
NEW_MASTER = "the master has changed since grading; run `autograder regrade`"


def work_in(folder: Path, record: Record) -> tuple[str, str]:
    """Return a digest of a submission's content, and one of its files' sizes and dates.

    If the second matches the record's, the files are not read again.
    """
    files, refusal = files_in(folder, [])
    files = {name: path for name, path in files.items() if name not in NOT_THEIRS}
    stats = {name: path.stat() for name, path in files.items()}
    dates = digest(
        [(n, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for n, s in stats.items()], refusal
    )
    if dates == record.dates:
        return record.work, dates
    return digest([(name, fingerprint(path)) for name, path in files.items()], refusal), dates


def staleness(
    record: Record, entry: Entry, folder: Path, marked: Path, masters: Sequence[Master]
) -> str:
    """Why the marks are out of date; empty if they are not."""
    if not record.digest:
        return NOT_GRADED
    if any(master.name not in record.notebooks for master in masters):
        return NEW_MASTER
    if record.format == 1:
        return _of_format_1(record, entry, folder, marked, masters)
    work, _ = work_in(folder, record)
    for master in masters:
        own = record.notebooks[master.name]
        if own.master != master.version:
            return NEW_MASTER
        is_stored = own.agrees_with(entry.auto_scores(master.name), master.points.keys())
        if own.work != work or not is_stored:
            return NOT_GRADED
    return ""


def _of_format_1(
    record: Record, entry: Entry, folder: Path, marked: Path, masters: Sequence[Master]
) -> str:
    """Return why the marks in a format 1 record are out of date; empty if they are not.

    Such a record has no digest of the work or the master, so the marked notebooks are compared.
    """
    for master in masters:
        if entry.auto_scores(master.name).keys() != master.points.keys():
            return NEW_MASTER
        for cell in read_marked(marked, master.name):
            ours = master.cells.get(cell.id)
            if cell.points != master.points.get(cell.id, 0) or (
                ours and is_test(ours) and ours.source != cell.source
            ):
                return NEW_MASTER
    return NOT_GRADED if read_timestamp(folder, []) != entry.timestamp else ""
