"""Where a classifier says "inside" on the noisy circle.

In a scene's `__init__`: `set_up(ax)`, and `key(ax)` before `style.legend`. In `compute`:
`classes = predictions(model, GRID)`. In `draw`: `shade(ax, classes)` and `points(ax, X, y)`.
"""

from typing import Any

import numpy as np

from forestlab.data.circle import RADIUS
from forestlab.widgets.drawing import style

SIDE = 100
_CENTRES = (np.arange(SIDE) + 0.5) * 2 / SIDE - 1
GRID = np.column_stack([axis.ravel() for axis in np.meshgrid(_CENTRES, _CENTRES)])

CLASSES = [("class 0", style.GOLD, "^"), ("class 1", style.MODEL, "o")]
TRUTH: dict[str, Any] = {"color": style.INK, "ls": "--", "lw": 1}
TINT = 0.3


def predictions(model: Any, X: np.ndarray) -> np.ndarray:
    """Return one number for each row. The model gets a copy of `X`, in case it changes it."""
    result = np.asarray(model.predict(X.copy()), dtype=float)
    if result.shape != (len(X),) or not np.isfinite(result).all():
        raise ValueError(f"{type(model).__name__}.predict must return one number for each row")
    return result


def accuracy(model: Any, X: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean(predictions(model, X) == y))


def set_up(ax: Any) -> None:
    ax.set(xlim=(-1, 1), ylim=(-1, 1), xticks=[-1, 0, 1], yticks=[-1, 0, 1], aspect="equal")
    ax.set(xlabel="feature 0", ylabel="feature 1")


def key(ax: Any) -> None:
    for label, colour, marker in CLASSES:
        style.key(ax, label, color=colour, marker=marker, ls="")
    style.key(ax, "true boundary", **TRUTH)


def shade(ax: Any, classes: np.ndarray) -> None:
    """Tint each point of GRID by its class, or by its share of votes for class 1."""
    from matplotlib.colors import to_rgb

    share = np.clip(classes, 0, 1).reshape(SIDE, SIDE, 1)
    outside, inside = (np.array(to_rgb(colour)) for _, colour, _ in CLASSES)
    pixels = 1 - TINT + TINT * (outside + share * (inside - outside))
    ax.imshow(pixels, extent=(-1, 1, -1, 1), origin="lower", interpolation="nearest")
    angles = np.linspace(0, 2 * np.pi, 100)
    ax.plot(RADIUS * np.cos(angles), RADIUS * np.sin(angles), **TRUTH)


def points(ax: Any, X: np.ndarray, y: np.ndarray, size: float = 4) -> None:
    for number, (_, colour, marker) in enumerate(CLASSES):
        ax.plot(*X[y == number].T, marker, color=colour, ms=size, mec=style.INK, mew=0.3)
