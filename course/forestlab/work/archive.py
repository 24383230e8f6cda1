"""Pack a learner's files into a zip, and take them out of one."""

import io
import json
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from forestlab.notebook.cells import Unreadable, notebook_in
from forestlab.runtime.zips import Refused, open_zip, read_member
from forestlab.work.own_files import CLUTTER, Listing

LEFT_OUT = "LEFT-OUT.txt"
MOST_MB, MOST_FILES = 200, 2000  # of a zip to restore from: well above what `pack` is given


def pack(listing: Listing, under: str = "", more: Mapping[str, Path] | None = None) -> bytes:
    """Zip the listed files `under` a folder and any `more` beside it, without notebooks' outputs.

    Any files that were left out are named in a text file in the zip.
    """
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        own = {under + name: path for name, path in listing.files.items()}
        for name, path in {**own, **(more or {})}.items():
            entry = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
            content = path.read_bytes()
            content = _without_outputs(content) if path.suffix == ".ipynb" else content
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
        if listing.left_out:
            lines = (f"{under}{name}: {why}.\n" for name, why in listing.left_out.items())
            archive.writestr(zipfile.ZipInfo(LEFT_OUT), "".join(lines).encode(errors="replace"))
    return packed.getvalue()


def _without_outputs(content: bytes) -> bytes:
    with suppress(Unreadable, LookupError, TypeError):  # a damaged notebook goes in as it is
        notebook = notebook_in(content)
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
    archive, members = open_zip(path)
    with archive:
        size = max(path.stat().st_size, sum(member.file_size for member, _ in members))
        if size > MOST_MB * 2**20 or len(members) > MOST_FILES:
            raise Refused(f"it holds more than {MOST_MB} MB or {MOST_FILES:,} files")
        work = (one for one in members if not _is_not_work(one[1]))
        files = {"/".join(parts): read_member(archive, member) for member, parts in work}
    if not any(name.endswith(".ipynb") for name in files):
        raise Refused("it holds no notebooks of this course")
    return files


def _is_not_work(parts: tuple[str, ...]) -> bool:
    """Whether a path is a hidden file, a cache or our own note."""
    hidden = any(part.startswith(".") or part in CLUTTER for part in parts)
    return hidden or parts == (LEFT_OUT,)
