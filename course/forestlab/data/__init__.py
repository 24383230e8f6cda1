"""The course's data sets and generators."""

from forestlab.data.circle import noisy_circle
from forestlab.data.friedman import friedman_with_copies, friedman_with_junk
from forestlab.data.houses import five_new_houses, six_houses, sixteen_houses
from forestlab.data.real import ames, hold_out, penguins
from forestlab.data.synthetic import noisy_sine, town

__all__ = [
    "ames",
    "five_new_houses",
    "friedman_with_copies",
    "friedman_with_junk",
    "hold_out",
    "noisy_circle",
    "noisy_sine",
    "penguins",
    "six_houses",
    "sixteen_houses",
    "town",
]
