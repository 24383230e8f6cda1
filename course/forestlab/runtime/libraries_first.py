"""Importing or running this puts the notebook's folder last among the places to import from.

A learner's `numpy.py` then cannot take a library's place, just as it cannot in grading.
"""

import sys

sys.path.sort(key=lambda place: not place)
