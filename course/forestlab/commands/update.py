"""Get the newest text of the lessons, and keep every answer and added cell."""

import shutil
from pathlib import Path

from forestlab.commands.restore import RELOAD, Course
from forestlab.notebook.outline import HANDED_OUT
from forestlab.runtime import learner, places
from forestlab.runtime.notice import Notice
from forestlab.work import updating
from forestlab.work.folder import folder_of, notebook_folder
from forestlab.work.standings import STAND_INS


def update() -> None:
    """Add the lessons that are missing, and bring any new text into yours. Answers are kept."""
    if not learner.unattended():
        updated(Course(notebook_folder()).top).show()


def updated(top: Path | None) -> Notice:
    """Update the course in the folder `top`, or this hand-out, and say what was done."""
    moved = []
    top = _first_unzipped() if HANDED_OUT else top
    if not top or top.resolve() in (places.STUDENT_NOTEBOOKS, places.SOLUTIONS):
        return Notice("failed", "Run `forestlab update FOLDER` on the folder of your work.")
    try:
        if HANDED_OUT and top != places.PACKAGE.parent:
            _copy_hand_out(top)
            moved = [f"Your work is in `{top}`. Go on there: you can delete this second folder."]
        changes = updating.update(top)
    except OSError as error:
        return Notice("failed", f"The update stopped, and nothing was lost: {error}")
    lines = changes.lines() + [RELOAD] * bool(changes.updated) + moved
    return Notice("waiting" if changes.conflicts or changes.skipped else "passed", "\n".join(lines))


def _first_unzipped() -> Path:
    """The folder with this hand-out's lessons. A second unzipping may have made "week2 (1)"."""
    here = places.PACKAGE.parent
    found = folder_of(HANDED_OUT, here)
    has_lessons = found and {path.name for path in found.glob("*.ipynb")} - {*places.START_HERE}
    return found if found and has_lessons and not found.samefile(here) else here


def _copy_hand_out(target: Path) -> None:
    """Copy this hand-out over an earlier one, as unzipping it there would."""
    shutil.copytree(places.PACKAGE, target / places.PACKAGE.name, dirs_exist_ok=True)
    for name in *places.START_HERE, STAND_INS:
        if (path := places.PACKAGE.with_name(name)).exists():
            shutil.copyfile(path, target / name)
