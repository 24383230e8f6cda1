"""Pack a learner's files into a zip, and take them out of one."""

import io
import json
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from forestlab.notebook.own_files import CLUTTER, Listing

LEFT_OUT = "LEFT-OUT.txt"
MOST_MB, MOST_FILES = 200, 2000  # of a zip to restore from: well above what `pack` is given


class Refused(Exception):
    """Why nothing is taken from a zip."""


def pack(listing: Listing, under: str = "") -> bytes:
    """Notebooks go in without their outputs. What is left out is named in a file of the zip."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in listing.files.items():
            entry = zipfile.ZipInfo.from_file(path, under + name, strict_timestamps=False)
            content = path.read_bytes()
            content = _without_outputs(content) if path.suffix == ".ipynb" else content
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
        if listing.left_out:
            lines = (f"{under}{name}: {why}.\n" for name, why in listing.left_out.items())
            archive.writestr(zipfile.ZipInfo(LEFT_OUT), "".join(lines).encode(errors="replace"))
    return packed.getvalue()


def _without_outputs(content: bytes) -> bytes:
    with suppress(ValueError, LookupError, TypeError):  # a damaged notebook goes in as it is
        notebook = json.loads(content)
        for cell in notebook["cells"]:
            if "outputs" in cell:
                cell.update(outputs=[], execution_count=None)
        notebook.get("metadata", {}).pop("widgets", None)
        return json.dumps(notebook, indent=1).encode()
    return content


def last_saved(path: Path) -> tuple[int, ...]:
    with suppress(Exception), zipfile.ZipFile(path) as archive:  # `unpack` will say what is wrong
        return max(entry.date_time for entry in archive.infolist())
    return ()


def unpack(path: Path) -> dict[str, bytes]:
    """The learner's files in a zip, by their path in it."""
    files = {}
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            size = max(path.stat().st_size, sum(entry.file_size for entry in entries))
            if size > MOST_MB * 2**20 or len(entries) > MOST_FILES:
                raise Refused(f"it holds more than {MOST_MB} MB or {MOST_FILES:,} files")
            for entry in entries:
                place = PureWindowsPath(entry.filename)  # which knows both kinds of slash
                if place.anchor or ".." in place.parts:
                    raise Refused(f"`{entry.filename}` would land outside your folder")
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Refused("it was not packed by this course")
                if not (entry.is_dir() or entry.filename == LEFT_OUT or _is_not_work(place)):
                    with archive.open(entry) as file:
                        files[place.as_posix()] = file.read(entry.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Refused("it is damaged, or still uploading. Drop it in again, or delete it") from None
    if not any(name.endswith(".ipynb") for name in files):
        raise Refused("it holds no notebooks of this course")
    return files


def _is_not_work(place: PureWindowsPath) -> bool:
    """Hidden files, caches, and anything that would land in a hand-out's package."""
    hidden = any(part.startswith(".") or part in CLUTTER for part in place.parts)
    return hidden or not place.parts or "forestlab" in place.parts[:-1][:2]
