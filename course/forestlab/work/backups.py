"""Replace files in an update: keep the old ones, and write down the conflicts."""

import time
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from pathlib import Path

from forestlab.notebook.merging import Conflict
from forestlab.runtime import places
from forestlab.runtime.files import write_whole
from forestlab.runtime.notice import listed

CONFLICTS = "conflicts.txt"


class Changes:
    """What one update does to the files under `top`."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self.added: list[str] = []
        self.updated: list[str] = []
        self.skipped: list[str] = []  # each with its reason
        self.conflicts: list[tuple[str, Conflict]] = []

    @cached_property
    def backup(self) -> Path:
        names = (f"{time.strftime('%Y-%m-%d')}-{number}" for number in count(1))
        return next(p for name in names if not (p := self.top / places.BACKUPS / name).exists())

    def _name(self, path: Path) -> str:
        return path.relative_to(self.top).as_posix()

    def add(self, path: Path, content: bytes) -> None:
        write_whole(path, content)
        self.added.append(self._name(path))

    def skip(self, path: Path, reason: object) -> None:
        self.skipped.append(f"`{self._name(path)}` was left alone: {reason}.")

    def replace(self, path: Path, content: bytes, conflicts: Sequence[Conflict]) -> None:
        name = self._name(path)
        write_whole(self.backup / name, path.read_bytes())
        self.conflicts += [(name, conflict) for conflict in conflicts]
        if conflicts:
            entries = (
                f"{file}: the cell {one.cell} {one.words}.\n"
                + f"The new version:\n\n{one.new_text}\n" * bool(one.new_text)
                for file, one in self.conflicts
            )
            write_whole(self.backup / CONFLICTS, "\n\n".join(entries).encode())
        write_whole(path, content)
        self.updated.append(name)

    def lines(self) -> list[str]:
        """Say what was done, with names in backticks."""
        lines = [
            f"{verb} {listed(names)}."
            for verb, names in [("Added", self.added), ("Updated", self.updated)]
            if names
        ]
        lines += [
            f"In `{file}`, the cell `{one.cell}` {one.words}." for file, one in self.conflicts
        ]
        if self.updated:
            texts = f", and `{CONFLICTS}` there has the new versions" * any(
                one.new_text for _, one in self.conflicts
            )
            lines.append(f"The files as they were are in `{self._name(self.backup)}`{texts}.")
        return lines + self.skipped or ["Everything is up to date."]
