"""What must hold for each exercise, and the mistakes that we can name.

Each exercise has a module, checks/<unit>/<its name in snake case>.py, that defines `exercise`.
A long one keeps its mistakes beside it, in <the same name>_mistakes.py.
"""

from forestlab.checks.examining import examine
from forestlab.checks.verdict import Verdict

__all__ = ["Verdict", "examine"]
