"""Figures for activity profiles: the paper's Figures 2 to 5."""

import textwrap
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from rugbylab._core.checks import require_at_most, require_same_rows
from rugbylab._core.columns import standard_columns
from rugbylab.hmm import HMM
from rugbylab.hmm.profiles import Names, cumulative_time
from rugbylab.hmm.tracks import NO_SESSION, recordings, unit_labels
from rugbylab.plots.hmm import (
    Grid,
    axis_label,
    decoded_track,
    grid_or_new,
    state_colour,
    stationary_probabilities,
)
from rugbylab.plots.theme import (
    BLUE,
    INK,
    PALE,
    RED,
    axes_or_new,
    height_for,
    label_rows,
    plain,
)

MOST_GROUPS = 60
MOST_PANELS = 48


def state_shares(profiles: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw each group's share of time in each state (the paper's Figure 3).

    ``profiles`` is from `time_in_state`, and its 95% intervals are drawn too. A plain
    table of shares, groups by states, gives the bars alone.

    ``ax`` is the axes to draw on.
    """
    require_at_most(len(profiles), MOST_GROUPS, "groups", "Draw some of the rows.")
    has_limits = profiles.columns.nlevels > 1
    shares = 100 * (profiles["share"] if has_limits else profiles)
    ax = axes_or_new(ax, (float(np.clip(1.4 * len(shares), 7.5, 9.5)), 4))
    width = 0.8 / shares.shape[1]
    for number, state in enumerate(shares):
        x = np.arange(len(shares)) - 0.4 + (number + 0.5) * width
        ax.bar(x, shares[state], width, color=state_colour(number))
        if has_limits:
            limits = (100 * profiles[end, state] for end in ("lower", "upper"))
            ax.vlines(x, *limits, color=INK, linewidth=1)
    labels = [_group_name(group) for group in shares.index]
    if len(labels) > 8:
        ax.set_xticks(range(len(labels)), labels, rotation=45, ha="right", size=9)
    else:
        ax.set_xticks(range(len(labels)), [textwrap.fill(x, 12) for x in labels])
    ax.set_ylabel("Share of time (%)")
    ax.legend(**state_key(shares.columns), loc="lower left", bbox_to_anchor=(0, 1))
    return ax


def stacked_shares(shares: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw a table of shares, groups by states, as one divided bar for each group.

    It suits a narrow page and many groups, and has no room for intervals.

    ``shares`` is that table, and ``ax`` is the axes to draw on.
    """
    require_at_most(len(shares), MOST_GROUPS, "groups", "Draw some of the rows.")
    ax = axes_or_new(ax, (7, height_for(len(shares))))
    widths = 100 * shares.to_numpy()
    starts = widths.cumsum(axis=1) - widths
    for number, (width, start) in enumerate(zip(widths.T, starts.T, strict=True)):
        ax.barh(range(len(shares)), width, left=start, color=state_colour(number))
    label_rows(ax, shares.index)
    ax.set(xlabel="Share of time (%)", xlim=(0, 100))
    ax.legend(**state_key(shares.columns), loc="lower left", bbox_to_anchor=(0, 1))
    return ax


