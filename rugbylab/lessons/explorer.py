"""The scaffold of every widget: controls, one figure that is reused, and a readout."""

import html
import re
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from rugbylab.lessons.painter import Painter, to_png, with_caption
from rugbylab.plots.theme import use_theme

# The explorer now on show for each widget, so that rerunning a cell frees the old one.
_on_show: dict[tuple[str, str], "Explorer"] = {}


def panels(count: int = 1, height: float = 3.6, **options: Any) -> tuple[Figure, Any]:
    """Make a widget's figure and its axes, side by side, as ``plt.subplots`` would.

    pyplot is not told about it, so it never turns up under another cell.
    """
    use_theme()
    figure = Figure((9, height), layout="constrained")
    return figure, figure.subplots(ncols=count, **options)


def set_heights(bars: BarContainer, heights: Iterable[float]) -> None:
    """Give each upright bar its new height."""
    for bar, height in zip(bars, heights, strict=True):
        bar.set_height(height)


class Explorer:
    """A figure that follows its controls.

    Parameters
    ----------
    figure : Figure
        From `panels`, with its artists already made.
    update : function
        Takes each control's value by name, changes the artists, and returns the
        readout as plain text. Moves are quickest if axis limits stay as they are.
    description : str
        What the picture shows, for readers who can't see it.
    **controls
        From `rugbylab.lessons.controls`.
    """

    def __init__(
        self,
        figure: Figure,
        update: Callable[..., str],
        description: str,
        **controls: widgets.Widget,
    ) -> None:
        self.description, self.controls, self._update = description, controls, update
        self.text = self._readout()
        self.painter = Painter(figure)
        fit = {"max_width": "100%", "align_self": "flex-start"}
        self.picture = widgets.Image(format="png", layout=fit)
        self.readout = widgets.HTML()
        row = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        self.view = widgets.VBox([row, self.picture, self.readout])
        self._present()
        for control in controls.values():
            control.observe(self._move, "value")

    @property
    def values(self) -> dict[str, Any]:
        """The value of each control."""
        return {name: control.value for name, control in self.controls.items()}

    def _readout(self) -> str:
        # Python prints a hyphen for a minus sign, which is easy to miss.
        return re.sub(r"(?<!\w)-(?=\d)", "−", self._update(**self.values))

    def _move(self, change: Any) -> None:
        try:
            self.text = self._readout()
        except Exception as error:
            # Jupyter hides errors in callbacks, which would leave a stale picture.
            self._write(f"The picture could not be updated: {error}")
            raise
        self._present()

    def _present(self) -> None:
        self.picture.value = to_png(self.painter.paint())
        self._write(self.text)

    def _write(self, text: str) -> None:
        style = "white-space: pre-wrap; line-height: 1.6; max-width: 900px"
        # An Image widget has no alt text, so the description goes here.
        label = html.escape(self.description)
        self.readout.value = (
            f'<div role="figure" aria-label="{label}" style="{style}">'
            f"{html.escape(text)}</div>"
        )

    def still(self) -> bytes:
        """Return a PNG of the figure and readout, to show where no kernel runs."""
        labels = "; ".join(control.description for control in self.controls.values())
        note = f"▶ This is a still picture. Run the cell for its controls: {labels}"
        return to_png(with_caption(self.painter.paint(), f"{self.text}\n{note}"))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Offer Jupyter both the live widget and the still picture."""
        key = (self._update.__qualname__, self.description)
        earlier = _on_show.get(key, self)
        if earlier is not self:
            earlier.close()
        _on_show[key] = self
        bundle = self.view._repr_mimebundle_()
        bundle |= {"image/png": self.still(), "text/plain": self.description}
        return bundle, {"image/png": {"alt": self.description}}

    def close(self) -> None:
        """Free the widgets and the figure. Jupyter keeps old outputs alive."""
        _close(self.view)
        vars(self).clear()


def _close(widget: widgets.Widget) -> None:
    parts = [getattr(widget, "layout", None), getattr(widget, "style", None)]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        _close(part)
    widget.close()
