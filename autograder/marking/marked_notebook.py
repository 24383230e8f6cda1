"""A student's notebook as formgrader shows it to the marker."""

import html
import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any

from autograder.course.master import Master, is_written
from autograder.judge.job import Outcome
from forestlab.notebook.cells import MARK_SCHEME, TEXT_STUB, Cell
from forestlab.notebook.parts import Part, new_lines, parts_of
from forestlab.runtime.files import digest

ADDED_TAG = "added-by-student"
TEXT_BOX = '<pre style="white-space:pre-wrap;font:inherit;margin:0">'
PICTURE = re.compile(r'<img alt="a pasted picture" style="max-width:100%" src="data:[^"<>]+">')
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/svg+xml")


def marked_notebook(master: Master, parts: Sequence[Part], outcome: Outcome) -> dict[str, Any]:
    """Build the marker's notebook: the questions and the work, without the lesson around them."""
    order = list(master.cells)
    asked = {before for before, after in pairwise(order) if is_written(master.cells[after])}
    sources = {part.id: part.source for part in parts}
    cells = []
    for part in parts:
        ours = master.cells.get(part.id)
        if ours and part.role == "answer":
            typed_in = part.id if part.has_work else outcome.set_in.get(part.id, part.id)
            cells.append(_with_outputs({**ours, "source": sources[typed_in]}, part.id, outcome))
            continue
        if ours and part.role == "written":
            cells += [{**ours, "source": _as_text(part.source, part)}, _mark_scheme(ours)]
            continue
        if ours and part.role == "test":
            cells.append(_marked_test(ours, part, master, outcome))
        elif ours and (part.role == "given" or part.id in asked or part.id in master.points):
            cells.append(_with_outputs(ours, "" if part.saved else part.id, outcome))
        if part.saved:
            cells.append(_added_cell(part, outcome))
    return {**master.notebook, "cells": cells, "nbformat_minor": 5}


def absent_notebook(master: Master, what_happened: str) -> dict[str, Any]:
    """Build a stand-in for a missing or unreadable notebook, from the cells as handed out.

    Formgrader lists only notebooks that are there.
    """
    outcome = Outcome(scores=dict.fromkeys(master.points, 0))
    page = marked_notebook(master, parts_of(master.released, master.released), outcome)
    words = f"**The student's notebook {what_happened}.** These cells are as they were handed out."
    note = {"cell_type": "markdown", "id": "not-handed-in", "metadata": {}, "source": words}
    return page | {"cells": [note, *page["cells"]]}


def _mark_scheme(written: Any) -> dict[str, Any]:
    guide = MARK_SCHEME.sub(r"**Mark scheme**\n\n\1", f"**Model answer.** {written.source}")
    source = "> " + guide.replace("\n", "\n> ")
    return {"cell_type": "markdown", "id": f"{written.id}-scheme", "metadata": {}, "source": source}


def _as_text(source: str, part: Part) -> str:
    """Return a student's text as escaped HTML, followed by their pasted pictures.

    Formgrader renders markdown, HTML and TeX unchecked, so none of a student's may reach it. In an
    <img>, not even an SVG can run or fetch anything.
    """
    escaped = re.sub(r"[\n\r$`\\]", lambda sign: f"&#{ord(sign[0])};", html.escape(source))
    pictures = [
        f'<img alt="a pasted picture" style="max-width:100%" src="data:{kind};base64,{data}">'
        for kind, content in (part.saved.pictures if part.saved else ())
        if kind in PICTURE_TYPES and re.fullmatch(r"[\w+/=]+", data := "".join(content.split()))
    ]
    return f"{TEXT_BOX}{escaped}</pre>" + "".join(f"\n\n{picture}" for picture in pictures)


def own_text(cell: Cell) -> str:
    """What the student wrote in a cell of a marked notebook."""
    if cell.kind == "code":
        return cell.source
    return html.unescape(cell.source.removeprefix(TEXT_BOX).partition("</pre>")[0])


def own_pictures(cell: Cell) -> str:
    """The pictures that the student pasted into a cell of a marked notebook, as safe HTML."""
    return "".join(PICTURE.findall(cell.source.partition("</pre>")[2])) * (cell.kind != "code")


def cells_to_mark(cells: Sequence[Cell], name: str) -> list[Cell]:
    """The cells of a marked notebook that the mark for `name` is given for.

    A written answer may go on in the cells below it or, if it is blank, stand anywhere.
    """
    answers = {cell.id: cell for cell in cells if cell.role in ("answer", "written")}
    if not (own := answers.get(name)):
        return [*filter(_is_added, cells), *answers.values()]  # a task is marked on all the work
    if own.role != "written":
        return [own]
    is_blank = own_text(own).strip() in ("", TEXT_STUB) and not own_pictures(own)
    below = takewhile(_is_added, cells[[cell.id for cell in cells].index(name) + 2 :])
    added = filter(_is_added, cells) if is_blank else below
    words = [cell for cell in added if cell.kind != "code" or not new_lines(cell.source, "")]
    return [own] * (not is_blank) + words


def _is_added(cell: Cell) -> bool:
    return cell.id.startswith("added-") or cell.id.endswith("-edited")


def shown_in(cells: Sequence[Cell], master: Master) -> dict[str, tuple[str, float]]:
    """Map each cell with points in a marked notebook to a digest of its work, and its points."""
    shown = {}
    for cell in (cell for cell in cells if cell.id in master.points):
        name = master.exercise_of(cell.id) if cell.role == "test" else cell.id
        work = [own_text(one) + own_pictures(one) for one in cells_to_mark(cells, name)]
        shown[cell.id] = digest(work), float(cell.points)
    return shown


def _added_cell(part: Part, outcome: Outcome) -> dict[str, Any]:
    """A cell of the student's own, or what they changed in one of the course's."""
    name = part.id if part.role == "added" else f"{part.id[:50]}-edited"
    cell = {"id": name, "metadata": {"tags": [ADDED_TAG]}}
    if part.is_their_code:
        return _with_outputs(cell | {"cell_type": "code", "source": part.source}, part.id, outcome)
    text = "\n".join(new_lines(part.source, part.released, True)) if part.released else part.source
    return cell | {"cell_type": "markdown", "source": _as_text(text, part)}


def _marked_test(cell: Any, part: Part, master: Master, outcome: Outcome) -> dict[str, Any]:
    score, most = outcome.scores[part.id], master.points[part.id]
    error = outcome.feedback.get(part.exercise) if score < most else None
    return _showing(cell, f"{score:g} of {most:g} points", error)


def _with_outputs(cell: dict[str, Any], name: str, outcome: Outcome) -> dict[str, Any]:
    if cell["cell_type"] != "code":
        return cell
    return _showing(cell, outcome.outputs.get(name), outcome.errors.get(name))


def _showing(cell: dict[str, Any], printed: str | None, error: str | None) -> dict[str, Any]:
    outputs = [
        {"output_type": "stream", "name": stream, "text": text.encode(errors="replace").decode()}
        for stream, text in (("stdout", printed), ("stderr", error))
        if text
    ]
    return {**cell, "outputs": outputs, "execution_count": None}
