"""The sliders, in JupyterLab."""

import re
from pathlib import Path

import nbformat

SOLUTIONS = Path(__file__).parents[2] / "solutions" / "unit1"
STUB = "def variance(values):\n    raise NotImplementedError"


def answers():
    """The definitions that a learner has by the time they reach the forest's sliders."""
    definitions = [
        cell.source
        for path in sorted(SOLUTIONS.glob("*.ipynb"))
        for cell in nbformat.read(path, as_version=4).cells
        if cell.source.startswith((f"def {cell.id}(", f"class {cell.id}:"))
    ]
    return "\n".join(["import random", *definitions])


def forest_errors(lab, depth, trees):
    summary = lab.summary(f"max_depth {depth}, n_estimators {trees}.")
    train, test = re.search(r"Forest: train RMSE (\S+), test RMSE (\S+)\. ", summary).groups()
    return float(train), float(test)


def test_dragging_the_forest_sliders_changes_the_rmse(lab):
    lab.open_cells(answers(), "from forestlab import widgets\nwidgets.forest_on_the_town()")
    lab.run_cell(0)
    lab.run_cell(1)
    shallow_train, _ = forest_errors(lab, 1, 5)

    lab.drag("max_depth", 1)
    deep_train, few_test = forest_errors(lab, 10, 5)
    assert deep_train < shallow_train

    lab.drag("n_estimators", 1)
    _, many_test = forest_errors(lab, 10, 50)
    assert many_test < few_test


def test_frames_sent_ahead_need_no_kernel_and_go_when_the_code_changes(lab):
    show = "from forestlab import widgets\nwidgets.drag_a_value()"
    lab.open_cells("from statistics import pvariance as variance", show, "variance = max")
    lab.run_cell(0)
    lab.run_cell(1)
    lab.page.wait_for_function("document.querySelectorAll('template[data-holds]').length > 8")
    lab.select(1)
    lab.slider("last value").get_by_role("slider").focus()
    shown_at_once = """async () => {
        const keys = { key: "ArrowRight", bubbles: true }
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", keys))
        await null
        return document.querySelector(".forestlab-picture img").alt
    }"""
    assert "and 13.5 have" in lab.page.evaluate(shown_at_once)

    lab.run_cell(2)
    lab.summary("variance is 13.50")
    lab.press("last value", "ArrowRight")
    assert "variance is 14.00" in lab.summary("and 14 have")


def test_a_waiting_slider_follows_the_answer_and_the_keyboard(lab):
    show = "from forestlab import widgets\nwidgets.drag_a_value()"
    lab.open_cells(STUB, show, "from statistics import pvariance as variance")
    lab.run_cell(0)
    lab.run_cell(1)
    lab.page.get_by_text("Waiting for").wait_for()

    lab.run_cell(2)
    assert "variance is 2.47" in lab.summary("and 13 have")

    lab.press("last value", "ArrowRight")
    assert "variance is 2.98" in lab.summary("and 13.5 have")


def test_slow_code_shows_its_progress_and_stops_at_the_toolbars_button(lab):
    slow = """import statistics
from forestlab.widgets.unit1.variance_slider import OTHERS, VALUES, DragAValue, show
class OneAtATime(DragAValue):  # the real one tries every value for its first picture
    variances = [statistics.pvariance([*OTHERS, last]) for last in VALUES]
    def compute(self, last):
        self.code.variance([*OTHERS, last])
        return super().compute(last)
def variance(values):
    while list(values) == [10, 9, 11, 8, 10, 13.5]:
        pass
    return statistics.pvariance(values)
show(OneAtATime)"""
    lab.open_cells(slow)
    lab.run_cell(0)
    lab.summary("and 13 have")
    lab.press("last value", "ArrowRight")
    lab.page.get_by_text(re.compile(r"[5-9] s, mostly in variance")).wait_for()
    lab.page.get_by_role("button", name="Interrupt the kernel").click()
    lab.page.get_by_text("You stopped it").wait_for()
    lab.press("last value", "ArrowRight")
    lab.summary("and 14 have")
