"""Figures for correlation-based feature selection."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rugbylab.plots.theme import (
    BLUE,
    COLOURS,
    GREY,
    ORANGE,
    PALE,
    RED,
    axes_or_new,
    height_for,
    label_rows,
    plain,
)
from rugbylab.selection import CFS

MOST_BARS = 25
LARGE_D = 0.8


def merit_along_search(model: CFS, ax: Axes | None = None) -> Axes:
    """Draw the merit that each step of the search reached, and mark the best.

    ``model`` is a fitted `CFS`. It draws on ``ax``, or on a new figure if that is None.
    """
    ax = axes_or_new(ax)
    merits = model.trace_["merit"]
    ax.plot(merits, "o-", color=BLUE, markersize=4, label="This step's best subset")
    best = f"Best: merit {model.merit_:.3f}, size {len(model.searched_)}"
    step = model.trace_["best_merit"].idxmax()
    ax.plot(step, model.merit_, "*", color=RED, markersize=15, label=best)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="Step of the search", ylabel="Merit")
    ax.set_ylim(0, 1.1 * model.merit_ or 1)
    ax.legend(loc="lower right")
    return ax


def effect_sizes(effects: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the largest Cohen's d values of `rugbylab.classification.effect_sizes`.

    With three or more classes, draw each one's mean for the columns that differ most.

    ``effects`` is that function's result. It draws on ``ax``, or on a new figure if
    that is None.
    """
    if "eta_squared" in effects:
        return _class_means(effects, ax)
    d = effects["d"].dropna().sort_values(key=abs, ascending=False, kind="stable")
    ax = _bars(d, [BLUE if value > 0 else ORANGE for value in d], ax)
    first, second = (
        plain(name).removesuffix(" mean") for name in effects.columns[:4:3]
    )
    ax.axvline(0, color=GREY, linewidth=1)
    # The scale always reaches a large effect, so that small ones look small.
    reach = 1.05 * max(LARGE_D, d.abs().max())
    shown = d.head(MOST_BARS)
    ax.set_xlim(-reach if (shown < 0).any() else 0, reach)
    ax.set_xlabel(f"Cohen's d: {first} minus {second}, in SDs")
    return ax


def selection_frequency(frequency: pd.Series, ax: Axes | None = None) -> Axes:
    """Draw the share of folds that chose each feature, for those ever chosen.

    ``frequency`` is a fitted Comparison's ``frequency_``. It draws on ``ax``, or on a
    new figure if that is None.
    """
    chosen = frequency[frequency > 0].sort_values(ascending=False, kind="stable")
    ax = _bars(chosen, [BLUE], ax)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlim=(0, 1), xlabel="Folds in which it was chosen")
    return ax


def _class_means(effects: pd.DataFrame, ax: Axes | None) -> Axes:
    shown = effects[effects["eta_squared"].notna()].nlargest(MOST_BARS, "eta_squared")
    described = shown.loc[:, :"d"].iloc[:, :-1]
    means, sds, n = (described.iloc[:, i::3].to_numpy(float) for i in range(3))
    df = np.maximum(n - 1, 0)
    within = np.sqrt(np.nansum(df * sds**2, axis=1) / df.sum(axis=1).clip(1))
    gaps = means - np.nanmean(means, axis=1, keepdims=True)
    z, rows = gaps / np.where(within > 0, within, np.nan)[:, None], range(len(shown))
    ax = axes_or_new(ax, (7, 0.6 + height_for(len(shown))))
    ax.axvline(0, color=GREY, linewidth=1)
    ax.hlines(rows, np.fmin.reduce(z, axis=1), np.fmax.reduce(z, axis=1), color=PALE)
    looks = zip(cycle(COLOURS), cycle("os^Dv"))
    for name, x, (colour, marker) in zip(
        described.columns[::3], z.T, looks, strict=False
    ):
        ax.plot(x, rows, marker, color=colour, label=plain(name).removesuffix(" mean"))
    label_rows(ax, shown.index)
    reach = 1.1 * np.fmax.reduce(abs(z), axis=None, initial=LARGE_D / 2)
    cut = (
        f"\nThe top {len(shown)} of {len(effects)}" if len(shown) < len(effects) else ""
    )
    ax.set(xlim=(-reach, reach), xlabel=f"Gap from the classes' average, in SDs{cut}")
    ax.legend(ncols=2, loc="lower left", bbox_to_anchor=(0, 1))
    return ax


def _bars(values: pd.Series, colours: list[str], ax: Axes | None) -> Axes:
    shown = values.head(MOST_BARS)
    ax = axes_or_new(ax, (7, height_for(len(shown))))
    ax.barh(range(len(shown)), shown, color=colours)
    label_rows(ax, shown.index)
    if len(shown) < len(values):
        ax.set_title(f"The top {len(shown)} of {len(values)}")
    return ax
