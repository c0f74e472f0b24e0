"""Accuracy, kappa and AUC as printed in Tables 4 and 5 of Adeyemo et al."""

import pandas as pd

from rugbylab.classification import six_classifiers

_MODELS = pd.MultiIndex.from_product(
    [list(six_classifiers()), ["all", "selected"]], names=["classifier", "features"]
)


def _table(percent: list[float], kappa: list[float], auc: list[float]) -> pd.DataFrame:
    accuracy = [value / 100 for value in percent]
    return pd.DataFrame({"accuracy": accuracy, "kappa": kappa, "auc": auc}, _MODELS)


TABLE_4 = _table(
    [
        75.28,
        81.46,
        78.37,
        83.22,
        70.86,
        78.15,
        73.73,
        74.39,
        64.68,
        77.48,
        76.82,
        84.55,
    ],
    [0.51, 0.63, 0.57, 0.67, 0.42, 0.56, 0.47, 0.49, 0.29, 0.55, 0.54, 0.69],
    [0.8, 0.89, 0.85, 0.9, 0.79, 0.86, 0.73, 0.75, 0.65, 0.77, 0.84, 0.92],
)

TABLE_5 = _table(
    [74.57, 74, 74.95, 75.9, 68.88, 74.19, 72.3, 74, 61.29, 70.59, 70.97, 77.42],
    [0.49, 0.48, 0.5, 0.52, 0.37, 0.49, 0.44, 0.48, 0.22, 0.41, 0.42, 0.55],
    [0.8, 0.83, 0.84, 0.84, 0.78, 0.84, 0.72, 0.74, 0.61, 0.7, 0.78, 0.83],
)
