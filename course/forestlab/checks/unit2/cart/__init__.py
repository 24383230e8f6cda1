from forestlab.checks.unit2.cart import mistakes
from forestlab.checks.unit2.cart.rules import exercise

__all__ = ["exercise", "mistakes"]
