"""The tables beside a unit's downloads: Moodle's grading worksheet, and lists of groups."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from dateutil import parser

from autograder.course.problems import Problem
from autograder.lms.file_names import LMS_NAME
from autograder.lms.people import People, Person, full_name
from autograder.lms.roster import persons_in
from autograder.lms.tables import read_table, squash

EXTENSION = re.compile(r"Extension granted until: *(.+?)(?: - | -$|$)", re.IGNORECASE)


@dataclass
class Participant:
    student: str | None = None
    names: set[str] = field(default_factory=set)  # squashed, from every worksheet
    team: str = ""
    submitted: str = ""  # ISO, on the instructor's clock
    until: str = ""  # likewise: the end of an extension


def tables_in(archive: Path, people: People) -> list[Path]:
    """Return the tables in the archive folder, oldest first.

    A table that a student handed in is named by the LMS, and is left out.
    """

    def is_a_students(name: str) -> bool:
        named = not name.startswith("Grades-") and LMS_NAME.fullmatch(name)
        return bool(named and (not named["canvas"] or people.is_in_canvas(named)))

    paths = archive.glob("[!.~]*")
    own = (p for p in paths if p.suffix.lower() in (".csv", ".xlsx") and not is_a_students(p.name))
    return sorted(own, key=lambda path: path.stat().st_mtime)


class Worksheets:
    def __init__(self, archive: Path, people: People) -> None:
        self.participants: dict[str, Participant] = defaultdict(Participant)  # by Moodle's number
        self.unknown: dict[str, set[str]] = defaultdict(set)  # by team: who is not on the roster
        self.most: float | None = None  # the assignment's maximum grade
        groups = {student: person.get("groups", "") for student, person in people.by_id.items()}
        for path in tables_in(archive, people):
            table = read_table(path)
            for line, person in persons_in(table).items():
                students = people.identified(person) or people.namesakes(full_name(person), person)
                student = students.pop() if len(students) == 1 else None
                if "groups" in person and student:
                    groups[student] = person["groups"]
                elif person.get("groups"):
                    self.unknown[squash(person["groups"])].add(full_name(person))
                if "participant" in person:
                    self._add(student, person, table.rows[line], f"{path.name}, line {line}")
        self.teams: dict[str, set[str]] = defaultdict(set)  # by their squashed names
        for student, listed in groups.items():
            for name in filter(None, map(squash, [listed, *listed.split(",")])):
                self.teams[name].add(student)

    def _add(self, student: str | None, person: Person, row: dict[str, str], where: str) -> None:
        one, status = self.participants[person["participant"]], row.get("status", "")
        one.student, one.team = student, person.get("groups", "")
        one.names.add(squash(row.get("name", "")))
        if not status.lower().startswith("reopened"):  # whose times are for an attempt to come
            one.submitted = max(one.submitted, _time(row.get("submitted", ""), where))
            extension = EXTENSION.search(status)
            one.until = _time(extension[1], where) if extension else ""
        # Moodle puts no mark between thousands. A scale has words here, and takes no number.
        if (most := row.get("most", "")) and re.fullmatch(r"\d+([.,]\d+)?", most):
            self.most = float(most.replace(",", "."))
        elif most:
            raise Problem(f"{where}: the maximum grade {most!r} is no number. Grade it by points.")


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
