"""Made-up rosters and downloads, in the shapes that Canvas and Moodle give them."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.lms.tables import squash


@dataclass
class Student:
    login: str  # becomes the id in the gradebook
    first: str
    last: str
    work: Path | None = None  # a folder of notebooks; None hands in nothing
    zipped: bool = True  # as one hand-in zip, or as loose files
    late: bool = False  # for Canvas
    submitted: datetime = datetime(2027, 3, 5, 12)  # for Moodle, on the instructor's clock


def canvas_roster(path: Path, students: Sequence[Student]) -> Path:
    """A student's numbers come from their place in the list, so give each function the same."""
    rows = [
        [f"{one.last}, {one.first}", 100 + n, f"S{n:06}", one.login, "Section 1", ""]
        for n, one in enumerate(students)
    ]
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (17)"]
    points = ["    Points Possible", "", "", "", "", "10.00"]
    return _table(path, [header, points, *rows, ["Student, Test", 99, "", "0f3a", "Section 1", ""]])


def canvas_download(
    path: Path, students: Sequence[Student], unit: str = "unit1", attempt: int = 0
) -> Path:
    with zipfile.ZipFile(path, "w") as download:
        for n, one in enumerate(students):
            prefix = f"{squash(one.last + one.first)}_{'LATE_' * one.late}{100 + n}"
            for k, (name, content) in enumerate(_uploads(one, unit)):
                name = Path(name).stem + f"-{attempt}" * bool(attempt) + Path(name).suffix
                download.writestr(f"{prefix}_{(attempt + 1) * 10**7 + 100 * n + k}_{name}", content)
    return path


def moodle_roster(path: Path, students: Sequence[Student]) -> Path:
    rows = [[one.first, one.last, f"{one.login}@example.edu", ""] for one in students]
    return _table(path, [["First name", "Last name", "Email address", "Groups"], *rows])


def moodle_worksheet(path: Path, students: Sequence[Student]) -> Path:
    rows = [
        ["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]
        + ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]
    ]
    for n, one in enumerate(students):
        who = [f"Participant {5500 + n}", f"{one.first} {one.last}", f"{one.login}@example.edu"]
        status = "Submitted for grading" if one.work else "No submission"
        time = f"{one.submitted:%A, %d %B %Y, %I:%M %p}" if one.work else "-"
        rows.append([*who, status, "", "100.00", time, "-", ""])
    return _table(path, rows)


def moodle_download(path: Path, students: Sequence[Student], unit: str = "unit1") -> Path:
    with zipfile.ZipFile(path, "w") as download:
        for n, one in enumerate(students):
            for name, content in _uploads(one, unit):
                folder = f"{one.first} {one.last}_{5500 + n}_assignsubmission_file"
                download.writestr(f"{folder}/{name}", content)
    return path


def _uploads(student: Student, unit: str) -> Iterator[tuple[str, bytes]]:
    files = sorted(student.work.iterdir()) if student.work else []
    if files and student.zipped:
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for path in files:
                archive.write(path, f"{unit}/{path.name}")
        yield f"{unit}-work.zip", packed.getvalue()
    else:
        yield from ((path.name, path.read_bytes()) for path in files)


def _table(path: Path, rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return path
