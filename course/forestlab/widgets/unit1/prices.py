"""Still pictures of a handful of house prices."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from forestlab import data
from forestlab.widgets.drawing import style
from forestlab.widgets.engine.picture import PictureCode, picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PRICE = "price (thousands)"


@picture()
def draw_groups(code: PictureCode, *panels: Mapping[str, Sequence[float]]) -> tuple["Figure", str]:
    """Named groups of prices, each tied to its mean. Each dictionary gets a panel."""
    fig, axes = style.figure(len(panels), height=3, sharey=True, squeeze=False)
    sentences = []
    for ax, groups in zip(axes[0], panels):
        start, centres = 0, []
        for name, prices in groups.items():
            places, mean = range(start, start + len(prices)), fmean(prices)
            ax.vlines(places, mean, prices, color=style.GREY, linewidth=1)
            line = ax.hlines(mean, start - 0.5, places[-1] + 0.5, color=style.MODEL, linewidth=2)
            dots = ax.scatter(places, prices, color=style.TRAIN, zorder=3)
            centres.append(fmean(places))
            start += len(prices) + 2
            low, high = min(prices), max(prices)
            spread = f"{low:g}" if low == high else f"{low:g} to {high:g}"
            sentences.append(f"{name[:1].upper()}{name[1:]}: {spread}, mean {mean:g}.")
        ax.set_xticks(centres, list(groups), size=11)
    axes[0, 0].set_ylabel(PRICE)
    labels = ["one sale", "the group's mean"]
    fig.legend([dots, line], labels, loc="outside upper center", ncols=2, frameon=False)
    return fig, " ".join(sentences)


@picture()
def draw_six_houses(code: PictureCode) -> tuple["Figure", str]:
    """The six houses' prices against each of their two features."""
    X, y = data.six_houses()
    fig, (by_size, by_bedrooms) = style.figure(2, height=3, sharey=True)
    sizes, bedrooms = zip(*X)
    by_size.scatter(sizes, y, color=style.TRAIN)
    by_size.set(xlabel="feature 0: size (sq ft)", ylabel=PRICE)
    by_bedrooms.scatter(bedrooms, y, color=style.TRAIN)
    by_bedrooms.set(xlabel="feature 1: bedrooms", xticks=sorted(set(bedrooms)))
    return fig, f"The six prices, from {min(y)} to {max(y)}, against size and against bedrooms."
