"""Remember what reading a notebook showed, for as long as nothing that it rests on changes."""

import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_data_dir

from forestlab.runtime import places
from forestlab.runtime.files import digest, write_whole


def stamps(paths: Iterable[Path]) -> list[tuple[str, int, int]]:
    """List each file's path, size and time of change, so the result changes when a file does."""
    found = []
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            found.append((str(path), status.st_size, status.st_mtime_ns))
    return found


@cache
def _course_version() -> str:
    files = [*places.PACKAGE.rglob("*.py"), *places.PACKAGE.glob("*.json")]
    files += places.OWN_SUITES.glob("*.py") if places.OWN_SUITES else ()
    return digest(sys.executable, stamps(sorted(files)))


class Memory:
    """Facts about one saved notebook. It is only a cache: losing it costs a moment."""

    def __init__(self, folder: Path | None, lesson: str, key: str) -> None:
        """Load the facts stored under `key`. With no folder, nothing is read or kept."""
        name = f"{digest(folder and folder.resolve(), lesson)[:32]}.json"
        self._path = folder and Path(jupyter_data_dir(), "forestlab", name)
        self.key = digest(key, _course_version())
        self._stored: dict[str, Any] = {}
        with suppress(OSError, ValueError, LookupError, TypeError):
            self._stored = dict(json.loads(self._path.read_bytes())[self.key]) if self._path else {}
        self.facts = dict(self._stored)

    def keep(self) -> None:
        if self._path and self.facts != self._stored:
            with suppress(OSError):
                write_whole(self._path, json.dumps({self.key: self.facts}).encode())