def against_usual(players: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw each player's week, his usual, and the range that would be ordinary.

    ``players`` has the columns ``now``, ``usual``, ``lower``, ``upper`` and
    ``is_unusual``.

    ``ax`` is the axes to draw on.
    """
    require_at_most(len(players), MOST_GROUPS, "players", "Draw some of the rows.")
    ax = axes_or_new(ax, (7, height_for(len(players))))
    rows = players.assign(y=range(len(players)))
    if rows["upper"].notna().any():
        limits = rows["lower"], rows["upper"]
        ax.hlines(rows["y"], *limits, color=PALE, linewidth=9, label="Ordinary")
    ax.plot(rows["usual"], rows["y"], "|", color=INK, ms=12, mew=1.5, label="Usual")
    for is_unusual, some in rows.groupby("is_unusual"):
        style = ("D", RED, "Stands out") if is_unusual else ("o", BLUE, "This week")
        ax.plot(some["now"], some["y"], style[0], color=style[1], label=style[2])
    label_rows(ax, players.index)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4)
    return ax


def stationary_grid(
    model: HMM,
    held: Mapping[str, Sequence[float]],
    names: Names = None,
    ax: Grid = None,
) -> np.ndarray:
    """Draw stationary probabilities along two covariates (the paper's Figure 2).

    ``held`` gives as many values for one as for the other. Each panel holds one
    covariate at one of its values, and moves the other.

    ``model`` is the `HMM`, and ``names`` has a name for each state. ``ax`` is an array
    of axes to draw on.
    """
    sizes = {len(values) for values in held.values()}
    if len(held) != 2 or len(sizes) != 1:
        raise ValueError("held must name two covariates, with as many values of each.")
    axes = grid_or_new(ax, 2, sizes.pop(), 2.3, sharex="row", sharey=True)
    for row, name, other in zip(axes, held, reversed(list(held)), strict=True):
        for panel, value in zip(row, held[name], strict=True):
            stationary_probabilities(
                model, other, {name: value}, ax=panel, legend=False
            )
            panel.set_title(f"{axis_label(name)}: {plain(value)}", size=10)
    top = max(panel.dataLim.y1 for panel in axes.flat)
    for panel in axes.flat:
        panel.set_ylim(0, 1.05 * top)
    for panel in axes[:, 1:].flat:
        panel.set_ylabel("")
    return _with_key(axes, model.states_.index if names is None else names)


def cumulative_grid(
    movement: pd.DataFrame, states: ArrayLike, names: Names = None, ax: Grid = None
) -> np.ndarray:
    """Draw time so far in each state, by session and player (Figures 4a and 5a).

    ``movement``, ``states`` and ``names`` are as in `time_in_state`. ``ax`` is an array
    of axes to draw on.
    """
    axes, cells = _by_session_and_player(movement, states, ax)
    names = list(range(np.max(states) + 1)) if names is None else names
    for panel, rows in cells:
        so_far = cumulative_time(rows, rows["state"], names=names) / 60
        minutes = (rows["time"] - rows["time"].min()) / 60
        for number, state in enumerate(so_far):
            panel.plot(minutes, so_far[state], color=state_colour(number))
    return _with_key(_outer_labels(axes, "Time (min)", "In state (min)"), names)


def track_grid(
    movement: pd.DataFrame,
    states: ArrayLike,
    names: Names = None,
    seconds: float = 500,
    ax: Grid = None,
) -> np.ndarray:
    """Draw decoded paths, by session and player (Figures 4b and 5b).

    As in the paper, only each path's first ``seconds`` are drawn.

    ``movement``, ``states`` and ``names`` are as in `time_in_state`. ``ax`` is an array
    of axes to draw on.
    """
    axes, cells = _by_session_and_player(movement, states, ax)
    for panel, rows in cells:
        early = rows[rows["time"] - rows["time"].min() < seconds]
        decoded_track(early, ax=panel, legend=False)
    names = list(range(np.max(states) + 1)) if names is None else names
    return _with_key(_outer_labels(axes, "x (m)", "y (m)"), names)


def state_key(names: Iterable[Hashable]) -> dict[str, Any]:
    """Return the arguments of a legend with the states' ``names`` and colours."""
    keys = [
        Line2D([], [], color=state_colour(number), linewidth=6, label=_state_name(name))
        for number, name in enumerate(names)
    ]
    return {"handles": keys, "ncols": min(len(keys), 5), "handlelength": 1}


def _state_name(name: Hashable) -> str:
    return plain(name if isinstance(name, str) else f"State {name}")


def _group_name(group: Hashable) -> str:
    return plain(", ".join(map(str, group)) if isinstance(group, tuple) else group)


def _by_session_and_player(
    movement: pd.DataFrame, states: ArrayLike, ax: Grid
) -> tuple[np.ndarray, Iterator[tuple[Axes, pd.DataFrame]]]:
    """Make a grid, and pair each panel with its rows in time order."""
    require_same_rows(movement=movement, states=states)
    table = standard_columns(movement, ["track", "time"], ["player", "session"])
    table = table.assign(state=np.asarray(states))
    player, session = (unit_labels(table, n).astype(str) for n in ("player", "session"))
    (down, sessions), (across, players) = pd.factorize(session), pd.factorize(player)
    fix = "Choose some players and sessions."
    require_at_most(len(sessions) * len(players), MOST_PANELS, "panels", fix)
    if recordings(table).groupby([down, across]).nunique().max() > 1:
        raise ValueError(
            "A player has several recordings in one session. Keep one, or give each "
            "its own session label."
        )
    axes = grid_or_new(ax, len(sessions), len(players), 2.3, sharex=True, sharey=True)
    for (i, j), panel in np.ndenumerate(axes):
        title = f"{players[j]}, {sessions[i]}".removesuffix(f", {NO_SESSION}")
        panel.set_title(plain(title.strip(", ")), size=10)
    cells = table.groupby([down, across])
    return axes, ((axes[at], rows.sort_values("time")) for at, rows in cells)


def _outer_labels(axes: np.ndarray, across: str, up: str) -> np.ndarray:
    for (i, j), panel in np.ndenumerate(axes):
        panel.set(xlabel=across * (i == len(axes) - 1), ylabel=up * (j == 0))
    return axes


def _with_key(axes: np.ndarray, names: Iterable[Hashable]) -> np.ndarray:
    axes[0, 0].figure.legend(**state_key(names), loc="outside upper center")
    return axes
