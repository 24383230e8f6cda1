"""Set a deadline or an extension on the instructor's clock. The gradebook holds it in UTC."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from sqlalchemy import bindparam, select
from traitlets.config import Config

from autograder.course import Problem
from autograder.grading.marks import SUBMISSIONS
from autograder.grading.records import write_json
from autograder.lms import late
from autograder.lms.people import People
from autograder.lms.receipts import read_receipts, write_receipts
from autograder.releasing import require_unit
from autograder.results import results


def class_deadline(course: CourseDirectory, unit: str) -> datetime | None:
    with api.Gradebook(course.db_url, course.course_id) as gradebook:
        return gradebook.db.scalar(select(api.Assignment.duedate).filter_by(name=unit))


def parse_zone(name: str) -> str:
    """An abbreviation is refused: CST is three zones, and EST ignores summer time."""
    places = {zone.lower(): zone for zone in available_timezones() if "/" in zone or zone == "UTC"}
    if name.lower() in places and not name.lower().startswith("etc/gmt"):
        return places[name.lower()]
    cause = f"{name} is not a time zone's full name." if name else "Which time zone?"
    raise Problem(f"{cause} Give one such as --zone America/New_York.")


def parse_time(text: str, zone: str) -> datetime:
    """In UTC."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?", text.strip()):
        raise Problem(
            f"{text!r} could be misread. Write year-month-day and a 24-hour time, as in "
            '"2027-03-05 23:59", and give the time zone with --zone.'
        )
    try:
        time = datetime.fromisoformat(text.strip()).replace(tzinfo=ZoneInfo(zone))
        first, second = parse_utc(time), parse_utc(time.replace(fold=1))
    except (ValueError, OverflowError) as error:
        raise Problem(f"{text!r} is no date and time: {error}.") from None
    if first != second:
        happens = "comes twice" if first < second else "does not exist"
        raise Problem(f"{text} {happens} in {zone}, since the clocks change. Choose another time.")
    return first


def in_words(utc: datetime, zone: str) -> str:
    time = utc.replace(tzinfo=UTC).astimezone(ZoneInfo(zone))
    return f"{time:%A} {time.day} {time:%B %Y at %H:%M} in {zone} ({utc:%Y-%m-%d %H:%M} UTC)"


def set_deadline(
    course: CourseDirectory,
    config: Config,
    unit: str,
    when: str | None = None,
    zone: str | None = None,
    policy: str | None = None,
    student: str | None = None,
) -> str:
    """What is not given stays as it was. Returns the unit's whole arrangement, in words."""
    require_unit(course, unit)
    settings, due = late.read_settings(course.root), class_deadline(course, unit)
    zone = parse_zone(zone or settings["zone"])
    extensions = settings["extensions"].setdefault(unit, {})
    if student is None:
        due, settings["zone"] = parse_time(when, zone) if when else due, zone
    if not due:
        raise Problem(f"{unit} has no deadline yet. Set one for the whole class first.")
    if student is not None:
        if policy or not when:
            raise Problem("An extension takes a time, and no --late: the policy is the class's.")
        if student not in People(course).by_id:
            raise Problem(f"No student has the id {student}. `nbgrader db student list` has them.")
        if (until := parse_time(when, zone)) < due:
            raise Problem(f"That is before the class's deadline, {in_words(due, zone)}.")
        extensions[student] = str(until)
        settings["zone"] = settings["zone"] or zone
    # A unit's first deadline takes the policy that was last given.
    policies = settings["late"]
    policy = policy or policies.get(unit) or next(reversed(policies.values()), "none")
    lines = [f"{unit} is due on {in_words(due, zone)}.", late.policy_in_words(policy)]
    policies[unit] = policy
    ends = {student: datetime.fromisoformat(until) for student, until in extensions.items()}
    _store(course, unit, due, settings["zone"], ends)
    write_json(Path(course.root, late.FILE), settings)
    results(course, config, unit)  # for its late penalties
    lines += [f"{who} has until {in_words(end, zone)}." for who, end in ends.items() if end > due]
    return "\n".join(lines)


def _store(
    course: CourseDirectory, unit: str, due: datetime, zone: str, ends: dict[str, datetime]
) -> None:
    with api.Gradebook(course.db_url, course.course_id) as gradebook:
        unit_id = gradebook.update_or_create_assignment(unit, duedate=due).id
        db, of_unit = gradebook.db, SUBMISSIONS.c.assignment_id == unit_id
        update = SUBMISSIONS.update().where(of_unit, SUBMISSIONS.c.student_id == bindparam("who"))
        known = set(db.scalars(select(SUBMISSIONS.c.student_id).where(of_unit)))
        for student, end in ends.items():
            if student not in known:  # nbgrader keeps an extension on the submission
                db.execute(SUBMISSIONS.insert().values(assignment_id=unit_id, student_id=student))
            db.execute(update, {"who": student, "extension": max(end - due, timedelta())})
        receipts = read_receipts(course, unit)
        for student, receipt in receipts.items():
            folder = Path(course.format_path(course.submitted_directory, student, unit))
            if receipt.restamp(folder, due, zone):
                db.execute(update, {"who": student, "timestamp": receipt.time(due, zone)})
        write_receipts(course, unit, receipts)
        db.commit()
