"""The look that every picture shares. The colours are Okabe and Ito's colour-blind-safe set."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TRAIN = "#0072B2"
TEST = "#D55E00"
MODEL = "#009E73"
ACCENT = "#CC79A7"
GOLD = "#E69F00"
INK = "#222222"
GREY = "#8A8A8A"
FAINT = "#E4E4E4"

WIDTH = 8.2  # inches, which at PIXELS_PER_INCH fits a notebook on a laptop
PIXELS_PER_INCH = 100


def figure(columns: int = 1, height: float = 3.3, **options: Any) -> tuple["Figure", Any]:
    """A figure and its axes, side by side, as `pyplot.subplots` would return them.

    It is opaque white, so it reads in a dark theme, and pyplot never hears of it.
    """
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    fig = Figure((WIDTH, height), dpi=PIXELS_PER_INCH, facecolor="white", layout="constrained")
    FigureCanvasAgg(fig)
    axes = fig.subplots(ncols=columns, **options)
    for ax in fig.axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color(GREY)
        ax.tick_params(color=GREY, labelsize=9)
        ax.set_axisbelow(True)
    return fig, axes
