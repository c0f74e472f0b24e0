"""Correlation-based feature selection, made of the steps beside this file."""

import warnings
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import as_table, require_at_most
from rugbylab.selection.bins import cut_points, discretise
from rugbylab.selection.information import (
    count_tables,
    rows_in_bins,
    symmetrical_uncertainty,
)
from rugbylab.selection.inputs import class_codes, training_data
from rugbylab.selection.subsets import Redundancy, best_first, locally_predictive

MOST_COLUMNS = 5_000
MOST_CELLS = 20_000_000
MOST_CLASSES = 30
MARKS_AT_ONCE = 30_000  # in a small table, one call serves many columns
NOTHING_FOUND = "No column tells the classes apart, so CFS has selected nothing."


def uncertainties(
    X: Any, y: Any, cuts: dict[Any, list[float]]
) -> tuple[np.ndarray, Redundancy]:
    """Bin the columns, then return their relevance and their redundancy.

    Both are symmetrical uncertainties. The redundancy is a function of a column's
    position, so that pairs are worked out only when the search asks for them.
    """
    table = as_table(X)
    values = table.to_numpy(float)
    edges = [cuts[name] for name in table.columns.tolist()]
    cut = [j for j, found in enumerate(edges) if len(found)]  # the rest tell nothing
    bins = np.array([discretise(values[:, j], edges[j]) for j in cut], dtype="int16")
    marks = rows_in_bins(bins.reshape(len(cut), len(values)))
    step = max(1, MARKS_AT_ONCE // max(1, marks.size))

    def with_every_column(some: np.ndarray) -> np.ndarray:
        su = np.zeros((some.shape[1], len(edges)))
        # Single precision, as in WEKA, also stops rounding error from breaking ties.
        su[:, cut] = np.float32(symmetrical_uncertainty(count_tables(some, marks)))
        return np.where(su < 1e-6, 0, su)

    @cache
    def batch(start: int) -> np.ndarray:
        most_cuts = max(len(edges[j]) for j in cut[start : start + step])
        su = with_every_column(marks[: most_cuts + 2, start : start + step])
        return np.where(su == 0, 1, su)  # WEKA's way of keeping uncut columns out

    @cache
    def redundancy(j: int) -> np.ndarray:
        if j not in cut:
            return np.ones(len(edges))
        number, row = divmod(cut.index(j), step)
        return batch(number * step)[row]

    return with_every_column(rows_in_bins(class_codes(y)[1][None, :]))[0], redundancy


class CFS(SelectorMixin, BaseEstimator):
    """Select features that go with the class but not with each other (Hall, 1999).

    It makes the same choice as WEKA's CfsSubsetEval with BestFirst, except that
    where no column is informative it warns and selects nothing. Every column is
    treated as numeric. An empty cell is shared out among its column's bins.

    Parameters
    ----------
    locally_predictive : bool
        After the search, also take each feature that is at least as close to the
        class as to any feature chosen. This is WEKA's default.

    Attributes
    ----------
    merit_ : float
        The merit of the search's best subset, before anything is added.
    searched_, added_ : list
        The names in that subset, in the order found, and those added afterwards.
    relevance_ : Series
        Each column's symmetrical uncertainty with the class.
    cut_points_ : dict of lists
        Where each column was cut into bins.
    trace_ : DataFrame
        Each step of the search: see `Search`.
    n_subsets_ : int
        How many different subsets were scored.

    Examples
    --------
    >>> X = pd.DataFrame({"luck": [1, 2] * 4, "load": [1, 2, 3, 4, 6, 7, 8, 9]})
    >>> CFS().fit(X, ["Academy"] * 4 + ["Senior"] * 4).get_feature_names_out()
    array(['load'], dtype=object)
    """

    def __init__(self, locally_predictive: bool = True) -> None:
        self.locally_predictive = locally_predictive

    def fit(self, X: Any, y: Any) -> Self:
        """Choose the columns of X that best tell the classes in y apart."""
        shape: Any = getattr(X, "shape", ())
        if len(shape) == 2:
            require_at_most(shape[1], MOST_COLUMNS, "columns", "Leave some out.")
            require_at_most(shape[0] * shape[1], MOST_CELLS, "cells", "Use a sample.")
        table, y = training_data(self, X, y)
        self.classes_, codes = class_codes(y)
        require_at_most(
            len(self.classes_), MOST_CLASSES, "classes", "y should be a label."
        )
        self.cut_points_ = cut_points(table, codes)
        relevance, redundancy = uncertainties(table, codes, self.cut_points_)
        subset, self.merit_, self.n_subsets_, trace = best_first(relevance, redundancy)
        added = []
        if not subset:
            warnings.warn(NOTHING_FOUND, stacklevel=2)
        elif self.locally_predictive:
            added = locally_predictive(subset, relevance, redundancy)

        names = table.columns.tolist()
        self.relevance_ = pd.Series(relevance, table.columns, name="relevance")
        self.searched_ = [names[j] for j in subset]
        self.added_ = [names[j] for j in added]
        self.trace_ = trace.assign(
            parent=[tuple(names[j] for j in parent) for parent in trace["parent"]],
            added=[names[j] for j in trace["added"]],
        )
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.relevance_.index.isin(self.searched_ + self.added_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
