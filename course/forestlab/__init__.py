"""What a learner calls in the Forestlab notebooks."""

import forestlab.runtime.libraries_first  # noqa: F401
from forestlab import data, widgets
from forestlab.commands.carry_forward import carry_forward, stand_in
from forestlab.commands.check import check, when_ready
from forestlab.commands.hand_in import hand_in
from forestlab.commands.progress import progress
from forestlab.commands.restore import restore
from forestlab.commands.solution import solution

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
