"""A learner's own files: their notebooks, and the modules, data and notes beside them."""

import os
import re
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from forestlab.notebook.outline import UNITS
from forestlab.runtime import places
from forestlab.runtime.imports import is_library_name

MOST_MB, MOST_FILES, MOST_DEPTH = 50, 1000, 6  # notebooks, which lose their outputs, count as 0 MB
MOST_SEEN = 5000  # entries, before the remaining folders are left unopened
LEDGER, NEWEST = ".restored", ".newest-hand-out"  # our notes on what a folder has had
CLUTTER = {".ipynb_checkpoints", "__pycache__", "__MACOSX", ".DS_Store", "Thumbs.db"}
CLUTTER |= {LEDGER, NEWEST}
PACKAGE_SIGN = "forestlab", "marking.py"  # a learner's own folder may have that name too
PACKED = "|".join(["forestlab", r"unit\d+", *map(re.escape, UNITS)])
WORK_ZIP = re.compile(rf".*({PACKED})-work.*\.zip", re.IGNORECASE)


@dataclass
class Listing:
    files: dict[str, Path] = field(default_factory=dict)  # by their path within the folder
    left_out: dict[str, str] = field(default_factory=dict)  # each with the reason


def own_files(top: Path) -> Listing:
    """List the files under `top` that are kept, and give a reason for each one left out.

    Caches, and a hand-out's package and instructions, are skipped without being named.
    """
    found, seen = Listing(), 0
    waiting = deque([top])
    while waiting:
        folder = waiting.popleft()
        try:
            paths = sorted(folder.iterdir()) if seen < MOST_SEEN else None
        except OSError:
            paths = None
        if paths is None:
            found.left_out[f"{folder.relative_to(top).as_posix()}/"] = "it could not be listed"
            continue
        seen += len(paths)
        for path in paths:
            name = path.relative_to(top).as_posix()
            if path.name in CLUTTER or path.name in places.START_HERE or is_the_package(path):
                continue
            if reason := _objection(path, name):
                found.left_out[name] = reason
            elif path.is_dir():
                waiting.append(path)
            else:
                found.files[name] = path
    kept = within_limits(found.files)
    too_much = f"only {MOST_MB} MB and {MOST_FILES:,} files fit"
    return Listing(kept, found.left_out | dict.fromkeys(found.files.keys() - kept, too_much))


def is_the_package(path: Path) -> bool:
    return path.name == PACKAGE_SIGN[0] and os.path.isfile(path / PACKAGE_SIGN[1])


def _objection(path: Path, name: str) -> str:
    if path.name.startswith("."):
        return "it is hidden"
    if WORK_ZIP.fullmatch(path.name):
        return "it is an earlier download"
    if path.name == places.BACKUPS:
        return "it holds older copies"
    if not os.access(path, os.R_OK) or not (path.is_dir() or path.is_file()):
        return "it cannot be read"
    if path.is_dir() and path.is_symlink():
        return "it is a link to a folder"
    if (path / "pyvenv.cfg").is_file() or (path / "conda-meta").is_dir():
        return "it is a Python environment"
    return "it lies too deep" if name.count("/") > MOST_DEPTH else ""


def within_limits(files: Mapping[str, Path]) -> dict[str, Path]:
    """Keep as many files as fit: notebooks, then modules, then the rest from the smallest up."""
    sizes = {}
    for name, path in files.items():
        with suppress(OSError):  # deleted just now
            sizes[name] = 0 if path.suffix == ".ipynb" else path.stat().st_size
    kept: list[str] = []
    room = MOST_MB * 2**20
    for name in sorted(sizes, key=lambda n: (not n.endswith((".ipynb", ".py")), sizes[n], n)):
        if sizes[name] <= room and len(kept) < MOST_FILES:
            kept.append(name)
            room -= sizes[name]
    return {name: files[name] for name in sorted(kept)}


def beside(notebook: str, files: Mapping[str, Path]) -> dict[str, Path]:
    """The files that a notebook's code may use, by their path from that notebook."""
    folder = PurePosixPath(notebook).parent
    near = {
        PurePosixPath(name).relative_to(folder): path
        for name, path in files.items()
        if PurePosixPath(name).is_relative_to(folder)
    }
    return within_limits({str(name): path for name, path in near.items() if not shadows(name)})


def shadows(name: PurePosixPath) -> bool:
    """Whether importing a library, or the course, could find this file in its place."""
    module = name.parts[0].partition(".")[0]
    return name.suffix in (".py", ".pyc", ".so", ".pyd") and is_library_name(module)
