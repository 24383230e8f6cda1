"""The learner's forest beside scikit-learn's: error, time and importances."""

import time
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from forestlab.widgets.drawing import style
from forestlab.widgets.engine.picture import PictureCode, picture
from forestlab.widgets.unit2.real_tables import TREES, Problem, problem_called

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NOT_INSTALLED = "scikit-learn is not installed, so this shows your forest alone."


class Showing(NamedTuple):
    error: float
    seconds: float
    importances: dict[str, float]  # a categorical column gets the sum over its one-hot columns


def library_forest(problem: Problem, **settings: Any) -> Any:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    kind = RandomForestRegressor if problem.is_regression else RandomForestClassifier
    # Its regressor's own default is every column, not a third.
    usual = 1 / 3 if problem.is_regression else "sqrt"
    settings["max_features"] = settings.get("max_features") or usual
    return kind(**{"n_estimators": TREES, "random_state": 0} | settings)


def showing_of(forest: Any, problem: Problem, code: Any) -> Showing:
    started = time.process_time()
    problem.fitted(forest)
    seconds = time.process_time() - started
    if hasattr(forest, "feature_importances_"):
        shares = forest.feature_importances_
    else:
        shares = code.impurity_importance(forest, len(problem.names))
    importances = dict.fromkeys(problem.names, 0.0)
    for name, share in zip(problem.names, shares, strict=True):
        importances[name] += share
    return Showing(problem.error(problem.predictions(forest), problem.y_test), seconds, importances)


@picture("RandomForest", "impurity_importance", "one_hot")
def beside_scikit_learn(code: PictureCode, name: str, **settings: Any) -> tuple["Figure", str]:
    """Fit your forest and scikit-learn's to "ames" or "penguins", with the same settings."""
    problem = problem_called(name, code)
    showings, remarks = {}, []
    for who in code.steps(["yours", "scikit-learn"]):
        try:
            forest = (
                problem.forest(code, **settings)
                if who == "yours"
                else library_forest(problem, **settings)
            )
        except ModuleNotFoundError:
            remarks.append(NOT_INSTALLED)
            continue
        error, seconds, importances = showings[who] = showing_of(forest, problem, code)
        favourite = max(importances, key=importances.__getitem__)
        remarks.append(
            f"{who.replace('yours', 'Yours')}: held-out error {problem.worded(error)}, "
            f"fitted in {seconds:.2f} s, leans most on {favourite}."
        )
    return _drawn(showings, problem), " ".join(remarks)


def _drawn(showings: dict[str, Showing], problem: Problem) -> "Figure":
    fig, (errors, times, shares) = style.figure(3, height=3.9, width_ratios=[1, 1, 2])
    yours = showings["yours"].importances
    names = sorted(yours, key=yours.__getitem__)
    looks = [{"color": style.MODEL}, {"color": style.GREY, "hatch": "//", "edgecolor": "white"}]
    for place, ((who, showing), look) in enumerate(zip(showings.items(), looks)):
        errors.bar_label(errors.bar(place, showing.error, **look), [problem.worded(showing.error)])
        times.bar_label(times.bar(place, showing.seconds, **look), fmt="%.2f")
        heights = np.arange(len(names)) + 0.2 - 0.4 * place
        shares.barh(heights, [showing.importances[name] for name in names], 0.4, label=who, **look)
    top = 1.1 * max(0.05, *(showing.error for showing in showings.values()))
    errors.set(xticks=[], ylabel=f"held-out {problem.unit}", ylim=(0, top))
    errors.yaxis.set_major_formatter(lambda error, _: problem.worded(error))
    times.set(xticks=[], ylabel="time to fit (seconds)", ymargin=0.1)
    shares.set(yticks=range(len(names)), yticklabels=names, xlabel="impurity importance (share)")
    style.legend(fig)
    return fig
