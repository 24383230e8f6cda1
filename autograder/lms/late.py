"""The late policy: an nbgrader plug-in, and the file in the course folder that it reads."""

import json
import math
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.plugins import LateSubmissionPlugin

from autograder.course import Problem

FILE = "deadlines.json"
PERIODS = {"day": 86_400, "hour": 3_600}


def read_settings(root: str) -> dict[str, Any]:
    """The zone; by unit, the policy; and by unit and student, the end of an extension in UTC."""
    path = Path(root, FILE)
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        return {"zone": "", "late": {}, "extensions": {}} | stored
    except (ValueError, TypeError) as error:
        raise Problem(f"{path} is damaged ({error}). Mend it, or set deadlines anew.") from None


def parse_policy(policy: str) -> tuple[float, str]:
    """The percentage lost, and for each what."""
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
        policies = read_settings(course.root)["late"]
        return parse_policy(policies.get(course.assignment_id, self.penalty_method))

    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float | None:
        percent, period = self.policy
        periods = math.ceil(total_seconds_late / PERIODS[period])
        return score * min(percent * periods / 100, 1) or None
