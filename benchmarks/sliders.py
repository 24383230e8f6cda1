"""Time every slider and button on a first drag, in JupyterLab and Chromium.

The page itself times each step, from the mouse's move to the frame that shows the new picture.
A widget's controls are tried in turn, each after a short look, and no setting is visited twice.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from forestlab.notebook import reference
from forestlab.notebook.outline import LESSONS

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from browser.conftest import LAPTOP, QUIET
from browser.lab import NOTEBOOK, Lab, serving

HERE = Path(__file__).parent
LOOK = 2000  # milliseconds before each drag, and between the answers and the first widget
FOREST = "forest_on_the_town"
GOALS = {"max_depth": 3, "n_estimators": 12}
# Each list shares a kernel, so its earlier widgets are still open.
KERNELS = [
    ["drag_a_value", "drag_the_threshold", "tree_on_a_wave", "tree_on_the_town", "resample"],
    ["drag_the_mix", "cart_on_a_circle", "two_samples", "bias_and_variance"],
    ["drag_the_price", "formula_against_simulation", "forest_on_the_circle", "boosting_rounds"],
]

FLOOR = """
import ipywidgets
slider, label = ipywidgets.IntSlider(0, 0, 15, description="label"), ipywidgets.Label("0")
slider.observe(lambda change: setattr(label, "value", str(change.new)), "value")
ipywidgets.VBox([slider, label])
"""

# It refits only the one forest that the sliders name. The rest of the plot's curves, which
# would take many more fits, are handed to it ready made.
PREPARE_INTERACT = """
%matplotlib inline
import functools, random, ipywidgets
from forestlab.widgets import forest_sliders, frames, models
forest_sliders.town = functools.cache(forest_sliders.town)
curves = frames.Frames(forest_sliders.ForestOnTheTown)
for size in forest_sliders.SIZES:
    list(curves.compute((10, size), 60))

def refit(max_depth, n_estimators):
    scene = forest_sliders.ForestOnTheTown(curves.scene.code)
    random.seed(0)
    forest = RandomForestRegressor(n_estimators=n_estimators, max_depth=max_depth)
    errors = models.errors(models.fitted(forest, scene.train), scene.train, scene.test)
    known = curves.scene.known | {(max_depth, n_estimators): errors}
    by_depth = [known[depth, n_estimators] for depth in models.DEPTHS]
    sizes = [size for size in forest_sliders.SIZES if size <= n_estimators]
    by_size = {size: known[max_depth, size] for size in sizes}
    scene.draw((max_depth, n_estimators, curves.scene.lone, by_depth, by_size))
    display(scene.figure)
"""
INTERACT = """
depth = ipywidgets.IntSlider(1, 1, 10)
trees = ipywidgets.SelectionSlider(options=forest_sliders.SIZES, value=5)
ipywidgets.interact(refit, max_depth=depth, n_estimators=trees);
"""

Steps = dict[str, list[float]]  # milliseconds, by the name of the control


@contextmanager
def jupyterlab() -> Iterator[Lab]:
    if not (chromium := shutil.which("chromium")):
        sys.exit("This benchmark needs Chromium: no `chromium` was found on PATH.")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        command = [sys.executable, "-m", "forestlab", "start", Path(scratch, "work")]
        with serving(command, Path(scratch)) as server:
            browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
            yield Lab(browser.new_page(viewport=LAPTOP), server)
            browser.close()


class Bench:
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        lab.open_cells("")
        self.timer = lab.page.evaluate_handle((HERE / "sliders.js").read_text())

    def run(self, source: str) -> None:
        self.lab.write(0, source)
        self.lab.run_cell(0)

    def restart(self) -> None:
        self.lab.page.evaluate(f"({NOTEBOOK}).sessionContext.restartKernel()")

    def measure(self, source: str, look: int = LOOK) -> tuple[float, Steps]:
        """The time to the first picture, and the steps of each control."""
        self.lab.command("notebook:clear-all-cell-outputs")
        self.lab.write(0, source)
        return self.timer.evaluate("(timer, look) => timer(look)", look)

    def fresh_kernel(self) -> float:
        """Measure the floor, and leave a new kernel that holds the reference answers."""
        self.restart()
        floor = median(self.measure(FLOOR, look=500)[1]["label"])
        self.restart()
        answers = [reference.source(piece) for lesson in LESSONS for piece in lesson.pieces]
        self.run("\n".join(["from forestlab import widgets", *answers]))
        self.lab.page.wait_for_timeout(LOOK)
        load = f", load {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""
        print(f"{f'floor: a slider moves a label{load}':58}{floor:8.0f}", flush=True)
        return floor

    def row(self, name: str, floor: float, source: str = "", look: int = LOOK) -> dict[str, float]:
        first, controls = self.measure(source or f"widgets.{name}()", look)
        for control, steps in controls.items():
            times = f"{first:8.0f}{median(steps):8.0f}{max(steps):8.0f}"
            print(f"{name:30}{control:20}{times}{median(steps) / floor:8.1f}x", flush=True)
        return {control: median(steps) for control, steps in controls.items()}


def main(kernels: Sequence[Sequence[str]] = KERNELS) -> None:
    print(f"Milliseconds. Each drag starts {LOOK / 1000:g} s after the picture before it.")
    print(f"{'widget':30}{'control':20}{'first':>8}{'median':>8}{'worst':>8}{'/ floor':>9}")
    with jupyterlab() as lab:
        bench = Bench(lab)
        floor = bench.fresh_kernel()
        ours = bench.row(FOREST, floor)
        bench.run(PREPARE_INTERACT)
        theirs = bench.row("interact", floor, INTERACT, look=500)
        for names in kernels:
            floor = bench.fresh_kernel()
            for name in names:
                bench.row(name, floor)
    for control, goal in GOALS.items():
        gain = theirs[control] / ours[control]
        print(f"{FOREST}, {control}: {gain:.1f}x as fast as interact (goal: {goal}x at least)")
