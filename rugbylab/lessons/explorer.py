"""The scaffold of every widget: controls, one figure that is reused, and a readout."""

import html
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from rugbylab.lessons.controls import setting
from rugbylab.lessons.live import close_all, live_box, show_live, still_caption
from rugbylab.lessons.painter import Painter, to_png
from rugbylab.plots.theme import use_theme

# Jupyter never frees a widget, so older copies of each become still pictures.
LIVE_COPIES = 4
_on_show: dict[str, list["Explorer"]] = defaultdict(list)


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
        self.picture = widgets.Image(format="png")
        self.readout = widgets.HTML()
        row = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        self.view = live_box([row, self.picture, self.readout])
        self._is_shown = False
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
        if self._is_shown:
            settings = "; ".join(setting(control) for control in self.controls.values())
            self._show_still(
                f"{self.text}\n▶ A still picture, as you left it ({settings})."
            )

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

    def _show_still(self, caption: str) -> None:
        """Show or update the picture and caption, which a saved notebook keeps."""
        outputs = [
            {"image/png": bytes(self.picture.value), "text/plain": self.description},
            still_caption(f"{caption} Run the cell for its controls."),
        ]
        for number, output in enumerate(outputs):
            display(
                output,
                raw=True,
                metadata={"image/png": {"alt": self.description}}
                if number == 0
                else {},
                display_id=f"{self.view.model_id}-{number}",
                update=self._is_shown,
            )

    def _ipython_display_(self) -> None:
        """Show the live widget, and behind it a still picture that follows it."""
        copies = _on_show[self.description]
        if self not in copies:
            copies.append(self)
        if len(copies) > LIVE_COPIES:
            copies.pop(0).close()
        show_live(self.view)
        # No readout until the first move, as it could give away the prediction.
        self._is_shown = False
        self._show_still("▶ A still picture.")
        self._is_shown = True

    def close(self) -> None:
        """Free the widgets and the figure. Jupyter keeps old outputs alive."""
        close_all(self.view)
        vars(self).clear()
