"""Sliders and pictures, each driven by the learner's own code."""

from forestlab.widgets.averaging import crowd, forest_on_a_wave
from forestlab.widgets.feature_trials import features_experiment
from forestlab.widgets.forest_sliders import forest_on_the_town
from forestlab.widgets.jump_trials import jump_control, jump_experiment
from forestlab.widgets.noise_trials import noise_experiment
from forestlab.widgets.prices import draw_groups, draw_six_houses
from forestlab.widgets.resample_button import resample
from forestlab.widgets.threshold_slider import drag_the_threshold
from forestlab.widgets.tree_sliders import tree_on_a_wave, tree_on_the_town
from forestlab.widgets.trees import a_first_tree, draw_tree
from forestlab.widgets.variance_slider import drag_a_value

__all__ = [
    "a_first_tree",
    "crowd",
    "drag_a_value",
    "drag_the_threshold",
    "draw_groups",
    "draw_six_houses",
    "draw_tree",
    "features_experiment",
    "forest_on_a_wave",
    "forest_on_the_town",
    "jump_control",
    "jump_experiment",
    "noise_experiment",
    "resample",
    "tree_on_a_wave",
    "tree_on_the_town",
]
