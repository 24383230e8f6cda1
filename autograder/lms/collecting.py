"""`nbgrader zip_collect`: from the downloads to submitted/, as often as more come in."""

import shutil
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC
from functools import cache
from pathlib import Path
from typing import Any

from nbgrader.apps import ZipCollectApp
from nbgrader.utils import parse_utc

from autograder.course import Problem
from autograder.grading.finding import Refused
from autograder.grading.master import masters_of
from autograder.grading.records import Record
from autograder.grading.submission import TIMESTAMP
from autograder.grading.summary import printable
from autograder.lms.archives import Files, Room, from_the_notebooks, is_clutter, unpack_hand_in
from autograder.lms.deadlines import class_deadline
from autograder.lms.filing import file_away, fingerprint, set_aside
from autograder.lms.late import read_settings
from autograder.lms.naming import unnumbered, without_number
from autograder.lms.plugins import SAME_NAME, SCRATCH, archive_folder
from autograder.lms.receipts import Receipt, read_receipts, write_receipts
from autograder.releasing import require_unit
from forestlab.notebook.memory import digest

Sent = tuple[Path, dict[str, Any]]  # a file, and what the collector says of it


@dataclass
class HandIn:
    source: str
    order: list[float]  # among those from the same source
    sent: list[Sent]


