from datetime import datetime

import pytest

from autograder.course.problems import Problem
from autograder.gradebook.entries import deadlines
from autograder.lms.deadlines import parse_time, parse_zone
from autograder.results.lateness import LatePolicy, parse_policy

NEW_YORK = "America/New_York"


def test_a_deadline_is_echoed_and_the_zone_remembered(term):
    said = term.deadline("2027-03-05 23:59", NEW_YORK, "10%/day")
    assert "Friday 5 March 2027 at 23:59 in America/New_York" in said and "10%" in said
    assert deadlines(term.course)["unit1"] == datetime(2027, 3, 6, 4, 59)
    assert "10%" in term.deadline("2027-03-19 23:59")
    assert deadlines(term.course)["unit1"] == datetime(2027, 3, 20, 3, 59)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/05/2027 23:59", "misread"),
        ("2027-03-05", "misread"),
        ("2027-03-05 23:59 PST", "misread"),
        ("2027-02-30 23:59", "no date"),
        ("2027-03-14 02:30", "does not exist"),
        ("2027-11-07 01:30", "comes twice"),
    ],
)
def test_a_doubtful_time_is_refused(text, cause):
    with pytest.raises(Problem, match=cause):
        parse_time(text, NEW_YORK)


@pytest.mark.parametrize("zone", ["", "PST", "EST", "-0500", "Etc/GMT+5", "America/Nowhere"])
def test_a_zone_needs_its_full_name(zone):
    with pytest.raises(Problem, match="--zone"):
        parse_zone(zone)


@pytest.mark.parametrize("policy", ["10", "-5%/day", "150%/day", "10%/moon"])
def test_an_unknown_policy_is_refused(policy):
    with pytest.raises(Problem, match="no late policy"):
        parse_policy(policy)


def test_each_policy_takes_its_share(term):
    term.config.CourseDirectory.root = term.course.root
    term.config.CourseDirectory.assignment_id = "unit1"
    expected = {"none": [None] * 4, "zero": [50] * 4, "10%/day": [5, 5, 10, 50]}
    for policy, penalties in expected.items():
        term.deadline("2027-03-05 23:59", NEW_YORK, policy)
        penalty = LatePolicy(config=term.config).late_submission_penalty
        assert [penalty("ana", 50, late) for late in (1, 86_400, 86_401, 1e7)] == penalties


def test_a_refused_change_leaves_the_deadline(term):
    said = term.deadline("2027-03-05 23:59", NEW_YORK, "zero")
    for options in {"policy": "some"}, {"student": "nobody"}, {"zone": "CST"}:
        with pytest.raises(Problem):
            term.deadline("2027-04-01 12:00", **options)
    assert term.deadline() == said
