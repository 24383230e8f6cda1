"""Where the learner stands, read from their saved notebooks."""

import html
import os
from contextlib import suppress
from pathlib import Path

from IPython.display import DisplayHandle

from forestlab import keeping, learner
from forestlab.notebooks import Unreadable, path_of, read_cells
from forestlab.notice import SYMBOLS
from forestlab.outline import LESSONS, Lesson
from forestlab.work import Standing, Work

TEXT_STUB = "*Double-click here, and replace this line with your answer.*"
KEY = "✓ done   ✗ not right yet   ○ to do. Only saved work counts; written answers are not judged."


def standings(lesson: Lesson, work: Work) -> dict[str, Standing]:
    """Load a lesson on top of `work`, and say how each exercise and question stands."""
    work.load([lesson])
    texts = []
    with suppress(Unreadable):
        texts = read_cells(path_of(lesson, work.folder))
    answered = {cell.id for cell in texts if cell.source.replace(TEXT_STUB, "").strip()}
    done, to_do = Standing("passed", "answered"), Standing("waiting", "not answered yet")
    written = {name: done if name in answered else to_do for name in lesson.written}
    return {name: work.standings[name] for name in lesson.exercises} | written


def progress() -> None:
    """Show which exercises pass their checks, in the notebooks as you last saved them."""
    if learner.under_nbgrader():
        return
    folder, slot = Path.cwd(), DisplayHandle()
    here = [lesson for lesson in LESSONS if (folder / lesson.file).exists()]
    lessons = here or [lesson for lesson in LESSONS if path_of(lesson, folder).exists()]
    # One for each unit, because each unit's folder has its own stand-ins.
    works = {lesson.unit: Work(path_of(lesson, folder).parent) for lesson in lessons}
    rows: dict[Lesson, dict[str, Standing]] = {}
    slot.display({"text/plain": "Checking your saved notebooks…"}, raw=True)
    for lesson in lessons:
        rows[lesson] = standings(lesson, works[lesson.unit])
        slot.update({"text/plain": f"Checked {len(rows)} of {len(lessons)} notebooks…"}, raw=True)
    slot.update(_table(rows, folder), raw=True)
    if keeping.on_binder():
        keeping.remind()
    elif not here:  # the start page
        keeping.offer_download()


def _table(rows: dict[Lesson, dict[str, Standing]], folder: Path) -> dict[str, str]:
    kinds = [standing.kind for row in rows.values() for standing in row.values()]
    heading = f"{kinds.count('passed')} of {len(kinds)} done"
    lines, cells = [heading], []
    for lesson, row in rows.items():
        marks = [SYMBOLS[standing.kind] + name for name, standing in row.items()]
        lines.append(f"{lesson.name}: {'  '.join(marks)}")
        link = html.escape(Path(os.path.relpath(path_of(lesson, folder), folder)).as_posix())
        title = f"{lesson.unit.removeprefix('unit')}.{int(lesson.name[:2])} {lesson.title}"
        spans = " ".join(
            f'<span style="white-space:nowrap;margin-right:1.2em">{mark}</span>' for mark in marks
        )
        cells.append(
            f'<tr><td style="text-align:left;white-space:nowrap"><a href="{link}">{title}</a></td>'
            f'<td style="text-align:left">{spans}</td></tr>'
        )
    table = f'<table style="margin-left:0;table-layout:auto">{"".join(cells)}</table>'
    page = f'<p><b>{heading}</b></p>{table}<p style="white-space:pre-wrap">{KEY}</p>'
    return {"text/plain": "\n".join([*lines, KEY]), "text/html": page}
