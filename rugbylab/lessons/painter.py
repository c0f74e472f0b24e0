"""Turn a widget's figure into a picture quickly, by not redrawing its axes."""

import io
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image


class Painter:
    """Paints one figure many times.

    Ticks and axis labels take most of matplotlib's time and seldom change. They
    are kept as a backdrop, and only what is inside each axes is painted afresh. An
    axis that a control rescales can join in, by ``ax.xaxis.set_animated(True)``.
    """

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.canvas = FigureCanvasAgg(figure)
        figure.draw_without_rendering()  # lay it out once, so that nothing jumps
        figure.set_layout_engine("none")
        self._frame: list[Any] | None = None

    def paint(self) -> np.ndarray:
        """Return the figure as it now is, in rows of RGB pixels."""
        contents = [
            artist
            for ax in self.figure.axes
            if ax.get_visible()
            for artist in _inside(ax)
        ]
        if self._frame != _frame_of(self.figure):
            self._paint_backdrop(contents)
        self.canvas.restore_region(self._backdrop)
        for artist in contents:
            self.figure.draw_artist(artist)
        rgba = np.asarray(self.canvas.buffer_rgba())
        return np.dstack([rgba[..., k] for k in range(3)])  # quicker than one slice

    def _paint_backdrop(self, contents: list[Artist]) -> None:
        _reveal(contents, False)
        self.canvas.draw()
        _reveal(contents, True)
        self._backdrop = self.canvas.copy_from_bbox(self.figure.bbox)
        self._frame = _frame_of(self.figure)


def _reveal(contents: list[Artist], shown: bool) -> None:
    for artist in contents:
        if isinstance(artist, Text) and artist not in getattr(artist.axes, "texts", []):
            artist.set_alpha(float(shown))  # a hidden title would lose its place
        else:
            artist.set_visible(shown)


def _inside(ax: Axes) -> list[Artist]:
    """List what is drawn on an axes, from the back to the front."""
    frame: list[Artist] = [ax.patch, *_fixed_axes(ax)]
    if not (ax.axison and ax.get_frame_on()):
        frame += ax.spines.values()
    inside = [a for a in ax.get_children() if a.get_visible() and a not in frame]
    return sorted(inside, key=Artist.get_zorder)


def _fixed_axes(ax: Axes) -> list[Axis]:
    return [axis for axis in (ax.xaxis, ax.yaxis) if not axis.get_animated()]


def _frame_of(figure: Figure) -> list[Any]:
    """Describe everything in the backdrop, to tell when it needs painting again."""
    axes = [
        (
            tuple(axis.get_view_interval()),
            axis.get_label_text(),
            axis.get_major_locator(),
            axis.get_major_formatter(),
        )
        for ax in figure.axes
        for axis in _fixed_axes(ax)
    ]
    shown = [ax.get_visible() for ax in figure.axes]
    return [
        shown,
        axes,
        list(figure.legends),
        [text.get_text() for text in figure.texts],
    ]


def to_png(pixels: np.ndarray) -> bytes:
    """Encode a picture, for speed rather than size."""
    png = io.BytesIO()
    Image.fromarray(pixels).save(png, "png", compress_level=1)
    return png.getvalue()
