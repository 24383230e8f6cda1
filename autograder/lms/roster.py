"""Import a class list: all of it, or nothing."""

import re
from collections import Counter
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from autograder.course.problems import Problem
from autograder.lms.canvas_columns import is_points_row, note_columns
from autograder.lms.people import IDENTIFIERS, People, Person, full_name
from autograder.lms.tables import HEADINGS, NAMING, Table, read_table, squash

SUMMARIES = {"total", "totals", "grandtotal", "average"}  # rows that a spreadsheet ends in
# What Moodle's list of participants always has, and all that it can have besides.
MOODLE_HAS = {"firstname", "emailaddress"}
MOODLE_MAY_HAVE = """lastname surname groups idnumber username department institution phone
    mobilephone citytown country roles""".split()


def import_roster(course: CourseDirectory, path: Path) -> str:
    """Add or update the students in a class list, and return what was done, in words."""
    people, table = People(course), read_table(path)
    before, listed = set(people.by_id), persons_in(table)
    staff = {line for line in listed if not _is_a_student(table.rows[line].get("role", ""))}
    listed = {line: person for line, person in listed.items() if line not in staff}
    if not listed:
        raise Problem(f"{path.name} lists no students.")
    _require_identifiers(table, listed)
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
    for student in sorted(placed - before):
        _require_no_double(people, student, before - placed, path.name)
    note_columns(course, table)
    people.save()
    kept = f" Not in this file, and kept: {len(before - placed)}." if before - placed else ""
    kept += f" Left out for their role: {len(staff)}." if staff else ""
    return f"Students in {path.name}: {len(placed)}, of whom {len(placed - before)} new.{kept}"


def _is_a_student(role: str) -> bool:
    return not role or bool(re.search(r"\b(student|learner|studentenrollment)s?\b", role.lower()))


def _require_identifiers(table: Table, listed: dict[int, Person]) -> None:
    """Refuse a list with no known identifier if an unknown column looks like one.

    Ids are made from names only if the list has nothing else that could be one.
    """
    if any(person.keys() & set(IDENTIFIERS) for person in listed.values()):
        return
    for place, heading in enumerate(table.headings):
        cells = ["".join(table.cells[line][place : place + 1]) for line in listed]
        could_be = all(re.fullmatch(r"\S{3,}", cell) for cell in cells)
        if squash(heading) not in HEADINGS and could_be and len(set(cells)) == len(cells):
            raise Problem(
                f"{table.name} has no column that is known to identify a student. If {heading!r} "
                'does, head it "ID" or "Email". If not, delete that column.'
            )


def _require_no_double(people: People, new: str, unlisted: set[str], file: str) -> None:
    person = people.by_id[new]
    lms_number = {"canvas": person.get("canvas", "")}
    if others := sorted(people.namesakes(full_name(person), lms_number) & unlisted):
        raise Problem(
            f"{file} has {full_name(person)} under another ID or email than {others[0]}. If that "
            "is one person, add a column with the earlier ID. If they are two, list both."
        )


def persons_in(table: Table) -> dict[int, Person]:
    """Return the people in a table by line, without the rows that are known to be nobody."""
    headings = set(map(squash, table.headings)) - {""}
    has_points = any(map(is_points_row, table.cells.values()))
    is_canvas = "id" in headings and (
        has_points
        or {"student", "section"} <= headings
        or bool({"sisloginid", "sisuserid"} & headings)
    )
    is_moodle = MOODLE_HAS <= headings <= {*MOODLE_HAS, *MOODLE_MAY_HAVE}
    source = "canvas" if is_canvas else "moodle" if is_moodle else ""
    found = {
        line: _person(row, source, f"{table.name}, line {line}")
        for line, row in table.rows.items()
        if not is_points_row(table.cells[line])
    }
    return {line: person for line, person in found.items() if person}


def _is_canvass_test_student(row: dict[str, str], name: str) -> bool:
    """Return whether a row is Canvas's Test Student.

    Its name is translated, but its login is always a long hash.
    """
    hashed = re.fullmatch(r"[0-9a-f]{32,}", row.get("login", "")) and not row.get("number")
    return bool(hashed) or squash(name) in ("studenttest", "teststudent")


def _person(row: dict[str, str], source: str, where: str) -> Person | None:
    person = {kind: row[kind] for kind in (*IDENTIFIERS, "first", "last") if row.get(kind)}
    name = row.get("name", "")
    if (student := row.get("student")) and not row.keys() & {"name", "last"}:
        name = student
    elif student and " " not in student:  # beside a name, it is a number or a login
        person.setdefault("id", student)
    if squash("".join([*person.values(), name])) in SUMMARIES or not (person or name):
        return None
    if source == "canvas" and _is_canvass_test_student(row, name or full_name(person)):
        return None
    for kind in person.keys() & set(IDENTIFIERS):
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person[kind], re.IGNORECASE):
            raise Problem(f"{where}: a spreadsheet rounded {person[kind]}. Save it as text.")
        person[kind] = re.sub(r"^(\d+)[.,]0+$", r"\1", person[kind].removeprefix("#"))
    if source == "canvas" and person.get("id", "").isdigit():
        person["canvas"] = person.pop("id")
    if number := re.fullmatch(r"Participant ?(\d+)", person.get("id", ""), re.IGNORECASE):
        del person["id"]
        person["participant"], source = number[1], "moodle"
    person |= {"source": source} if source == "moodle" else {}
    person |= {"groups": row["groups"]} if "groups" in row else {}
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
    """Return the known student who has this person's name, if any. Refuse a doubtful match.

    This matches people between two sources that have no column in common.
    """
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
