"""`nbgrader zip_collect`: make submitted/ follow from the downloads that are there now."""

import shutil
from dataclasses import replace
from datetime import UTC
from pathlib import Path

from nbgrader.apps import ZipCollectApp
from nbgrader.utils import parse_utc

from autograder.course.folder import autograded, changing, submitted
from autograder.course.master import masters_of
from autograder.course.problems import Problem, listing
from autograder.course.stored import Damaged
from autograder.course.submitted import TIMESTAMP
from autograder.gradebook.entries import deadlines
from autograder.gradebook.receipts import Receipt, read_receipts, write_receipts
from autograder.gradebook.records import Record
from autograder.lms.collector import SCRATCH, archive_folder
from autograder.lms.hand_ins import Downloads, HandIn, hand_ins
from autograder.lms.student_folder import File, outlasting, placed, refile
from autograder.results.lateness import needs_a_zone, read_settings


def collect(app: ZipCollectApp) -> None:
    with changing(app.coursedir, app.coursedir.assignment_id):
        Collection(app).run()


class Collection:
    def __init__(self, app: ZipCollectApp) -> None:
        self.app, self.course, self.unit = app, app.coursedir, app.coursedir.assignment_id
        self.archive = archive_folder(app, self.course, self.unit)
        self.scratch = self.archive.with_name(SCRATCH)
        self.masters = masters_of(self.course, app.config, self.unit)
        self.due = deadlines(self.course).get(self.unit)
        self.zone = read_settings(self.course.root).zone_of(self.unit)
        self.unplaced: list[str] = []
        self.notes: list[str] = []
        try:
            self.receipts = read_receipts(self.course, self.unit)
        except Damaged:
            self.receipts = {}
            self.notes.append("collected.json was damaged, and is written anew from the downloads")

    def run(self) -> None:
        earlier = {student for student, receipt in self.receipts.items() if receipt.files}
        if not self.archive.is_dir() or not (earlier or any(self.archive.iterdir())):
            raise Problem(f"Nothing to collect. Put the download in {self.archive}")
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir()
        try:
            self.app.extractor_plugin_inst.extract(str(self.archive), str(self.scratch))
            downloads = Downloads(self.archive, self.scratch, self.unit, self.masters, self._refuse)
            found = hand_ins(downloads, self.app.collector_plugin_inst)
            changed = sum(self._collect(student, own) for student, own in found.items())
            for student in sorted(earlier - found.keys()):
                self._collect(student, [])
        finally:
            write_receipts(self.course, self.unit, self.receipts)
            shutil.rmtree(self.scratch, ignore_errors=True)
        self._report([self.receipts[student] for student in found])
        if not (found or earlier):
            raise Problem(f"Nothing was collected from {self.archive}")
        counts = f"{changed} collected, {len(found) - changed} unchanged"
        withdrawn = len(earlier - found.keys())
        self.app.log.info(
            "%s: %s%s.", self.unit, counts, f", {withdrawn} withdrawn" * bool(withdrawn)
        )

    def _refuse(self, path: Path, reason: str) -> None:
        self.unplaced.append(f"{path.relative_to(self.scratch)}: {reason}")

    def _collect(self, student: str, own: list[HandIn]) -> bool:
        """Bring a student's folder and receipt up to date. Return whether their files changed."""
        folder = submitted(self.course, student, self.unit)
        old = self.receipts.get(student, Receipt()) if folder.exists() else Receipt()
        new, wanted = self._add_up(student, own)
        if old.taken:
            self._upgrade(student, old, own)
        edited, before = old.edited_time(folder), _contents(folder)
        if new.files != old.files:
            superseded = self.archive.with_name("superseded") / student
            dropped, mended = refile(folder, old.files, wanted, superseded, self.masters)
            if names := ", ".join(file.name for file in mended):
                self.notes.append(f"{student}: {names} was from no download; see superseded/")
            if dropped:
                what = ", ".join(file.name for file in dropped) if own else "their work"
                self.notes.append(f"{student}: no download holds {what} now; see superseded/")
        changed = _contents(folder) != before
        self._compare_times(student, old, new)
        new.own_times = self._own_times(student, old, new, edited, changed)
        if new.files or _contents(folder):
            folder.mkdir(parents=True, exist_ok=True)
            new.restamp(folder, self.due, self.zone)
        elif own:
            folder.mkdir(parents=True, exist_ok=True)  # an empty zip is still a hand-in
        elif folder.exists():
            (folder / TIMESTAMP).unlink(missing_ok=True)
            folder.rmdir()
        self.receipts[student] = new
        marked = autograded(self.course, student, self.unit)
        if changed and (record := Record.read(marked)).format == 1:  # it cannot tell for itself
            replace(record, digest="").write(marked)
        return changed

    def _add_up(self, student: str, own: list[HandIn]) -> tuple[Receipt, dict[str, File]]:
        receipt, has_work = Receipt(), any(one.has_work for one in own)
        files: list[File] = []
        for one in own:
            if not one.has_work:
                names = ", ".join(file.name for file in one.files[:3]) or "a zip"
                self.notes.append(f"{student}: no notebook of {self.unit} in {names}")
                if has_work and one.is_of_another_unit:
                    continue
            unopened = [f.name for f in one.files if f.name.lower().endswith(".zip")]
            receipt.unopened = [] if one.has_work else unopened or receipt.unopened
            files = [*outlasting(files, one.files), *one.files]
            if one.source != "other":
                receipt.sent_as[one.source] = _to_return_to(one)
            if one.has_work or not has_work:  # a stray file makes nobody late
                _note_time(receipt, student, one)
        wanted = placed(files)
        receipt.files = {name: file.digest for name, file in wanted.items()}
        return receipt, wanted

    def _upgrade(self, student: str, old: Receipt, own: list[HandIn]) -> None:
        """Work out which files a format 1 receipt stood for. Any others are the instructor's."""
        taken = {source: last for source, (_, last) in old.taken.items()}
        known = [n for n, one in enumerate(own, 1) if taken.get(one.source) == one.digest]
        old.files = self._add_up(student, own[: max(known, default=0)])[0].files
        old.timed = taken.get("canvas") or taken.get("moodle", "")

    def _compare_times(self, student: str, old: Receipt, new: Receipt) -> None:
        """Name a student whose worksheet row and download may be from different days."""
        if old.clock and new.clock and "moodle" in new.sent_as and old.timed:
            if old.timed == new.timed and new.clock > old.clock:
                self.notes.append(
                    f"{student}: a later time but the same work; is a download missing?"
                )
            if old.timed != new.timed and new.clock == old.clock:
                self.notes.append(
                    f"{student}: other work but the same time; is a worksheet missing?"
                )
        if old.until != new.until:
            until = f"runs until {new.until}" if new.until else "is gone"
            self.notes.append(f"{student}: their extension in Moodle {until}")

    def _own_times(
        self, student: str, old: Receipt, new: Receipt, edited: str, changed: bool
    ) -> dict[str, str]:
        """Return the times that the instructor wrote, by the digest of the hand-in each is for.

        A time holds only for the hand-in that it was written for.
        """
        times = self.receipts.get(student, old).own_times.copy()
        if old.files:
            times.pop(old.timed, None)
        time = new.time(self.due, self.zone)
        if edited and (old.files or edited != f"{time} UTC"):
            # With no receipt, a time in our own form may be the one that we gave earlier work.
            for_earlier_work = changed and (old.files or edited.endswith(" UTC"))
            times[old.timed if old.timed or for_earlier_work else new.timed] = edited
            if new.timed not in times:
                self.notes.append(f"{student}: the time {edited.strip()} was for other work")
        return times

    def _report(self, receipts: list[Receipt]) -> None:
        log = self.app.log
        if not self.due and any(one.late or one.clock for one in receipts):
            log.warning("%s has no deadline. Lateness counts once you set one.", self.unit)
        if self.due and any(one.clock and not one.time(self.due, self.zone) for one in receipts):
            log.warning("%s.", needs_a_zone(self.unit))
        untimed = sum("moodle" in one.sent_as and not one.clock for one in receipts)
        if self.due and untimed:
            advice = "Add a grading worksheet from before any reopening"
            log.warning("%d have no known time, so are not late. %s.", untimed, advice)
        if tagged := sum(one.late for one in receipts):
            log.info("Canvas tags %d as LATE, with no time. That counts as just past due.", tagged)
        for title, lines in ("To look at", self.notes), ("Could not place", self.unplaced):
            if lines:
                log.warning("%s", listing(title, list(dict.fromkeys(lines))))


def _contents(folder: Path) -> dict[Path, int]:
    files = (path for path in folder.rglob("*") if path.is_file() and path != folder / TIMESTAMP)
    return {path: path.stat().st_ctime_ns for path in files}


def _to_return_to(hand_in: HandIn) -> str:
    """Choose the LMS's file name under which feedback on a hand-in is returned.

    Canvas gives a returned file the name of one that was sent, so a zip suits best.
    """
    names: list[str] = [about["sent_as"] for _, about in hand_in.sent]
    return max(names, key=lambda name: (name.lower().endswith(".zip"), "ipynb" in name.lower()))


def _note_time(receipt: Receipt, student: str, hand_in: HandIn) -> None:
    about = hand_in.about
    receipt.team = about.get("team", "")
    if about.get("timestamp"):  # from the instructor's own regex or collector
        receipt.clock = str(parse_utc(about["timestamp"]).replace(tzinfo=UTC))
    elif hand_in.source != "other":
        receipt.late, receipt.clock = about["late"], about["clock"]
        receipt.until = about["until"].get(student, "")
    else:
        return
    receipt.timed = hand_in.digest
