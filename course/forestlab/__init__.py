"""What a learner calls in the Forestlab notebooks."""

from forestlab import data, widgets
from forestlab.carrying import carry_forward, stand_in
from forestlab.checking import check, when_ready
from forestlab.overview import progress
from forestlab.packing import hand_in
from forestlab.restoring import restore
from forestlab.revealing import solution

__all__ = [
    "carry_forward",
    "check",
    "data",
    "hand_in",
    "progress",
    "restore",
    "solution",
    "stand_in",
    "when_ready",
    "widgets",
]
