"""Correlation-based feature selection, made of the steps beside this file."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import Labels, Table, as_table, require_at_most
from rugbylab._core.notes import warn_and_note
from rugbylab.selection.cfs.cuts import cut_points
from rugbylab.selection.cfs.search import Redundancy, best_first, locally_predictive
from rugbylab.selection.cfs.steps import (
    count_tables,
    discretise,
    symmetrical_uncertainty,
)
from rugbylab.selection.inputs import class_codes, training_data

MOST_COLUMNS = 5_000
MOST_CELLS = 20_000_000


def uncertainties(
    X: Table, y: Labels, cuts: Mapping[Hashable, Sequence[float]]
) -> tuple[np.ndarray, Redundancy]:
    """Bin the columns, then return their relevance and their redundancy.

    Both are symmetrical uncertainties. The redundancy is a function of a column's
    position, so that pairs are worked out only when the search asks for them.

    ``X`` has a column of numbers for each feature, and ``y`` is each row's class.
    ``cuts`` is the result of `cut_points`.
    """
    table = as_table(X)
    values = table.to_numpy(float)
    edges = [cuts[name] for name in table.columns.tolist()]
    cut = [j for j, found in enumerate(edges) if len(found)]  # the rest tell nothing
    bins = np.zeros((len(values), len(cut)), dtype=int)
    for position, j in enumerate(cut):
        bins[:, position] = discretise(values[:, j], edges[j])

    def with_every_column(column: np.ndarray) -> np.ndarray:
        su = np.zeros(len(edges))
        # Single precision, as in WEKA, also stops rounding error from breaking ties.
        su[cut] = np.float32(symmetrical_uncertainty(count_tables(column, bins)))
        return np.where(su < 1e-6, 0, su)

    @cache
    def redundancy(j: int) -> np.ndarray:
        su = with_every_column(discretise(values[:, j], edges[j]))
        return np.where(su == 0, 1, su)  # WEKA's way of keeping uncut columns out

    return with_every_column(class_codes(y)[1]), redundancy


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
    classes_ : array
        The classes in y, in sorted order.
    notes_ : list of str
        A sentence if nothing was selected.

    Examples
    --------
    >>> X = pd.DataFrame({"luck": [1, 2] * 4, "load": [1, 2, 3, 4, 6, 7, 8, 9]})
    >>> CFS().fit(X, ["Academy"] * 4 + ["Senior"] * 4).get_feature_names_out()
    array(['load'], dtype=object)
    """

    def __init__(self, locally_predictive: bool = True) -> None:
        self.locally_predictive = locally_predictive

    def fit(self, X: Table, y: Labels) -> Self:
        """Choose the columns of X that best tell the classes in y apart."""
        shape: tuple[int, ...] = getattr(X, "shape", ())
        if len(shape) == 2:
            require_at_most(shape[1], MOST_COLUMNS, "columns", "Leave some out.")
            require_at_most(shape[0] * shape[1], MOST_CELLS, "cells", "Use a sample.")
        table, y = training_data(self, X, y)
        self.classes_, codes = class_codes(y)
        self.cut_points_ = cut_points(table, codes)
        relevance, redundancy = uncertainties(table, codes, self.cut_points_)
        subset, self.merit_, self.n_subsets_, trace = best_first(relevance, redundancy)
        added = []
        self.notes_: list[str] = []
        if not subset:
            nothing = "No column tells the classes apart, so CFS has selected nothing."
            warn_and_note(self.notes_, nothing)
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
