"""Figures for random forests and match outcomes."""

import re

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter
from sklearn.tree import DecisionTreeClassifier, plot_tree

from rugbylab.plots.theme import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    RED,
    axes_or_new,
    height_for,
    label_rows,
    plain,
    plain_names,
)

MOST_BARS = 30


def tuning_curve(
    accuracy: pd.Series, chosen: int | None = None, ax: Axes | None = None
) -> Axes:
    """Draw out-of-bag accuracy by features or by trees, and ring the one chosen.

    It takes ``by_features_``, ``by_split_``, ``by_trees_`` or
    ``oob_accuracy_by_trees_`` as ``accuracy``, and the number to ring as ``chosen``.
    It draws on ``ax``, or on a new figure if that is None.
    """
    ax = axes_or_new(ax)
    ax.plot(accuracy, ".-" if len(accuracy) <= 60 else "-", color=BLUE)
    if chosen is not None:
        ax.plot(chosen, accuracy[chosen], "o", ms=12, mfc="none", mec=RED, mew=2)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_ylim(min(0.5, accuracy.min() - 0.03), 1.02)
    ax.set(xlabel=f"Number of {accuracy.index.name}", ylabel="Out-of-bag accuracy")
    return ax


def importance(
    table: pd.DataFrame, most: int = MOST_BARS, ax: Axes | None = None
) -> Axes:
    """Draw the largest decreases in ``importance_``, marking any that beat chance.

    ``table`` is a fitted forest's ``importance_``, and ``most`` limits the number of
    bars. It draws on ``ax``, or on a new figure if that is None.
    """
    top = table.nlargest(most, "decrease")
    ax = axes_or_new(ax, (7.5, height_for(len(top))))
    rows, points = np.arange(len(top)), 100 * top["decrease"].to_numpy()
    if "p_adjusted" in top:
        clear = top["p_adjusted"].to_numpy() <= 0.05
        for which, colour, label in [
            (clear, BLUE, "Beyond chance (adjusted p ≤ 0.05)"),
            (~clear, GREY, "Could be chance"),
        ]:
            if which.any():
                ax.barh(rows[which], points[which], color=colour, label=label)
        ax.legend(loc="lower right")
    else:
        ax.barh(rows, points, color=BLUE)
    ax.axvline(0, color=GREY, linewidth=1)
    label_rows(ax, top.index)
    cut = f"\nThe largest {len(top)} of {len(table)}" if len(table) > len(top) else ""
    ax.set_xlabel(f"Accuracy lost when shuffled (percentage points){cut}")
    return ax


def dependence(
    share: pd.Series, seen: pd.Series | None = None, ax: Axes | None = None
) -> Axes:
    """Draw ``share``, a result of ``partial_dependence`` (the paper's Figure 2).

    Give the column itself as ``seen``, and ticks show where there is data.
    It draws on ``ax``, or on a new figure if that is None.
    """
    ax = axes_or_new(ax)
    ax.axhline(0.5, color=GREY, linewidth=1)
    ax.plot(share, color=BLUE)
    if seen is not None:
        ax.plot(seen, np.full(len(seen), 0.03), "|", color=INK, alpha=0.3)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    voted_for = share.attrs.get("positive", "the class")
    label = f"Votes for {'a win' if voted_for == 'win' else plain(voted_for)}"
    ax.set(ylim=(0, 1), xlabel=plain(share.index.name), ylabel=label)
    return ax


def accuracies(
    table: pd.DataFrame,
    baseline: float = 0.5,
    ax: Axes | None = None,
    *,
    rule: str = "Without the indicators",
) -> Axes:
    """Draw each model's accuracy and interval, from ``MatchAnalysis.accuracy``.

    The dashes are its ``baseline``, and are named by its ``baseline_rule``.

    Give those three as ``table``, ``baseline`` and ``rule``. It draws on ``ax``, or on
    a new figure if that is None.
    """
    ax = axes_or_new(ax, (7.5, 0.4 + height_for(len(table))))
    for row, ((data, _), score) in enumerate(table.iterrows()):
        colour = BLUE if data == "relative" else ORANGE
        ax.plot([score["lower"], score["upper"]], [row, row], color=colour)
        ax.plot(score["accuracy"], row, "o", color=colour, markersize=9)
    ax.axvline(baseline, color=GREY, ls="--", label=plain(rule))
    label_rows(ax, [", ".join(key).capitalize() for key in table.index])
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(xlim=(0, 1), xlabel="Accuracy on unseen matches, with 95% interval")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1))
    return ax


def small_tree(tree: DecisionTreeClassifier, ax: Axes | None = None) -> Axes:
    """Draw the top three levels of a scikit-learn classification tree.

    ``tree`` is a fitted ``DecisionTreeClassifier``. It draws on ``ax``, or on a new
    figure if that is None.
    """
    ax = axes_or_new(ax, (9, 1.2 + 1.3 * min(3, tree.get_depth())))
    known = getattr(tree, "feature_names_in_", None)
    boxes = plot_tree(
        tree,
        max_depth=3,
        feature_names=None if known is None else plain_names(known),
        class_names=plain_names(tree.classes_),
        filled=True,
        rounded=True,
        precision=2,
        fontsize=10 if tree.get_depth() < 3 else 7,
        ax=ax,
    )
    for box in boxes:  # rounding error makes scikit-learn print some counts as 7.0
        box.set_text(re.sub(r"\.0(?=, \d|\]\nclass)", "", box.get_text()))
    return ax
