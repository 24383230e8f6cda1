"""Find a student's work from a hand-out that may have been unzipped anywhere, and in any order."""

import shutil
from contextlib import suppress
from pathlib import Path

from forestlab.notebook.cells import Unreadable, cells_in
from forestlab.notebook.lessons import Lesson
from forestlab.notebook.outline import HANDED_OUT, LESSONS
from forestlab.runtime import places
from forestlab.runtime.files import write_whole
from forestlab.work.folder import folder_of
from forestlab.work.own_files import NEWEST, is_the_package
from forestlab.work.standings import STAND_INS
from forestlab.work.versions import is_untouched

MADE = "made.txt"  # in the package: when it was handed out, in ISO form and UTC


def first_folder() -> Path:
    """The folder with this hand-out's lessons. A second unzipping may have made "week2 (1)"."""
    here = places.PACKAGE.parent
    found = folder_of(HANDED_OUT, here)
    has_lessons = found and {path.name for path in found.glob("*.ipynb")} - {*places.START_HERE}
    return found if found and has_lessons and not found.samefile(here) else here


def has_had_a_later_one(folder: Path) -> bool:
    newest = folder / NEWEST
    return newest.exists() and newest.read_bytes() > (places.PACKAGE / MADE).read_bytes()


def install(folder: Path) -> None:
    """Make this the folder's hand-out, as unzipping it there would."""
    if folder != places.PACKAGE.parent:
        shutil.copytree(places.PACKAGE, folder / places.PACKAGE.name, dirs_exist_ok=True)
        for name in *places.START_HERE, STAND_INS:
            with suppress(FileNotFoundError):
                shutil.copyfile(places.PACKAGE.with_name(name), folder / name)
    shutil.copyfile(places.PACKAGE / MADE, folder / NEWEST)


def bring_work(folder: Path) -> list[str]:
    """Copy in each missing lesson that has been worked on in another assignment's folder.

    The instructor has then moved the lesson, or renamed the assignment. Return what was done.
    """
    is_nested = folder.parent.name.startswith(folder.name)  # as Windows unzips
    near = folder.parent.parent.glob("*/*") if is_nested else folder.parent.glob("*")
    others = [path for path in near if is_the_package(path / places.PACKAGE.name)]
    lines = []
    for lesson in LESSONS:
        if lesson.unit != HANDED_OUT or (folder / lesson.file).exists():
            continue
        copies = [path for other in others if (path := other / lesson.file).is_file()]
        worked = [path for path in copies if _is_work_on(lesson, path)]
        if source := max(worked, key=lambda path: path.stat().st_mtime, default=None):
            for path in source, *source.parent.glob("*.py"):
                if not (folder / path.name).exists():
                    write_whole(folder / path.name, path.read_bytes())
            lines.append(f"Copied your `{lesson.file}` from `{source.parent.name}`. Go on here.")
    return lines


def _is_work_on(lesson: Lesson, path: Path) -> bool:
    """Whether a file is this lesson, and not another of its name, and has been written in."""
    with suppress(Unreadable):
        content = path.read_bytes()
        named = {cell.id for cell in cells_in(content)}
        is_it = not named.isdisjoint(lesson.exercises + lesson.unjudged)
        return is_it and not is_untouched(f"{lesson.unit}/{lesson.file}", content)
    return False
