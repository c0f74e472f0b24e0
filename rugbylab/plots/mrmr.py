"""Figures for mRMR."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from rugbylab.plots.theme import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    axes_or_new,
    height_for,
    label_rows,
)

MOST_STEPS = 30


def mrmr_steps(steps: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw ``steps_``: each pick's relevance, its redundancy, and what is left.

    ``steps`` is that table, from a fitted `MRMR`. It draws on ``ax``, or on a new
    figure if that is None.
    """
    first = steps.head(MOST_STEPS)
    ax = axes_or_new(ax, (7.5, 0.6 + height_for(len(first))))
    rows = np.arange(len(first))
    bars = [
        ax.barh(rows, first["relevance"], color=BLUE, label="Relevance"),
        ax.barh(rows, -first["redundancy"], color=ORANGE, label="Minus redundancy"),
    ]
    marks = ax.plot(first["score"], rows, "D", color="white", mec=INK, label="Score")
    ax.axvline(0, color=GREY, linewidth=1)
    label_rows(ax, [f"{name} ({n})" for n, name in enumerate(first.index, start=1)])
    ax.legend(handles=[*bars, *marks], ncols=3, loc="lower left", bbox_to_anchor=(0, 1))
    cut = (
        f", first {len(first)} of {len(steps)} picks" if len(steps) > len(first) else ""
    )
    ax.set_xlabel(f"Information (nats){cut}")
    return ax
