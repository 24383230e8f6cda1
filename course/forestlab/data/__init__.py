"""The course's data sets and generators."""

from forestlab.data.houses import five_new_houses, six_houses, sixteen_houses

__all__ = ["five_new_houses", "six_houses", "sixteen_houses"]
