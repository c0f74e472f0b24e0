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
    require_at_most,
    require_complete,
    require_labels,
    require_pandas,
    require_same_rows,
)
from rugbylab._core.repeats import FEWEST_VALUES

UNLABELLED = "Label those rows, or remove them from the whole table."
MOST_CLASSES = 30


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


def is_measurement(y: np.ndarray) -> bool:
    """Say whether y holds amounts, and not numbers that stand for classes.

    Codes are whole numbers that recur. If there are many, they run without a gap.

    Examples
    --------
    >>> is_measurement(np.array([1, 2, 3, 1, 2, 3]))
    False
    >>> is_measurement(np.array([-12, 3, 7, 3, 21, -5, 1]))
    True
    """
    if y.dtype.kind not in "iuf":
        return False
    values, counts = np.unique(y.astype(float), return_counts=True)
    if (values != values.round()).any() or len(values) > MOST_CLASSES:
        return True
    if len(values) < FEWEST_VALUES:
        return len(values) == len(y) > 2
    return bool(counts.min() == 1 or np.diff(values).max() > 1)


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


def require_classes(y: np.ndarray, name: str = "y") -> None:
    """Refuse a measurement, too many classes, or one class that is spelt two ways."""
    classes = pd.Series(pd.unique(y))
    if is_measurement(y):
        raise ValueError(
            f"{name} is a continuous measurement, not a set of classes: it has "
            f"{len(classes):,} different numbers, from {y.min():g} to {y.max():g}. To "
            "explain an amount, such as the points margin, use "
            "rugbylab.mixed.MixedModel, as in MixedModel('margin ~ kicks + (1 | team)')"
            ". If the numbers do name classes, write them as words."
        )
    fix = f"{name} should be a label, such as the position."
    require_at_most(len(classes), MOST_CLASSES, "classes", fix)
    is_twin = classes.astype(str).str.strip().str.casefold().duplicated(keep=False)
    if len(classes) > 2 and is_twin.any():
        raise ValueError(
            f"{name} has {len(classes)} classes, but {listing(classes[is_twin])} "
            "differ only in capitals or spaces. Correct their spelling."
        )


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
