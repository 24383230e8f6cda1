"""How late a student is, and what that costs: by our own policy, or any nbgrader plug-in's."""

import math
import re
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import LateSubmissionPlugin
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from autograder.course.problems import Problem
from autograder.course.stored import read_json
from autograder.course.submitted import read_timestamp
from autograder.gradebook.entries import Entry
from autograder.gradebook.receipts import Receipt, in_utc

FILE = "deadlines.json"
PERIODS = {"day": 86_400, "hour": 3_600}
# With an offset, in UTC, or with microseconds and a zone as nbgrader's exchange writes it.
CLEAR_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T][\d:]+(\.\d{6} \S+|(\.\d+)? ?(UTC|Z|[+-][\d:]+))")
UNCLEAR_TIME = "timestamp.txt could be misread; write it as 2027-03-08 09:30-05:00, with the offset"


@dataclass
class Settings:
    zone: str = ""  # the last one given
    zones: dict[str, str] = field(default_factory=dict)  # by unit
    late: dict[str, str] = field(default_factory=dict)  # the policy, by unit
    extensions: dict[str, dict[str, str]] = field(default_factory=dict)  # by unit and student: UTC

    def zone_of(self, unit: str) -> str:
        return self.zones.get(unit) or self.zone

    def ends(self, unit: str) -> dict[str, datetime]:
        """The end of each extension, by student."""
        return {s: datetime.fromisoformat(end) for s, end in self.extensions.get(unit, {}).items()}


def read_settings(root: str) -> Settings:
    way_out = "delete it and set each policy again with `autograder deadline`"
    return read_json(Path(root, FILE), Settings, way_out)


def parse_policy(policy: str) -> tuple[float, str]:
    """Return the percentage that late work loses, and the period ("day" or "hour") it is for."""
    text = policy.lower().replace(" ", "")
    if text in ("none", "zero"):
        return (100 if text == "zero" else 0), "day"
    rate = re.fullmatch(r"(\d+(?:\.\d+)?)%(?:/|per|an?)(day|hour)", text)
    if not rate or float(rate[1]) > 100:
        raise Problem(f"{policy!r} is no late policy. Use none, zero, or a rate such as 10%/day.")
    return float(rate[1]), rate[2]


def policy_in_words(policy: str) -> str:
    percent, period = parse_policy(policy)
    rate = f"loses {percent:g}% of its score for each {period} or part of one"
    return f"Late work { {0.0: 'loses nothing', 100.0: 'scores zero'}.get(percent, rate) }."


class LatePolicy(LateSubmissionPlugin):
    @cached_property
    def policy(self) -> tuple[float, str]:
        course = CourseDirectory(config=self.config)
        policies = read_settings(course.root).late
        return parse_policy(policies.get(course.assignment_id) or self.penalty_method)

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        percent, period = self.policy
        periods = math.ceil(total_seconds_late / PERIODS[period])
        return score * min(percent * periods / 100, 1) or None


@dataclass
class Lateness:
    time: datetime | None = None  # of the hand-in, in UTC, if it is known
    seconds: float = 0
    doubt: str = ""
    obstacle: str = ""  # a doubt that could change the score


def needs_a_zone(unit: str) -> str:
    return f"Moodle's times have no zone; give it with `autograder deadline {unit} --zone ...`"


class Clock:
    """A unit's deadline, extensions and policy as they now are."""

    def __init__(
        self, course: CourseDirectory, config: Config, unit: str, due: datetime | None
    ) -> None:
        self.unit, self.due, self.settings = unit, due, read_settings(course.root)
        if not due and parse_policy(self.settings.late.get(unit, "none"))[0]:
            raise Problem(
                f"{unit} has a late policy, but its deadline is gone from the gradebook. "
                f"Set it again with `autograder deadline {unit}`."
            )
        config = deepcopy(config)
        config.CourseDirectory.root, config.CourseDirectory.assignment_id = course.root, unit
        self.policy = AssignLatePenalties(config=config).plugin_class(config=config)

    def penalty(self, student: str, score: float, seconds: float) -> float:
        return min(max(self.policy.late_submission_penalty(student, score, seconds) or 0, 0), score)

    def _in_doubt(self, student: str, doubt: str) -> Lateness:
        matters = self.penalty(student, 1, PERIODS["day"])
        return Lateness(doubt=doubt, obstacle=doubt if matters else "")

    def lateness(self, entry: Entry, receipt: Receipt, folder: Path) -> Lateness:
        student, zone = entry.student.id, self.settings.zone_of(self.unit)
        from_the_lms = not (typed := receipt.edited_time(folder))
        time = receipt.time(self.due, zone) if from_the_lms else read_timestamp(folder, [])
        if not self.due:
            return Lateness(time)
        if typed and not (time and CLEAR_TIME.fullmatch(typed.strip())):
            return self._in_doubt(student, UNCLEAR_TIME)
        if not time and receipt.clock:
            return self._in_doubt(student, needs_a_zone(self.unit))
        if not time:
            untimed = "moodle" in receipt.sent_as
            return Lateness(doubt="the time of handing in is unknown, so it is not late" * untimed)
        own = self.settings.extensions.get(self.unit, {}).get(student, "")
        end = in_utc(own, "UTC") or in_utc(receipt.until, zone)
        end = max(end or self.due + (entry.extension or timedelta()), self.due)
        is_a_tag = from_the_lms and not receipt.clock
        return Lateness(None if is_a_tag else time, max(0, (time - end).total_seconds()))
