"""Turn each model's right and wrong answers into tables of results."""

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np
import pandas as pd

from rugbylab._core.resampling import holm
from rugbylab.classification.outcomes.significance import (
    gap_interval,
    mcnemar,
    sign_flip_test,
)
from rugbylab.classification.steps import accuracy_interval, clopper_pearson

COMPARISONS = {
    "relative - isolated, full": (("relative", "full"), ("isolated", "full")),
    "relative - isolated, reduced": (("relative", "reduced"), ("isolated", "reduced")),
    "reduced - full, isolated": (("isolated", "reduced"), ("isolated", "full")),
    "reduced - full, relative": (("relative", "reduced"), ("relative", "full")),
}
GAP_METHOD = (
    "paired t intervals and sign-flip tests (Fisher, 1935) over matches, with Holm's "
    "(1979) allowance for their number"
)
CORRECTION = ", and Nadeau and Bengio's (2003) correction for overlapping folds"

Pairs = dict[Hashable, tuple[pd.Series, pd.Series]]  # whether each got each row right


def accuracy_table(
    correct: pd.DataFrame,
    won: np.ndarray,
    groups: np.ndarray | None = None,
    n_folds: int | None = None,
) -> pd.DataFrame:
    """Score each model, with intervals by match or, without groups, as in the paper."""
    rows = []
    for _, right in correct.items():
        lower, upper = (
            clopper_pearson(right.sum(), len(right))
            if groups is None
            else accuracy_interval(
                right, groups, cross_validated=bool(n_folds), n_folds=n_folds or 10
            )
        )
        rows.append(
            {
                "correct": right.sum(),
                "rows": len(right),
                "accuracy": right.mean(),
                "lower": lower,
                "upper": upper,
                "wins": right[won].mean(),
                "losses": right[~won].mean(),
            }
        )
    return pd.DataFrame(rows, correct.columns.set_names(["data", "model"]))


def gap_table(pairs: Pairs, groups: np.ndarray, n_folds: int | None) -> pd.DataFrame:
    """Compare each pair by match. ``n_folds`` is None for a later season."""
    test: Callable = sign_flip_test
    if n_folds:
        test = partial(sign_flip_test, cross_validated=True, n_folds=n_folds)
    rows = {
        name: (
            first.mean() - second.mean(),
            test(first, second, groups),
            *gap_interval(first, second, groups, n_folds),
        )
        for name, (first, second) in pairs.items()
    }
    table = pd.DataFrame(rows, ["difference", "p_value", "lower", "upper"]).T
    table.insert(2, "p_adjusted", holm(table["p_value"]))
    table.attrs["method"] = GAP_METHOD + (CORRECTION if n_folds else "")
    return table


def mcnemar_table(pairs: Pairs) -> pd.DataFrame:
    """Compare each pair's accuracies by row, as the paper does."""
    rows = {
        name: {"difference": first.mean() - second.mean()}
        | mcnemar(first, second)._asdict()
        for name, (first, second) in pairs.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def model_pairs(correct: pd.DataFrame) -> Pairs:
    """Give the marks of each of the paper's comparisons that can be made."""
    return {
        name: (correct[first], correct[second])
        for name, (first, second) in COMPARISONS.items()
        if first in correct and second in correct
    }
