"""Turn each model's right and wrong answers into tables of results."""

import numpy as np
import pandas as pd

from rugbylab._core.resampling import holm
from rugbylab.classification.outcomes.significance import mcnemar, sign_flip_test
from rugbylab.classification.steps import accuracy_interval, clopper_pearson

COMPARISONS = {
    "relative − isolated, full": (("relative", "full"), ("isolated", "full")),
    "relative − isolated, reduced": (("relative", "reduced"), ("isolated", "reduced")),
    "reduced − full, isolated": (("isolated", "reduced"), ("isolated", "full")),
    "reduced − full, relative": (("relative", "reduced"), ("relative", "full")),
}


def accuracy_table(
    correct: pd.DataFrame,
    won: np.ndarray,
    groups: np.ndarray | None = None,
    cross_validated: bool = False,
) -> pd.DataFrame:
    """Score each model, with intervals by match or, without groups, as in the paper."""
    rows = []
    for _, right in correct.items():
        lower, upper = (
            clopper_pearson(right.sum(), len(right))
            if groups is None
            else accuracy_interval(right, groups, cross_validated=cross_validated)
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


def comparison_table(
    correct: pd.DataFrame,
    groups: np.ndarray | None = None,
    cross_validated: bool = False,
) -> pd.DataFrame:
    """Compare the models, by match or, without groups, by the paper's McNemar test."""
    rows = {}
    for name, pair in COMPARISONS.items():
        if all(model in correct for model in pair):
            first, second = (correct[model] for model in pair)
            row = rows[name] = {"difference": first.mean() - second.mean()}
            if groups is None:
                row |= mcnemar(first, second)._asdict()
            else:
                row["p_value"] = sign_flip_test(
                    first, second, groups, cross_validated=cross_validated
                )
    table = pd.DataFrame.from_dict(rows, orient="index")
    if groups is not None:
        table["p_adjusted"] = holm(table["p_value"])
    return table
