"""What grading leaves in autograded/<student>/<unit>/: the notebooks as marked, and a record."""

import html
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from autograder.grading.job import Outcome
from autograder.grading.master import Master, is_written
from forestlab.commands.solution import MARK_SCHEME
from forestlab.files import write_whole
from forestlab.notebook.parts import Part, new_lines

RECORD = "record.json"
ADDED_TAG = "added-by-student"
TEXT_BOX = '<pre style="white-space:pre-wrap;font:inherit;margin:0">'
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp", "image/svg+xml")

# "kept": unreadable now, and still holding the marks of an earlier hand-in.
Status = Literal["graded", "missing", "unreadable", "kept"]


@dataclass
class NotebookRecord:
    status: Status
    notes: list[str] = field(default_factory=list)
    feedback: dict[str, str] = field(default_factory=dict)  # by exercise
    mistakes: dict[str, dict[str, str]] = field(default_factory=dict)  # by exercise: name, advice
    answers: dict[str, str] = field(default_factory=dict)  # digests, to tell when one changes
    digest: str = ""  # of all that its marks rest on


@dataclass
class Record:
    """What the gradebook has no column for. It is written last, so it also says "finished"."""

    digest: str = ""
    notes: list[str] = field(default_factory=list)
    notebooks: dict[str, NotebookRecord] = field(default_factory=dict)
    format: int = 2  # which added each notebook's digest

    @classmethod
    def read(cls, folder: Path) -> "Record":
        """An empty record if there is none."""
        try:
            stored = json.loads((folder / RECORD).read_bytes())
            notebooks = {name: NotebookRecord(**one) for name, one in stored["notebooks"].items()}
            return cls(**stored | {"notebooks": notebooks})
        except (FileNotFoundError, ValueError):
            return cls()

    def write(self, folder: Path) -> None:
        write_json(folder / RECORD, asdict(self))

    def all_notes(self) -> list[str]:
        own = [f"{name}: {note}" for name, one in self.notebooks.items() for note in one.notes]
        missing = [name for name, one in self.notebooks.items() if one.status == "missing"]
        return self.notes + own + ([f"not handed in: {', '.join(missing)}"] if missing else [])


def write_json(path: Path, content: Any) -> None:
    """All at once, so that an interrupted run leaves the old file or the new one."""
    write_whole(path, json.dumps(content).encode())


def marked_notebook(master: Master, parts: Sequence[Part], outcome: Outcome) -> dict[str, Any]:
    """For the marker, who needs the questions and the work but not the lesson around them."""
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


def _mark_scheme(written: Any) -> dict[str, Any]:
    guide = MARK_SCHEME.sub(r"**Mark scheme**\n\n\1", f"**Model answer.** {written.source}")
    source = "> " + guide.replace("\n", "\n> ")
    return {"cell_type": "markdown", "id": f"{written.id}-scheme", "metadata": {}, "source": source}


def _as_text(source: str, part: Part) -> str:
    """Formgrader renders markdown, HTML and TeX unchecked, so none of a student's may reach it.

    Pasted pictures follow the text. In an <img>, not even an SVG can run or fetch anything.
    """
    escaped = re.sub(r"[\n\r$`\\]", lambda sign: f"&#{ord(sign[0])};", html.escape(source))
    pictures = [
        f'<img alt="a pasted picture" style="max-width:100%" src="data:{kind};base64,{data}">'
        for kind, content in (part.saved.pictures if part.saved else ())
        if kind in PICTURE_TYPES and re.fullmatch(r"[\w+/=]+", data := "".join(content.split()))
    ]
    return f"{TEXT_BOX}{escaped}</pre>" + "".join(f"\n\n{picture}" for picture in pictures)


def own_text(cell: dict[str, Any]) -> str:
    """What the student wrote in an answer cell of a marked notebook; nothing for other cells."""
    if not cell["metadata"].get("nbgrader", {}).get("solution"):
        return ""
    source = "".join(cell["source"])
    if cell["cell_type"] == "code":
        return source
    return html.unescape(source.removeprefix(TEXT_BOX).partition("</pre>")[0])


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
