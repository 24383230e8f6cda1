"""Pack the learner's saved notebooks into one file."""

import base64
import io
import json
import time
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from IPython.display import HTML, display

from forestlab import learner
from forestlab.notebooks import Unreadable, path_of, read_cells
from forestlab.notice import Notice
from forestlab.outline import LESSONS, Lesson, names_set_by
from forestlab.overview import standings
from forestlab.restoring import remember, top_of
from forestlab.slicing import statements_of
from forestlab.work import Work


def pack(folders: Iterable[tuple[str, Path]], also: Sequence[str] = ()) -> bytes:
    """A zip of the notebooks in each unit's folder, without outputs, and any files in `also`."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for unit, folder in folders:
            for path in sorted(path for name in ["*.ipynb", *also] for path in folder.glob(name)):
                entry = zipfile.ZipInfo.from_file(
                    path, f"{unit}/{path.name}", strict_timestamps=False
                )
                archive.writestr(entry, _without_outputs(path.read_bytes()), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _without_outputs(content: bytes) -> bytes:
    with suppress(ValueError, LookupError, TypeError):  # a damaged notebook goes in as it is
        notebook = json.loads(content)
        for cell in notebook["cells"]:
            if "outputs" in cell:
                cell.update(outputs=[], execution_count=None)
        return json.dumps(notebook, indent=1).encode()
    return content


def unsaved(lessons: Iterable[Lesson], folder: Path) -> list[str]:
    """Exercises whose latest code in this kernel is not in their saved notebook."""
    latest: dict[str, str] = {}
    for cell in learner.namespace().get("In", []):
        with suppress(SyntaxError):
            latest |= {name: s.source for s in statements_of(cell) for name in s.binds}
    found = []
    for lesson in lessons:
        with suppress(Unreadable):
            saved = "\n".join(cell.source for cell in read_cells(path_of(lesson, folder)))
            for name in lesson.exercises:
                found += [name] * any(latest.get(v, "") not in saved for v in names_set_by(name))
    return found


def hand_in(unit: str) -> None:
    """Pack a unit's saved notebooks into one file to hand in, as in `hand_in("unit1")`."""
    if learner.under_nbgrader():
        return
    work = Work(Path.cwd())
    lessons = [lesson for lesson in LESSONS if lesson.unit == unit]
    paths = [path for lesson in lessons if (path := path_of(lesson, work.folder)).exists()]
    if not paths:
        Notice(
            "failed", f"No notebook of `{unit}` is in this folder, so nothing was packed."
        ).show()
        return
    name, content = f"{unit}-work.zip", pack([(unit, paths[0].parent)])
    Path(name).write_bytes(content)
    if top := top_of(work.folder):
        remember(top, content)  # or the next lesson would take it for work to restore
    warnings = [
        f"`{exercise}` has changed since you saved." for exercise in unsaved(lessons, work.folder)
    ]
    for lesson in lessons:
        short = [
            f"`{n}` ({s.words})" for n, s in standings(lesson, work).items() if s.kind != "passed"
        ]
        warnings += [f"{lesson.name}: {', '.join(short)}."] if short else []
    minutes = round((time.time() - max(path.stat().st_mtime for path in paths)) / 60)
    lines = [
        f"Packed {len(paths)} notebooks into `{name}`, as last saved ({minutes} min ago).",
        *(["Not finished:", *warnings] if warnings else ["Every check passes."]),
        "A dot on a notebook's tab means unsaved changes. Save, then run this cell again.",
    ]
    Notice("waiting" if warnings else "passed", "\n".join(lines)).show()
    address = f"data:application/zip;base64,{base64.b64encode(content).decode()}"
    display(HTML(f'<p><a download="{name}" href="{address}"><b>Download {name}</b></a></p>'))
