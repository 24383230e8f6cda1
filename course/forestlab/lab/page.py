"""Show download links, with help from page.js, since only the browser knows of unsaved changes."""

import html
import json
import os
import secrets
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython.display import display

from forestlab.notebook.cells import Unreadable, cells_in
from forestlab.runtime import learner
from forestlab.runtime.notice import COLOURS, Notice
from forestlab.runtime.places import START_HERE, START_PAGE
from forestlab.work.own_files import Listing

ADDRESS = "FORESTLAB_DOWNLOAD"  # set by the server extension in download.py
FILE = "forestlab-work.zip"
BUTTON = "border:1px solid;border-radius:4px;padding:4px 12px;margin-right:1em;font-weight:bold"
CANNOT_TELL = (
    "○ Unsaved changes cannot be seen from here. If any notebook has them, save it and run this "
    "cell again."
)


def script(call: str = "", *arguments: Any) -> str:
    """HTML that lets other browser tabs ask this one for unsaved changes, and makes one call."""
    if learner.under_nbgrader():
        return ""
    source = Path(__file__).with_suffix(".js").read_text("utf-8")
    values = json.dumps(arguments).replace("<", "\\u003c")
    return f"<script>{source}{call and f';window.forestlab?.{call}(...{values})'}</script>"


def _button(key: str, label: str, attributes: str, status: str) -> str:
    return (
        f'<p id="{key}" style="line-height:2.4"><a {attributes}><span style="{BUTTON}">'
        f'{html.escape(label)}</span></a><span role="status">{html.escape(status)}</span></p>'
    )


def offer_download() -> None:
    if address := os.environ.get(ADDRESS):
        key, label = f"forestlab-{secrets.token_hex(4)}", "Download all my work"
        link = f'href="{html.escape(address)}" download="{FILE}"'
        link += f" onclick=\"window.forestlab?.downloadAll(event, '{START_PAGE}')\""
        display(
            {"text/html": script() + _button(key, label, link, ""), "text/plain": label}, raw=True
        )


def state_of(folder: Path, listing: Listing, seen_from: Path) -> dict[str, Any]:
    """What the browser needs in order to tell, later, whether these files have changed."""
    files = {
        name: [path.stat().st_mtime * 1000, _checksum(path)] for name, path in listing.files.items()
    }
    relative = Path(os.path.relpath(folder, seen_from)).as_posix()
    return {"folder": relative, "files": files, "leftOut": [*listing.left_out, *START_HERE]}


def _checksum(path: Path) -> int | None:
    """Return a checksum of a notebook's cell text, or None for any other or unreadable file.

    Outputs are left out, since running a cell and saving changes them without changing the work.
    """
    with suppress(Unreadable):
        if path.suffix == ".ipynb":
            sources = (cell.source for cell in cells_in(path.read_bytes()) if cell.source.strip())
            return zlib.adler32("\0".join(sources).encode())
    return None


def _kernel_id() -> str:
    with suppress(RuntimeError, ImportError):
        from ipykernel import get_connection_file

        return Path(get_connection_file()).stem.removeprefix("kernel-")
    return ""


def offer_hand_in(notice: Notice, packed: Path, state: dict[str, Any]) -> None:
    """Show the hand-in notice, with a link to download the zip.

    The notice turns green, and the link appears, only while the browser sees no newer work.
    """
    key = f"forestlab-{secrets.token_hex(4)}"
    green = COLOURS["passed"] if notice.kind == "info" else None
    about = state | {"zip": packed.name, "kernel": _kernel_id(), "green": green}
    about["shown"] = time.time() * 1000  # a reopened notebook shows this again, and is not saved
    link = _button(
        key, f"Download {packed.name}", f'href="{packed.name}" download hidden', CANNOT_TELL
    )
    page = f"<div>{notice.html()}{link}</div>{script('watchHandIn', key, about)}"
    display({"text/html": page, "text/plain": f"{notice.plain()}\n{CANNOT_TELL}"}, raw=True)
