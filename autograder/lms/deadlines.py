"""Set a deadline or an extension on the instructor's clock. The gradebook holds it in UTC."""

import re
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from traitlets.config import Config

from autograder.course.folder import changing, require_unit, submitted
from autograder.course.problems import Problem
from autograder.course.stored import write_json
from autograder.gradebook.entries import deadlines, write_deadline
from autograder.gradebook.receipts import in_utc, read_receipts, write_receipts
from autograder.lms.people import People
from autograder.results import lateness
from autograder.results.standing import store_penalties


def parse_zone(name: str) -> str:
    """Return a time zone's full name, given in any letter case.

    An abbreviation is refused: CST is three zones, and EST ignores summer time.
    """
    places = {zone.lower(): zone for zone in available_timezones() if "/" in zone or zone == "UTC"}
    if name.lower() in places and not name.lower().startswith("etc/gmt"):
        return places[name.lower()]
    cause = f"{name} is not a time zone's full name." if name else "Which time zone?"
    raise Problem(f"{cause} Give one such as --zone America/New_York.")


def parse_time(text: str, zone: str) -> datetime:
    """Convert a time in `zone` to UTC. Refuse one that is unclear, skipped or repeated."""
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
    """Set a unit's deadline, zone or late policy, or one student's extension.

    What is not given stays as it was. Return the unit's whole arrangement, in words.
    """
    require_unit(course, unit)
    if student is not None and (policy or not when):
        raise Problem("An extension takes a time, and no --late: the policy is the class's.")
    if when or zone or policy:
        with changing(course, unit):
            settings, due = lateness.read_settings(course.root), deadlines(course).get(unit)
            zone = parse_zone(zone or settings.zone_of(unit))
            if when and student is not None:
                _extend(course, settings, unit, _required(due, unit), student, when, zone)
            else:
                is_first, due = not due, parse_time(when, zone) if when else due
                _set_for_the_class(settings, unit, zone, policy, is_first)
            due, zone = _required(due, unit), settings.zone_of(unit)
            write_deadline(
                course, unit, due, settings.ends(unit), _restamp(course, unit, due, zone)
            )
            write_json(Path(course.root, lateness.FILE), settings)
            store_penalties(course, config, unit)
    return _arrangement(course, config, unit)


def _required(due: datetime | None, unit: str) -> datetime:
    if not due:
        raise Problem(f"{unit} has no deadline yet. Set one for the whole class first.")
    return due


def _set_for_the_class(
    settings: lateness.Settings, unit: str, zone: str, policy: str | None, is_first: bool
) -> None:
    """Set a unit's zone and policy. Its first deadline takes the policy that was last given."""
    for other in settings.late.keys() | settings.extensions.keys():
        settings.zones.setdefault(other, settings.zone)
    settings.zone = settings.zones[unit] = zone
    if is_first and unit not in settings.late:
        policy = policy or next(reversed(settings.late.values()), None)
    if policy:
        lateness.parse_policy(policy)
        settings.late.pop(unit, None)
        settings.late[unit] = policy


def _extend(
    course: CourseDirectory,
    settings: lateness.Settings,
    unit: str,
    due: datetime,
    student: str,
    when: str,
    zone: str,
) -> None:
    if student not in People(course).by_id:
        raise Problem(f"No student has the id {student}. `nbgrader db student list` has them.")
    if (until := parse_time(when, zone)) < due:
        raise Problem(f"That is before the class's deadline, {in_words(due, zone)}.")
    settings.extensions.setdefault(unit, {})[student] = str(until)
    settings.zone = settings.zone or zone


def _arrangement(course: CourseDirectory, config: Config, unit: str) -> str:
    settings = lateness.read_settings(course.root)
    due, zone = _required(deadlines(course).get(unit), unit), settings.zone_of(unit) or "UTC"
    policy = settings.late.get(unit) or lateness.LatePolicy(config=config).penalty_method
    lines, ends = [f"{unit} is due on {in_words(due, zone)}."], settings.ends(unit)
    lines.append(lateness.policy_in_words(policy))
    lines += [f"{who} has until {in_words(end, zone)}." for who, end in ends.items() if end > due]
    for who, receipt in read_receipts(course, unit).items():
        if who not in ends and (end := in_utc(receipt.until, settings.zone_of(unit))):
            lines.append(f"{who} has until {in_words(end, zone)}, by Moodle's worksheet.")
    return "\n".join(lines)


def _restamp(
    course: CourseDirectory, unit: str, due: datetime, zone: str
) -> dict[str, datetime | None]:
    """Rewrite the hand-in times that come from an LMS, and return them by student.

    They move with the deadline and its zone.
    """
    receipts, times = read_receipts(course, unit), {}
    for student, receipt in receipts.items():
        folder = submitted(course, student, unit)
        if folder.exists() and not receipt.edited_time(folder):
            receipt.own_times.pop(receipt.timed, None)
            receipt.restamp(folder, due, zone)
            times[student] = receipt.time(due, zone)
    if receipts:
        write_receipts(course, unit, receipts)
    return times
