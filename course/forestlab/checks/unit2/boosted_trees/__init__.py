from forestlab.checks.unit2.boosted_trees import mistakes
from forestlab.checks.unit2.boosted_trees.rules import exercise

__all__ = ["exercise", "mistakes"]
