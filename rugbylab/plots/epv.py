"""Figures for expected possession value."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, QuadMesh
from matplotlib.patches import Rectangle

from rugbylab._core.checks import listing
from rugbylab.epv import EPV, ValueSurface, Zones, layout
from rugbylab.epv.tables import LENGTH, WIDTH
from rugbylab.epv.zones import BACK
from rugbylab.plots.pitch import pitch
from rugbylab.plots.theme import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    SEQUENTIAL,
    axes_or_new,
    height_for,
    label_rows,
    plain,
)

VALUE_LABEL = "Expected points"
MOST_ROWS = 40
MOST_POINTS = 20_000


def cell_values(values: pd.Series, zones: Zones) -> np.ndarray:
    """Spread values by zone over a layout's cells, as a picture: x runs across.

    ``values`` has a value for each zone of the layout ``zones``.
    """
    strangers = values.index.difference(zones.labels, sort=False)
    if len(strangers):
        raise ValueError(
            f"The layout has no zone {listing(strangers)}. Draw values on the layout "
            "that they came from."
        )
    by_cell = values.reindex(np.ravel(zones.cells)).to_numpy(dtype=float)
    return by_cell.reshape(np.shape(zones.cells)).T


def zone_borders(zones: Zones) -> list:
    """List the line segments of the layout ``zones`` that divide one from another."""
    x, y, cells = zones.x_edges, zones.y_edges, np.asarray(zones.cells)
    across = np.argwhere(cells[1:] != cells[:-1])
    along = np.argwhere(cells[:, 1:] != cells[:, :-1])
    return [[(x[r + 1], y[c]), (x[r + 1], y[c + 1])] for r, c in across] + [
        [(x[r], y[c + 1]), (x[r + 1], y[c + 1])] for r, c in along
    ]


def shade_zones(
    values: pd.Series,
    zones: Zones,
    ax: Axes,
    limits: tuple[float, float],
    colours: str = SEQUENTIAL,
) -> QuadMesh:
    """Colour each zone. One without a value is left hatched.

    ``values`` has a value for each zone of the layout ``zones``. ``limits`` are the
    ends of the scale, and ``colours`` names a colour map. ``ax`` is the axes to draw
    on.
    """
    x, y = zones.x_edges, zones.y_edges
    empty = Rectangle((x[0], y[0]), np.ptp(x), np.ptp(y), hatch="////", zorder=0)
    empty.set(facecolor="white", edgecolor=GREY, linewidth=0)
    ax.add_patch(empty)
    low, high = limits
    return ax.pcolormesh(
        x, y, cell_values(values, zones), cmap=colours, vmin=low, vmax=high
    )


def outline_zones(zones: Zones, ax: Axes, colour: str = "white") -> LineCollection:
    """Draw the borders of the layout ``zones`` on the axes ``ax``, in ``colour``."""
    width = 0.9 if len(zones) < 100 else 0.3
    borders = LineCollection(zone_borders(zones), colors=colour, lw=width, zorder=1.6)
    ax.add_collection(borders)
    return borders


def zone_middles(zones: Zones) -> pd.DataFrame:
    """Find a point to write on, inside each patch of the layout ``zones``."""
    x, y, cells = zones.x_edges, zones.y_edges, np.asarray(zones.cells)
    middles = []
    for r, row in enumerate(cells):
        cuts = [0, *np.flatnonzero(row[1:] != row[:-1]) + 1, len(row)]
        for start, end in pairwise(cuts):
            middles.append((row[start], (x[r] + x[r + 1]) / 2, (y[start] + y[end]) / 2))
    return pd.DataFrame(middles, columns=["zone", "x", "y"])


def zone_map(
    values: pd.Series,
    zones: str | Zones,
    ax: Axes | None = None,
    *,
    label: str = VALUE_LABEL,
) -> Axes:
    """Draw a value for each zone on the pitch, with a colour bar.

    ``values`` has a value for each zone of the layout ``zones``. ``label`` names the
    colour bar, and ``ax`` is the axes to draw on.
    """
    zones = layout(zones)
    ax = pitch(zones.code, axes_or_new(ax, (8, 4.3)), lines=False)
    mesh = shade_zones(values, zones, ax, _shared_scale([values]))
    outline_zones(zones, ax)
    ax.figure.colorbar(mesh, ax=ax, label=label, shrink=0.85)
    _say_if_assumed(zones, ax)
    return ax


def surface_map(surface: ValueSurface, ax: Axes | None = None) -> Axes:
    """Draw a fitted `ValueSurface` on the pitch, with a colour bar.

    It covers the stretch of the pitch where there were plays.

    ``surface`` is the fitted model, and ``ax`` is the axes to draw on.
    """
    code = "league" if surface.width <= WIDTH else "union"
    ax = pitch(code, axes_or_new(ax, (8, 4.3)), lines=False)
    first, last = surface.plays_["x"].agg(["min", "max"])
    along = np.linspace(max(first - 1, BACK), min(last + 1, LENGTH), 111)
    x, y = np.meshgrid(along, np.linspace(0, surface.width, 35))
    places = pd.DataFrame({"x": x.ravel(), "y": y.ravel()})
    values = surface.predict(places).to_numpy().reshape(x.shape)
    bands = ax.contourf(x, y, values, levels=12, cmap=SEQUENTIAL)
    ax.figure.colorbar(bands, ax=ax, label=VALUE_LABEL, shrink=0.85)
    return ax


def ratings(
    table: pd.DataFrame,
    ax: Axes | None = None,
    *,
    label: str = "Points added",
    most: int = MOST_ROWS,
) -> Axes:
    """Draw a table of ratings, each with its 95% interval and its raw mean.

    ``table`` is from `shrunken_means`, `rate_players` or `rate_actions`, or is one
    side of `rate_teams`. One of more than ``most`` rows is cut to its top and bottom.

    ``label`` says what was rated, and ``ax`` is the axes to draw on.
    """
    half, is_cut = most // 2, len(table) > most
    shown = pd.concat([table.head(half), table.tail(half)]) if is_cut else table
    ax, rows = axes_or_new(ax, (7, height_for(len(shown)) + 0.3)), np.arange(len(shown))
    ax.axvline(0, color=INK, linewidth=0.8)
    ax.hlines(rows, shown["lower"], shown["upper"], color=GREY, linewidth=3)
    ax.plot(shown["raw"], rows, "x", color=ORANGE, label="Raw")
    ax.plot(shown["rating"], rows, "o", color=BLUE, label="Rating")
    label_rows(ax, shown.index.to_frame().astype(str).agg(", ".join, axis=1))
    cut = f"\nThe top and bottom {half} of {len(table)}" * is_cut
    ax.set_xlabel(f"{label}, with 95% interval{cut}")
    ax.legend(ncols=2, loc="lower right", bbox_to_anchor=(1, 1), borderpad=0)
    return ax


def zone_maps(models: Mapping[str, EPV], ax: Any = None) -> np.ndarray:
    """Draw several fitted models on one scale (the paper's Figure 2).

    ``models`` maps each panel's title to its fitted `EPV`. ``ax`` is an array of axes
    to draw on.
    """
    axes = small_multiples(len(models), 3, ax)
    scale = _shared_scale([model.values_ for model in models.values()])
    for panel, (name, model) in zip(axes, models.items(), strict=True):
        if model.zones_ is None:
            raise ValueError(f"{name} has no layout to draw. Use zone_map with one.")
        pitch(model.zones_.code, panel, ticks=False, lines=False).set_title(plain(name))
        mesh = shade_zones(model.values_, model.zones_, panel, scale)
        outline_zones(model.zones_, panel)
        if model.zones_.assumed:
            panel.set_xlabel(f"{model.zones_.assumed} assumed", size=9)
    axes[0].figure.colorbar(mesh, ax=list(axes), label=VALUE_LABEL, shrink=0.8)
    return axes


def small_multiples(count: int, across: int, ax: Any = None) -> np.ndarray:
    """Return the caller's axes, or enough new ones for this many small pitches.

    ``count`` is the number of pitches, ``across`` is the most in a row, and ``ax`` is
    the caller's axes or None.
    """
    if ax is not None:
        return np.ravel(ax)[:count]
    import matplotlib.pyplot as plt

    across = min(across, count)
    down = -(-count // across)
    height = 0.3 + down * (0.45 + 4.7 / across)
    figure = plt.figure(figsize=(9.5, height), layout="constrained")
    return np.array([figure.add_subplot(down, across, n + 1) for n in range(count)])


def zone_numbers(zones: str | Zones, ax: Axes | None = None) -> Axes:
    """Write each zone's label on the pitch (the paper's Figure 4).

    ``zones`` is a layout or its name, and ``ax`` is the axes to draw on.
    """
    zones = layout(zones)
    ax = pitch(zones.code, ax, lines=False)
    outline_zones(zones, ax, BLUE).set_linewidth(1.5)
    write_zone_labels(zones, ax)
    _say_if_assumed(zones, ax)
    return ax


def write_zone_labels(zones: Zones, ax: Axes) -> None:
    """Write the labels of the layout ``zones`` on a pitch already drawn in ``ax``."""
    box = {"facecolor": "white", "pad": 0.5, "linewidth": 0}
    style = {"ha": "center", "va": "center", "size": 8.5, "color": INK, "bbox": box}
    for zone, x, y in zone_middles(zones).itertuples(index=False):
        x = x or 5  # a label on the try line would be lost among the posts
        ax.text(x, y, plain(zone), fontdict=style)


def possession_path(plays: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw where each play of one set began, numbered in order.

    ``plays`` holds that set's rows, and ``ax`` is the axes to draw on.
    """
    ax = pitch(ax=ax)
    ax.plot(plays["x"], plays["y"], "o-", color=BLUE, markersize=15)
    for number, (x, y) in enumerate(zip(plays["x"], plays["y"], strict=True), 1):
        ax.text(x, y, str(number), color="white", ha="center", va="center_baseline")
    return ax


