"""Figures for correlation-based feature selection."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rugbylab.plots.theme import (
    BLUE,
    GREY,
    ORANGE,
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
    """Draw the merit that each step of the search reached, and mark the best."""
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
    """Draw the largest Cohen's d values of `rugbylab.classification.effect_sizes`."""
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
    """Draw the share of folds that chose each feature, for those ever chosen."""
    chosen = frequency[frequency > 0].sort_values(ascending=False, kind="stable")
    ax = _bars(chosen, [BLUE], ax)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlim=(0, 1), xlabel="Folds in which it was chosen")
    return ax


def _bars(values: pd.Series, colours: list[str], ax: Axes | None) -> Axes:
    shown = values.head(MOST_BARS)
    ax = axes_or_new(ax, (7, height_for(len(shown))))
    ax.barh(range(len(shown)), shown, color=colours)
    label_rows(ax, shown.index)
    if len(shown) < len(values):
        ax.set_title(f"The top {len(shown)} of {len(values)}")
    return ax
