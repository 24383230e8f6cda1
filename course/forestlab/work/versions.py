"""Tell versions of a learner's file apart, and know which ones a folder has already met."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from forestlab.notebook.bases import saved_cells
from forestlab.notebook.cells import Unreadable, cells_in, course_cells, notebook_in
from forestlab.notebook.parts import parts_of
from forestlab.runtime import places
from forestlab.runtime.files import digest
from forestlab.work.own_files import LEDGER


def version_of(content: bytes) -> str:
    """A digest of a notebook's text, which running it does not change; empty if it is damaged."""
    with suppress(Unreadable):
        cells = [cell for cell in cells_in(content) if cell.source.strip()]
        return digest([(cell.kind, cell.source, cell.pictures) for cell in cells])[:16]
    return ""


def work_in(name: str, content: bytes) -> set[object] | None:
    """What was written in a lesson, such as `unit1/03_tree.ipynb`; None if that cannot be told."""
    with suppress(Unreadable):
        if original := course_cells(places.STUDENT_NOTEBOOKS / name):
            parts = parts_of(saved_cells(content), original)
            own = ((part.role, part.saved) for part in parts if part.saved)
            return {(role, cell.source, cell.pictures) for role, cell in own if not cell.is_ours}
    return None


def is_untouched(name: str, content: bytes) -> bool:
    return work_in(name, content) == set()


def adds_nothing(name: str, one: bytes, other: bytes) -> bool:
    """Whether `other` has grown from `one`, or holds every cell that was written in it."""
    less, more = work_in(name, one), work_in(name, other)
    within = less is not None and more is not None and less <= more
    return within or version_of(one) in ancestors(other)


def ancestors(content: bytes) -> list[str]:
    """The restored versions that a notebook has grown from.

    They are kept in its metadata, so that they vanish with it if an old tab is saved over it.
    """
    with suppress(Unreadable, LookupError, TypeError):
        return list(map(str, notebook_in(content)["metadata"]["forestlab"]["restored"]))
    return []


def as_restored(content: bytes) -> bytes:
    """A readable notebook, with its present version added to its ancestors."""
    restored = list(dict.fromkeys([*ancestors(content), version_of(content)]))
    return with_notes(notebook_in(content), restored=restored)


def with_notes(notebook: dict[str, Any], **notes: Any) -> bytes:
    """A notebook's file, with these added to our part of its metadata."""
    metadata = notebook["metadata"] if isinstance(notebook.get("metadata"), dict) else {}
    ours = metadata["forestlab"] if isinstance(metadata.get("forestlab"), dict) else {}
    noted = notebook | {"metadata": metadata | {"forestlab": ours | notes}}
    return json.dumps(noted, indent=1).encode()


class Ledger:
    """Digests of what these folders have held, and may have moved on from."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._paths = [folder / LEDGER for folder in folders]
        self._known = b"".join(path.read_bytes() for path in self._paths if path.is_file())

    def __contains__(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest().encode() in self._known

    def add(self, content: bytes) -> None:
        if content not in self:
            line = hashlib.sha256(content).hexdigest().encode() + b"\n"
            self._known += line
            with self._paths[0].open("ab") as file:
                file.write(line)
