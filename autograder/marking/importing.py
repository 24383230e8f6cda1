"""`autograder import-marks`: put the markers' files into the gradebook."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from autograder.course.folder import changing
from autograder.course.problems import Problem, listing, printable
from autograder.gradebook.given import Given, keep_given, set_mark, swap_comment
from autograder.gradebook.history import History, histories
from autograder.gradebook.marks import is_by_hand
from autograder.gradebook.tables import UnitCells, writing
from autograder.marking.answers import Answer, answers_in
from autograder.results.standing import store_penalties

MOST_MB = 50
NEW, WITHDRAWN, ALREADY = "imported", "taken off again", "there already"
SECOND, OVERRULED = "kept as second marks", "since changed by someone else"
COUNTED = NEW, SECOND, WITHDRAWN, ALREADY, OVERRULED
APPEAL = (
    "Not imported, since an appeal has set the mark. `autograder adjust --undo` takes that back"
)
UNKNOWN = "Not imported, since no such answer is handed in, or the marks are for another course"
CHANGED = "Not imported, since the answer, its points or its scheme have changed. Make new packets"
UNGRADED = "Not imported, since the work or its master has changed. Grade it, and import again"
TAKEN = "Not imported, since another mark is there. To overwrite it, add --replace"


@dataclass
class Sent:
    answer: str
    most: float
    score: Annotated[float, msgspec.Meta(ge=0)] | None
    ticks: list[bool] | None
    worth: list[float]  # each point of the scheme
    scheme: str  # a key of the file's `schemes`
    comment: Annotated[str, msgspec.Meta(max_length=20_000)]
    time: float
    second: bool
    words: list[str] = field(default_factory=list)  # looked up there


@dataclass
class MarksFile:
    forestlab_marks: Literal[1]
    assignment: str
    marker: str
    marks: dict[str, Sent]  # by token
    schemes: dict[str, list[str]]  # the words of their points


def _read(path: Path) -> MarksFile:
    way_out = "Ask the marker for the file that Download marks gives."
    if path.suffix.lower() in (".html", ".htm"):
        raise Problem(f"{path} is a marker's page, which holds no marks. {way_out}")
    if path.stat().st_size > MOST_MB * 2**20:
        raise Problem(f"{path} is larger than {MOST_MB} MB. {way_out}")
    try:
        return msgspec.convert(json.loads(path.read_bytes()), MarksFile)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        cause = printable(f"{path} is no file of marks, or is damaged ({error}).")
        raise Problem(f"{cause} {way_out} Nothing was imported.") from None


def import_marks(
    course: CourseDirectory, config: Config, paths: Sequence[Path], overwrite: bool = False
) -> str:
    """Import files, or the files in folders, and return what became of their marks, in words."""
    found = (p for path in paths for p in (_files_in(path) if path.is_dir() else [path]))
    latest: dict[str, dict[tuple[str, str], Sent]] = defaultdict(dict)
    for file in map(_read, found):
        own = latest[file.assignment]
        for token, sent in file.marks.items():
            sent.words = file.schemes.get(sent.scheme, [])
            key = printable(file.marker, 50), token
            own[key] = max(own.get(key, sent), sent, key=lambda one: one.time)
    lines = [_import(course, config, unit, marks, overwrite) for unit, marks in latest.items()]
    return "\n".join(lines) or "No file of marks is there."


def _files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*marks*.json"))


def _import(
    course: CourseDirectory,
    config: Config,
    unit: str,
    marks: dict[tuple[str, str], Sent],
    overwrite: bool,
) -> str:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    refused: dict[str, list[str]] = defaultdict(list)
    with changing(course, unit):
        answers = {one.token: one for one in answers_in(course, config, unit)[1]}
        with writing(course) as db:
            importing = _Importing(db, UnitCells(db, unit), list(answers.values()), overwrite)
            for (marker, token), sent in marks.items():
                outcome, detail = importing.take(marker, sent, answers.get(token))
                if outcome in COUNTED:
                    counts[marker][outcome] += 1
                elif outcome:
                    refused[outcome].append(detail)
        everyone = store_penalties(course, config, unit)
    waiting = sum(line.waiting for one in everyone for line in one.lines)
    lines = [
        *(
            f"{name}: {', '.join(f'{n} {what}' for what, n in own.items())}."
            for name, own in counts.items()
        ),
        *(listing(why, _counted(details)) for why, details in refused.items()),
        f"{unit}: {waiting} still to mark." if waiting else f"{unit}: nothing waits for a marker.",
    ]
    return "\n".join(lines)


def _counted(details: list[str]) -> list[str]:
    return [text if n == 1 else f"{text} ({n} of them)" for text, n in Counter(details).items()]


class _Importing:
    def __init__(self, db: Any, cells: UnitCells, answers: list[Answer], overwrite: bool) -> None:
        self.db, self.cells, self.overwrite = db, cells, overwrite
        self.teams: dict[object, list[Answer]] = defaultdict(list)
        for one in answers:
            self.teams[self._team(one)].append(one)
        self.written: dict[object, tuple[str, float | None]] = {}  # in this run: by whom, and what

    @staticmethod
    def _team(one: Answer) -> object:
        return one.result.hand_in, one.place

    def take(self, marker: str, sent: Sent, answer: Answer | None) -> tuple[str, str]:
        """Import one mark. Return what became of it, and the line to show if it was refused."""
        old = answer.line.given.get(marker) if answer else None
        if sent.score is None and not old:
            return "", ""  # a comment, with no mark yet
        if not answer or answer.result.status == "absent":
            return UNKNOWN, f"a mark by {marker}"
        line, score = answer.line, "no mark" if sent.score is None else f"{sent.score:g}"
        about = f"{answer.result.student.id}, {line.item.name}: {marker} gives {score}"
        if answer.result.status == "not graded":
            return UNGRADED, about
        if old and (seen := self._seen_before(marker, sent, old, answer)):
            return seen, ""
        if not _is_for(sent, answer):
            return CHANGED, about
        ticks = list(zip(sent.ticks or [], sent.worth, sent.words))
        given = Given(sent.answer, sent.most, sent.score, ticks, sent.comment.strip(), sent.time)
        holder, present = self._present(answer)
        is_second = sent.second and not (old and old.counts)
        if is_second or (sent.score is None and holder != marker):
            self._keep(answer, marker, given)
            return WITHDRAWN if sent.score is None else SECOND, ""
        if holder not in ("", marker) and round(present or 0, 6) == round(sent.score or 0, 6):
            self._comment(answer, old.comment if old else "", given.comment)
            self._keep(answer, marker, given)
            return ALREADY, ""
        if line.reason and not line.excused:
            return APPEAL, about
        if holder not in ("", marker) and not self.overwrite:
            return TAKEN, f"{about}, and {holder} gave {present:g}"
        if not self._write(answer, marker, given):
            return TAKEN, f"{about}, and someone has just given another"
        return WITHDRAWN if sent.score is None else NEW, ""

    def _seen_before(self, marker: str, sent: Sent, old: Given, answer: Answer) -> str:
        """What to count a mark as, if it or a later one has been imported; otherwise nothing."""
        line = answer.line
        if old.time < sent.time:
            return ""
        if old.time > sent.time or sent.score is None or line.marker == marker:
            return ALREADY
        if sent.second or (not line.waiting and line.points == sent.score):
            return ALREADY
        return "" if line.waiting or self.overwrite else OVERRULED

    def _present(self, answer: Answer) -> tuple[str, float | None]:
        """Who gave the mark that the answer has now, and that mark. Nobody is an empty string."""
        line = answer.line
        if self._team(answer) in self.written:
            return self.written[self._team(answer)]
        if line.waiting or not line.by_hand:
            return "", None
        return line.marker or "someone in formgrader", line.points

    def _grades(self, answer: Answer) -> list[Any]:
        """Its row in the gradebook, and that of any other in its team who has a manual mark."""
        rows = {one: one.result.entry.grades[one.place] for one in self.teams[self._team(answer)]}
        return [row for one, row in rows.items() if one is answer or is_by_hand(row)]

    def _comment(self, answer: Answer, old: str, new: str) -> None:
        for grade in self._grades(answer):
            swap_comment(self.db, self.cells, grade, answer.place, old, new)

    def _write(self, answer: Answer, marker: str, given: Given) -> bool:
        line, stands = answer.line, given.score is not None
        if not all(set_mark(self.db, grade, given.score) for grade in self._grades(answer)):
            return False
        if line.waiting and line.by_hand and self._was_for_another_answer(answer):
            self._comment(answer, line.comment, "")
        counted = (one.comment for one in line.given.values() if one.counts)
        self._comment(answer, next(counted, ""), given.comment * stands)
        self._keep(answer, marker, replace(given, counts=stands))
        self.written |= {self._team(answer): (marker, given.score)} if stands else {}
        return True

    def _was_for_another_answer(self, answer: Answer) -> bool:
        notebook, cell = answer.place
        known = histories(self.db, self.cells.name, answer.result.student.id, notebook)
        marked_on = known.get(cell, History()).marked_on
        return bool(marked_on and marked_on.answer != answer.shown[0])

    def _keep(self, answer: Answer, marker: str, given: Given) -> None:
        keep_given(self.db, self.cells.name, answer.result.student.id, answer.place, marker, given)


def _is_for(sent: Sent, answer: Answer) -> bool:
    """Whether a mark was given for this answer, out of these points, and by this scheme."""
    item = answer.line.item
    worth = [one for one, _ in item.scheme.points] if item.scheme else []
    same_scheme = sent.ticks is None or (sent.worth == worth and len(sent.ticks) == len(sent.words))
    same_answer = answer.is_graded and sent.answer == answer.shown[0]
    return same_answer and same_scheme and (sent.score or 0) <= sent.most == item.most > 0
