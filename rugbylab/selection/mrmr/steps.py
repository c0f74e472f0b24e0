"""The equations of mRMR, in lesson 03's order: correlations, information and score.

Each correlation takes two columns, and gives a number. Given tables, it gives one for
each pair: a row for each column of x, and a column for each column of y.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from rugbylab._core.checks import (
    Labels,
    Table,
    group_codes,
    numeric_table,
    require_complete,
    require_known,
    require_same_rows,
    varies,
)

# A perfect correlation has infinite information. Stopping just short keeps scores
# finite, at 13.8 nats, so that they can still be averaged and compared.
LARGEST_R_SQUARED = 1 - 1e-12


def pearson(x: Table, y: Table) -> float | np.ndarray:
    """Return Pearson's r, for two measurements. It is 0 if either is constant.

    r is the mean product of the two columns' z-scores.

    ``x`` and ``y`` are the columns. Tables give an r for each pair of columns.

    Examples
    --------
    >>> round(pearson([1, 2, 3, 6], [2, 1, 5, 4]), 3)
    0.592
    """
    zx, zy = map(_z_scores, _checked(x, y))
    return _shaped(zx.T @ zy / len(zx), x, y)


def somers_d(x: Table, y: Table) -> float | np.ndarray:
    """Return Somers' Dxy, for a measurement x and a yes-or-no column y.

    Dxy = (concordant − discordant) / pairs. A "yes" row and a "no" row are concordant
    if the "yes" row has the larger x. A tie counts for neither. Ranks save visiting
    every pair, since that equals 2 × (mean rank of "yes" − mean rank of "no") / n.

    Examples
    --------
    >>> round(somers_d([30, 24, 18, 24, 15], [1, 1, 1, 0, 0]), 3)  # (4 − 1) / 6
    0.5
    """
    measurement, label = _checked(x, y)
    ranks, yes = (
        rankdata(measurement * varies(measurement), axis=0),
        _is_yes(label, "y"),
    )
    gap = ranks.T @ yes / yes.sum(axis=0) - ranks.T @ (1 - yes) / (1 - yes).sum(axis=0)
    return _shaped(2 * gap / len(ranks), x, y)


def cramers_v(x: Table, y: Table) -> float | np.ndarray:
    """Return Cramér's V, √(χ² / n), for two yes-or-no columns.

    ``x`` and ``y`` must each have exactly two values. Tables give a V for each pair.

    Examples
    --------
    >>> round(cramers_v([1, 1, 1, 0, 0], [1, 1, 0, 0, 0]), 3)
    0.667
    """
    x_yes, y_yes = map(_is_yes, _checked(x, y), "xy")
    n, chi_squared = len(x_yes), np.zeros(())
    for row in (x_yes, 1 - x_yes):  # the four cells of the two-by-two table
        for column in (y_yes, 1 - y_yes):
            observed = row.T @ column
            expected = np.outer(row.sum(axis=0), column.sum(axis=0)) / n
            chi_squared = chi_squared + (observed - expected) ** 2 / expected
    return _shaped(np.sqrt(chi_squared / n), x, y)


def correlation_ratio(x: Table, y: Labels) -> float | np.ndarray:
    """Return the correlation ratio η, for a measurement x and any number of classes.

    η² is the share of x's variance that lies between the classes' means, as in a
    one-way ANOVA. With two classes η is the size of Pearson's r, and with a yes-or-no
    x it is Cramér's V. A table gives one for each column.

    ``y`` is each row's class.

    Examples
    --------
    >>> round(correlation_ratio([1, 3, 4, 6, 1, 3], list("AABBCC")) ** 2, 3)  # 12 / 18
    0.667
    """
    classes = group_codes(y, pd.DataFrame(x).index, "y")
    z = pd.DataFrame(_z_scores(_checked(x, classes)[0]))
    class_means = z.groupby(classes).transform("mean").to_numpy()
    return _shaped(np.sqrt((class_means**2).mean(axis=0)), x, y)


def correlations(A: np.ndarray, B: np.ndarray, correlation: str = "auto") -> np.ndarray:
    """Correlate each column of A with each of B, by the measure that suits the pair.

    With "auto", a column with exactly two values is yes-or-no, and the larger is "yes".
    """
    require_known([correlation], ["auto", "pearson"], "correlation")
    r = np.asarray(pearson(A, B))
    if correlation == "auto":
        a, b = is_yes_or_no(A), is_yes_or_no(B)
        if b.any():
            r[:, b] = somers_d(A, B[:, b])
        if a.any():
            r[a] = np.transpose(somers_d(B, A[:, a]))
        if a.any() and b.any():
            r[np.ix_(a, b)] = cramers_v(A[:, a], B[:, b])
    return r


def correlation_matrix(table: Table, correlation: str = "auto") -> pd.DataFrame:
    """Correlate every pair of columns, as `MRMR` would.

    ``table`` holds numbers, with no empty cells. ``correlation`` is "auto", which
    chooses the measure that suits each pair, or "pearson".
    """
    table = numeric_table(table)
    require_complete(table)
    r = correlations(table.to_numpy(), table.to_numpy(), correlation)
    return pd.DataFrame(r, table.columns, table.columns)


def information_from_correlation(r: float | np.ndarray) -> np.ndarray:
    """Return the mutual information, in nats, of two normal variables: −½ ln(1 − r²).

    ``r`` is their correlation, or an array of correlations.

    Examples
    --------
    >>> print(information_from_correlation(0.6).round(3))
    0.223
    """
    if np.any(np.abs(r) > 1 + 1e-9):
        raise ValueError("A correlation must be from -1 to 1.")
    return -0.5 * np.log1p(-np.minimum(np.square(r), LARGEST_R_SQUARED))


def mrmr_score(relevance: float | np.ndarray, shared: ArrayLike) -> float | np.ndarray:
    """Return relevance minus the mean information shared with the chosen features.

    ``relevance`` is a candidate's information about y, or an array of candidates'.
    ``shared`` has an entry, or a row of entries, for each feature already chosen.

    Examples
    --------
    >>> print(mrmr_score(0.30, [0.25, 0.05]).round(2))
    0.15
    """
    redundancy = np.asarray(shared).mean(axis=0) if np.size(shared) else 0
    return relevance - redundancy


def is_yes_or_no(X: np.ndarray) -> np.ndarray:
    """Say which columns have exactly two values."""
    return ((X.min(axis=0) == X) | (X.max(axis=0) == X)).all(axis=0) & varies(X)


def _is_yes(X: np.ndarray, name: str) -> np.ndarray:
    if not is_yes_or_no(X).all():
        raise ValueError(
            f"{name} must have exactly two values, such as 0 and 1, but has "
            f"{len(np.unique(X))}. For two measurements, use pearson."
        )
    return 1.0 * (X.max(axis=0) == X)


def _z_scores(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / np.where(varies(X), X.std(axis=0), np.inf)


def _checked(x: Table, y: Table) -> list[np.ndarray]:
    """Return x and y as rows by columns. Refuse text and empty cells."""
    require_same_rows(x=x, y=y)
    tables = []
    for name, values in {"x": np.asarray(x), "y": np.asarray(y)}.items():
        table = numeric_table({name: values} if values.ndim == 1 else values, name)
        require_complete(table, name)
        tables.append(table.to_numpy())
    return tables


def _shaped(r: np.ndarray, x: Table, y: Table) -> float | np.ndarray:
    return r.item() if np.ndim(x) == np.ndim(y) == 1 else r
