"""Drag one value away from the rest; see the squares and the variance grow."""

from functools import cached_property
from statistics import fmean

from forestlab.widgets.drawing import style
from forestlab.widgets.engine.running import Code, number
from forestlab.widgets.engine.scene import Scene, Slider, show

OTHERS = [10, 9, 11, 8, 10]
VALUES = [half / 2 for half in range(51)]


class DragAValue(Scene):
    needs = ("variance",)
    controls = (Slider("last value", VALUES, start=13.0),)

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.figure, (self.squares, self.curve) = style.figure(2, width_ratios=[3, 2])
        self.squares.set(xlim=(-1, 26), ylim=(-2.6, 13.5), aspect="equal", xlabel="value")
        self.squares.set(ylabel="distance from the mean", yticks=[0, 5, 10])
        self.curve.set(xlim=(-1, 26), ylim=(0, 42), xlabel="last value")
        self.curve.set(ylabel="your variance (squared units)")
        style.key(self.squares, "the others", color=style.TRAIN, marker="o", ls="")
        style.key(self.squares, "last value", color=style.GOLD, marker="D", ls="")
        style.key(self.squares, "mean", color=style.INK, ls="--", lw=1)
        style.legend(self.figure)

    @cached_property
    def variances(self) -> list[float]:
        return [number(self.code.variance([*OTHERS, last]), "variance") for last in VALUES]

    def compute(self, last: float) -> tuple[float, float, float]:
        return last, fmean([*OTHERS, last]), self.variances[VALUES.index(last)]

    def draw(self, result: tuple[float, float, float]) -> None:
        last, mean, variance = result
        for value, colour in [(last, style.GOLD), *((other, style.TRAIN) for other in OTHERS)]:
            side = abs(value - mean)
            corners = [mean, value, value, mean], [0, 0, side, side]
            self.squares.fill(*corners, facecolor=(colour, 0.2), edgecolor=colour)
        stacked = [-0.7 - 0.8 * OTHERS[:place].count(value) for place, value in enumerate(OTHERS)]
        self.squares.plot(OTHERS, stacked, "o", color=style.TRAIN)
        self.squares.plot(last, -0.7, "D", color=style.GOLD, ms=8, mec=style.INK)
        self.squares.axvline(mean, color=style.INK, ls="--", lw=1)
        self.curve.plot(VALUES, self.variances, color=style.GREY)
        self.curve.plot(last, variance, "D", color=style.GOLD, ms=8, mec=style.INK)

    def summary(self, result: tuple[float, float, float]) -> str:
        last, mean, variance = result
        return (
            f"The values {', '.join(map(str, OTHERS))} and {last:g} have mean {mean:.2f}. "
            f"The last one's square has area {(last - mean) ** 2:.2f}. "
            f"Your variance is {variance:.2f}."
        )


def drag_a_value() -> None:
    """Drag one value away from the rest, and watch your `variance`."""
    show(DragAValue)
