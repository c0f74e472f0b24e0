"""Maximum relevance, minimum redundancy: choose features one at a time."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import listing, require_at_most, require_count
from rugbylab.selection.association import Correlator, information_from_correlation
from rugbylab.selection.inputs import training_data, two_classes, zero_empty_columns

MOST_COLUMNS = 10_000
MOST_CELLS = 20_000_000
MOST_PICKS = 500


def mrmr_score(relevance: Any, shared: Any) -> Any:
    """Return relevance minus the mean information shared with the chosen features.

    ``shared`` has an entry, or a row of entries, for each feature already chosen.

    Examples
    --------
    >>> print(mrmr_score(0.30, [0.25, 0.05]).round(2))
    0.15
    """
    return relevance - (np.mean(shared, axis=0) if len(shared) else 0)


class MRMR(SelectorMixin, BaseEstimator):
    """Pick the features that say most about y and least about one another.

    y is two classes, or a measurement such as the winning margin. Columns that are
    constant or wholly empty are never picked. Other empty cells are refused.

    Parameters
    ----------
    n_features : int
        How many to pick. If fewer columns vary, all are picked, with a warning.
    correlation : "auto" or "pearson"
        "auto" uses Pearson's r, Somers' Dxy or Cramér's V, to suit each pair.

    Attributes
    ----------
    order_ : list
        The names picked, first pick first.
    steps_ : DataFrame
        Each pick's ``relevance``, ``redundancy`` and ``score``, in nats.
    scores_ : DataFrame
        Every column's score at each step. It is NaN once a column can't be picked.
    correlation_, relevance_ : Series
        Every column's correlation with y, and the information that stands for.
    positive_class_
        The class that a positive correlation points to, or None for a measurement.
    left_out_ : list
        Columns that were constant or empty.

    Examples
    --------
    >>> X = pd.DataFrame({"metres": [5, 4, 3, 1, 2, 3], "cards": [0, 1, 2, 2, 0, 1]})
    >>> MRMR(1).fit(X, ["win"] * 3 + ["loss"] * 3).order_
    ['metres']
    """

    def __init__(self, n_features: int = 7, correlation: str = "auto") -> None:
        self.n_features = n_features
        self.correlation = correlation

    def fit(self, X: Any, y: Any) -> Self:
        """Pick the features."""
        require_count(self.n_features, "n_features")
        table, y = training_data(self, zero_empty_columns(X), y)
        require_at_most(table.shape[1], MOST_COLUMNS, "columns", "Use fewer.")
        require_at_most(table.size, MOST_CELLS, "cells", "Use fewer rows or columns.")
        require_at_most(self.n_features, MOST_PICKS, "features to pick", "Use fewer.")

        names = table.columns
        # y goes in as the last column, so one piece of code finds every correlation.
        columns = np.vstack([table.to_numpy().T, self._as_numbers(y)])
        pairs = Correlator(columns.T, self.correlation)
        self.left_out_ = list(names[~pairs.varies[:-1]])
        self.correlation_ = pd.Series(pairs.correlations([-1])[0, :-1], names, name="r")
        self.relevance_ = information_from_correlation(self.correlation_)

        relevance = self.relevance_.to_numpy()
        picks, scores = _search(pairs, relevance, self._how_many(names))
        self._picks, self.order_ = picks, list(names[picks])
        self.scores_ = pd.DataFrame(scores, np.arange(1, len(picks) + 1), names)
        best = scores[np.arange(len(picks)), picks]
        self.steps_ = pd.DataFrame(
            {
                "relevance": relevance[picks],
                "redundancy": relevance[picks] - best,
                "score": best,
            },
            index=names[picks],
        )
        return self

    def transform(self, X: Any) -> Any:
        """Keep the picked columns, in the table's own order."""
        check_is_fitted(self)
        return super().transform(zero_empty_columns(X, self.left_out_))

    def _as_numbers(self, y: np.ndarray) -> np.ndarray:
        self.positive_class_ = None
        y = pd.Series(y).infer_objects().to_numpy()
        if y.dtype.kind in "iuf" and len(np.unique(y)) > 2:
            return y
        classes, codes = two_classes(y)
        self.positive_class_ = classes.tolist()[1]
        return codes

    def _how_many(self, names: pd.Index) -> int:
        usable = len(names) - len(self.left_out_)
        if not usable:
            raise ValueError(
                f"Nothing in X varies from row to row ({listing(names)}), so there "
                "is nothing to pick. Choose other columns."
            )
        if usable < self.n_features:
            warnings.warn(
                f"n_features is {self.n_features}, but only {usable} columns vary. "
                "All of them were picked.",
                stacklevel=3,
            )
        return min(usable, self.n_features)

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self._picks)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _search(
    pairs: Correlator, relevance: np.ndarray, count: int
) -> tuple[list[int], np.ndarray]:
    """Return the columns picked, and every column's score at each step."""
    picks: list[int] = []
    shared, scores = np.zeros((2, count, len(relevance)))
    for step in range(count):
        scores[step] = mrmr_score(relevance, shared[:step])
        scores[step, picks] = scores[step, ~pairs.varies[:-1]] = np.nan
        # Rounding lets the leftmost of two equal columns win on any processor.
        picks.append(int(np.nanargmax(scores[step].round(12))))
        shared[step] = information_from_correlation(
            pairs.correlations(picks[-1:])[0, :-1]
        )
    return picks, scores
