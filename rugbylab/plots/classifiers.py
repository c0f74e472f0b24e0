"""Figures for comparing classifiers."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from sklearn.metrics import roc_curve

from rugbylab.classification.comparison.estimator import Comparison, Model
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


def confusion_matrix(fit: Comparison, model: Model, ax: Axes | None = None) -> Axes:
    """Draw one model's out-of-fold counts, with the positive class first."""
    ax = axes_or_new(ax, (4.6, 3.6))
    tp, fp, fn, tn = fit.confusion(model)
    counts = np.array([[tp, fn], [fp, tn]])
    shares = counts / counts.sum(axis=1, keepdims=True)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        text = f"{counts[row, column]:,}\n({share:.0%})"
        colour = "white" if share > 0.6 else INK
        ax.text(column, row, text, ha="center", va="center", color=colour)
    classes = plain_names([fit.positive_, fit.negative_])
    ax.set_xticks([0, 1], classes)
    ax.set_yticks([0, 1], classes)
    ax.set(xlabel="Predicted", ylabel="Actual (each adds to 100%)")
    ax.set_title(plain(", ".join(model)))
    return ax


def roc_curves(fit: Comparison, features: str = "all", ax: Axes | None = None) -> Axes:
    """Draw each classifier's out-of-fold ROC curve, on "all" or "selected" features."""
    ax = axes_or_new(ax, (7.6, 4))
    ax.plot([0, 1], [0, 1], ":", color=GREY, label="Guessing (AUC 0.50)")
    for name, score in fit.scores_.xs(features, level="features", axis=1).items():
        fpr, tpr, _ = roc_curve(fit.actual_ == fit.positive_, score)
        auc = fit.results_.loc[(name, features), "auc"]
        ax.plot(fpr, tpr, linewidth=1.5, label=f"{plain(name)} ({auc:.2f})")
    ax.set(xlabel="False positive rate", ylabel="True positive rate", aspect="equal")
    ax.set_title(f"Finding {plain(fit.positive_)} rows, with {features} features")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return ax


def full_against_reduced(results: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw every accuracy of `compare`, with its interval and the baseline."""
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
