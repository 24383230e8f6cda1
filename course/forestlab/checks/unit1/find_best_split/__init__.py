from forestlab.checks.unit1.find_best_split import mistakes
from forestlab.checks.unit1.find_best_split.rules import exercise

__all__ = ["exercise", "mistakes"]
