"""What Canvas and Moodle do with an upload, written from a reading of their source.

Canvas: lib/gradebook_importer.rb, and Assignment#infer_comment_context_from_filename.
Moodle: mod/assign/feedback/offline/locallib.php and feedback/file/importziplib.php.
"""

import csv
import re
import zipfile

from dateutil.parser import parse


def _rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def canvas_grades(path, assignments):
    """Raw points by assignment and user. `assignments` are titles by id; None is a new one."""
    header, *rows = _rows(path)
    assert "Student" in header[0] and "ID" in header[1] and "Section" in header[2]
    grades = {}
    for place, heading in enumerate(header[3:], 3):
        number = re.fullmatch(r".*\((\d+)\)", heading)
        known = [n for n, title in assignments.items() if title == heading]
        target = int(number[1]) if number and int(number[1]) in assignments else [*known, None][0]
        students = (row for row in rows if "Points Possible" not in row[0] and row[place])
        grades[target] = {int(row[1]): float(row[place]) for row in students}
    return grades


def canvas_comments(path, attachments):
    """By user: the name that a returned file is shown under, and its content.

    `attachments` are the names of the files in present submissions, by user and attachment.
    """
    comments = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            key = tuple(int(part) for part in name.split("_") if part.isdigit())[:2]
            if key in attachments:
                comments[key[0]] = attachments[key], archive.read(name)
    return comments


def moodle_grades(path, most, last_graded):
    header, *rows = _rows(path)
    grades = {}
    for row in (dict(zip(header, cells)) for cells in rows):
        is_stale = parse(row["Last modified (grade)"]).timestamp() + 60 < last_graded
        if not is_stale and 0 <= float(row["Grade"]) <= most:
            grades[int(row["Identifier"].removeprefix("Participant "))] = float(row["Grade"])
    return grades


def moodle_files(path, numbers):
    """By the number of a participant or, in team work, of a group."""
    files = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            for info in (part.split("_", 4) for part in name.split("/")):
                if info[2:4] == ["assignsubmission", "file"] and int(info[1]) in numbers:
                    files[int(info[1])] = archive.read(name).decode()
    return files
