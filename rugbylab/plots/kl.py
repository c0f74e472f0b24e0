"""Figures for reproducibility and for teams' styles."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rugbylab._core.checks import listing, require_at_most, require_known
from rugbylab.epv import Styles, Zones, layout
from rugbylab.plots.epv import outline_zones, shade_zones, small_multiples, zone_middles
from rugbylab.plots.pitch import pitch
from rugbylab.plots.theme import DIVERGING, INK, axes_or_new, plain

LABELS = {"kl": "KL divergence (nats)", "finite": "Finite divergences (%)"}
Z_LABEL = "z-score (★ beats chance)"
Z_LIMITS = (-3.0, 3.0)
STAR: dict[str, Any] = {
    "marker": "*",
    "ls": "",
    "color": "white",
    "mec": INK,
    "markersize": 11,
}
MOST_MAPS, TITLE_LETTERS = 40, 28
NUMBER: dict[str, Any] = {
    "ha": "center",
    "va": "center",
    "size": 8,
    "color": INK,
    "bbox": {"facecolor": "white", "pad": 0.8, "linewidth": 0},
}
# The length and width, in metres, that a number and a star need on a small pitch.
ROOM = (20, 9)


def kl_curves(
    tables: Mapping[str, pd.DataFrame], measure: str = "kl", ax: Axes | None = None
) -> Axes:
    """Draw ``reproducibility`` tables, ±1 SD over teams (the paper's Figure 3).

    ``measure`` is ``"kl"``, or ``"finite"`` for the figures of its Table 2, which
    need tables made with ``protocol="paper"``.

    ``tables`` maps each line's name to its table, and ``ax`` is the axes to draw on.
    """
    require_known([measure], ["kl", "finite"], "measure")
    ax, lines = axes_or_new(ax, (8, 3.8)), []
    for table in tables.values():
        mean, sd = table[measure], table[f"{measure}_sd"]
        (line,) = ax.plot(table.index, mean, "o-", markersize=4)
        colour = line.get_color()
        ax.fill_between(table.index, mean - sd, mean + sd, fc=colour, alpha=0.15)
        lines.append(line)
    ax.set(xlabel="Previous matches pooled", ylabel=LABELS[measure])
    ax.set_ylim(0, 102 if measure == "finite" else None)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(lines, map(plain, tables), loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def style_maps(
    styles: Styles,
    zones: str | Zones,
    teams: Sequence[str] | None = None,
    ax: Any = None,
) -> np.ndarray:
    """Draw each team's z-scores, starring those that beat chance (Figure 5).

    Numbered zones show their numbers if there is room. If not, see ``zone_numbers``.

    ``styles`` is from `team_styles`, and ``zones`` is the layout that was fitted.
    ``teams`` names those to draw, which by default is all. ``ax`` is an array of axes
    to draw on.
    """
    zones, names = layout(zones), list(styles.z.index if teams is None else teams)
    if not names or not set(names) <= set(styles.z.index):
        raise ValueError(f"Choose teams from {listing(styles.z.index, 20)}.")
    require_at_most(len(names), MOST_MAPS, "teams to draw", "Name some in teams=.")
    axes, middles = small_multiples(len(names), 3, ax), zone_middles(zones)
    numbered = _has_room_for_numbers(zones)
    aside = ROOM[0] / 5 if numbered else 0
    for panel, team in zip(axes, names, strict=True):
        title = textwrap.fill(plain(team), TITLE_LETTERS)
        pitch(zones.code, panel, ticks=False, lines=False).set_title(title)
        mesh = shade_zones(styles.z.loc[team], zones, panel, Z_LIMITS, DIVERGING)
        outline_zones(zones, panel, INK)
        is_marked = styles.marked.loc[team]
        stars = middles[middles["zone"].isin(is_marked.index[is_marked])]
        panel.plot(stars["x"] + aside, stars["y"], **STAR)
        if numbered:
            for zone, x, y in middles.itertuples(index=False):
                panel.text(x - aside, y, str(zone), in_layout=False, **NUMBER)
    axes[0].figure.colorbar(mesh, ax=list(axes), label=Z_LABEL, shrink=0.8, aspect=30)
    if zones.assumed:
        axes[-1].set_xlabel(f"{zones.assumed} assumed", size=9)
    return axes


def _has_room_for_numbers(zones: Zones) -> bool:
    length, width = np.diff(zones.x_edges).min(), np.diff(zones.y_edges).min()
    is_roomy = length >= ROOM[0] and width >= ROOM[1]
    return bool(is_roomy) and pd.api.types.is_integer_dtype(zones.labels)
