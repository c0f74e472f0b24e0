"""Check what a comparison is given, before any model is fitted."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from rugbylab._core.checks import (
    Labels,
    Table,
    as_table,
    group_labels,
    listing,
    numeric_table,
    require_at_most,
    require_same_rows,
    varies,
    varying_columns,
)
from rugbylab._core.notes import warn_and_note
from rugbylab._core.summary_rows import require_no_summary_labels
from rugbylab.classification.comparison.classifiers import six_classifiers
from rugbylab.selection import CFS

MOST_ROWS = 20_000
MOST_COLUMNS = 2_000
MOST_CELLS = 10_000_000


def checked_estimators(
    classifiers: Mapping[str, BaseEstimator] | None,
    selector: BaseEstimator | str | None,
    random_state: int | None,
) -> tuple[Mapping[str, BaseEstimator], BaseEstimator | None]:
    """Return the classifiers and the selector, with the defaults filled in."""
    selector = CFS() if selector == "cfs" else selector
    if not (selector is None or hasattr(selector, "get_support")):
        raise ValueError(
            "selector must be 'cfs', None or a scikit-learn selector such as "
            f"SelectKBest(k=5), not {selector!r}."
        )
    if classifiers is None:
        return six_classifiers(random_state), selector
    if not (isinstance(classifiers, Mapping) and classifiers):
        raise ValueError(
            "classifiers must be a dict of names and classifiers, such as "
            "{'Tree': DecisionTreeClassifier()}."
        )
    return classifiers, selector


def checked_table(
    X: Table, y: Labels, groups: Labels | None, notes: list[str]
) -> pd.DataFrame:
    """Return the columns of X that vary, as floats."""
    given = as_table(X)
    require_at_most(len(given), MOST_ROWS, "rows", "Use a sample of the players.")
    require_at_most(given.shape[1], MOST_COLUMNS, "columns", "Leave some out.")
    require_at_most(given.size, MOST_CELLS, "cells", "Leave some columns out.")
    if groups is not None:
        require_no_summary_labels(group_labels(groups, given.index))
    require_same_rows(X=X, y=y, groups=groups)
    table = varying_columns(numeric_table(given), "X", notes)
    if copies := copies_of_label(table, y):
        warn_and_note(
            notes,
            f"{listing(copies)} in X matches y in every row. If it is the label "
            "under another name, leave it out.",
        )
    return table


def copies_of_label(table: pd.DataFrame, y: Labels) -> list[Hashable]:
    """List the columns that have just one value in each class."""
    by_class = table.groupby(np.asarray(y))
    is_copy = (by_class.min() == by_class.max()).all() & varies(table)
    return table.columns[is_copy & (table.count() > len(table) / 2)].tolist()
