"""What grading leaves in autograded/<student>/<unit>/: the notebooks as marked, and a record."""

import html
import json
import re
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from autograder.grading.job import Outcome
from autograder.grading.master import Master, is_written
from autograder.grading.rebuilding import Part, Rebuilt
from forestlab.files import write_whole
from forestlab.revealing import MARK_SCHEME

RECORD = "record.json"
ADDED_TAG = "added-by-student"
TEXT_BOX = '<pre style="white-space:pre-wrap;font:inherit;margin:0">'

# "kept": unreadable now, and still holding the marks of an earlier hand-in.
Status = Literal["graded", "missing", "unreadable", "kept"]


@dataclass
class NotebookRecord:
    status: Status
    notes: list[str] = field(default_factory=list)
    feedback: dict[str, str] = field(default_factory=dict)  # by exercise
    mistakes: dict[str, dict[str, str]] = field(default_factory=dict)  # by exercise: name, advice
    answers: dict[str, str] = field(default_factory=dict)  # digests, to tell when one changes


@dataclass
class Record:
    """What the gradebook has no column for. It is written last, so it also says "finished"."""

    digest: str = ""
    notes: list[str] = field(default_factory=list)
    notebooks: dict[str, NotebookRecord] = field(default_factory=dict)
    format: int = 1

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


def marked_notebook(master: Master, rebuilt: Rebuilt, outcome: Outcome) -> dict[str, Any]:
    """For the marker, who needs the questions and the work but not the lesson around them."""
    order = list(master.cells)
    asked = {before for before, after in pairwise(order) if is_written(master.cells[after])}
    cells = []
    for part in rebuilt.parts:
        if part.role == "shown" and part.id not in asked and part.id not in master.points:
            continue
        cells.append(_cell(part, master, outcome))
        if (written := master.cells.get(part.id)) and is_written(written):
            cells.append(_mark_scheme(written))
    return {**master.notebook, "cells": cells, "nbformat_minor": 5}


def _mark_scheme(written: Any) -> dict[str, Any]:
    guide = MARK_SCHEME.sub(r"**Mark scheme**\n\n\1", f"**Model answer.** {written.source}")
    source = "> " + guide.replace("\n", "\n> ")
    return {"cell_type": "markdown", "id": f"{written.id}-scheme", "metadata": {}, "source": source}


def _as_text(source: str) -> str:
    """Formgrader renders markdown, HTML and TeX unchecked, so none of a student's may reach it."""
    escaped = re.sub(r"[\n\r$`\\]", lambda sign: f"&#{ord(sign[0])};", html.escape(source))
    return f"{TEXT_BOX}{escaped}</pre>"


def own_text(cell: dict[str, Any]) -> str:
    """What the student wrote in an answer cell of a marked notebook; nothing for other cells."""
    if not cell["metadata"].get("nbgrader", {}).get("solution"):
        return ""
    source = "".join(cell["source"])
    if cell["cell_type"] == "code":
        return source
    return html.unescape(source.removeprefix(TEXT_BOX).removesuffix("</pre>"))


def _cell(part: Part, master: Master, outcome: Outcome) -> dict[str, Any]:
    kind = "markdown" if part.role == "text" else "code"
    added = {"cell_type": kind, "id": part.id, "metadata": {"tags": [ADDED_TAG]}}
    cell: dict[str, Any] = {**master.cells.get(part.id, added), "source": part.source}
    if cell["cell_type"] != "code":
        return cell | {"source": _as_text(part.source)} if part.role == "text" else cell
    printed, error = outcome.outputs.get(part.id), outcome.errors.get(part.id)
    if part.role == "test":
        score, most = outcome.scores[part.id], master.points[part.id]
        printed = f"{score:g} of {most:g} points"
        error = outcome.feedback.get(part.exercise) if score < most else None
    outputs: list[dict[str, Any]] = []
    for stream, text in ("stdout", printed), ("stderr", error):
        if text:
            text = text.encode(errors="replace").decode()
            outputs.append({"output_type": "stream", "name": stream, "text": text})
    return cell | {"outputs": outputs, "execution_count": None}
