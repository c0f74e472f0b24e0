"""Maximum relevance, minimum redundancy: choose features one at a time."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import (
    Labels,
    Table,
    listing,
    require_at_most,
    require_count,
    require_known,
    varies,
)
from rugbylab._core.classes import is_measurement
from rugbylab._core.notes import warn_and_note
from rugbylab.selection.inputs import (
    class_codes,
    training_data,
    zero_empty_columns,
)
from rugbylab.selection.mrmr.steps import (
    correlation_ratio,
    correlations,
    information_from_correlation,
    is_yes_or_no,
    mrmr_score,
)

MOST_COLUMNS = 10_000
MOST_CELLS = 20_000_000
MOST_PICKS = 500
MEASURES = [
    "Pearson's r",
    "Somers' Dxy",
    "Cramér's V",
]  # for 0, 1 or 2 yes-or-no columns


class MRMR(SelectorMixin, BaseEstimator):
    """Pick the features that say most about y and least about one another.

    y is two or more classes, or a measurement such as the winning margin. Columns that
    are constant or wholly empty are never picked. Other empty cells are refused.

    Parameters
    ----------
    n_features : int
        How many to pick. If fewer columns vary, all are picked, with a warning.
    correlation : "auto" or "pearson"
        "auto" uses Pearson's r, Somers' Dxy or Cramér's V, to suit each pair. With
        three or more classes, relevance is the `correlation_ratio` either way.
    outcome : "auto", "classes" or "measurement"
        What y is. "auto" takes words as classes, and also whole numbers that look like
        codes, such as 1, 2 and 3. Say "measurement" for a small count, such as tries.
        "classes" refuses a y that looks like a measurement.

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
    measures_ : dict
        The names of the correlations behind ``"relevance"`` and ``"redundancy"``.
    classes_
        The classes, or None for a measurement.
    positive_class_
        Of two classes, the one that a positive correlation points to. Otherwise None.
    left_out_ : list
        Columns that were constant or empty.
    notes_ : list of str
        What was left out, and why.

    Examples
    --------
    >>> X = pd.DataFrame({"metres": [5, 4, 3, 1, 2, 3], "cards": [0, 1, 2, 2, 0, 1]})
    >>> MRMR(1).fit(X, ["win"] * 3 + ["loss"] * 3).order_
    ['metres']
    """

    def __init__(
        self, n_features: int = 7, correlation: str = "auto", *, outcome: str = "auto"
    ) -> None:
        self.n_features = n_features
        self.correlation = correlation
        self.outcome = outcome

    def fit(self, X: Table, y: Labels) -> Self:
        """Pick the features.

        ``X`` has a column for each feature. ``y`` is each row's class or measurement.
        """
        require_count(self.n_features, "n_features")
        table, y = training_data(self, zero_empty_columns(X), y)
        require_at_most(table.shape[1], MOST_COLUMNS, "columns", "Use fewer.")
        require_at_most(table.size, MOST_CELLS, "cells", "Use fewer rows or columns.")
        require_at_most(self.n_features, MOST_PICKS, "features to pick", "Use fewer.")

        names, values = table.columns, table.to_numpy()
        self.left_out_ = list(names[~varies(values)])
        self.notes_: list[str] = []
        if self.left_out_:
            self.notes_.append(
                f"Never picked, as constant or empty: {listing(self.left_out_, 50)}."
            )
        outcome, count = self._as_numbers(y), self._how_many(names)
        if self._has_many_classes():
            r = np.asarray(correlation_ratio(values, outcome))
        else:
            r = correlations(values, outcome[:, None], self.correlation)[:, 0]
        relevance = information_from_correlation(r)
        picks, scores = _search(values, relevance, count, self.correlation)

        self.measures_ = self._measures(values, outcome, picks)
        self.correlation_ = pd.Series(r, names, name="r")
        self.relevance_ = pd.Series(relevance, names, name="relevance")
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

    def summary(self) -> str:
        """Say in words what was picked, and by which measures."""
        check_is_fitted(self)
        y = "a measurement"
        if self.classes_ is not None:
            y = f"{len(self.classes_)} classes ({listing(self.classes_)})"
        lines = [
            f"mRMR picked {len(self.order_)} of {self.n_features_in_} columns, for "
            f"{y}.",
            f"Relevance is from {self.measures_['relevance']}.",
            f"Redundancy is from {self.measures_['redundancy']}.",
            "Each correlation r counts as -½ ln(1 - r²) nats of information.",
            self.steps_.round(3).to_string(),
        ]
        return "\n".join(lines + self.notes_)

    def transform(self, X: Table) -> np.ndarray | pd.DataFrame:
        """Keep the picked columns, in the table's own order.

        ``X`` has all the columns that `fit` saw.
        """
        check_is_fitted(self)
        return super().transform(zero_empty_columns(X, self.left_out_))

    def _as_numbers(self, y: np.ndarray) -> np.ndarray:
        require_known([self.outcome], ["auto", "classes", "measurement"], "outcome")
        self.classes_ = self.positive_class_ = None
        y = pd.Series(y).infer_objects().to_numpy()
        are_numbers = y.dtype.kind in "iuf"
        if self.outcome == "measurement" and not (are_numbers and varies(y)):
            raise ValueError("To be a measurement, y must hold numbers that vary.")
        if self.outcome == "measurement" or (
            self.outcome == "auto" and is_measurement(y)
        ):
            return y
        classes, codes = class_codes(y)
        self.classes_ = classes
        if len(classes) == 2:
            self.positive_class_ = classes.tolist()[1]
        elif are_numbers and self.outcome == "auto":
            self.notes_.append(
                f"The numbers in y were taken as {len(classes)} classes, in no order. "
                "If they are amounts, use outcome='measurement'."
            )
        return codes

    def _measures(
        self, X: np.ndarray, y: np.ndarray, picks: list[int]
    ) -> dict[str, str]:
        """Name the correlations that were used with y, and with the picks."""
        is_auto = self.correlation == "auto"
        kinds = (is_yes_or_no(np.c_[X, y]) & is_auto).astype(int)
        columns = np.flatnonzero(varies(X))

        def used_with(others: list[int]) -> str:
            pairs = (kinds[j] + kinds[columns[columns != j]] for j in others)
            found = np.unique(np.concatenate([*pairs]))
            return " and ".join(MEASURES[k] for k in found) or MEASURES[0]

        relevance = (
            "the correlation ratio (eta)"
            if self._has_many_classes()
            else used_with([-1])
        )
        return {"relevance": relevance, "redundancy": used_with(picks)}

    def _has_many_classes(self) -> bool:
        return self.classes_ is not None and len(self.classes_) > 2

    def _how_many(self, names: pd.Index) -> int:
        usable = len(names) - len(self.left_out_)
        if not usable:
            raise ValueError(
                f"Nothing in X varies from row to row ({listing(names)}), so there "
                "is nothing to pick. Choose other columns."
            )
        if usable < self.n_features:
            warn_and_note(
                self.notes_,
                f"n_features is {self.n_features}, but only {usable} columns vary. "
                "All of them were picked.",
            )
        return min(usable, self.n_features)

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self._picks)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def _search(
    X: np.ndarray, relevance: np.ndarray, count: int, correlation: str
) -> tuple[list[int], np.ndarray]:
    """Return the columns picked, and every column's score at each step."""
    picks: list[int] = []
    is_free = varies(X)
    shared, scores = np.zeros((2, count, len(relevance)))
    for step in range(count):
        scores[step] = np.where(is_free, mrmr_score(relevance, shared[:step]), np.nan)
        # Rounding lets the leftmost of two equal columns win on any processor.
        picks.append(pick := int(np.nanargmax(scores[step].round(12))))
        is_free[pick] = False
        r = correlations(X, X[:, [pick]], correlation)[:, 0]
        shared[step] = information_from_correlation(r)
    return picks, scores
