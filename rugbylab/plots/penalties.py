"""Figures for the next score, kicks at goal, and the choice at a penalty."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from rugbylab.epv.goals import GoalChance
from rugbylab.epv.penalties import TOO_CLOSE, PenaltyChoice
from rugbylab.plots.pitch import pitch
from rugbylab.plots.theme import BLUE, INK, ORANGE, PALE, SKY, axes_or_new, plain

NEAREST, FURTHEST = 95, 45  # few kicks are taken from outside these
CALLS = {"posts": SKY, TOO_CLOSE: PALE, "corner": ORANGE}


def attacking_end(ax: Axes | None = None) -> Axes:
    """Draw the part of a union pitch from which kicks at goal are taken.

    ``ax`` is the axes to draw on.
    """
    ax = pitch("union", axes_or_new(ax, (6.4, 4.6)))
    ax.set(xticks=[50, 60, 78, 95], xlim=(FURTHEST - 2, 111))
    return ax


def kick_map(kicks: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Mark each kick's ``x`` and ``y``, by whether it was a ``goal``.

    ``kicks`` is a table with those columns, and ``ax`` is the axes to draw on.
    """
    ax = attacking_end(ax)
    for goal, mark, colour, name in [(1, ".", BLUE, "Goal"), (0, "x", ORANGE, "Miss")]:
        these = kicks[kicks["goal"] == goal]
        ax.plot(these["x"], these["y"], mark, color=colour, markersize=5, label=name)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def chance_map(model: GoalChance, ax: Axes | None = None) -> Axes:
    """Draw a fitted `GoalChance` on the pitch, with labelled contours.

    ``model`` is the fitted model, and ``ax`` is the axes to draw on.
    """
    ax, (x, y, places) = attacking_end(ax), _grid()
    chance = model.predict(places).to_numpy().reshape(x.shape)
    bands = ax.contourf(x, y, chance, np.linspace(0, 1, 11), cmap="Blues", alpha=0.55)
    lines = ax.contour(x, y, chance, [0.3, 0.5, 0.7, 0.9], colors=INK, linewidths=1)
    ax.clabel(lines, fontsize=11)
    ax.figure.colorbar(bands, ax=ax, label="Chance of a goal", shrink=0.85)
    return ax


def choice_maps(
    model: PenaltyChoice, gains: Sequence[float] = (20,), ax: Any = None
) -> np.ndarray:
    """Colour each place by the better choice, or grey where it is too close to call.

    There is a map for each of ``gains``, the metres that a kick to touch gains. ``ax``
    may hold an axes for each.

    ``model`` is a fitted `PenaltyChoice`.
    """
    if ax is None:
        size = (1 + 3.1 * len(gains), 4.2)
        ax = plt.subplots(1, len(gains), figsize=size, layout="constrained")[1]
    axes, (x, y, places) = np.ravel(ax), _grid()
    colours = ListedColormap(list(CALLS.values()))
    for each, gain in zip(axes, gains, strict=True):
        better = pd.Categorical(model.compare(places, gain=gain)["better"], list(CALLS))
        calls = better.codes.reshape(x.shape)
        attacking_end(each).pcolormesh(x, y, calls, cmap=colours, vmin=0, vmax=2)
        each.set_title(f"Kick to touch gains {gain:g} m")
    keys = [
        Patch(color=colour, label=name.capitalize()) for name, colour in CALLS.items()
    ]
    axes[0].figure.legend(handles=keys, loc="outside upper center", ncols=3)
    return axes


def value_path(run: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw each play of one run as an arrow, from its value to that of what followed.

    ``run`` has each play's ``team``, ``value`` and value ``added``. Heights are for the
    team that has the last play, so the other team's are turned over.

    ``ax`` is the axes to draw on.
    """
    ax, last = axes_or_new(ax, (8, 3.8)), run["team"].iloc[-1]
    play = np.arange(1, len(run) + 1)
    for team, rows in run.groupby("team", observed=True).indices.items():
        sign, colour = (1, BLUE) if team == last else (-1, ORANGE)
        start, step = (sign * run[c].to_numpy()[rows] for c in ("value", "added"))
        ax.vlines(
            play[rows], start, start + step, colour, linewidth=3, label=plain(team)
        )
        for t, end, rise in zip(play[rows], start + step, step, strict=True):
            ax.plot(t, end, "^" if rise >= 0 else "v", color=colour, markersize=8)
            ax.hlines(end, t, min(t + 1, len(run)), INK, "dotted", linewidth=1)
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.locator_params(axis="x", integer=True)
    ax.set(xlabel="Play", ylabel=f"Value to {plain(last)} (points)")
    ax.legend(title="With the ball", loc="upper left")
    return ax


def _grid() -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
    x, y = np.meshgrid(np.linspace(FURTHEST, NEAREST, 101), np.linspace(0, 70, 141))
    return x, y, pd.DataFrame({"x": x.ravel(), "y": y.ravel()})
