"""Put a hand-in into a student's folder. What it replaces is moved aside, never lost."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from autograder.grading.master import Master
from autograder.grading.submission import TIMESTAMP
from autograder.lms.archives import Files, free_path, short
from autograder.lms.naming import unnumbered
from forestlab.notebook.cells import Unreadable, cells_in
from forestlab.notebook.finding import MOST_BYTES, likeliest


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
        new = {_identity(name, path): (name, path) for name, path in files}
        names = {path: path.relative_to(folder).as_posix() for path in earlier}
        changed = [path for path in earlier if not new.pop(_identity(names[path], path), None)]
        lessons = {_lesson(name, path, masters()) for name, path in files} if changed else set()
        for path in changed:
            if _lesson(names[path], path, masters()) in lessons or path.suffix.lower() == ".zip":
                set_aside(path, superseded)
        files = list(new.values())
    for name, path in files:
        # Only the LMS says when work came in.
        name = f"student-{name}" if name.casefold().strip(". ") == TIMESTAMP else name
        *folders, file = (short(part).strip(" ").rstrip(".") or "file" for part in name.split("/"))
        try:
            (parent := folder.joinpath(*folders)).mkdir(parents=True, exist_ok=True)
        except OSError:  # a file has that name
            parent = folder
        shutil.move(path, free_path(parent, file))


def _identity(name: str, path: Path) -> tuple[str, str]:
    """A notebook is the same under any name. Code finds other files by their paths."""
    return "" if "ipynb" in name.lower() else unnumbered(name), fingerprint(path)


def set_aside(path: Path, superseded: Path) -> None:
    superseded.mkdir(parents=True, exist_ok=True)
    shutil.move(path, free_path(superseded, path.name))


def _lesson(name: str, path: Path, masters: Sequence[Master]) -> str:
    """By content, as the grader will see it; failing that, by name."""
    with suppress(Unreadable):
        cells = cells_in(path.read_bytes()) if path.stat().st_size <= MOST_BYTES else []
        if lesson := likeliest(cells, {master.name: master.released for master in masters}):
            return lesson
    return unnumbered(name).removesuffix(".ipynb")
