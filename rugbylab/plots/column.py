"""Fit a figure to one narrow column, which suits both a journal and a phone."""

import io
import re
import textwrap
from pathlib import Path
from typing import cast

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from rugbylab._core.saving import write_new

# Drawn 4.6 inches wide and printed at 90 mm, the theme's 11-point text is 8.5 points.
INCHES, PRINTED_MM, DPI = 4.6, 90, 300
NAME_LETTERS, LEGEND_LETTERS, MOST_LINES = 20, 44, 3
LINE_INCHES, LETTER_INCHES = 0.19, 0.095

Drawn = Axes | NDArray[np.object_]


def save_figure(drawn: Drawn, path: str | Path, *, simulated: bool = False) -> Path:
    """Save a plot as a PNG 90 mm wide at 300 dpi, which is a journal's single column.

    Parameters
    ----------
    drawn : Axes or array of Axes
        What a plot function returned. Its figure is resized, and long labels wrap.
    path : str or Path
        No file is replaced: if figure.png exists, this writes "figure (2).png".
    simulated : bool
        Whether to print "Simulated data" under the figure.
    """
    return write_new(path, ".png", column_png(figure_of(drawn), simulated))


def figure_of(drawn: Drawn) -> Figure:
    """Give the figure of an axes, or of an array of them."""
    return np.asarray(drawn, dtype=object).flat[0].figure


def column_png(figure: Figure, simulated: bool) -> bytes:
    """Fit a figure to the column, and draw it."""
    fit_to_column(figure)
    (bottom, top), png = figure.get_tightbbox().padded(0.05).intervaly, io.BytesIO()
    if simulated:
        bottom -= LINE_INCHES
        y = (bottom + 0.05) / figure.get_figheight()
        figure.text(0.99, y, "Simulated data", size=9, style="italic", ha="right")
    figure.savefig(
        png,
        format="png",
        dpi=np.ceil(PRINTED_MM / 25.4 * DPI) / INCHES + 1e-6,
        bbox_inches=Bbox([[0, bottom], [INCHES, top]]),
        pil_kwargs={"dpi": (DPI, DPI)},
    )
    return png.getvalue()


def fit_to_column(figure: Figure) -> None:
    """Narrow a figure, wrap its words, and make it as tall as they then need."""
    height = figure.get_figheight()
    if is_to_scale := any(ax.get_aspect() != "auto" for ax in figure.axes):
        height = min(height, height * INCHES / figure.get_figwidth() + 0.6)
    for ax in figure.axes:
        _wrap_names(ax.yaxis, NAME_LETTERS)
    height += max(map(_fit_names_below, figure.axes), default=0)
    for heading in _headings(figure):
        heading.set(text=_spaced(heading.get_text()), wrap=True)
    figure.set_size_inches(INCHES, height)
    for legend in figure.findobj(Legend):
        if legend.get_window_extent().width > 0.6 * figure.bbox.width:
            _move_above(legend, figure)
    figure.set_layout_engine(layout := ConstrainedLayoutEngine(compress=is_to_scale))
    layout.execute(figure)
    if lacking := sum(map(_height_lacking, figure.axes)):
        figure.set_figheight(figure.get_figheight() + lacking)
        layout.execute(figure)
    # With any engine left, even "none", saving would draw the figure twice.
    with rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)


def _headings(figure: Figure) -> list[Text]:
    """Give the titles and axis labels. Words placed among the data stay as they are."""
    headings = list(figure.texts)
    for ax in figure.axes:
        own = [part for part in ax.get_children() if isinstance(part, Text)]
        headings += [words for words in own if words not in ax.texts]
        headings += [ax.xaxis.label, ax.yaxis.label]
    return headings


def _spaced(name: str) -> str:
    """Turn underscores into spaces, except in maths, where they make subscripts."""
    return name if re.search(r"(?<!\\)\$", name) else name.replace("_", " ")


def _names(axis: Axis) -> list[Text]:
    """Give an axis's tick labels, if they are names and not a scale of numbers."""
    labels = axis.get_ticklabels()
    is_name = (re.search(r"[^\W\d]", t.get_text()) for t in labels)
    return labels if axis.get_scale() == "linear" and any(is_name) else []


def _wrapped(name: str, letters: int, most_lines: int = MOST_LINES) -> str:
    """Wrap a name. One that is too long loses its middle, since ends tell names apart.

    Examples
    --------
    >>> _wrapped("kicks_from_hand", 10)
    'kicks from\\nhand'
    """
    name = " ".join(_spaced(name).split())
    lines = textwrap.wrap(name, letters)
    if len(lines) > (most_lines := min(most_lines, MOST_LINES)):
        lines = [*lines[: most_lines - 1], "…" + name[1 - letters :]]
    return "\n".join(lines)


def _wrap_names(axis: Axis, letters: int, most_lines: int = MOST_LINES) -> None:
    names = [_wrapped(t.get_text(), letters, most_lines) for t in _names(axis)]
    if names:
        axis.set_ticks(axis.get_ticklocs(), names)


def _height_lacking(ax: Axes) -> float:
    """Give the inches that an axes lacks for each of its named rows to stand clear."""
    names = _names(ax.yaxis)
    if len(names) < 2:
        return 0
    rows = ax.transData.transform([(0, y) for y in ax.get_yticks()])[:, 1]
    heights = np.array([name.get_window_extent().height for name in names])
    needed = (heights[1:] + heights[:-1]) / 2 + 4  # pixels, from one row to the next
    stretch = np.max(needed / np.abs(np.diff(rows)).clip(1))
    return max(0, stretch - 1) * ax.bbox.height / ax.figure.dpi


def _fit_names_below(ax: Axes) -> float:
    """Wrap the names under an axes, or stand them on end. Give the height it takes."""
    names = [_spaced(label.get_text()) for label in _names(ax.xaxis)]
    if not names:
        return 0
    margin = max((t.get_window_extent().width for t in _names(ax.yaxis)), default=40)
    n_panels = spec.get_gridspec().ncols if (spec := ax.get_subplotspec()) else 1
    inches = (INCHES - 0.6 - margin / ax.figure.dpi) / n_panels / len(names)
    letters = int(inches / LETTER_INCHES)
    is_upright = any(
        max(map(len, name.split()), default=0) > letters
        or len(name) > MOST_LINES * letters
        for name in names
    )
    if is_upright:
        _wrap_names(ax.xaxis, NAME_LETTERS, max(1, int(inches / LINE_INCHES)))
    else:
        _wrap_names(ax.xaxis, letters)
    for label in _names(ax.xaxis):
        label.set(rotation=90 * is_upright, ha="center", rotation_mode="default")
    return max(t.get_window_extent().height for t in _names(ax.xaxis)) / ax.figure.dpi


def _move_above(legend: Legend, figure: Figure) -> None:
    """Put a wide legend above the axes, in as many columns as there is room for."""
    names = [_wrapped(text.get_text(), LEGEND_LETTERS) for text in legend.texts]
    n_columns = max(1, (LEGEND_LETTERS + 8) // (max(map(len, names)) + 7))
    moved = figure.legend(
        cast(list[Artist], legend.legend_handles),
        names,
        title=legend.get_title().get_text(),
        loc="outside upper left",
        ncols=n_columns,
    )
    if legend.axes:  # it needs room of its own, which a figure's legend already had
        extra = moved.get_window_extent().height / figure.dpi
        figure.set_figheight(figure.get_figheight() + extra)
    legend.remove()
