"""Put a hand-in into a student's folder. What it replaces is moved aside, never lost."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from autograder.grading.finding import MOST_BYTES, Refused, likeness_to, read_notebook
from autograder.grading.master import Master
from autograder.lms.archives import Files, free_path, short
from autograder.lms.naming import unnumbered
from autograder.lms.receipts import TIMESTAMP


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_away(
    files: Files, folder: Path, superseded: Path, masters: Callable[[], Sequence[Master]]
) -> None:
    """A file replaces earlier ones of its lesson. Lessons that are not sent again stay."""
    folder.mkdir(parents=True, exist_ok=True)
    earlier = [path for path in folder.rglob("*") if path.is_file() and path != folder / TIMESTAMP]
    if earlier:
        new = {fingerprint(path): (name, path) for name, path in files}
        changed = [path for path in earlier if not new.pop(fingerprint(path), None)]
        lessons = {_lesson(name, path, masters()) for name, path in files} if changed else set()
        for path in changed:
            if _lesson(path.name, path, masters()) in lessons or path.suffix.lower() == ".zip":
                set_aside(path, superseded)
        files = list(new.values())
    for name, path in files:
        # Only the LMS says when work came in.
        name = f"student-{name}" if name.casefold().strip(". ") == TIMESTAMP else name
        shutil.move(path, free_path(folder, short(name).strip(". ") or "file"))


def set_aside(path: Path, superseded: Path) -> None:
    superseded.mkdir(parents=True, exist_ok=True)
    shutil.move(path, free_path(superseded, path.name))


def _lesson(name: str, path: Path, masters: Sequence[Master]) -> str:
    """By content, as the grader will see it; failing that, by name."""
    with suppress(Refused):
        cells = read_notebook(path) if path.stat().st_size <= MOST_BYTES else []
        ids = {cell.id for cell in cells}
        if len(own := [master for master in masters if ids & master.points.keys()]) == 1:
            return own[0].name  # the usual case, and far quicker
        likeness, lesson = max((likeness_to(cells, master), master.name) for master in masters)
        if likeness:
            return lesson
    return unnumbered(name).removesuffix(".ipynb")
