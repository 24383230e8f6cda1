"""The course's data sets and generators."""

from forestlab.data.circle import noisy_circle
from forestlab.data.friedman import friedman_with_copies, friedman_with_junk
from forestlab.data.garages import houses_with_garages
from forestlab.data.houses import five_new_houses, six_houses, sixteen_houses
from forestlab.data.planted import tiny_forest
from forestlab.data.real import ames, hold_out, penguins
from forestlab.data.synthetic import noisy_sine, town

__all__ = [
    "ames",
    "five_new_houses",
    "friedman_with_copies",
    "friedman_with_junk",
    "hold_out",
    "houses_with_garages",
    "noisy_circle",
    "noisy_sine",
    "penguins",
    "six_houses",
    "sixteen_houses",
    "tiny_forest",
    "town",
]
