"""Who is in the class, and every name and number that they go by."""

import json
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import bindparam, select

from autograder.grading.marks import STUDENTS
from autograder.grading.records import write_json
from autograder.lms.tables import squash

FILE = "roster.json"  # what the gradebook has no column for
IN_GRADEBOOK = {
    "first": "first_name",
    "last": "last_name",
    "email": "email",
    "canvas": "lms_user_id",
}
IDENTIFIERS = ("id", "login", "number", "email", "canvas", "participant")
RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # on Windows
Person = dict[str, str]  # any of IDENTIFIERS, "first", "last" and "source"


def full_name(person: Person) -> str:
    return f"{person.get('first', '')} {person.get('last', '')}".strip()


def _keys(person: Person) -> set[tuple[str, str]]:
    """One source's login is another's email or ID, but an LMS's own numbers are only its own."""
    return {
        (kind if kind in ("canvas", "participant") else "", person[kind].casefold())
        for kind in IDENTIFIERS
        if person.get(kind)
    }


class People:
    def __init__(self, course: CourseDirectory) -> None:
        self.course, self.path = course, Path(course.root, FILE)
        self.by_id: dict[str, Person] = {}
        self._by_key: dict[tuple[str, str], str] = {}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._folders: set[str] = set()
        more = json.loads(self.path.read_bytes()) if self.path.exists() else {}
        with Gradebook(course.db_url, course.course_id) as gradebook:
            for row in gradebook.db.execute(select(STUDENTS).order_by(STUDENTS.c.id)).mappings():
                own = {ours: row[theirs] for ours, theirs in IN_GRADEBOOK.items() if row[theirs]}
                self.put(row["id"], more.get(row["id"], {"id": row["id"]}) | own)
        self._saved = set(self.by_id)

    def put(self, student: str, person: Person) -> None:
        # Students can choose their own names in an LMS, and formgrader shows names as HTML.
        person = person | {
            k: re.sub("[<>]", "", person[k]) for k in ("first", "last") if k in person
        }
        person = self.by_id[student] = self.by_id.get(student, {}) | person
        self._by_key |= dict.fromkeys(_keys(person), student)
        self._folders.add(student.casefold())
        first, last = squash(person.get("first", "")), squash(person.get("last", ""))
        for name in {first + last, last + first} - {""}:
            self._by_name[name].add(student)

    def identified(self, person: Person) -> set[str]:
        return {self._by_key[key] for key in _keys(person) if key in self._by_key}

    def namesakes(self, name: str, person: Person) -> set[str]:
        """Those with this name whom no identifier shows to be someone other than `person`."""
        return {
            student
            for student in self._by_name.get(squash(name), ())
            if not self.differences(student, person) - {"participant"}  # it is new in each unit
        }

    def differences(self, student: str, person: Person) -> set[str]:
        known = self.by_id[student]
        both = (kind for kind in IDENTIFIERS if known.get(kind) and person.get(kind))
        return {kind for kind in both if known[kind].casefold() != person[kind].casefold()}

    def new_id(self, person: Person) -> str:
        """Safe as a folder's name on any system, in a glob and in the exchange."""
        local = [person.get(kind, "").partition("@")[0] for kind in ("login", "email")]
        choices = person.get("id"), *local, person.get("number"), person.get("canvas")
        wanted = next(filter(None, choices), full_name(person).lower())
        plain = unicodedata.normalize("NFKD", wanted).encode("ascii", "ignore").decode()
        stem = re.sub(r"[^\w.@-]+", "-", plain)[:60].strip(".-@") or "student"
        student = stem = f"_{stem}" if RESERVED.match(stem) else stem
        count = len(self.by_id) if stem == "student" else 1
        while student.casefold() in self._folders:
            student = f"{stem}-{(count := count + 1)}"
        return student

    def save(self) -> None:
        new = [{"id": student} for student in self.by_id.keys() - self._saved]
        rows = [
            {"row": student} | {theirs: person.get(ours) for ours, theirs in IN_GRADEBOOK.items()}
            for student, person in self.by_id.items()
        ]
        more = {
            student: {kind: value for kind, value in person.items() if kind not in IN_GRADEBOOK}
            for student, person in self.by_id.items()
        }
        with Gradebook(self.course.db_url, self.course.course_id) as gradebook:
            if new:
                gradebook.db.execute(STUDENTS.insert(), new)
            gradebook.db.execute(STUDENTS.update().where(STUDENTS.c.id == bindparam("row")), rows)
            write_json(self.path, more)
            gradebook.db.commit()
        self._saved = set(self.by_id)
