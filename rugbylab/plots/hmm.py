"""Figures for a hidden Markov model: its states, its tracks and its residuals."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from scipy.special import ndtri

from rugbylab._core.checks import require_known, require_same_rows
from rugbylab._core.columns import find_column
from rugbylab.hmm import HMM, autocorrelation
from rugbylab.hmm.covariates import Values
from rugbylab.hmm.tracks import Tracks
from rugbylab.plots.theme import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    PALE,
    axes_or_new,
    plain,
    plain_names,
)

LABELS = {
    "step": "Step (m)",
    "angle": "Turning angle (radians)",
    "load": "Load (AU)",
    "heart_rate": "Heart rate (beats per minute)",
    "score_difference": "Lead (points)",
    "elapsed": "Share of the match played",
    "minutes": "Time (min)",
}
MOST_POINTS = 2_000

Grid = Axes | Sequence[Axes] | np.ndarray | None  # a figure's panels, or None for new


def state_colour(state: int) -> str:
    """Return the colour that the ``state`` with this number has in every figure."""
    return COLOURS[state % len(COLOURS)]


def grid_or_new(
    ax: Grid,
    n_rows: int,
    n_columns: int,
    height: float,
    sharex: bool | Literal["row"] = False,
    sharey: bool = False,
) -> np.ndarray:
    """Return the caller's axes as a grid, or a new one. ``height`` is one row's.

    ``ax`` is the caller's axes or None, and the grid is ``n_rows`` by ``n_columns``.
    ``sharex`` and ``sharey`` are as in matplotlib's ``subplots``.
    """
    if ax is not None:
        return np.array(ax).reshape(n_rows, n_columns)
    import matplotlib.pyplot as plt  # widgets bring their own axes and never need it

    size = (max(7, 0.8 + 2.9 * n_columns), 0.8 + height * n_rows)
    figure = plt.figure(figsize=size, layout="constrained")
    return figure.subplots(
        n_rows, n_columns, squeeze=False, sharex=sharex, sharey=sharey
    )


def state_densities(
    model: HMM,
    stream: str = "step",
    movement: pd.DataFrame | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each state's distribution of a stream (the paper's Figure 1).

    With ``movement``, each curve is weighted by its state's share of those rows, so
    that together they should trace the histogram. Exact zeros are counted in the
    legend, because they have no density.

    ``model`` is the `HMM`, and ``stream`` is a name such as "step". ``ax`` is the axes
    to draw on.
    """
    require_known([stream], model.streams_, "stream")
    ax, family = axes_or_new(ax), model.streams_[stream]
    low, high = _span(model.states_[stream], family)
    x = np.linspace(low, high, 601)[1:]
    curves = model.densities(stream, x).to_numpy()
    ceiling = curves[len(x) // 50 :].max()  # a gamma can be endlessly high at 0
    if movement is not None:
        values = movement[find_column(movement, stream)].to_numpy(dtype=float)
        is_seen = ~np.isnan(values)
        seen = values[is_seen]
        curves = curves * model.predict_proba(movement)[is_seen].mean().to_numpy()
        is_zero = (seen == 0) & (family == "gamma")
        edges = np.linspace(low, high, 62)
        heights = np.histogram(seen[~is_zero], edges)[0] / len(seen) / np.diff(edges)
        label = f"Data ({is_zero.mean():.0%} are 0)" if is_zero.any() else "Data"
        ax.stairs(heights, edges, fill=True, color=PALE, label=label)
        ax.plot(x, curves.sum(axis=1), "--", color=INK, lw=1, label="All", zorder=3)
        ceiling = max(heights.max(), curves[len(x) // 50 :].sum(axis=1).max())
    for state, curve in enumerate(curves.T):
        ax.plot(x, curve, color=state_colour(state), label=f"State {state}")
    ax.set(xlabel=axis_label(stream), ylabel="Density")
    ax.set(xlim=(low, high), ylim=(0, 1.08 * ceiling))
    ax.legend(loc="upper right", fontsize=9)
    return ax


def all_densities(
    model: HMM, movement: pd.DataFrame | None = None, ax: Grid = None
) -> np.ndarray:
    """Draw `state_densities` for every stream, side by side, with one legend.

    ``model`` and ``movement`` are as in that function. ``ax`` is an array of axes to
    draw on.
    """
    axes = grid_or_new(ax, 1, len(model.streams_), 2.6)[0]
    for panel, stream in zip(axes, model.streams_, strict=True):
        state_densities(model, stream, movement, panel)
    for panel in axes[1:]:
        panel.get_legend().remove()
        panel.set_ylabel("")
    return axes


def decoded_track(
    movement: pd.DataFrame,
    states: ArrayLike | None = None,
    ax: Axes | None = None,
    legend: bool = True,
    names: Sequence[str] | None = None,
) -> Axes:
    """Draw a player's path, each step in its state's colour (Figures 4b and 5b).

    ``states`` has one for each row, as from `HMM.predict`, and is otherwise the
    table's ``state`` column. No line crosses a gap or joins two tracks. Positions
    are in metres from the path's south-west corner. ``names`` are for the legend.

    ``movement`` needs ``track``, ``time``, ``x`` and ``y``. ``legend=False`` hides the
    legend, and ``ax`` is the axes to draw on.
    """
    if states is not None:
        require_same_rows(movement=movement, states=states)
        movement = movement.assign(state=np.asarray(states))
    tracks = Tracks(movement, ["x", "y", "state"])
    fix = "A decoded track needs x, y and the states."
    xy = np.column_stack([tracks.column(name, fix) for name in "xy"]).astype(float)
    xy -= np.nanmin(xy, axis=0)
    state = tracks.column("state", fix).to_numpy(dtype=int)
    # Each step sets off from the row before its end.
    ends = np.flatnonzero(~tracks.starts)
    lines = LineCollection(
        list(np.stack([xy[ends - 1], xy[ends]], axis=1)),
        colors=[state_colour(each) for each in state[ends - 1]],
        linewidths=1.6,
        capstyle="round",
    )
    ax = axes_or_new(ax, (7, 4.6))
    ax.add_collection(lines)
    ax.autoscale_view()
    ax.set(aspect="equal", xlabel="x (m)", ylabel="y (m)")
    if legend:
        names = names or [f"State {each}" for each in range(state.max() + 1)]
        keys = [
            Line2D([], [], color=state_colour(each), label=plain(names[each]))
            for each in np.unique(state)
        ]
        ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def stationary_probabilities(
    model: HMM,
    covariate: str,
    at: Values | None = None,
    values: ArrayLike | None = None,
    ax: Axes | None = None,
    legend: bool = True,
) -> Axes:
    """Draw each state's long-run share along a covariate (Figures 1a and 2).

    The bands are 95% intervals at each point. ``at`` holds the other covariates.

    ``model`` is the `HMM`. ``covariate`` and ``values`` are as in its
    ``stationary_curve``. ``legend=False`` hides the legend, and ``ax`` is the axes to
    draw on.
    """
    ax = axes_or_new(ax)
    table = model.stationary_curve(covariate, values, at)
    has_levels = isinstance(model.typical_[covariate], str)
    for state, curve in table.groupby("state"):
        x, colour = curve[covariate], state_colour(state)
        if has_levels:
            x = np.arange(len(curve)) + 0.4 * (state / len(model.states_) - 0.4)
            ax.set_xticks(range(len(curve)), plain_names(curve[covariate]))
        line = "o" if has_levels else "-"
        ax.plot(x, curve["probability"], line, label=f"State {state}", color=colour)
        if "lower" in curve and has_levels:
            ax.vlines(x, curve["lower"], curve["upper"], color=colour)
        elif "lower" in curve:
            ax.fill_between(
                x, curve["lower"], curve["upper"], alpha=0.2, lw=0, color=colour
            )
    ax.set(
        xlabel=axis_label(covariate), ylabel="Stationary probability", ylim=(0, None)
    )
    if legend:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def residual_qq(residuals: ArrayLike, ax: Axes | None = None) -> Axes:
    """Draw one stream's sorted pseudo-residuals against a standard normal's.

    ``residuals`` is one column of `HMM.residuals`, and ``ax`` is the axes to draw on.
    """
    z = np.sort(pd.Series(residuals).dropna().to_numpy())
    expected = ndtri((np.arange(len(z)) + 0.5) / len(z))
    # Thin out the crowded middle, and keep the tails.
    marks = np.linspace(expected[0], expected[-1], MOST_POINTS)
    shown = np.unique(np.searchsorted(expected, marks))
    ax = axes_or_new(ax, (4.2, 3.8))
    ax.axline((0, 0), slope=1, color=GREY, lw=1)
    ax.plot(expected[shown], z[shown], ".", color=BLUE, ms=4)
    ax.set(xlabel="Normal quantile", ylabel="Pseudo-residual")
    return ax


def residual_acf(
    residuals: ArrayLike,
    movement: pd.DataFrame | None = None,
    n_lags: int = 30,
    ax: Axes | None = None,
) -> Axes:
    """Draw one stream's autocorrelation, with a 95% band for all its lags at once.

    Give ``movement`` so that no pair of rows spans a gap or two tracks.

    ``residuals`` and ``n_lags`` are as in `autocorrelation`, and ``ax`` is the axes to
    draw on.
    """
    table = autocorrelation(residuals, movement, n_lags)
    ax = axes_or_new(ax, (4.2, 3.8))
    ax.fill_between(table.index, -table["limit"], table["limit"], color=PALE)
    ax.axhline(0, color=GREY, lw=1)
    ax.vlines(table.index, 0, table["r"], color=BLUE)
    ax.set(xlabel="Lag (rows)", ylabel="Autocorrelation")
    return ax


def residual_checks(model: HMM, movement: pd.DataFrame, ax: Grid = None) -> np.ndarray:
    """Draw every stream's QQ plot above its autocorrelation (Figures A7 to A10).

    ``model`` is the `HMM`, and ``movement`` is the table to check it on. ``ax`` is an
    array of axes to draw on.
    """
    residuals = model.residuals(movement).dropna(axis=1, how="all")
    axes = grid_or_new(ax, 2, residuals.shape[1], 2.4)
    for stream, above, below in zip(residuals, *axes, strict=True):
        residual_qq(residuals[stream], above).set_title(plain(stream))
        residual_acf(residuals[stream], movement, ax=below)
    return axes


def axis_label(name: str) -> str:
    """Return a standard column's ``name`` in words, with its unit."""
    return LABELS.get(name, plain(name))


def _span(states: pd.DataFrame, family: str) -> tuple[float, float]:
    if family.startswith("vonmises"):
        return -np.pi, np.pi
    low = 0 if family == "gamma" else (states["mean"] - 3.5 * states["sd"]).min()
    return low, (states["mean"] + 3 * states["sd"]).max()