class Collection:
    def __init__(self, app: ZipCollectApp) -> None:
        self.app, self.course, self.unit = app, app.coursedir, app.coursedir.assignment_id
        require_unit(self.course, self.unit)
        self.archive = archive_folder(app, self.course, self.unit)
        self.scratch = self.archive.with_name(SCRATCH)
        self.masters = cache(lambda: masters_of(self.course, app.config, self.unit))
        self.receipts = read_receipts(self.course, self.unit)
        self.due = class_deadline(self.course, self.unit)
        self.zone = read_settings(self.course.root)["zone"]
        self.unplaced: list[str] = []
        self.notes: list[str] = []

    def run(self) -> None:
        if not (self.archive.is_dir() and any(self.archive.iterdir())):
            raise Problem(f"Nothing to collect. Put the download in {self.archive}")
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()
        try:
            self.app.extractor_plugin_inst.extract(str(self.archive), str(self.scratch))
            hand_ins = self._sort()
            changed = sum(self._collect(student, own) for student, own in hand_ins.items())
        finally:
            write_receipts(self.course, self.unit, self.receipts)
            shutil.rmtree(self.scratch, ignore_errors=True)
        self._report([self.receipts[student] for student in hand_ins], changed)

    def _sort(self) -> dict[str, list[HandIn]]:
        """Each student's hand-ins, oldest first."""
        collector = self.app.collector_plugin_inst
        groups: dict[tuple[str, str, Path], list[Sent]] = defaultdict(list)
        for path in sorted(self.scratch.rglob("*")):
            parts = path.relative_to(self.scratch).parts
            if path.is_symlink():
                self._cannot_place(path, "it is a link")
            elif not path.is_file() or is_clutter(parts):
                continue
            elif about := collector.collect(str(path)):
                download = self.scratch / parts[0] if len(parts) > 1 else self.scratch
                key = about["student_id"], about.get("source", "other"), download
                groups[key].append((path, about))
            else:
                reasons = getattr(collector, "reasons", {})
                self._cannot_place(path, reasons.get(str(path), "the collector skipped it"))
        hand_ins = defaultdict(list)
        for (student, source, download), sent in groups.items():
            if len(getattr(collector, "guessed", {}).get(student, ())) > 1:
                for path, _ in sent:
                    self._cannot_place(path, SAME_NAME)
                continue
            saved = self.archive / download.relative_to(self.scratch)
            times = [download.stat().st_mtime, saved.stat().st_mtime]
            for attempt in _attempts(sent):
                attachment = attempt[-1][1].get("attachment", 0)
                hand_ins[student].append(HandIn(source, [attachment, *times], attempt))
        return hand_ins

    def _collect(self, student: str, hand_ins: list[HandIn]) -> bool:
        """True if there was new work."""
        folder = Path(self.course.format_path(self.course.submitted_directory, student, self.unit))
        superseded = self.archive.with_name("superseded") / student
        if not folder.exists():
            self.receipts.pop(student, None)
        receipt, changed = self.receipts.setdefault(student, Receipt()), False
        for hand_in in sorted(hand_ins, key=lambda one: (one.source, one.order)):
            order, before = receipt.taken.get(hand_in.source, ([], ""))
            now = digest(sorted(fingerprint(path) for path, _ in hand_in.sent))
            if hand_in.order < order and now != before:
                continue
            files = self._opened(hand_in.sent)
            has_work = any("ipynb" in name.lower() for name, _ in files)
            if not has_work:
                self.notes.append(f"{student}: no notebook in {', '.join(dict(files)) or 'a zip'}")
            if has_work or not any(folder.glob("*ipynb*")):  # a stray file makes nobody late
                _note_time(receipt, hand_in)
            if now != before:
                stamp = folder / TIMESTAMP
                if has_work and hand_in.source != "other" and stamp.exists():
                    set_aside(stamp, superseded)
                self._outdate_marks(student)
                file_away(files, folder, superseded, self.masters)
                changed = True
            receipt.taken[hand_in.source] = max(order, hand_in.order), now
        receipt.restamp(folder, self.due, self.zone)
        return changed

    def _outdate_marks(self, student: str) -> None:
        folder = Path(self.course.format_path(self.course.autograded_directory, student, self.unit))
        if (record := Record.read(folder)).digest:
            replace(record, digest="").write(folder)

    def _opened(self, sent: list[Sent]) -> Files:
        """A refused zip is kept closed, so that its owner is "unreadable" and not "absent"."""
        files: Files = []
        room = Room()
        for path, about in sent:
            name = Path(about["file_id"]).name
            name += "" if name.endswith(path.suffix) else path.suffix
            if path.suffix.lower() == ".zip":
                try:
                    inside = unpack_hand_in(path, path.with_name(f"{path.name}.opened"), room)
                    files += from_the_notebooks(inside, self.unit)
                    continue
                except Refused as reason:
                    self._cannot_place(path, f"{about['student_id']}'s zip is refused: {reason}")
            # Canvas numbers a file that is sent again, and a module must keep its name.
            files.append((without_number(name) if path.suffix == ".py" else name, path))
        return files

    def _cannot_place(self, path: Path, reason: str) -> None:
        self.unplaced.append(f"{path.relative_to(self.scratch)}: {reason}")

    def _report(self, receipts: list[Receipt], changed: int) -> None:
        log = self.app.log
        if not self.due and any(one.late or one.clock for one in receipts):
            log.warning("%s has no deadline. Lateness counts once you set one.", self.unit)
        untimed = sum("moodle" in one.taken and not one.clock for one in receipts)
        if self.due and untimed:
            log.warning("%d have no time, so are not late: add the grading worksheet.", untimed)
        if tagged := sum(one.late for one in receipts):
            log.info("Canvas tags %d as LATE, with no time. That counts as one day.", tagged)
        for title, lines in ("To look at", self.notes), ("Could not place", self.unplaced):
            if lines:
                log.warning("%s:\n  %s", title, "\n  ".join(map(printable, lines)))
        if not receipts:
            raise Problem(f"Nothing was collected from {self.archive}")
        log.info("%s: %d collected, %d unchanged.", self.unit, changed, len(receipts) - changed)


def _attempts(sent: list[Sent]) -> list[list[Sent]]:
    """Where Canvas has numbered a file that came before, a new attempt begins."""
    attempts: list[list[Sent]] = [[]]
    seen: set[str] = set()
    for path, about in sorted(sent, key=lambda one: one[1].get("attachment", 0)):
        if about.get("attachment") and unnumbered(about["file_id"]) in seen:
            attempts.append([])
            seen.clear()
        attempts[-1].append((path, about))
        seen.add(unnumbered(about["file_id"]))
    return attempts


def _note_time(receipt: Receipt, hand_in: HandIn) -> None:
    about = hand_in.sent[-1][1]
    if about.get("timestamp"):  # from the instructor's own regex or collector
        receipt.clock = str(parse_utc(about["timestamp"]).replace(tzinfo=UTC))
    elif hand_in.source != "other":
        receipt.late, receipt.clock = about["late"], about["clock"] or receipt.clock
