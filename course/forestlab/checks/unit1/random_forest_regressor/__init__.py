from forestlab.checks.unit1.random_forest_regressor import mistakes
from forestlab.checks.unit1.random_forest_regressor.rules import exercise

__all__ = ["exercise", "mistakes"]
