"""Import a class list: all of it, or nothing."""

import re
from collections import Counter
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from autograder.course import Problem
from autograder.lms.people import IDENTIFIERS, People, Person, full_name
from autograder.lms.tables import NAMING, read_table, squash


def import_roster(course: CourseDirectory, path: Path) -> str:
    """Returns what was done, in words."""
    people = People(course)
    before = set(people.by_id)
    listed = {}
    for line, row in read_table(path).items():
        if person := person_in(row, f"{path.name}, line {line}"):
            listed[line] = person
    if not listed:
        raise Problem(f"{path.name} lists no students.")
    placed: set[str] = set()
    unknown = {line: person for line, person in listed.items() if not people.identified(person)}
    names = Counter(squash(full_name(person)) for person in unknown.values())
    # Those known by an identifier go first, so that a namesake cannot take their place.
    for line in sorted(listed, key=lambda line: line in unknown):
        person, where = listed[line], f"{path.name}, line {line}"
        alone = names[squash(full_name(person))] == 1
        student = _by_identifier(people, person, placed, where)
        student = student or _by_name(people, person, placed, alone, where) or people.new_id(person)
        people.put(student, person)
        placed.add(student)
    people.save()
    kept = f" Not in this file, and kept: {len(before - placed)}." if before - placed else ""
    return f"Students in {path.name}: {len(placed)}, of whom {len(placed - before)} new.{kept}"


def person_in(row: dict[str, str], where: str) -> Person | None:
    """None for a row that is known not to be a student."""
    person = {kind: row[kind] for kind in (*IDENTIFIERS, "first", "last") if row.get(kind)}
    name = row.get("name") or row.get("student", "")
    canvas = [*row][:2] == ["student", "id"] and bool(row.keys() & {"section", "login"})
    if squash(name) == "pointspossible" or not (person or name):
        return None
    if canvas and squash(name) in ("studenttest", "teststudent"):
        return None
    for kind in person.keys() & set(IDENTIFIERS):
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person[kind], re.IGNORECASE):
            raise Problem(f"{where}: a spreadsheet rounded {person[kind]}. Save it as text.")
        person[kind] = re.sub(r"^(\d+)[.,]0+$", r"\1", person[kind])
    if canvas and person.get("id", "").isdigit():
        person["canvas"] = person.pop("id")
    if "participant" in person:
        person["participant"] = person["participant"].split()[-1]
    if "participant" in row or "groups" in row:
        person["source"] = "moodle"
    if "@" not in person.get("email", "@"):
        del person["email"]  # such as "-" or "n/a", which many may share
    if name and "last" in person:
        person.setdefault("first", name.removesuffix(person["last"]).strip())
    elif name and "," in name:
        person["last"], _, person["first"] = map(str.strip, name.rpartition(","))
    elif name:
        person["first"], _, person["last"] = name.rpartition(" ")
    words = " ".join(filter(None, row.values()))
    # One cell of several, and no plain id: a total or a remark below the list.
    remark = words in row.values() and not re.fullmatch(r"(?!total$)[\w.@+-]+", words.lower())
    unidentified = row.keys() & set(IDENTIFIERS) and not person.keys() & set(IDENTIFIERS)
    if unidentified or (remark and len(NAMING & row.keys()) > 1):
        raise Problem(f"{where}: {words!r} has no ID or email. Add one, or delete the line.")
    return person


def _by_identifier(people: People, person: Person, placed: set[str], where: str) -> str | None:
    found = sorted(people.identified(person))
    if len(found) > 1:
        raise Problem(f"{where} matches both {found[0]} and {found[1]}. Check its ID and email.")
    if not found:
        return None
    student, known = found[0], people.by_id[found[0]]
    changed = people.differences(student, person) - {"participant"}
    ours, theirs = ({*map(squash, full_name(one).split())} for one in (known, person))
    renamed = bool(ours and theirs) and ours != theirs
    sure = any(known.get(kind) and kind in person.keys() - changed for kind in ("canvas", "email"))
    if (
        "canvas" in changed
        or (student in placed and (changed or renamed))
        or (renamed and not sure and (changed or not ours & theirs))
    ):
        raise Problem(
            f"{where} shares an ID or email with {student} ({full_name(known)}), "
            "but seems to be someone else. Give each person their own."
        )
    return student


def _by_name(
    people: People, person: Person, placed: set[str], alone: bool, where: str
) -> str | None:
    """For two sources with no column in common."""
    namesakes = people.namesakes(full_name(person), person)
    if namesakes & placed and not person.keys() & set(IDENTIFIERS):
        raise Problem(f"{where} repeats {full_name(person)}. Add a column of emails or IDs.")
    namesakes -= placed
    hinted = {one for one in namesakes if _logins(people.by_id[one]) & _logins(person)}
    if len(hinted) == 1 or (alone and len(namesakes) == 1):
        return (hinted or namesakes).pop()
    if namesakes:
        raise Problem(
            f"{where}: more than one student is called {full_name(person)}, and this may be "
            f"{' or '.join(sorted(namesakes))}. Add a column with the login, ID or email that "
            "the earlier list had."
        )
    return None


def _logins(person: Person) -> set[str]:
    kinds = person.keys() & {"id", "login", "email"}
    return {person[kind].partition("@")[0].casefold() for kind in kinds}
