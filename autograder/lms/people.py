"""Who is in the class, and every name and number that they go by."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from autograder.course.stored import read_json, write_json
from autograder.gradebook.entries import read_students, write_students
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
Person = dict[str, str]  # any of IDENTIFIERS, "first", "last", "groups" and "source"


def full_name(person: Person) -> str:
    return f"{person.get('first', '')} {person.get('last', '')}".strip()


def _keys(person: Person, spelt: Callable[[str], str] = str.casefold) -> set[tuple[str, str]]:
    """Return the (kind, identifier) pairs by which a person is looked up.

    One source's login is another's email or ID, so those share a kind. An LMS's own numbers do not.
    """
    return {
        (kind if kind in ("canvas", "participant") else "", spelt(person[kind]))
        for kind in IDENTIFIERS
        if person.get(kind)
    }


def _loosely(identifier: str) -> str:
    """Return an identifier in lower case or, if it is a number, without leading zeros.

    A spreadsheet drops a number's leading zeros.
    """
    return identifier.lstrip("0") if identifier.isdigit() else identifier.casefold()


class People:
    def __init__(self, course: CourseDirectory) -> None:
        self.course, self.path = course, Path(course.root, FILE)
        self.by_id: dict[str, Person] = {}
        self._by_key: dict[tuple[str, str], str] = {}
        self._by_loose_key: dict[tuple[str, str], str] = {}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._folders: set[str] = set()
        more = read_json(
            self.path, dict[str, Person], "delete it and run `autograder roster` again"
        )
        for row in read_students(course):
            own = {ours: row[theirs] for ours, theirs in IN_GRADEBOOK.items() if row[theirs]}
            self.put(row["id"], more.get(row["id"], {"id": row["id"]}) | own)

    def put(self, student: str, person: Person) -> None:
        # Students can choose their own names in an LMS, and formgrader shows names as HTML.
        person = person | {
            k: re.sub("[<>]", "", person[k]) for k in ("first", "last") if k in person
        }
        person = self.by_id[student] = self.by_id.get(student, {}) | person
        self._by_key |= dict.fromkeys(_keys(person), student)
        self._by_loose_key |= dict.fromkeys(_keys(person, _loosely), student)
        self._folders.add(student.casefold())
        first, last = squash(person.get("first", "")), squash(person.get("last", ""))
        for name in {first + last, last + first} - {""}:
            self._by_name[name].add(student)

    def identified(self, person: Person) -> set[str]:
        exact = {self._by_key[key] for key in _keys(person) & self._by_key.keys()}
        loose = _keys(person, _loosely) & self._by_loose_key.keys()
        return exact or {self._by_loose_key[key] for key in loose}

    def goes_by(self, student: str, name: str) -> bool:
        """Whether an LMS could mean them by this name, which may lack middle names or accents."""
        words = full_name(self.by_id[student]).split()
        spellings = [{squash(w), squash(w.encode("ascii", "ignore").decode())} for w in words]
        found = [any(one and one in squash(name) for one in word) for word in spellings]
        is_one_name = squash(name) in {"", squash(student), *map(squash, words)}
        return is_one_name or sum(found) >= min(len(words), 2)

    def is_in_canvas(self, named: re.Match[str], by_both: bool = False) -> bool:
        """Return whether the Canvas number or the name in a file's name is a student's.

        With `by_both`, the number counts only if its student also goes by that name.
        """
        person = {"canvas": named["canvas"]}
        known = [
            s for s in self.identified(person) if not by_both or self.goes_by(s, named["name"])
        ]
        return bool(known or self.namesakes(named["name"], person))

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
        return {kind for kind in both if _loosely(known[kind]) != _loosely(person[kind])}

    def new_id(self, person: Person) -> str:
        """Make an unused id that is safe as a folder's name, in a glob and in the exchange."""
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
        more = {
            student: {kind: value for kind, value in person.items() if kind not in IN_GRADEBOOK}
            for student, person in self.by_id.items()
        }
        rows = {
            student: {theirs: person.get(ours) for ours, theirs in IN_GRADEBOOK.items()}
            for student, person in self.by_id.items()
        }
        write_json(self.path, more)  # first, since it means nothing for one who is not in both
        write_students(self.course, rows)
