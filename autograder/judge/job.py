"""A notebook to grade, and its outcome. A job holds all it needs, so any machine can run it."""

from dataclasses import dataclass, field
from typing import Any

from autograder.sandbox.limits import Limits
from forestlab.notebook.parts import Part


@dataclass(frozen=True)
class Job:
    name: str
    parts: list[Part]
    earlier: dict[str, list[Part]] = field(repr=False)  # the student's notebooks before this one
    files: dict[str, bytes] = field(repr=False)  # their modules and data, and the master's
    checksums: dict[str, int]  # of those files, for the digest
    masters_files: list[str]
    tests: dict[str, str] = field(repr=False)  # the master's, by id, with any AUTOTEST filled in
    written_tests: dict[str, str]  # as they stand in the master
    beside: list[str]  # the tests that are tagged to run in the answer's process
    answers: dict[str, str]  # the master's
    points: dict[str, float]
    scales: dict[str, float]  # for the numbers that plain tests end in
    references: dict[str, str]
    suites: dict[str, bytes]  # the source of the instructor's own, by exercise
    bars_solvers: bool
    has_planted: bool
    seed: str
    limits: Limits
    is_the_master: bool = False
    gives_evidence: bool = False
    # By test: the operators that it may apply to a handle and a plain value, as on the master.
    operators: dict[str, set[str]] = field(default_factory=dict, repr=False)


@dataclass
class Outcome:
    scores: dict[str, float] = field(default_factory=dict)  # by test
    feedback: dict[str, str] = field(default_factory=dict)  # by exercise
    mistakes: dict[str, dict[str, str]] = field(default_factory=dict)  # by exercise
    evidence: dict[str, str] = field(default_factory=dict)  # by exercise; shows hidden inputs
    set_in: dict[str, str] = field(default_factory=dict)  # by exercise: the cell that defines it
    outputs: dict[str, str] = field(default_factory=dict)  # by cell
    errors: dict[str, str] = field(default_factory=dict)  # by cell
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # notes that need no flag in formgrader
    records: dict[str, Any] = field(default_factory=dict)  # of the master's own suites
    used_earlier: bool = False  # whether the student's earlier notebooks had a say
    operators: dict[str, set[str]] = field(default_factory=dict)
