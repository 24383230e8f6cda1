"""Tune the learner's forest on real data, and test it on the held-out rows."""

from typing import TYPE_CHECKING, Any

import numpy as np

from forestlab import data
from forestlab.widgets.drawing import style
from forestlab.widgets.engine.picture import PictureCode, picture
from forestlab.widgets.unit2.real_tables import Problem, problem_called

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FEATURE_COUNTS = {"ames": (1, 5, 17), "penguins": (1, 3, 9)}  # one, the default, all
LEAF_SIZES = (1, 5, 25)
TUNING_TREES = 15
LOOKS = [(style.GOLD, "^"), (style.MODEL, "o"), (style.ACCENT, "s")]


def candidates_for(name: str) -> list[dict[str, int]]:
    return [
        {"max_features": count, "min_samples_leaf": size}
        for count in FEATURE_COUNTS[name]
        for size in LEAF_SIZES
    ]


@picture("tune_forest", "RandomForest", "one_hot")
def tuning(code: PictureCode, name: str) -> tuple["Figure", str]:
    """Try nine settings on "ames" or "penguins", with your `tune_forest`."""
    problem, candidates = problem_called(name, code), candidates_for(name)
    steps = code.steps(candidates)

    def make_forest(**settings: Any) -> Any:
        next(steps, None)  # moves the progress bar
        return problem.forest(code, n_estimators=TUNING_TREES, **settings)

    best, errors = code.tune_forest(make_forest, candidates, problem.X_train, problem.y_train)
    if best not in candidates or np.shape(errors) != (len(candidates),):
        raise ValueError("tune_forest must return one of the candidates, and an error for each")
    fig, ax = style.figure()
    rows = np.reshape(errors, (-1, len(LEAF_SIZES)))
    for place, (count, row, (colour, _)) in enumerate(zip(FEATURE_COUNTS[name], rows, LOOKS)):
        look = {"color": colour, "hatch": ("//", "", "..")[place], "edgecolor": "white"}
        x = np.arange(len(row)) + 0.27 * (place - 1)
        bars = ax.bar(x, row, 0.27, label=f"max_features = {count}", **look)
        ax.bar_label(bars, [problem.worded(error) for error in row], fontsize=9)
    ax.set_xticks(range(len(LEAF_SIZES)), map(str, LEAF_SIZES))
    ax.set(xlabel="min_samples_leaf", ylabel=f"out-of-bag {problem.unit}")
    ax.margins(y=0.1)
    ax.yaxis.set_major_formatter(lambda error, _: problem.worded(error))
    style.legend(fig)
    winner = ", ".join(f"{setting}={value}" for setting, value in best.items())
    return fig, (
        f"Your tune_forest chose {winner}, with an out-of-bag error of "
        f"{problem.worded(errors[candidates.index(best)])}. "
        f"The worst candidate has {problem.worded(max(errors))}."
    )


def linear_predictions(problem: Problem) -> np.ndarray:
    """Predict the test rows with a least-squares linear model.

    The one-hot columns add up to 1, so they serve as the constant term.
    """
    weights = np.linalg.lstsq(problem.X_train, problem.y_train, rcond=None)[0]
    return problem.X_test @ weights


@picture("RandomForest", "CART", "one_hot")
def held_out_houses(code: PictureCode, **settings: Any) -> tuple["Figure", str]:
    """Test your forest, with these settings, and three rivals on the held-out houses."""
    problem = problem_called("ames", code)
    predicted = {"the mean": problem.y_train.mean(), "linear model": linear_predictions(problem)}
    yours = [("your tree", code.CART()), ("your forest", problem.forest(code, **settings))]
    for label, model in code.steps(yours):
        predicted[label] = problem.predictions(problem.fitted(model))
    errors = {label: problem.error(guesses, problem.y_test) for label, guesses in predicted.items()}
    fig, (left, right) = style.figure(2, height=3.6)
    bars = left.barh(list(errors), list(errors.values()), color=[style.GREY] * 3 + [style.TEST])
    left.bar_label(bars, fmt="%.1f", padding=3)
    left.set(xlabel=f"held-out {problem.unit}", xmargin=0.15)
    left.invert_yaxis()
    right.plot(problem.y_test, predicted["your forest"], "s", color=style.TEST, ms=2.5, alpha=0.4)
    right.axline((0, 0), slope=1, color=style.INK, ls="--", lw=1, label="exactly right")
    right.set(xlabel="true price (thousands)", ylabel="your forest's price (thousands)")
    right.legend(frameon=False)
    scores = "; ".join(f"{label} {error:.1f}" for label, error in errors.items())
    return fig, f"RMSE on {len(problem.y_test):,} held-out houses, in thousands: {scores}."


@picture("RandomForest", "one_hot")
def held_out_penguins(code: PictureCode, **settings: Any) -> tuple["Figure", str]:
    """Test your forest, with these settings, on the held-out penguins."""
    problem = problem_called("penguins", code)
    predicted = problem.predictions(problem.fitted(problem.forest(code, **settings)))
    wrong = predicted != problem.y_test
    flipper, bill = (
        problem.X_test[:, problem.names.index(f"{part}_length_mm")] for part in ("flipper", "bill")
    )
    fig, ax = style.figure(height=3.6)
    for number, (name, (colour, marker)) in enumerate(zip(np.unique(data.penguins()[1]), LOOKS)):
        birds = problem.y_test == number
        ax.plot(flipper[birds], bill[birds], marker, color=colour, ms=5, label=name)
    ring = {"mfc": "none", "mec": style.INK, "ms": 13}
    ax.plot(flipper[wrong], bill[wrong], "o", label="named wrongly", **ring)
    ax.set(xlabel="flipper length (mm)", ylabel="bill length (mm)")
    style.legend(fig)
    return fig, (
        f"Your forest names {np.sum(~wrong)} of the {len(wrong)} held-out penguins rightly: "
        f"an error rate of {wrong.mean():.1%}."
    )
