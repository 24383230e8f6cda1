"""The ipywidgets behind a scene's sliders and buttons."""

from collections.abc import Callable
from typing import Any

import ipywidgets

from forestlab.widgets.engine.scene import Button, Slider


class SliderControl(ipywidgets.SelectionSlider):
    def __init__(self, slider: Slider, changed: Callable[[], None]) -> None:
        super().__init__(
            description=slider.name,
            options=[(label(value), value) for value in slider.values],
            value=slider.start,
            style={"description_width": "initial"},
            layout={"width": "400px"},
        )
        self.observe(lambda _: changed(), "value")


class ButtonControl(ipywidgets.Button):
    def __init__(self, button: Button, changed: Callable[[], None]) -> None:
        super().__init__(description=button.name, button_style="primary")
        self.value, self._changed = button.start, changed
        self.on_click(self._count)

    def _count(self, _: ipywidgets.Button) -> None:
        self.value += 1
        self._changed()


def label(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def control_for(control: Slider | Button, changed: Callable[[], None]) -> Any:
    if isinstance(control, Slider):
        return SliderControl(control, changed)
    return ButtonControl(control, changed)
