"""The controls of an explorer. Each has a ``value`` and a ``description``."""

from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets as widgets
import traitlets

Options = Sequence[Any] | Mapping[str, Any]

WHOLE_LABEL = {"description_width": "initial"}


def slider(
    label: str, low: float, high: float, value: float, step: float = 1
) -> widgets.Widget:
    """Make a slider. It gives whole numbers if all four numbers are integers."""
    is_whole = all(isinstance(number, int) for number in (low, high, value, step))
    decimals = len(f"{step:g}".partition(".")[2])
    return (widgets.IntSlider if is_whole else widgets.FloatSlider)(
        value=value,
        min=low,
        max=high,
        step=step,
        readout_format=",d" if is_whole else f".{decimals}f",
        **_sliding(label),
    )


def steps(label: str, options: Options, value: Any) -> widgets.Widget:
    """Make a slider that stops at given values, such as 1, 10, 100 and 1,000."""
    return widgets.SelectionSlider(options=options, value=value, **_sliding(label))


def choice(label: str, options: Options, value: Any) -> widgets.Widget:
    """Make a drop-down list. A dict of options maps what is shown to what is meant."""
    return widgets.Dropdown(options=options, value=value, **_fitted(label))


def tick(label: str, value: bool = False) -> widgets.Widget:
    """Make one tick box."""
    return widgets.Checkbox(value=value, indent=False, **_fitted(label))


class TickBoxes(widgets.HBox):
    """A row of tick boxes. Its value is a tuple of the options that are ticked."""

    value = traitlets.Tuple()

    def __init__(
        self, label: str, options: Sequence[str], value: Sequence[str]
    ) -> None:
        self.description = label
        self.boxes = {option: tick(option, option in value) for option in options}
        super().__init__(
            [
                widgets.Label(label, layout={"margin": "2px 14px 2px 2px"}),
                *self.boxes.values(),
            ],
            layout={"flex_flow": "row wrap", "width": "100%"},
        )
        for box in self.boxes.values():
            box.observe(self._read, "value")
        self._read()

    def _read(self, change: Any = None) -> None:
        self.value = tuple(option for option, box in self.boxes.items() if box.value)


class Button(widgets.Button):
    """A button. Its value is the number of times that it has been pressed."""

    value = traitlets.Int(0)

    def __init__(self, label: str) -> None:
        super().__init__(description=label, layout={"width": "max-content"})
        self.on_click(lambda _: self.set_trait("value", self.value + 1))


def _sliding(label: str) -> dict[str, Any]:
    layout = {"width": f"{270 + 7 * len(label)}px"}
    return {"description": label, "style": WHOLE_LABEL, "layout": layout}


def _fitted(label: str) -> dict[str, Any]:
    layout = {"width": "max-content", "margin": "2px 14px 2px 2px"}
    return {"description": label, "style": WHOLE_LABEL, "layout": layout}


def setting(control: widgets.Widget) -> str:
    """Say where a control stands.

    Examples
    --------
    >>> setting(choice("Team", {"Hull FC": 3}, 3))
    'Team: Hull FC'
    """
    value = getattr(control, "label", control.value)
    if isinstance(control, TickBoxes):
        value = ", ".join(value)
    elif isinstance(control, Button):
        value = f"pressed {value} times"
    elif isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, float):
        value = f"{value:g}"
    return f"{control.description}: {value}"


def moves(control: widgets.Widget) -> list[tuple[widgets.Widget, Any]]:
    """List the moves that take a control to its ends, as (part, new value) pairs."""
    if isinstance(control, TickBoxes):
        boxes = control.boxes.values()
        return [(box, ticked) for ticked in (False, True) for box in boxes]
    if isinstance(control, Button):
        return [(control, control.value + presses) for presses in (1, 2, 3)]
    if isinstance(control, widgets.Checkbox):
        return [(control, not control.value), (control, control.value)]
    if hasattr(control, "options"):
        options = control.options
        values = options.values() if isinstance(options, Mapping) else options
        return [(control, value) for value in values]
    return [(control, control.min), (control, control.max)]
