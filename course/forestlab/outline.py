"""The lessons, and the named cells in each. A test holds this table to the notebooks."""

from dataclasses import dataclass
from difflib import get_close_matches


@dataclass(frozen=True)
class Lesson:
    unit: str
    name: str  # the notebook's file name, without its ending
    title: str
    exercises: tuple[str, ...]
    provided: tuple[str, ...] = ()  # given in the notebook, and carried forward like an exercise
    written: tuple[str, ...] = ()
    borrows: tuple[str, ...] = ()  # lessons of an earlier unit whose code it loads too

    @property
    def pieces(self) -> tuple[str, ...]:
        return self.provided + self.exercises

    @property
    def file(self) -> str:
        return f"{self.name}.ipynb"

    def earlier(self) -> list["Lesson"]:
        """The lessons whose code this one starts with."""
        before = LESSONS[: LESSONS.index(self)]
        return [other for other in before if other.unit == self.unit or other.name in self.borrows]


LESSONS = [
    Lesson(
        "unit1",
        "01_variance",
        "Variance",
        ("variance", "total_variance", "variance_reduction"),
        written=("why_not_impurity",),
    ),
    Lesson("unit1", "02_splits", "Splits", ("by_hand", "find_best_split")),
    Lesson(
        "unit1",
        "03_tree",
        "The tree",
        ("predict_row", "partition", "DecisionTree"),
        provided=("Node", "mean", "root_mean_squared_error"),
    ),
    Lesson(
        "unit1",
        "04_bootstrap",
        "The bootstrap",
        ("bootstrap_sample", "choose_features"),
        written=("why_randomness",),
    ),
    Lesson("unit1", "05_forest", "The random forest", ("RandomForestRegressor",)),
    Lesson(
        "unit1",
        "06_reflections",
        "Reflections",
        ("add_noise", "largest_jump", "root_agreement"),
        written=("explain_noise", "explain_jump", "explain_features"),
    ),
    Lesson(
        "unit2",
        "01_impurity",
        "Impurity",
        ("gini", "entropy", "impurity_decrease", "impurity_by_hand"),
    ),
    Lesson(
        "unit2",
        "02_fast_splits",
        "Fast splits",
        ("variance_gains", "impurity_of_counts", "class_gains", "best_split"),
        borrows=("01_variance", "02_splits"),
    ),
    Lesson(
        "unit2",
        "03_cart",
        "CART",
        ("make_leaf", "predict_rows", "CART"),
        provided=("TreeNode",),
        written=("explain_variance",),
    ),
    Lesson(
        "unit2",
        "04_pruning",
        "Pruning",
        ("tree_cost", "prune", "PrunedTree", "pruning_path", "choose_alpha"),
        provided=("all_nodes", "count_leaves"),
    ),
    Lesson(
        "unit2",
        "05_decorrelation",
        "Decorrelation",
        ("variance_of_average", "RandomTree", "combine", "RandomForest"),
        written=("prove_the_limit",),
    ),
    Lesson(
        "unit2",
        "06_out_of_bag",
        "Out of bag",
        ("oob_predictions", "oob_error", "impurity_importance", "permutation_importance"),
        written=("explain_importance",),
    ),
    Lesson(
        "unit2",
        "07_real_data",
        "Real data",
        ("one_hot", "tune_forest"),
        written=("explain_real_data",),
    ),
    Lesson("unit2", "08_boosting", "Boosting", ("BoostedTrees",), written=("explain_boosting",)),
]

UNITS = sorted({lesson.unit for lesson in LESSONS})

# Exercises that set variables, where the others define something of their own name.
VARIABLES = {
    "by_hand": ("size_red", "bedroom_red"),
    "impurity_by_hand": ("gini_drop", "entropy_drop"),
}

_BY_NAME = {lesson.name: lesson for lesson in LESSONS}
HOME_OF = {name: lesson for lesson in LESSONS for name in lesson.pieces + lesson.written}


def names_set_by(piece: str) -> tuple[str, ...]:
    return VARIABLES.get(piece, (piece,))


def lesson_called(name: str) -> Lesson:
    return _look_up(name, _BY_NAME, "lesson")


def lesson_of(name: str) -> Lesson:
    return _look_up(name, HOME_OF, "exercise")


class UnknownName(LookupError):
    pass


def _look_up(name: str, table: dict[str, Lesson], kind: str) -> Lesson:
    if name in table:
        return table[name]
    guess = "".join(f" Did you mean `{near}`?" for near in get_close_matches(name, table, n=1))
    raise UnknownName(f"The course has no {kind} called `{name}`.{guess}")
