"""Three correlations, and the information that a correlation stands for."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rugbylab.data.checks import numeric_table, require_complete, require_same_rows

METHODS = ("auto", "pearson")
# A perfect correlation has infinite information. Stopping just short keeps scores
# finite, at 13.8 nats, so that they can still be averaged and compared.
LARGEST_R_SQUARED = 1 - 1e-12


def information_from_correlation(r: Any) -> Any:
    """Return the mutual information, in nats, of two normal variables: −½ ln(1 − r²).

    Examples
    --------
    >>> print(information_from_correlation(0.6).round(3))
    0.223
    """
    if np.any(np.abs(r) > 1 + 1e-9):
        raise ValueError("A correlation must be from -1 to 1.")
    return -0.5 * np.log1p(-np.minimum(np.square(r), LARGEST_R_SQUARED))


def pearson(x: Any, y: Any) -> float:
    """Return Pearson's r, for two measurements. It is 0 if either is constant.

    Examples
    --------
    >>> round(pearson([1, 2, 3, 6], [2, 1, 5, 4]), 3)
    0.592
    """
    return float(_pair(x, y).pearson(1)[0])


def cramers_v(x: Any, y: Any) -> float:
    """Return Cramér's V, √(χ² / n), for two yes-or-no columns.

    Examples
    --------
    >>> round(cramers_v([1, 1, 1, 0, 0], [1, 1, 0, 0, 0]), 3)
    0.667
    """
    return float(_pair(x, y, two_valued="xy").with_column(1)[0])


def somers_d(x: Any, y: Any) -> float:
    """Return Somers' Dxy, (C − D) / P, for a measurement x and a yes-or-no column y.

    Of the P pairs of a "yes" row and a "no" row, the "yes" row has the larger x
    in C and the smaller in D. A tie counts for neither.

    Examples
    --------
    >>> round(somers_d([30, 24, 18, 24, 15], [1, 1, 1, 0, 0]), 3)  # (4 − 1) / 6
    0.5
    """
    return float(_pair(x, y, two_valued="y").somers_d(1)[0])


def correlation_matrix(table: Any, correlation: str = "auto") -> pd.DataFrame:
    """Correlate every pair of columns, as `MRMR` would."""
    table = numeric_table(table)
    require_complete(table)
    pairs = Correlations(table.to_numpy(), correlation)
    rows = [pairs.with_column(j) for j in range(table.shape[1])]
    return pd.DataFrame(rows, index=table.columns, columns=table.columns)


class Correlations:
    """Correlates one column of a table with all of them, doing shared work once.

    With ``method="auto"``, a column with exactly two values is yes-or-no, and the
    larger is "yes". Two such columns get Cramér's V, one and a measurement get
    Somers' Dxy, and two measurements get Pearson's r.
    """

    def __init__(self, values: np.ndarray, method: str = "auto") -> None:
        if method not in METHODS:
            raise ValueError(
                f"correlation must be 'auto' or 'pearson', not {method!r}."
            )
        self.method = method
        self.columns = np.ascontiguousarray(values.T)
        low, high = (f(self.columns, axis=1, keepdims=True) for f in (np.min, np.max))
        # A spread this small beside the values themselves is rounding error.
        self.varies = (high - low > 1e-12 * np.maximum(high, -low)).ravel()
        self.is_yes = self.columns == high
        at_an_end = self.is_yes | (self.columns == low)
        self.is_binary = at_an_end.all(axis=1) & self.varies
        self.centred = self.columns - self.columns.mean(axis=1, keepdims=True)
        squares = np.einsum("ij,ij->i", self.centred, self.centred)
        self.lengths = np.where(self.varies, np.sqrt(squares), np.inf)

    def with_column(self, j: int) -> np.ndarray:
        """Return each column's correlation with column j, of the kind that suits."""
        r = self.pearson(j)
        if self.method == "pearson":
            return r
        if self.is_binary[j]:
            # For a two-by-two table, √(χ² / n) is the size of Pearson's r.
            return np.where(self.is_binary, np.abs(r), self.somers_d(j))
        r[self.is_binary] = self._rank_gaps @ self._ranks[j]
        return r

    def pearson(self, j: int) -> np.ndarray:
        """Return each column's r with column j."""
        return self.centred @ self.centred[j] / (self.lengths * self.lengths[j])

    def somers_d(self, j: int) -> np.ndarray:
        """Return each column's Dxy with the yes-or-no column j."""
        return self._ranks @ _rank_gap(self.is_yes[j])

    @cached_property
    def _ranks(self) -> np.ndarray:
        """Each column's ranks, centred on 0. Equal values share their mean rank."""
        ranks = np.zeros(self.columns.shape)
        for j in np.flatnonzero(self.varies):
            _, which, counts = np.unique(
                self.columns[j], return_inverse=True, return_counts=True
            )
            ranks[j] = (counts.cumsum() - (counts + len(which)) / 2)[which]
        return ranks

    @cached_property
    def _rank_gaps(self) -> np.ndarray:
        return _rank_gap(self.is_yes[self.is_binary])


def _rank_gap(is_yes: np.ndarray) -> np.ndarray:
    """Weights that turn ranks into Dxy, with no need to visit every pair of rows.

    (C − D) / P = 2 × (mean rank of "yes" − mean rank of "no") / n.
    """
    n, yes = is_yes.shape[-1], is_yes.sum(axis=-1, keepdims=True)
    return 2 * np.where(is_yes, 1 / yes, -1 / (n - yes)) / n


def _pair(x: Any, y: Any, two_valued: str = "") -> Correlations:
    require_same_rows(x=x, y=y)
    table = numeric_table({"x": np.asarray(x), "y": np.asarray(y)}, "The pair")
    require_complete(table, "The pair")
    for name in two_valued:
        if (count := table[name].nunique()) != 2:
            raise ValueError(
                f"{name} must have exactly two values, such as 0 and 1, but has "
                f"{count}. For two measurements, use pearson."
            )
    return Correlations(table.to_numpy())
