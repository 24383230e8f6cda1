"""What the downloads gave each student when they were last collected."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc

from autograder.course.stored import read_json, write_json
from autograder.course.submitted import TIMESTAMP


@dataclass
class Receipt:
    """The files, team and times that were last collected for one student.

    All but the instructor's own times can be worked out again from the downloads.
    """

    files: dict[str, str] = field(default_factory=dict)  # digests, by their path in submitted/
    unopened: list[str] = field(default_factory=list)  # refused zips, sent after any other work
    team: str = ""
    sent_as: dict[str, str] = field(default_factory=dict)  # by LMS: its name for the hand-in
    late: bool = False  # Canvas's tag
    clock: str = ""  # a time on the instructor's clock, or with an offset
    until: str = ""  # the end of an extension in Moodle, on that clock
    timed: str = ""  # a digest of the hand-in that those are for
    stamp: str = ""  # what we last wrote to timestamp.txt
    own_times: dict[str, str] = field(default_factory=dict)  # the instructor's, by such a digest
    # Format 1 had only this for the files. By source: the last hand-in's order and digest.
    taken: dict[str, tuple[list[float], str]] = field(default_factory=dict)

    def time(self, due: datetime | None, zone: str) -> datetime | None:
        """Return the time of the hand-in in UTC, if it is known.

        Canvas's LATE tag has no time, so it counts as one second past the deadline.
        """
        tagged = due + timedelta(seconds=1) if due and self.late else None
        return in_utc(self.clock, zone) or tagged

    def edited_time(self, folder: Path) -> str:
        """What is in timestamp.txt, if someone else has put it there."""
        path = folder / TIMESTAMP
        text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
        return "" if text == self.stamp else text

    def restamp(self, folder: Path, due: datetime | None, zone: str) -> None:
        time = self.time(due, zone)
        self.stamp = f"{time} UTC" if time else ""
        if text := self.own_times.get(self.timed) or self.stamp:
            (folder / TIMESTAMP).write_text(text, "utf-8")
        else:
            (folder / TIMESTAMP).unlink(missing_ok=True)


def in_utc(clock: str, zone: str) -> datetime | None:
    if not clock or not ((time := datetime.fromisoformat(clock)).tzinfo or zone):
        return None
    utc: datetime = parse_utc(time if time.tzinfo else time.replace(tzinfo=ZoneInfo(zone)))
    return utc


def _path(course: CourseDirectory, unit: str) -> Path:
    return Path(course.root, "downloaded", unit, "collected.json")


def read_receipts(course: CourseDirectory, unit: str) -> dict[str, Receipt]:
    way_out = f"run `nbgrader zip_collect {unit}`, which writes it anew"
    return read_json(_path(course, unit), dict[str, Receipt], way_out)


def write_receipts(course: CourseDirectory, unit: str, receipts: dict[str, Receipt]) -> None:
    write_json(_path(course, unit), receipts)
