"""`autograder packets`: one page for each marker, which needs nothing but a browser."""

import base64
import hashlib
import re
from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Template
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course.folder import changing
from autograder.course.master import Master
from autograder.course.problems import Problem, listing
from autograder.course.stored import read_json, write_json
from autograder.marking.answers import Answer, answers_in
from autograder.marking.marked_notebook import own_pictures, own_text
from autograder.marking.ordering import similar_together
from autograder.marking.prose import inert_markdown, markdown
from autograder.marking.sharing import Shares
from autograder.results.marksheet import Item
from autograder.results.standing import Result, held_back
from forestlab.notebook.cells import MARK_SCHEME, without_markers
from forestlab.runtime.files import digest, write_whole

FOLDER, SHARES = "marking", "shares.json"


def write_packets(course: CourseDirectory, config: Config, unit: str, names: Sequence[str]) -> str:
    """Write the pages, and return what was done, in words."""
    folder, markers = Path(course.root, FOLDER, unit), _markers(names)
    with changing(course, unit):
        everyone, answers = answers_in(course, config, unit)
        answers = _in_order(answers)
        before = read_json(folder / SHARES, Shares, "delete it, to share the work out anew")
        markers = [
            next((n for n in before.markers if n.casefold() == m.casefold()), m) for m in markers
        ]
        shares = before if {*before.markers} == {*markers} else Shares(markers)
        waiting = [one for one in answers if one.line.waiting]
        shares.give_out(waiting)
        shares.sample(answers, waiting)
        write_json(folder / SHARES, shares)
        for gone in {*before.markers} - {*markers}:
            (folder / f"{gone}.html").unlink(missing_ok=True)
        lines = [_write(folder / f"{name}.html", name, answers, shares) for name in markers]
    if before.markers and shares is not before:
        lines.append(
            "The markers have changed, so all that is unmarked was shared out anew. If some have "
            "begun, import their files and run this again, so that nothing is marked twice."
        )
    lines += _notes(everyone, answers)
    if any(folder.glob("*.html")):
        lines.append("Send each marker their page. Give their files to `autograder import-marks`.")
    return "\n".join(filter(None, lines))


def _markers(names: Sequence[str]) -> list[str]:
    markers = [name.strip() for given in names for name in given.split(",") if name.strip()]
    for place, name in enumerate(markers):
        if not re.fullmatch(r"\w[\w .@'-]{0,49}", name):
            raise Problem(f"{name!r} cannot name a marker's file. Use up to 50 letters and digits.")
        if name.casefold() in (other.casefold() for other in markers[:place]):
            raise Problem(f"{name} is named twice. Give each marker a name of their own.")
    if not markers:
        raise Problem("Name at least one marker.")
    return markers


def _in_order(answers: Sequence[Answer]) -> list[Answer]:
    """The answers to mark, by question and with similar ones together. A team has one."""
    questions: dict[tuple[str, str], dict[object, Answer]] = {}
    for one in answers:
        own = questions.setdefault(one.place, {})
        if one.is_graded and one.line.item.most and not one.line.excused:
            own.setdefault(one.result.hand_in, one)
    ordered = []
    for question in questions.values():
        written = (one for one in question.values() if one.line.waiting or one.line.by_hand)
        mixed = sorted(written, key=lambda one: one.token)  # and not in the class list's order
        ordered += [mixed[place] for place in similar_together([*map(_text_of, mixed)])]
    return ordered


def _text_of(answer: Answer) -> str:
    return "\n\n".join(map(own_text, answer.shown[1]))


def _write(path: Path, marker: str, answers: Sequence[Answer], shares: Shares) -> str:
    own = [
        one
        for one in answers
        if (one.line.waiting and shares.first.get(one.token) == marker)
        or (shares.second.get(one.token) == marker and not _has_marked(marker, one))
    ]
    if not own:
        path.unlink(missing_ok=True)
        return f"{marker} has nothing to mark."
    questions = []
    for _, group in groupby(own, lambda one: one.place):
        some = list(group)
        shown = [_answer(one, shares.second.get(one.token) == marker) for one in some]
        questions.append(_question(some[0].master, some[0].line.item) | {"answers": shown})
    packet = {"assignment": path.parent.name, "marker": marker, "questions": questions}
    script = files(__package__).joinpath("packet.js").read_text("utf-8")
    allowed = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = Template(files(__package__).joinpath("packet.html").read_text("utf-8"), autoescape=True)
    write_whole(
        path, page.render(packet=packet, script=script, allowed=allowed).encode(errors="replace")
    )
    return f"Wrote {path}: {len(own)} to mark, on {len(questions)} of the questions."


def _has_marked(marker: str, answer: Answer) -> bool:
    return marker in answer.line.given and answer.line.given[marker].score is not None


def _question(master: Master, item: Item) -> dict[str, Any]:
    assert item.scheme is not None
    cells, place = master.released, [cell.id for cell in master.released].index(item.name)
    own, model = cells[place], master.cells[item.name].source
    if own.role in ("written", "answer"):
        above = [cell for cell in cells[:place] if cell.id.startswith(f"{item.name}-")]
        task = "\n\n".join(cell.source for cell in above or cells[:place][-1:])
        model = (
            without_markers(model) if own.kind != "code" else f"```\n{without_markers(model)}\n```"
        )
    else:
        task, model = MARK_SCHEME.sub("", own.source), ""
    return {
        "title": f"{master.lesson.title}: {item.name}",
        "most": item.most,
        "task": markdown(re.sub(r"(?s)<details.*?</details>", "", task)),
        "model": markdown(model),
        "notes": markdown(item.scheme.notes),
        "scheme": digest(texts := [words for _, words in item.scheme.points])[:12],
        "words": texts,
        "points": [[worth, markdown(words)] for worth, words in item.scheme.points],
    }


def _answer(answer: Answer, is_second: bool) -> dict[str, Any]:
    version, cells = answer.shown
    parts = [inert_markdown(own_text(c), c.kind == "code") + own_pictures(c) for c in cells]
    return {
        "token": answer.token,
        "answer": version,
        "second": is_second,
        "text": _text_of(answer),
        "html": "<hr>".join(parts),
        "isElsewhere": any(cell.id != answer.place[1] for cell in cells),
    }


def _notes(everyone: list[Result], answers: Sequence[Answer]) -> list[str]:
    items = {one.place: one.line.item for one in answers if one.line.waiting}
    unticked = [name for (_, name), item in items.items() if item.scheme and not item.scheme.points]
    overrides = [
        f"{one.student.id}: {line.item.name}"
        for one in everyone
        for line in one.lines
        if line.waiting and line.item.scheme is None
    ]
    return [
        listing("Marked with a number, for want of a scheme whose points add up", unticked),
        listing("In no packet: changed automatic marks, to confirm in formgrader", overrides),
        held_back([one for one in everyone if one.status in ("not graded", "unreadable")]),
    ]
