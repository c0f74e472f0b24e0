"""Figures for comparing classifiers."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from sklearn.metrics import roc_curve

from rugbylab._core.checks import require_known
from rugbylab.classification.comparison.estimator import Comparison
from rugbylab.classification.comparison.scoring import Model
from rugbylab.classification.forest.estimator import Forest
from rugbylab.plots.theme import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    axes_or_new,
    label_rows,
    plain,
    plain_names,
)

FEATURE_SETS = {"all": (ORANGE, "s"), "selected": (BLUE, "o")}


def confusion_matrix(
    fit: Comparison | Forest, model: Model | None = None, ax: Axes | None = None
) -> Axes:
    """Draw one model's out-of-fold counts or, for a forest, its out-of-bag counts.

    The diagonal has each class's recall. Of two classes, the positive one comes first.

    ``fit`` is a fitted `Comparison` or `Forest`. A comparison also needs a ``model``,
    such as ``("Naive Bayes", "all")``. It draws on ``ax``, or on a new figure if that
    is None.
    """
    if isinstance(fit, Forest):
        matrix, title = fit.confusion_matrix(), "Forest, out of bag"
    else:
        if model is None:
            raise ValueError(f"Name a model, such as {fit.results_.index[0]!r}.")
        matrix, title = fit.confusion_matrix(model), ", ".join(model)
    n = len(matrix)
    matrix = matrix.iloc[::-1, ::-1] if n == 2 else matrix
    ax = axes_or_new(ax, (max(4.6, 2 + 0.6 * n), max(3.6, 2 + 0.5 * n)))
    shares = matrix.div(matrix.sum(axis=1), axis=0).fillna(0).to_numpy()
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    size = None if n < 4 else max(5, 36 / n)
    for (row, column), share in np.ndenumerate(shares):
        text = f"{matrix.iat[row, column]:,}" + (f"\n({share:.0%})" if n < 7 else "")
        colour = "white" if share > 0.6 else INK
        ax.text(column, row, text, ha="center", va="center", color=colour, size=size)
    names = plain_names(matrix.columns)
    is_crowded = n * max(map(len, names)) > 30
    ax.set_xticks(range(n), names, rotation=90 * is_crowded)
    ax.set_yticks(range(n), names)
    ax.set(xlabel="Predicted", ylabel="Actual (each adds to 100%)", title=plain(title))
    return ax


def roc_curves(fit: Comparison, features: str = "all", ax: Axes | None = None) -> Axes:
    """Draw each classifier's out-of-fold ROC curve, on "all" or "selected" features.

    With three or more classes, it is the mean of each class's curve against the rest,
    whose area is the table's AUC.

    ``fit`` is a fitted `Comparison`, and ``features`` says which of the two sets to
    show. It draws on ``ax``, or on a new figure if that is None.
    """
    require_known([features], fit.results_.index.unique("features"), "set of features")
    ax = axes_or_new(ax, (7.6, 4))
    ax.plot([0, 1], [0, 1], ":", color=GREY, label="Guessing (AUC 0.50)")
    is_binary = len(fit.classes_) == 2
    for name, auc in fit.results_["auc"].xs(features, level="features").items():
        scores = fit.scores_[name, features]
        if is_binary:
            fpr, tpr, _ = roc_curve(fit.actual_ == fit.positive_, scores)
        else:
            fpr = np.linspace(0, 1, 501)
            curves = [roc_curve(fit.actual_ == k, scores[k])[:2] for k in scores]
            tpr = np.mean([np.interp(fpr, *curve) for curve in curves], axis=0)
        ax.plot(fpr, tpr, linewidth=1.5, label=f"{plain(name)} ({auc:.2f})")
    ax.set(xlabel="False positive rate", ylabel="True positive rate", aspect="equal")
    what = f"Finding {plain(fit.positive_)} rows" if is_binary else "The classes' mean"
    ax.set_title(f"{what}, with {features} features")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return ax


def full_against_reduced(results: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw every accuracy of `compare`, with its interval and the baseline.

    ``results`` is that table, or a Comparison's ``results_``. It draws on ``ax``, or on
    a new figure if that is None.
    """
    names = results.index.unique("classifier")
    ax = axes_or_new(ax, (8, 1.4 + 0.45 * len(names)))
    for i, (features, rows) in enumerate(results.groupby(level="features")):
        colour, marker = FEATURE_SETS[features]
        heights = names.get_indexer(rows.index.get_level_values(0)) + 0.3 * i - 0.15
        ax.hlines(heights, rows["lower"], rows["upper"], color=colour)
        label = f"{features.capitalize()} features"
        ax.plot(rows["accuracy"], heights, marker, color=colour, label=label)
    baseline = results["baseline"].iloc[0]
    ax.axvline(baseline, color=GREY, linestyle="--", label="Baseline")
    label_rows(ax, names)
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_xlabel("Accuracy, with its 95% interval")
    ax.legend(ncols=3, loc="lower left", bbox_to_anchor=(0, 1), columnspacing=1)
    return ax
