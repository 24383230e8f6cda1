"""Moodle's grading worksheet, which links a unit's participant numbers to people and times."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from dateutil import parser

from autograder.course import Problem
from autograder.lms.naming import LMS_NAME
from autograder.lms.people import People, full_name
from autograder.lms.roster import person_in
from autograder.lms.tables import read_table


@dataclass
class Participant:
    student: str | None
    submitted: str  # ISO, on the instructor's clock; or empty
    most: float | None
    graded: str  # as Moodle wrote it


def worksheets(archive: Path) -> list[Path]:
    """Oldest first. A student's own table is named by the LMS, so it is never among them."""
    tables = (path for path in archive.glob("[!.~]*") if path.suffix.lower() in (".csv", ".xlsx"))
    own = (path for path in tables if not LMS_NAME.fullmatch(path.name))
    return sorted(own, key=lambda path: path.stat().st_mtime)


def participants(archive: Path, people: People) -> dict[str, Participant]:
    found: dict[str, Participant] = {}
    for path in worksheets(archive):
        for line, row in read_table(path).items():
            where = f"{path.name}, line {line}"
            if "participant" not in row or not (person := person_in(row, where)):
                continue
            students = people.identified(person) or people.namesakes(full_name(person), person)
            number = person.get("participant", "")
            earlier = found[number].submitted if number in found else ""
            most = row.get("most", "")
            if most and not re.fullmatch(r"\d+([.,]\d\d?)?", most):
                raise Problem(f"{where}: the maximum grade {most!r} is no plain number.")
            found[number] = Participant(
                students.pop() if len(students) == 1 else None,
                max(earlier, _time(row.get("submitted", ""), where)),
                float(most.replace(",", ".")) if most else None,
                row.get("graded") or "-",
            )
    return found


def _time(text: str, where: str) -> str:
    if text in ("", "-"):
        return ""
    try:
        # A date that is whole and plain reads the same whatever is assumed.
        one = parser.parse(text, default=datetime(2000, 1, 1, 0))
        other = parser.parse(text, default=datetime(2001, 3, 3, 1), dayfirst=text[4:5] != "-")
        if one == other and not one.tzinfo:
            return one.isoformat(" ")
    except (ValueError, OverflowError):
        pass
    raise Problem(
        f"{where}: {text!r} is no clear date and time. Use the worksheet as Moodle saved it, in "
        "English, or write 2027-03-05 23:59."
    )
