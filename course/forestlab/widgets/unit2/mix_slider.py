"""Drag the mix of two classes; see Gini impurity and entropy rise and fall."""

from functools import cached_property

import numpy as np

from forestlab.widgets.drawing import style
from forestlab.widgets.engine.running import Code, number
from forestlab.widgets.engine.scene import Scene, Slider, show

HOMES = 20
HOUSES = range(HOMES + 1)


class DragTheMix(Scene):
    needs = ("gini", "entropy")
    controls = (Slider("houses", HOUSES, start=3),)

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.figure, (self.homes, self.curves) = style.figure(2, width_ratios=[2, 3])
        self.homes.set(xlim=(-0.7, 4.7), ylim=(-0.7, 3.7))
        self.homes.set_axis_off()
        self.curves.set(xlim=(-0.5, HOMES + 0.5), ylim=(-0.04, 1.08), xticks=HOUSES[::5])
        self.curves.set(xlabel=f"houses among the {HOMES} homes", ylabel="impurity")
        style.key(self.homes, "flat", color=style.GREY, marker="s", ls="")
        style.key(self.homes, "house", color=style.GOLD, marker="^", ls="")
        style.key(self.curves, "your gini", color=style.MODEL, marker="o")
        style.key(self.curves, "your entropy (bits)", color=style.ACCENT, marker="D")
        errors = [min(houses, HOMES - houses) / HOMES for houses in HOUSES]
        self.curves.plot(HOUSES, errors, color=style.INK, ls="--", lw=1, label="error rate")
        style.legend(self.figure)

    @cached_property
    def scores(self) -> dict[str, list[float]]:
        groups = [np.repeat([0, 1], [HOMES - houses, houses]) for houses in HOUSES]
        return {
            name: [number(getattr(self.code, name)(y.copy()), name) for y in groups]
            for name in self.needs
        }

    def compute(self, houses: int) -> tuple[int, float, float]:
        return houses, self.scores["gini"][houses], self.scores["entropy"][houses]

    def draw(self, result: tuple[int, float, float]) -> None:
        houses = result[0]
        rows, columns = np.divmod(np.arange(HOMES), 5)
        self.homes.plot(columns[:houses], rows[:houses], "^", color=style.GOLD, ms=22)
        self.homes.plot(columns[houses:], rows[houses:], "s", color=style.GREY, ms=19)
        for name, colour, marker in ("gini", style.MODEL, "o"), ("entropy", style.ACCENT, "D"):
            self.curves.plot(HOUSES, self.scores[name], color=colour)
            self.curves.plot(houses, self.scores[name][houses], marker, color=colour, ms=8)

    def summary(self, result: tuple[int, float, float]) -> str:
        houses, gini, entropy = result
        return (
            f"Flats: {HOMES - houses}. Houses: {houses}. "
            f"Your gini is {gini:z.3f}, and your entropy is {entropy:z.3f} bits."
        )


def drag_the_mix() -> None:
    """Drag the mix of flats and houses, and watch your `gini` and `entropy`."""
    show(DragTheMix)
