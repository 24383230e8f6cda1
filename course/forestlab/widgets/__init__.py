"""Sliders and pictures, each driven by the learner's own code."""

from forestlab.widgets.engine.scene import warm_up
from forestlab.widgets.unit1.averaging import crowd, forest_on_a_wave
from forestlab.widgets.unit1.feature_trials import features_experiment
from forestlab.widgets.unit1.forest_sliders import forest_on_the_town
from forestlab.widgets.unit1.jump_trials import jump_control, jump_experiment
from forestlab.widgets.unit1.noise_trials import noise_experiment
from forestlab.widgets.unit1.prices import draw_groups, draw_six_houses
from forestlab.widgets.unit1.resample_button import resample
from forestlab.widgets.unit1.threshold_slider import drag_the_threshold
from forestlab.widgets.unit1.tree_sliders import tree_on_a_wave, tree_on_the_town
from forestlab.widgets.unit1.trees import a_first_tree, draw_tree
from forestlab.widgets.unit1.variance_slider import drag_a_value
from forestlab.widgets.unit2.bias_variance import bias_and_variance
from forestlab.widgets.unit2.boosting import boosting_and_forest, boosting_rounds
from forestlab.widgets.unit2.cart_diagram import draw_cart
from forestlab.widgets.unit2.circle_trees import cart_on_a_circle, two_samples
from forestlab.widgets.unit2.correlation_slider import formula_against_simulation
from forestlab.widgets.unit2.draw_race import per_tree_or_per_split
from forestlab.widgets.unit2.library_match import beside_scikit_learn
from forestlab.widgets.unit2.mix_slider import drag_the_mix
from forestlab.widgets.unit2.out_of_bag import oob_against_test, two_importances
from forestlab.widgets.unit2.pruning import chosen_alpha, drag_the_price
from forestlab.widgets.unit2.real_trials import held_out_houses, held_out_penguins, tuning
from forestlab.widgets.unit2.split_race import race_the_splits
from forestlab.widgets.unit2.vote_slider import forest_on_the_circle

__all__ = [
    "a_first_tree",
    "beside_scikit_learn",
    "bias_and_variance",
    "boosting_and_forest",
    "boosting_rounds",
    "cart_on_a_circle",
    "chosen_alpha",
    "crowd",
    "drag_a_value",
    "drag_the_mix",
    "drag_the_price",
    "drag_the_threshold",
    "draw_cart",
    "draw_groups",
    "draw_six_houses",
    "draw_tree",
    "features_experiment",
    "forest_on_a_wave",
    "forest_on_the_circle",
    "forest_on_the_town",
    "formula_against_simulation",
    "held_out_houses",
    "held_out_penguins",
    "jump_control",
    "jump_experiment",
    "noise_experiment",
    "oob_against_test",
    "per_tree_or_per_split",
    "race_the_splits",
    "resample",
    "tree_on_a_wave",
    "tree_on_the_town",
    "tuning",
    "two_importances",
    "two_samples",
]

warm_up()
