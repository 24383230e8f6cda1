"""Bring a learner's folder up to the installed lessons, and keep all that they wrote."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from forestlab.notebook.bases import base_of, first_bases, kept_base
from forestlab.notebook.cells import Unreadable, cells_of, notebook_in
from forestlab.notebook.lessons import Lesson
from forestlab.notebook.merging import Merge
from forestlab.notebook.outline import HANDED_OUT, LESSONS, UNITS
from forestlab.runtime import places
from forestlab.work.backups import Changes
from forestlab.work.folder import Folder
from forestlab.work.versions import with_notes


def folders_under(top: Path) -> dict[str, Path]:
    """The folder of each unit that this copy of the course brings. A hand-out brings one."""
    return {HANDED_OUT: top} if HANDED_OUT else {unit: top / unit for unit in UNITS}


def _notebooks(top: Path) -> dict[Path, str]:
    """Where each notebook belongs, with the name of its original."""
    folders = folders_under(top)
    own = {folders[o.unit] / o.file: f"{o.unit}/{o.file}" for o in LESSONS if o.unit in folders}
    return own if HANDED_OUT else own | {top / places.START_PAGE: places.START_PAGE}


def _original(name: str) -> dict[str, Any]:
    return notebook_in((places.STUDENT_NOTEBOOKS / name).read_bytes())


def copy_missing(top: Path) -> Changes:
    """Copy the notebooks that are missing. Each copy notes its base, for later updates."""
    changes = Changes(top)
    for path, name in _notebooks(top).items():
        if not os.path.lexists(path):
            changes.add(path, with_its_base(_original(name)))
    return changes


def with_its_base(notebook: dict[str, Any]) -> bytes:
    return with_notes(notebook, base=base_of(notebook["cells"]))


def _differing_files(top: Path) -> dict[Path, bytes]:
    """A hand-out's data and modules that are not in the folder as they were handed out."""
    originals = places.STUDENT_NOTEBOOKS / HANDED_OUT
    paths = (path for path in originals.rglob("*") if path.is_file() and path.suffix != ".ipynb")
    files = {top / p.relative_to(originals): p.read_bytes() for p in paths} if HANDED_OUT else {}
    return {
        path: new for path, new in files.items() if not path.is_file() or path.read_bytes() != new
    }


def _merge(path: Path, name: str) -> tuple[dict[str, Any], Merge]:
    own, new = notebook_in(path.read_bytes()), _original(name)["cells"]
    cells_of(own)  # which refuses one that is too large, or is no notebook
    try:
        base = kept_base(own) or first_bases(settings=False).get(Path(name).stem, {})
        return own, Merge(own["cells"], new, base)
    except (TypeError, AttributeError):
        raise Unreadable("the metadata of its cells is damaged") from None


def update(top: Path) -> Changes:
    """Merge the new text into each notebook, and into any renamed copy that counts in its place."""
    notebooks, changes = _notebooks(top), copy_missing(top)
    for path, content in _differing_files(top).items():  # grading uses the course's too
        changes.replace(path, content, []) if path.exists() else changes.add(path, content)
    for unit, path in folders_under(top).items():
        files = Folder(path).found.file
        notebooks |= {
            path / files[lesson.name]: f"{unit}/{lesson.file}"
            for lesson in LESSONS
            if lesson.unit == unit and lesson.name in files
        }
    for path, name in notebooks.items():
        try:
            own, merge = _merge(path, name)
        except (Unreadable, OSError) as reason:
            changes.skip(path, reason)
            continue
        if merge.cells != own["cells"] or merge.conflicts:
            merged = with_notes(own | _with_ids(merge), base=base_of(merge.new))
            changes.replace(path, merged, merge.conflicts)
    return changes


def _with_ids(merge: Merge) -> dict[str, Any]:
    """The merged cells in format 4.5, with an id for any cell from which an editor dropped it."""
    cells = [{"id": f"cell-{os.urandom(4).hex()}"} | cell for cell in merge.cells]
    return {"cells": cells, "nbformat_minor": 5}


def is_out_of_date(lesson: Lesson, folder: Folder) -> bool:
    """Whether an update would change a lesson's saved text or its files, or has news of it."""
    path = folder.listing.files.get(folder.found.file.get(lesson.name, ""))
    with suppress(Unreadable, OSError):
        if path and folder.path and not places.OWN_SOLUTIONS:
            own, merge = _merge(path, f"{lesson.unit}/{lesson.file}")
            has_news = bool(merge.conflicts and kept_base(own))  # without one, they are a guess
            return merge.changes_text or has_news or bool(_differing_files(folder.path))
    return False
