from forestlab.checks.unit1.decision_tree import mistakes
from forestlab.checks.unit1.decision_tree.rules import exercise

__all__ = ["exercise", "mistakes"]
