"""Describe the classes, one indicator at a time (Adeyemo et al.'s Tables 2 and 3)."""

from collections.abc import Hashable
from typing import TypeAlias

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    Labels,
    Table,
    numeric_table,
    require_same_rows,
    varies,
)
from rugbylab.selection.inputs import class_codes

Figure: TypeAlias = float | pd.Series  # for one column, or for each


def cohens_d(
    mean_1: Figure, sd_1: Figure, n_1: Figure, mean_0: Figure, sd_0: Figure, n_0: Figure
) -> Figure:
    """Return the first mean minus the second, in pooled standard deviations.

    ``mean_1``, ``sd_1`` and ``n_1`` are the first class's mean, SD and number of rows.
    ``mean_0``, ``sd_0`` and ``n_0`` are the second's.

    Examples
    --------
    >>> print(round(cohens_d(749.26, 160.91, 233, 620.18, 158.67, 220), 3))
    0.808
    """
    pooled = ((n_1 - 1) * sd_1**2 + (n_0 - 1) * sd_0**2) / (n_1 + n_0 - 2)
    return (mean_1 - mean_0) / np.sqrt(pooled)


def effect_sizes(X: Table, y: Labels, positive: Hashable = None) -> pd.DataFrame:
    """Return each column's mean, SD and count in each class, and Cohen's ``d``.

    The positive class comes first, and d is above 0 where its mean is the higher.
    Empty cells are left out, which the counts show. A constant column has d = 0,
    and d is missing only where a class has fewer than two values.

    With three or more classes, d is for the widest gap: the class with the highest
    mean (``first``) minus that with the lowest (``second``). ``eta_squared`` is the
    share of the column's variance that lies between all the classes' means.

    These describe rows. They are not tests, and a column that was chosen for its
    large d will usually have a smaller one in new data.

    ``X`` has a column of numbers for each feature, and ``y`` is each row's class.
    ``positive`` names one of two classes, and by default is the one that sorts last.

    Examples
    --------
    >>> effect_sizes(pd.DataFrame({"runs": [1, 3, 4, 6]}), list("AABB")).round(2)
          B mean  B SD  B n  A mean  A SD  A n     d
    runs     5.0  1.41    2     2.0  1.41    2  2.12
    """
    classes, codes = class_codes(y, positive)
    require_same_rows(X=X, y=y)
    table, columns = numeric_table(X), {}
    is_constant = ~varies(table) & table.notna().any()
    for code in (1, 0) if len(classes) == 2 else range(len(classes)):
        rows, name = table[codes == code], classes[code]
        columns[f"{name} mean"] = rows.mean()
        columns[f"{name} SD"] = rows.std()
        columns[f"{name} n"] = rows.count()
    described = pd.DataFrame(columns)
    if len(classes) == 2:
        d = pd.Series(cohens_d(*columns.values()))
        return described.assign(d=d.mask(is_constant, 0.0))

    means, sds, counts = (described.iloc[:, i::3].to_numpy(float) for i in range(3))
    between = np.nansum(
        counts * (means - table.mean().to_numpy()[:, None]) ** 2, axis=1
    )
    eta_squared = between / ((table - table.mean()) ** 2).sum()
    # An empty class has no mean, and sorts last both ways.
    first, second = np.argsort(-means)[:, 0], np.argsort(means)[:, 0]
    of_both = [
        pd.Series(part[np.arange(len(part)), end], table.columns)
        for end in (first, second)
        for part in (means, sds, counts)
    ]
    d, has_gap = pd.Series(cohens_d(*of_both)), first != second
    return described.assign(
        d=d.where(has_gap | (counts > 1).all(axis=1)).mask(is_constant, 0.0),
        first=pd.Series(classes[first], table.columns).where(has_gap),
        second=pd.Series(classes[second], table.columns).where(has_gap),
        eta_squared=eta_squared.mask(is_constant, 0.0),
    )
