"""Read a student's folder in submitted/: their notebooks, the time, and what was not graded."""

import os
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from autograder.course.master import Master
from forestlab.runtime import places
from forestlab.runtime.zips import Refused
from forestlab.work.finding import Found, find_lessons
from forestlab.work.own_files import is_the_package

MOST_FILES, MOST_DEPTH = 2000, 8
IGNORED_FOLDERS = {".ipynb_checkpoints", "__MACOSX", "__pycache__", ".git", ".venv", places.BACKUPS}
TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"  # the exchange finds a student's feedback by this
NOT_THEIRS = (TIMESTAMP, SECRET)


def find_notebooks(folder: Path, masters: Sequence[Master]) -> tuple[Found, set[str], list[str]]:
    """What was found, the master notebooks whose copy is unreadable, and notes.

    Notebooks from the earlier assignments that these build on are found too.
    """
    notes: list[str] = []
    lessons = {master.name: master.released for master in masters}
    files, refusal = files_in(folder, notes)
    if refusal:
        return Found(), set(lessons), [f"unreadable: {refusal}"]
    earlier = {master.name: master.released for master in masters[0].materials.earlier}
    found, unreadable = find_lessons(files, earlier | lessons), set()
    for name in files:
        if name.lower().endswith(".zip"):
            notes.append(f"{name} is an archive, and nothing in it was graded")
        elif name in found.damaged:
            notes.append(f"unreadable: {name} ({found.damaged[name]})")
            meant = {one for one in lessons if one.lower() in files[name].name.lower()}
            is_earlier = any(one.lower() in files[name].name.lower() for one in earlier)
            unreadable |= meant or (set() if is_earlier else set(lessons))
        elif name in found.strays and name not in places.START_HERE:
            notes.append(f"{name} is none of this unit's notebooks, and was not graded")
    for lesson, others in found.passed_over.items():
        if others and lesson in lessons:
            notes.append(f"{found.file[lesson]} was graded as {lesson}, not {', '.join(others)}")
    return found, unreadable - found.cells.keys(), notes


def files_in(folder: Path, notes: list[str]) -> tuple[dict[str, Path], str]:
    """A submission's files by their paths in it, or else why it is refused."""
    try:
        return {path.relative_to(folder).as_posix(): path for path in _files(folder, notes)}, ""
    except (Refused, OSError) as reason:
        return {}, str(reason)


def _files(folder: Path, notes: list[str]) -> Iterator[Path]:
    """Yield a submission's regular files. Refuse one with too many, or with folders too deep.

    Others are skipped: a link could point at the solutions, and a pipe would never end.
    """
    if folder.is_symlink():
        raise Refused("the submission is a link")
    waiting, count = [(folder, 0)], 0
    while waiting:
        here, depth = waiting.pop()
        for entry in sorted(os.scandir(here), key=lambda entry: entry.name):
            if (count := count + 1) > MOST_FILES or depth > MOST_DEPTH:
                raise Refused(f"more than {MOST_FILES} files, or folders over {MOST_DEPTH} deep")
            if entry.is_symlink():
                notes.append(f"{entry.name} is a link, and was not followed")
            elif entry.is_dir():
                if entry.name not in IGNORED_FOLDERS and not is_the_package(Path(entry)):
                    waiting.append((Path(entry), depth + 1))
            elif entry.is_file() and not entry.name.startswith("._"):
                yield Path(entry)


def read_timestamp(folder: Path, notes: list[str]) -> datetime | None:
    """The time of the hand-in in UTC, if it is known."""
    path = folder / TIMESTAMP
    if path.is_file() and not path.is_symlink() and not folder.is_symlink():
        try:
            with path.open(encoding="utf-8-sig") as file:
                # nbgrader would take an offset that stands apart for a number of seconds.
                time: datetime = parse_utc(re.sub(r" (?=[+-][\d:]+$)", "", file.read(100).strip()))
                return time
        except (ValueError, OverflowError, OSError):
            notes.append("timestamp.txt holds no time, so lateness is not known")
    return None
