"""Does a column hold classes, such as positions, or a measurement?"""

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing, require_at_most
from rugbylab._core.repeats import FEWEST_VALUES

MOST_CLASSES = 30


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


def require_classes(y: np.ndarray, name: str = "y") -> None:
    """Refuse a measurement, too many classes, or one class that is spelt two ways."""
    classes = pd.unique(y)
    if is_measurement(y):
        raise ValueError(
            f"{name} is a continuous measurement, not a set of classes: it has "
            f"{len(classes):,} different numbers, from {y.min():g} to {y.max():g}. To "
            "explain an amount, use rugbylab.mixed.MixedModel. For the points margin, "
            "keep one row for each match, and fit 'margin ~ kicks + (1 | team) + "
            "(1 | opponent)'. If the numbers do name classes, write them as words."
        )
    fix = f"{name} should be a label, such as the position."
    require_at_most(len(classes), MOST_CLASSES, "classes", fix)
    keys = [str(label).strip().casefold() for label in classes]
    is_twin = np.array([keys.count(key) > 1 for key in keys], dtype=bool)
    if len(classes) > 2 and is_twin.any():
        raise ValueError(
            f"{name} has {len(classes)} classes, but {listing(classes[is_twin])} "
            "differ only in capitals or spaces. Correct their spelling."
        )
