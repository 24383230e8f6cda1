"""What must hold for each exercise, and the mistakes that we can name.

Each exercise has a module, checks/<unit>/<its name in snake case>.py, that defines `exercise`.
A long one is a folder of that name, with rules.py and mistakes.py.
"""

from forestlab.checks.examining import examine
from forestlab.checks.verdict import Verdict

__all__ = ["Verdict", "examine"]
