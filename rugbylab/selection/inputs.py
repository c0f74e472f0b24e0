"""The checks of X and y that every selector and classifier makes.

Ours come first, because they name the column and the row. scikit-learn's follow.
"""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

from rugbylab._core.checks import (
    Labels,
    Table,
    as_table,
    listing,
    numeric_table,
    require_complete,
    require_labels,
    require_pandas,
    require_same_rows,
)
from rugbylab._core.classes import require_classes

UNLABELLED = "Label those rows, or remove them from the whole table."


def training_data(
    estimator: BaseEstimator, X: Table, y: Labels
) -> tuple[pd.DataFrame, np.ndarray]:
    """Check what `fit` was given. Return a table of floats, and y as an array.

    The estimator remembers the columns. Empty cells in X are refused unless its
    ``allow_nan`` tag is set. Use `class_codes` next, if y holds classes.
    """
    if isinstance(y, pd.Series | pd.DataFrame):
        require_same_rows(X=X if isinstance(X, pd.DataFrame) else None, y=y)
        require_labels(y.iloc[:, 0] if y.ndim == 2 else y, "y", UNLABELLED)
    X = _named_checks(estimator, X)
    rules = _array_rules(estimator)
    if isinstance(X, pd.DataFrame):  # it is all floats now: don't look at each column
        validate_data(estimator, X, y, skip_check_array=True)
        return X, check_X_y(X.to_numpy(), y, estimator=estimator, **rules)[1]
    values, y = validate_data(estimator, X, y, **rules)
    return as_table(values), y


def new_data(estimator: BaseEstimator, X: Table) -> pd.DataFrame:
    """Check what `predict` was given, against the columns that `fit` saw."""
    check_is_fitted(estimator)
    X = _named_checks(estimator, X)
    values = validate_data(estimator, X, reset=False, **_array_rules(estimator))
    return X if isinstance(X, pd.DataFrame) else as_table(values)


def zero_empty_columns(X: Table, among: Iterable[Hashable] | None = None) -> Table:
    """Turn columns with nothing in them into constants, which no method uses."""
    if not isinstance(X, pd.DataFrame) or not len(X):
        return X
    is_empty = X.isna().all().to_numpy()
    if among is not None:
        is_empty = is_empty & X.columns.isin(among)
    if is_empty.any():
        X = X.copy()
        for position in np.flatnonzero(is_empty):
            X.isetitem(position, 0.0)
    return X


def class_codes(y: Labels, positive: Hashable = None) -> tuple[np.ndarray, np.ndarray]:
    """Return the classes in sorted order, and each row's position among them.

    Of two classes, the second is the positive one: "Senior", "win", True or 1. Naming
    the other as ``positive`` turns them round.

    Examples
    --------
    >>> classes, codes = class_codes(["Senior", "Academy", "Senior"])
    >>> classes.tolist(), codes.tolist()
    (['Academy', 'Senior'], [1, 0, 1])
    """
    if np.ndim(y) != 1:
        raise ValueError("y must hold one label for each row, as in table['level'].")
    labels = pd.Series(y)
    require_labels(labels, "y", UNLABELLED)
    if labels.dtype == object and labels.map(type).nunique() > 1:
        raise ValueError(
            f"y mixes kinds of label: {listing(labels.unique())}. Use only words, "
            "or only numbers."
        )
    values = labels.infer_objects().to_numpy()
    codes, classes = pd.factorize(values, sort=True)
    if len(classes) < 2:
        raise ValueError(
            f"y has only one class, {listing(classes)}, so there is nothing to tell "
            "apart. Include rows of another class."
        )
    require_classes(values)
    if positive is None:
        return classes, codes
    if len(classes) > 2:
        raise ValueError(
            f"y has {len(classes)} classes, and only one of two can be positive. Leave "
            "out positive, and each class is scored in turn."
        )
    if positive not in classes.tolist():
        raise ValueError(
            f"The positive class {positive!r} is not in y, which has "
            f"{listing(classes)}."
        )
    return (classes, codes) if positive == classes[1] else (classes[::-1], 1 - codes)


def _named_checks(estimator: BaseEstimator, X: Table) -> Table:
    require_pandas(X)
    if not isinstance(X, pd.DataFrame):
        return X  # an array has no names, so scikit-learn's messages are as good
    table = numeric_table(X)
    if not get_tags(estimator).input_tags.allow_nan:
        require_complete(table)
    return table


def _array_rules(estimator: BaseEstimator) -> dict[str, object]:
    allow_nan = get_tags(estimator).input_tags.allow_nan
    return {"dtype": float, "ensure_all_finite": "allow-nan" if allow_nan else True}
