"""Ways to cut the pitch into zones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing, require_at_most, row_name
from rugbylab._core.columns import name_key
from rugbylab.data.premiership_zones import BANDS, SIDES, zone_name
from rugbylab.epv.tables import LENGTH, WIDTH

BACK = -10  # the dead-ball line behind the team's own try line
MOST_CELLS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Zones:
    """A grid of cells, each labelled with its zone. Cells may share a zone.

    As in the paper, a row runs across the pitch and a column runs along it. A
    point on an inner edge belongs to the cell with the greater x or y, and a point
    on the boundary belongs to the cell that it touches.

    Parameters
    ----------
    x_edges, y_edges : arrays
        The edges of the rows and of the columns, in metres.
    cells : array of shape (rows, columns)
        The zone of each cell.
    assumed : str
        Which edges, if any, are our guess because the source doesn't print them.
    code : "league" or "union"
        The pitch to draw them on.
    """

    x_edges: np.ndarray
    y_edges: np.ndarray
    cells: np.ndarray
    assumed: str = ""
    code: str = "league"

    def __post_init__(self) -> None:
        shape = (len(self.x_edges) - 1, len(self.y_edges) - 1)
        for edges in (self.x_edges, self.y_edges):
            if len(edges) < 2 or not (np.diff(edges) > 0).all():
                raise ValueError(
                    f"Give two or more edges in rising order, not {edges}."
                )
        if np.shape(self.cells) != shape:
            raise ValueError(f"With these edges, cells must have the shape {shape}.")

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        return f"{len(self)} zones" + (self.assumed and f" ({self.assumed} assumed)")

    @cached_property
    def labels(self) -> pd.Index:
        """The zones, from the team's own end forwards."""
        return pd.Index(np.ravel(self.cells), name="zone").unique()

    def locate(self, plays: pd.DataFrame) -> pd.Series:
        """Return the zone of each play, from its ``x`` and ``y``.

        ``plays`` is a table with those two columns, in metres.

        Examples
        --------
        >>> corners = pd.DataFrame({"x": [-10, 0, 100], "y": [0, 0, 68]})
        >>> layout("EPV-77").locate(corners).tolist()
        [1, 8, 77]
        """
        row, column = _strip(plays["x"], self.x_edges), _strip(plays["y"], self.y_edges)
        cell = row * (len(self.y_edges) - 1) + column
        codes = pd.factorize(np.ravel(self.cells))[0][cell]
        zones = pd.Categorical.from_codes(codes, self.labels)
        return pd.Series(zones, plays.index, name="zone")

    def describe(self) -> pd.DataFrame:
        """Say where each zone is: its stretches of x and of y, in metres."""
        places = [np.nonzero(np.asarray(self.cells) == zone) for zone in self.labels]
        return pd.DataFrame(
            [(_spans(r, self.x_edges), _spans(c, self.y_edges)) for r, c in places],
            index=self.labels,
            columns=["x (m)", "y (m)"],
        )


def _strip(position: pd.Series, edges: np.ndarray) -> np.ndarray:
    """Find the row or column of each position. Refuse one that is off the pitch."""
    metres = position.to_numpy(dtype=float)
    is_off = ~((metres >= edges[0]) & (metres <= edges[-1]))
    if is_off.any():
        first = int(is_off.argmax())
        raise ValueError(
            f"Column {position.name!r}, {row_name(position, first)}: {metres[first]:g} "
            f"is off the pitch, which runs from {edges[0]:g} to {edges[-1]:g} m "
            f"({is_off.sum():,} such plays). Correct it, or see from_percentages for "
            "0-100 coordinates and attack_one_way for teams that change ends."
        )
    return np.searchsorted(edges[1:-1], metres, side="right")


def _spans(strips: np.ndarray, edges: np.ndarray) -> str:
    strips = np.unique(strips)
    runs = np.split(strips, np.flatnonzero(np.diff(strips) > 1) + 1)
    return " and ".join(f"{edges[run[0]]:g} to {edges[run[-1] + 1]:g}" for run in runs)


