"""Unpack zips that nobody has vetted."""

import os
import shutil
import time
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder.course.submitted import IGNORED_FOLDERS, MOST_DEPTH, MOST_FILES
from forestlab.runtime.zips import Member, Refused, open_zip, read_member
from forestlab.work.finding import MOST_BYTES
from forestlab.work.own_files import PACKAGE_SIGN

MOST_NESTING = 3  # a student's zips within zips
DOWNLOAD_FILES, DOWNLOAD_BYTES, DOWNLOAD_RATIO = 200_000, 2**30, 100
Files = list[tuple[str, Path]]  # the student's path for each, and where it lies now


@dataclass
class Room:
    files: int = MOST_FILES
    size: int = MOST_BYTES

    def take(self, sizes: list[int]) -> None:
        if len(sizes) > self.files:
            raise Refused(f"it holds too many files ({len(sizes):,})")
        if sum(sizes) > self.size:
            raise Refused(f"it is too large ({sum(sizes) / 2**20:,.0f} MB unpacked)")
        self.files, self.size = self.files - len(sizes), self.size - sum(sizes)


def without_clutter(paths: Collection[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Drop the paths of system files, ignored folders and a hand-out's copy of the package.

    Each path is given by its parts.
    """
    package = PACKAGE_SIGN[0]
    packages = {parts[:-1] for parts in paths if parts[-2:] == PACKAGE_SIGN}
    return [
        parts
        for parts in paths
        if not (parts[-1].startswith("._") or parts[-1] in (".DS_Store", "Thumbs.db"))
        and IGNORED_FOLDERS.isdisjoint(parts[:-1])
        and packages.isdisjoint(
            parts[:end] for end in range(len(parts)) if parts[end - 1] == package
        )
    ]


def short(name: str) -> str:
    """Make a file's name safe and short enough for any system, and keep its ending."""
    name = "".join(
        sign if sign.isprintable() and sign not in '<>:"/\\|?*' else "_" for sign in name
    )
    if len(name.encode()) > 200:
        name = name.encode()[:150].decode(errors="ignore") + name[-10:]
    return name


class Names:
    """Hands out names that differ from all before, in any letter case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._counts = Counter(map(str.casefold, taken))

    def free(self, name: str) -> str:
        stem, suffix = os.path.splitext(free := name)
        while self._counts[free.casefold()]:
            self._counts[name.casefold()] += 1
            free = f"{stem} ({self._counts[name.casefold()]}){suffix}"
        self._counts[free.casefold()] = 1
        return free


def names_in(path: Path) -> set[str]:
    """Return the names of the files and folders in a zip; none if it cannot be opened."""
    try:
        archive, members = _open(path)
    except Refused:
        return set()
    with archive:
        return {part for _, parts in members for part in parts}


def _open(path: Path) -> tuple[zipfile.ZipFile, list[Member]]:
    """Open a zip, and list the files in it that are not clutter."""
    archive, members = open_zip(path)
    kept = set(without_clutter({parts for _, parts in members}))
    if any(len(parts) > MOST_DEPTH + 1 for parts in kept):
        raise Refused(f"its folders are more than {MOST_DEPTH} deep")
    return archive, [(one, tuple(map(short, parts))) for one, parts in members if parts in kept]


def _write(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    """Write a member as a plain file, even if the zip calls it a link."""
    path.touch()
    if member.file_size > MOST_BYTES:
        raise Refused(f"it is too large ({member.file_size / 2**20:,.0f} MB)")
    path.write_bytes(read_member(archive, member))


def unpack_download(path: Path, folder: Path) -> dict[str, str]:
    """Unpack a download into `folder`, and return why any file was left empty, by its name.

    The folder is given the date of its newest file.
    """
    archive, members = _open(path)
    with archive:
        most = max(DOWNLOAD_BYTES, DOWNLOAD_RATIO * path.stat().st_size)
        room = Room(DOWNLOAD_FILES, min(most, shutil.disk_usage(folder.parent).free // 2))
        room.take([m.file_size if m.file_size <= MOST_BYTES else 0 for m, _ in members])
        refused, taken = {}, Names()
        for member, parts in members:
            try:
                folder.joinpath(*parts[:-1]).mkdir(parents=True, exist_ok=True)
                _write(archive, member, folder / taken.free("/".join(parts)))
            except (Refused, FileExistsError, IsADirectoryError, NotADirectoryError) as reason:
                refused[member.filename] = str(reason)
    if members:
        newest = time.mktime((*max(member.date_time for member, _ in members), 0, 0, -1))
        os.utime(folder, (newest, newest))
    return refused


def unpack_hand_in(path: Path, folder: Path, room: Room, nesting: int = 1) -> Files:
    """Unpack a student's zip and the zips within it, and return every file."""
    if nesting > MOST_NESTING:
        raise Refused(f"its zips are more than {MOST_NESTING} deep")
    archive, members = _open(path)
    files: Files = []
    with archive:
        room.take([member.file_size for member, _ in members])
        folder.mkdir()
        for number, (member, parts) in enumerate(members):
            # Numbered, since several may have one name.
            _write(archive, member, file := folder / f"{number}_{parts[-1]}")
            if file.suffix.lower() == ".zip":
                files += unpack_hand_in(file, folder / str(number), room, nesting + 1)
            else:
                files.append(("/".join(parts), file))
    return files


def from_the_notebooks(files: Files, unit: str) -> Files:
    """Make paths relative to the folder that holds the unit's notebooks.

    The notebooks' modules and data thus stay beside them. Files outside that folder keep their
    paths.
    """
    folders = Counter(PurePosixPath(name).parent for name, _ in files if "ipynb" in name.lower())
    home = max(folders, key=lambda f: (f.name == unit, folders[f], -len(f.parts)), default=Path())
    inside = [(name, path) for name, path in files if PurePosixPath(name).is_relative_to(home)]
    outside = sorted(set(files) - set(inside))
    return [(str(PurePosixPath(name).relative_to(home)), path) for name, path in inside] + outside
