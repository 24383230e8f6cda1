"""Read a zip that nobody has vetted. Each caller sets its own limits on size."""

import zipfile
from pathlib import Path, PureWindowsPath

Member = tuple[zipfile.ZipInfo, tuple[str, ...]]  # a file, and the parts of its path


class Refused(Exception):
    """Nothing is taken from a zip or a folder. The message says why."""


def open_zip(path: Path) -> tuple[zipfile.ZipFile, list[Member]]:
    """Open a zip and list its files. Only the index is read, so nothing is unpacked yet."""
    try:
        archive = zipfile.ZipFile(path)
    except Exception:  # a damaged index fails in many ways
        raise Refused("it is damaged, cut short or not a zip") from None
    members = []
    for member in archive.infolist():
        name = PureWindowsPath(member.filename)  # takes both kinds of slash
        if member.filename.endswith(("/", "\\")) or not name.parts:
            continue
        if name.anchor or ".." in name.parts:
            raise Refused(f"the path {member.filename} leaves the folder")
        members.append((member, name.parts))
    return archive, members


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Read one file, and never much more of it than the index says that it holds."""
    if member.flag_bits & 1:
        raise Refused("it needs a password")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused("it has unusual compression")  # which zipfile unpacks without a bound
    try:
        with archive.open(member) as source:
            return source.read(member.file_size + 1)
    except Exception:
        raise Refused("it is damaged") from None