def grid(
    rows: int | Sequence[float],
    columns: int | Sequence[float],
    *,
    mirrored: bool = False,
) -> Zones:
    """Cut the pitch into rows and columns. Give a number of each, or their edges.

    Zones are numbered from 1, row by row from the team's own end. With
    ``mirrored``, a cell shares a zone with its twin on the other side.

    ``rows`` divide the pitch's length, from −10 to 100 m, and ``columns`` divide its
    width, from 0 to 68 m.

    Examples
    --------
    >>> grid(rows=[-10, 80, 100], columns=3, mirrored=True).cells.tolist()
    [[1, 2, 1], [3, 4, 3]]
    """
    n_rows, n_columns = (_count(strips) for strips in (rows, columns))
    require_at_most(n_rows * n_columns, MOST_CELLS, "cells", "Use larger zones.")
    x_edges, y_edges = _edges(rows, BACK, LENGTH), _edges(columns, 0, WIDTH)
    across = np.arange(n_columns)
    if mirrored:
        if not np.allclose(np.diff(y_edges), np.diff(y_edges)[::-1]):
            raise ValueError(f"To be mirrored, {y_edges} must be symmetrical.")
        across = np.minimum(across, across[::-1])
    cells = 1 + across + (across.max() + 1) * np.arange(n_rows)[:, None]
    return Zones(x_edges, y_edges, cells)


def _count(strips: int | Sequence[float]) -> int:
    count = len(np.atleast_1d(strips)) - 1 if np.ndim(strips) else strips
    if not isinstance(count, int | np.integer) or count < 1:
        raise ValueError(
            f"Give a whole number of at least 1, or a list of edges, not {strips!r}."
        )
    return int(count)


def _edges(strips: int | Sequence[float], start: float, end: float) -> np.ndarray:
    if np.ndim(strips):
        return np.asarray(strips, dtype=float)
    return np.linspace(start, end, _count(strips) + 1)


def merged_zones(
    row_edges: Sequence[float], from_touch: Sequence[float], assumed: str = ""
) -> Zones:
    """Make a layout in the paper's merged style: mirrored, its first row one zone.

    ``from_touch`` holds the columns' edges from a touchline (0) to the middle (34).
    Within a row the widest zone comes first, as in the paper's Figure 4.

    ``row_edges`` are in metres from the team's own try line. ``assumed`` names any
    edges that are a guess, for figures to print.

    Examples
    --------
    >>> merged_zones([-10, 10, 100], [0, 9, 34]).cells.tolist()
    [[1, 1, 1], [2, 3, 2]]
    """
    half = [edge for edge in from_touch if edge < WIDTH / 2]
    zones = grid(row_edges, half + [WIDTH - edge for edge in half[::-1]], mirrored=True)
    cells = (zones.cells - len(half) + 1).clip(min=1)
    return Zones(zones.x_edges, zones.y_edges, cells, assumed)


FIVES_FROM_TOUCH = [0, 4, 9, 14, 19, 24, 29, 34]
_FOUR_COLUMNS = [0, 9, 19, 29, 34]
_SIX_COLUMNS = [0, 4, 9, 19, 24, 29, 34]

LAYOUTS = {
    "EPV-308": grid(22, [0, *range(4, 65, 5), 68]),
    "EPV-77": grid(11, [0, *range(9, 60, 10), 68]),
    "EPV-37": merged_zones(
        [-10, 10, 30, 50, 70, 80, 90, 100], _SIX_COLUMNS, "columns and midfield rows"
    ),
    "EPV-19": merged_zones([-10, 10, 70, 80, 100], _SIX_COLUMNS, "columns"),
    "EPV-13": merged_zones([-10, 10, 70, 80, 100], _FOUR_COLUMNS, "columns"),
    "EPV-9": merged_zones([-10, 10, 80, 100], _FOUR_COLUMNS, "columns"),
    "union-24": Zones(
        np.array([0, 5, 22, 40, 50, 60, 78, 95, 100]),
        np.array([0, 15, 55, 70]),
        np.array([[zone_name(band, side) for side in SIDES] for band in BANDS]),
        assumed="sides",
        code="union",
    ),
}
PAPER_LAYOUTS = [name for name in LAYOUTS if name.startswith("EPV")]


def layout(zones: str | Zones) -> Zones:
    """Return a layout by name: one of the paper's six, or the Premiership data's.

    ``zones`` is a name, such as "EPV-13" or "union-24". A `Zones` is returned as it is.

    Examples
    --------
    >>> layout("EPV-19")
    19 zones (columns assumed)
    """
    if isinstance(zones, Zones):
        return zones
    for name, known in LAYOUTS.items():
        if name_key(name) == name_key(zones):
            return known
    raise ValueError(
        f"There is no layout called {zones!r}. Choose from {listing(LAYOUTS)}, or make "
        "one with grid()."
    )
