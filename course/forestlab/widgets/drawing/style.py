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
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    layout = ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.06)
    fig = Figure((WIDTH, height), dpi=PIXELS_PER_INCH, facecolor="white", layout=layout)
    FigureCanvasAgg(fig)
    axes = fig.subplots(ncols=columns, **options)
    for ax in fig.axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set_color(GREY)
        ax.tick_params(color=GREY, labelsize=9)
        ax.set_axisbelow(True)
    return fig, axes


def key(ax: Any, label: str, **look: Any) -> None:
    """Add an entry to the legend, for something that is drawn later."""
    ax.plot([], [], label=label, **look)


def legend(fig: "Figure") -> None:
    """Draw a legend of all labels so far, in one row above the axes, where it hides nothing."""
    fig.legend(loc="outside upper center", ncols=6, frameon=False, fontsize=9.5, handlelength=2.8)


def caption(ax: Any, text: str) -> None:
    """Write a heading just inside the axes. Unlike a title, it may change from frame to frame."""
    box = {"facecolor": "white", "edgecolor": "none", "pad": 2}
    ax.text(0.5, 0.99, text, transform=ax.transAxes, ha="center", va="top", color=INK, bbox=box)
