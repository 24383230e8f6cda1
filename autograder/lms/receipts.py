"""What was collected from whom, and what the LMS said of its lateness."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc

from autograder.grading.records import write_json
from autograder.grading.submission import TIMESTAMP


@dataclass
class Receipt:
    taken: dict[str, tuple[list[float], str]] = field(default_factory=dict)  # order and digest
    late: bool = False  # Canvas's tag
    clock: str = ""  # a time on the instructor's clock, or with an offset
    stamp: str = ""  # what we last wrote to timestamp.txt

    def time(self, due: datetime | None, zone: str) -> datetime | None:
        """In UTC. Canvas's tag has no time, so it is the least lateness that there is."""
        if self.clock:
            time = datetime.fromisoformat(self.clock)
            if time.tzinfo or zone:
                return parse_utc(time if time.tzinfo else time.replace(tzinfo=ZoneInfo(zone)))
        return due + timedelta(seconds=1) if due and self.late else None

    def restamp(self, folder: Path, due: datetime | None, zone: str) -> bool:
        """False if timestamp.txt was left alone, since the instructor has edited it."""
        path = folder / TIMESTAMP
        if not folder.exists() or (path.exists() and path.read_bytes() != self.stamp.encode()):
            return False
        time = self.time(due, zone)
        self.stamp = f"{time} UTC" if time else ""
        if self.stamp:
            path.write_text(self.stamp)
        else:
            path.unlink(missing_ok=True)
        return True


def _path(course: CourseDirectory, unit: str) -> Path:
    return Path(course.root, "downloaded", unit, "collected.json")


def read_receipts(course: CourseDirectory, unit: str) -> dict[str, Receipt]:
    path = _path(course, unit)
    stored = json.loads(path.read_bytes()) if path.exists() else {}
    return {student: Receipt(**receipt) for student, receipt in stored.items()}


def write_receipts(course: CourseDirectory, unit: str, receipts: dict[str, Receipt]) -> None:
    write_json(_path(course, unit), {student: asdict(one) for student, one in receipts.items()})