def play_locations(
    plays: pd.DataFrame, ax: Axes | None = None, *, code: str = "league"
) -> Axes:
    """Draw the plays, picking out those that scored, as a check on the coordinates.

    They should fill the pitch, with the scores near the right-hand try line. ``code``
    is the pitch to draw: ``"league"`` or ``"union"``.

    ``plays`` needs ``x``, ``y`` and ``reward``. ``ax`` is the axes to draw on.
    """
    ax = pitch(code, ax)
    some = plays.iloc[:: -(-len(plays) // MOST_POINTS)]
    scored = some[some["reward"] > 0]
    ax.plot(some["x"], some["y"], ".", color=BLUE, alpha=0.25, ms=3, label="A play")
    ax.plot(scored["x"], scored["y"], "o", color=ORANGE, mec=INK, ms=4, label="A score")
    ax.set_xlim(min(-11, plays["x"].min() - 2), max(111, plays["x"].max() + 2))
    ax.set_ylim(min(-1, plays["y"].min() - 2), max(71, plays["y"].max() + 2))
    ax.legend(ncols=2, loc="lower right", bbox_to_anchor=(1, 1), borderpad=0)
    return ax


def value_intervals(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the values of ``EPV.intervals`` with their 95% intervals.

    ``table`` is what that method returned, and ``ax`` is the axes to draw on.
    """
    shown = table[table["visits"].rank(method="first", ascending=False) <= MOST_ROWS]
    ax = axes_or_new(ax, (7, height_for(len(shown))))
    rows = np.arange(len(shown))
    ax.hlines(rows, shown["lower"], shown["upper"], color=GREY, linewidth=3)
    ax.plot(shown["value"], rows, "o", color=BLUE)
    names = shown.index.to_frame().astype(str)  # several columns, if values are crossed
    label_rows(ax, names.agg(", ".join, axis=1))
    ax.set_xlabel(f"{VALUE_LABEL}, with 95% interval")
    ax.set_ylabel(plain(" and ".join(map(str, names))).capitalize())
    if len(shown) < len(table):
        ax.set_title(f"The {MOST_ROWS} most visited of {len(table)}")
    return ax


def _shared_scale(all_values: list[pd.Series]) -> tuple[float, float]:
    values = np.concatenate([values.dropna() for values in all_values])
    return float(values.min(initial=0)), float(values.max(initial=0)) or 1.0


def _say_if_assumed(zones: Zones, ax: Axes) -> None:
    if zones.assumed:
        ax.set_title(f"{zones.assumed} assumed", loc="right", size=9)
