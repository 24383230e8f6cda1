from forestlab.checks.unit2.best_split import mistakes
from forestlab.checks.unit2.best_split.rules import exercise

__all__ = ["exercise", "mistakes"]
