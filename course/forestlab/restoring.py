"""Put downloaded work back into the learner's folder, without overwriting any other work."""

import hashlib
import json
import zipfile
import zlib
from contextlib import suppress
from itertools import count
from pathlib import Path, PureWindowsPath

from forestlab import learner, places
from forestlab.files import write_whole
from forestlab.notebooks import Unreadable, cells_in
from forestlab.notice import Notice
from forestlab.outline import UNITS
from forestlab.work import STAND_INS

DROPPED = "*-work*.zip"  # forestlab-work.zip, unit1-work.zip, and a browser's "… (1).zip"
SEEN = ".restored"  # digests of what this folder has held, and may have moved on from
MOST_MB, MOST_FILES = 20, 500
RELOAD = (
    "If one of these is open, here or in another tab, it still shows the old version: choose "
    "File > Reload Notebook from Disk. If JupyterLab says that the file changed, choose Revert."
)


class Refused(Exception):
    """Why nothing is taken from a zip."""


def top_of(folder: Path) -> Path | None:
    """The folder that holds the units, seen from there or from a unit. A hand-out has none."""
    top = folder.parent if folder.name in UNITS else folder
    whole = (top / places.START_PAGE).exists() or all((top / unit).is_dir() for unit in UNITS)
    return top if whole else None


def writing_in(content: bytes) -> list[tuple[str, str]] | None:
    """A notebook's text, which running it does not change; None if it is damaged."""
    with suppress(Unreadable):
        return [(cell.kind, cell.source) for cell in cells_in(content) if cell.source.strip()]
    return None


def is_untouched(name: str, content: bytes) -> bool:
    original = places.STUDENT_NOTEBOOKS / name
    return original.is_file() and writing_in(original.read_bytes()) == writing_in(content)


def remember(top: Path, content: bytes) -> None:
    if not _was_seen(top, content):
        with (top / SEEN).open("a") as seen:
            print(hashlib.sha256(content).hexdigest(), file=seen)


def _was_seen(top: Path, content: bytes) -> bool:
    digest = hashlib.sha256(content).hexdigest().encode()
    return (top / SEEN).exists() and digest in (top / SEEN).read_bytes()


def restore(open_notebook: str = places.START_PAGE) -> None:
    """Restore the work in any downloaded zip that was dropped into the file browser."""
    if learner.under_nbgrader() or not (top := top_of(Path.cwd())):
        return
    zips = [path for folder in (".", *UNITS) for path in sorted((top / folder).glob(DROPPED))]
    # Newest first, so that of two downloads the later one gets the lessons' own names.
    for path in sorted(zips, key=_last_saved, reverse=True):
        try:
            if top.resolve() in (places.STUDENT_NOTEBOOKS, places.SOLUTIONS):
                raise Refused("these are the course's own notebooks. Use `forestlab start`")
            if lines := _restore_from(path, top, open_notebook):
                Notice("info", "\n".join([f"From `{path.name}`:", *lines])).show()
        except Refused as reason:
            Notice("failed", f"Nothing was restored from `{path.name}`: {reason}.").show()
        except OSError as error:
            Notice("failed", f"`{path.name}` could not be restored in full: {error}").show()


def _last_saved(path: Path) -> tuple[int, ...]:
    with suppress(Exception), zipfile.ZipFile(path) as archive:  # _read will say what is wrong
        return max(entry.date_time for entry in archive.infolist())
    return ()


def _read(path: Path) -> dict[str, bytes]:
    """The notebooks and stand-ins in a zip, by their place under the top folder."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            size = max(path.stat().st_size, sum(entry.file_size for entry in entries))
            if size > MOST_MB * 2**20 or len(entries) > MOST_FILES:
                raise Refused(f"it holds more than {MOST_MB} MB or {MOST_FILES} files")
            files = {}
            for entry in entries:
                place = PureWindowsPath(entry.filename)  # which knows both kinds of slash
                if place.anchor or ".." in place.parts:
                    raise Refused(f"`{entry.filename}` would land outside your folder")
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Refused("it was not packed by this course")
                wanted = place.suffix == ".ipynb" or place.name == STAND_INS
                if wanted and str(place.parent) in (".", *UNITS):
                    with archive.open(entry) as file:
                        files[place.as_posix()] = file.read(entry.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise Refused("it is damaged, or still uploading. Drop it in again, or delete it") from None
    if not files:
        raise Refused("it holds no notebooks of this course")
    return files


def _restore_from(path: Path, top: Path, open_notebook: str) -> list[str]:
    files = _read(path)
    if _was_seen(top, path.read_bytes()):  # hand_in() made it here
        return []
    restored, lines = [], []
    for name, content in files.items():
        target, version = top / name, name.encode() + content
        here = target.read_bytes() if target.exists() else None
        seen = _was_seen(top, version)
        if target.name == STAND_INS:
            lines += [] if seen else _add_stand_ins(name, target, here, content)
        elif is_untouched(name, content):
            continue
        elif seen and here is None and not (places.STUDENT_NOTEBOOKS / name).exists():
            continue  # a notebook of their own, which they have since renamed or deleted
        elif writing_in(content) and (here is None or is_untouched(name, here)):
            write_whole(target, content)
            restored.append(f"`{name}`")
            if name == open_notebook:
                continue  # Its tab may yet be saved over it, so look again next time.
        elif not seen and (copy := _keep_both(target, content)):
            lines.append(
                f"`{name}` differs from the one here, so both are kept: the download's is "
                f"`{copy.name}`. Lessons load the one with the original name."
            )
        remember(top, version)
    return [f"Restored {', '.join(restored)}.", RELOAD, *lines] if restored else lines


def _keep_both(target: Path, content: bytes) -> Path | None:
    """Write a copy beside `target`, unless the same work is there already."""
    writing = writing_in(content)
    copy, numbers = target, count(1)
    while copy.exists() or copy == target:
        if writing and copy.exists() and writing_in(copy.read_bytes()) == writing:
            return None
        copy = target.with_stem(f"{target.stem} (restored {next(numbers)})")
    write_whole(copy, content)
    return copy


def _add_stand_ins(name: str, target: Path, here: bytes | None, content: bytes) -> list[str]:
    try:
        present = json.loads(here or "{}")
        merged = json.loads(content) | present
    except (ValueError, TypeError):
        return [f"`{name}` is damaged, here or in the download, so it was left as it is."]
    if merged == present:
        return []
    write_whole(target, json.dumps(merged, indent=1).encode())
    return [f"Restored the stand-ins in `{name}`."]
