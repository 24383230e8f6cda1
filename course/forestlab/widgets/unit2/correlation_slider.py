"""The variance of an average of correlated trees: the learner's formula against a simulation."""

from typing import NamedTuple

import numpy as np

from forestlab.widgets.drawing import style
from forestlab.widgets.engine.running import Code, number
from forestlab.widgets.engine.scene import Scene, Slider, show

SIGMA = 10
SIZES = [1, 2, 3, 5, 10, 20, 30, 50, 100]
CROWDS = 5000


class Variances(NamedTuple):
    rho: float
    trees: int
    formula: list[float]  # for each of SIZES
    simulated: np.ndarray


class Crowds:
    """Simulated crowds of trees, in which each tree's error is part shared and part its own."""

    def __init__(self, seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        self.shared = rng.normal(0, SIGMA, (CROWDS, 1))
        own = rng.normal(0, SIGMA, (CROWDS, max(SIZES)))
        self.own = np.column_stack([own[:, :size].mean(axis=1) for size in SIZES])

    def variances(self, rho: float) -> np.ndarray:
        return (rho**0.5 * self.shared + (1 - rho) ** 0.5 * self.own).var(axis=0)


class FormulaAgainstSimulation(Scene):
    needs = ("variance_of_average",)
    controls = (
        Slider("rho", [tenths / 10 for tenths in range(11)], start=0.5),
        Slider("n_trees", SIZES, start=100),
    )

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self.crowds = Crowds()
        self.figure, self.ax = style.figure()
        self.ax.set(xscale="log", xlim=(0.9, 112), xlabel="trees in the average (log scale)")
        self.ax.set(ylim=(-3, 110), ylabel="variance (squared units)")
        self.ax.set_xticks(SIZES, map(str, SIZES))
        self.ax.minorticks_off()
        style.key(self.ax, "your formula", color=style.MODEL, lw=2)
        style.key(self.ax, "simulation", color=style.INK, marker="o", ms=4, ls="")
        style.key(self.ax, "the floor, ρσ²", color=style.ACCENT, ls="--")
        style.legend(self.figure)

    def compute(self, rho: float, trees: int) -> Variances:
        results = (self.code.variance_of_average(rho, SIGMA, size) for size in SIZES)
        formula = [number(result, "variance_of_average") for result in results]
        return Variances(rho, trees, formula, self.crowds.variances(rho))

    def draw(self, result: Variances) -> None:
        self.ax.axvline(result.trees, color=style.GREY, lw=1)
        self.ax.axhline(result.rho * SIGMA**2, color=style.ACCENT, ls="--")
        self.ax.plot(SIZES, result.formula, color=style.MODEL, lw=2)
        self.ax.plot(SIZES, result.simulated, "o", color=style.INK, ms=4)

    def summary(self, result: Variances) -> str:
        place = SIZES.index(result.trees)
        return (
            f"rho {result.rho:g}, n_trees {result.trees}. Your formula gives "
            f"{result.formula[place]:.1f} and the simulation {result.simulated[place]:.1f}. "
            f"The floor is {result.rho * SIGMA**2:.0f}."
        )


def formula_against_simulation() -> None:
    """Set your `variance_of_average` against crowds of made-up trees."""
    show(FormulaAgainstSimulation)
