from forestlab.checks.unit2.random_forest import mistakes
from forestlab.checks.unit2.random_forest.rules import exercise

__all__ = ["exercise", "mistakes"]
