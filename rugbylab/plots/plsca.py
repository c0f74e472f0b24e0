"""Figures for PLSCA."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import BboxBase
from numpy.typing import ArrayLike

from rugbylab.plots.theme import (
    BLUE,
    DIVERGING,
    GREY,
    INK,
    ORANGE,
    PALE,
    RED,
    axes_or_new,
    height_for,
    label_rows,
    plain,
    plain_names,
)
from rugbylab.plsca import PLSCA

MOST_LABELLED_CELLS = 20  # along one side of a heat map
MOST_LABELLED_POINTS = 40
MOST_BARS = 30


def correlation_heatmap(r: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw a table of correlations on a fixed scale from −1 to 1.

    ``r`` is the table, such as ``correlations(...).r``. It draws on ``ax``, or on a new
    figure if that is None.
    """
    import seaborn as sns  # slow to import, and only this figure needs it

    ax = axes_or_new(ax, (8.6, min(7, 1.6 + 0.4 * len(r))))
    is_small = max(r.shape) <= MOST_LABELLED_CELLS
    sns.heatmap(
        r.rename(index=plain, columns=plain),
        vmin=-1,
        vmax=1,
        cmap=DIVERGING,
        annot=is_small,
        fmt="z.2f",
        annot_kws={"size": 8.5},
        cbar_kws={"label": "Correlation, r"},
        ax=ax,
    )
    ax.tick_params(axis="y", rotation=0)
    return ax


def null_distribution(null: ArrayLike, observed: float, ax: Axes | None = None) -> Axes:
    """Draw the shuffles' inertias against the real one (the paper's Figure 1).

    ``null`` and ``observed`` are a fitted PLSCA's ``null_`` and ``inertia_``. It draws
    on ``ax``, or on a new figure if that is None.
    """
    ax = axes_or_new(ax)
    values = np.asarray(null)
    edges = np.linspace(0, 1.05 * max(values.max(), observed), 61).tolist()
    reached = (values > observed) | np.isclose(values, observed)
    ax.hist(
        [values[~reached], values[reached]],
        edges,
        stacked=True,
        color=[GREY, ORANGE],
        label=["Shuffles below it", f"At or above it ({reached.sum():,})"],
    )
    real = ax.axvline(observed, color=RED, label=f"Real inertia ({observed:.1f})")
    bars = ax.get_legend_handles_labels()[0][:2]
    ax.legend(handles=[real, *bars], ncols=3, loc="lower left", bbox_to_anchor=(0, 1))
    ax.set(xlabel="Inertia", ylabel="Number of shuffles")
    return ax


def lovo_importance(lovo: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the decreases in ``lovo_`` or ``family_lovo_`` (the paper's Figure 2).

    Where the table has them, marks show the decrease expected by chance.

    ``lovo`` is that table. It draws on ``ax``, or on a new figure if that is None.
    """
    top = lovo.nlargest(MOST_BARS, "decrease")
    ax = axes_or_new(ax, (7, height_for(len(top))))
    rows = np.arange(len(top))
    ax.barh(rows, top["decrease"], color=BLUE, label="Real data")
    if "chance_decrease" in top:
        chance = top["chance_decrease"]
        ax.plot(chance, rows, "D", color=ORANGE, mec=INK, label="Mean of shuffles")
        ax.legend(loc="lower right")
    label_rows(ax, top.index)
    ax.set_xlabel("Decrease in inertia when left out")
    _say_if_cut(ax, len(lovo))
    return ax


def saliences(
    weights: pd.DataFrame, dimension: int = 1, ax: Axes | None = None
) -> Axes:
    """Draw one dimension of ``x_saliences_`` or ``y_saliences_``.

    ``weights`` is that table, and ``dimension`` counts from 1. It draws on ``ax``, or
    on a new figure if that is None.
    """
    column = _dimension(weights, dimension)
    top = column[column.abs().nlargest(MOST_BARS).index].sort_values(ascending=False)
    ax = axes_or_new(ax, (7, height_for(len(top))))
    ax.barh(np.arange(len(top)), top, color=np.where(top > 0, BLUE, ORANGE))
    ax.axvline(0, color=GREY, linewidth=1)
    label_rows(ax, top.index)
    ax.set(xlim=(-1, 1), xlabel=f"Salience (weight) in dimension {dimension}")
    _say_if_cut(ax, len(column))
    return ax


def latent_scores(model: PLSCA, dimension: int = 1, ax: Axes | None = None) -> Axes:
    """Draw each row's blend of outcomes against its blend of predictors.

    ``model`` is a fitted `PLSCA`, and ``dimension`` counts from 1. It draws on ``ax``,
    or on a new figure if that is None.
    """
    x = _dimension(model.x_scores_, dimension)
    y = _dimension(model.y_scores_, dimension)
    ax = axes_or_new(ax)
    ax.axhline(0, color=PALE, linewidth=1, zorder=0)
    ax.axvline(0, color=PALE, linewidth=1, zorder=0)
    ax.scatter(x, y, color=BLUE)
    ax.set_xlabel(f"Predictors' latent score, dimension {dimension}")
    ax.set_ylabel("Outcomes' latent score")
    ax.margins(0.08)
    _name_points(ax, x, y)
    return ax


def _name_points(ax: Axes, x: pd.Series, y: pd.Series) -> None:
    """Name the most unusual points first, and leave out names that would overlap."""
    names = plain_names(x.index)
    taken: list[BboxBase] = []
    order = np.argsort(-np.hypot(x / x.std(), y / y.std()).to_numpy(), kind="stable")
    ax.autoscale_view()
    for n in order[:MOST_LABELLED_POINTS]:
        point = (x.iloc[n], y.iloc[n])
        label = ax.annotate(names[n], point, (4, 3), textcoords="offset points", size=9)
        box = label.get_window_extent()
        if box.count_overlaps(taken):
            label.remove()
        else:
            taken.append(box)


def _dimension(table: pd.DataFrame, dimension: int) -> pd.Series:
    if dimension not in table:
        raise ValueError(f"dimension must be from 1 to {table.shape[1]}.")
    return table[dimension]


def _say_if_cut(ax: Axes, count: int) -> None:
    if count > MOST_BARS:
        ax.set_title(f"The largest {MOST_BARS} of {count}")
