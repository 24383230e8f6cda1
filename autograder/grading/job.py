"""A notebook to grade, and its outcome. A job holds all it needs, so any machine can run it."""

from dataclasses import dataclass, field

from autograder.sandbox.limits import Limits
from forestlab.notebook.parts import Part


@dataclass(frozen=True)
class Job:
    name: str
    parts: list[Part]
    tests: dict[str, str]  # the master's source, by id
    points: dict[str, float]
    references: dict[str, str]
    earlier: dict[str, list[Part]]  # the student's notebooks before this one
    files: dict[str, bytes] = field(repr=False)  # their modules and data
    checksums: dict[str, int]  # of those files, for the submission's digest
    seed: str
    limits: Limits


@dataclass
class Outcome:
    scores: dict[str, float] = field(default_factory=dict)  # by test
    feedback: dict[str, str] = field(default_factory=dict)  # by exercise
    mistakes: dict[str, dict[str, str]] = field(default_factory=dict)  # by exercise
    set_in: dict[str, str] = field(default_factory=dict)  # by exercise: the cell that defines it
    outputs: dict[str, str] = field(default_factory=dict)  # by cell
    errors: dict[str, str] = field(default_factory=dict)  # by cell
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # notes that need no flag in formgrader
