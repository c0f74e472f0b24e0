"""Three correlations, and the information that a correlation stands for."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    numeric_table,
    require_complete,
    require_known,
    require_same_rows,
)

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
    return float(_pair(x, y).pearson([1])[0, 0])


def cramers_v(x: Any, y: Any) -> float:
    """Return Cramér's V, √(χ² / n), for two yes-or-no columns.

    Examples
    --------
    >>> round(cramers_v([1, 1, 1, 0, 0], [1, 1, 0, 0, 0]), 3)
    0.667
    """
    return float(_pair(x, y, two_valued="xy").correlations([1])[0, 0])


def somers_d(x: Any, y: Any) -> float:
    """Return Somers' Dxy, for a measurement x and a yes-or-no column y.

    Dxy = (concordant − discordant) / pairs. A "yes" row and a "no" row are concordant
    if the "yes" row has the larger x. A tie counts for neither.

    Examples
    --------
    >>> round(somers_d([30, 24, 18, 24, 15], [1, 1, 1, 0, 0]), 3)  # (4 − 1) / 6
    0.5
    """
    return float(_pair(x, y, two_valued="y").somers_d([1])[0, 0])


def correlation_matrix(table: Any, correlation: str = "auto") -> pd.DataFrame:
    """Correlate every pair of columns, as `MRMR` would."""
    table = numeric_table(table)
    require_complete(table)
    r = Correlator(table.to_numpy(), correlation).correlations(slice(None))
    return pd.DataFrame(r, table.columns, table.columns, copy=False)


class Correlator:
    """Correlates some columns of a table with all of them, doing shared work once.

    With ``method="auto"``, a column with exactly two values is yes-or-no, and the
    larger is "yes". Two such columns get Cramér's V, one and a measurement get
    Somers' Dxy, and two measurements get Pearson's r.
    """

    def __init__(self, values: np.ndarray, method: str = "auto") -> None:
        require_known([method], ["auto", "pearson"], "correlation")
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

    def correlations(self, some: Any) -> np.ndarray:
        """Return a row of correlations for each of some columns, of the right kind."""
        r, is_binary = self.pearson(some), self.is_binary
        if self.method == "pearson" or not is_binary.any():
            return r
        yes_no = is_binary[some]
        r[np.ix_(~yes_no, is_binary)] = self._ranks[some][~yes_no] @ self._rank_gaps.T
        if yes_no.any():
            d = self.somers_d(np.arange(len(is_binary))[some][yes_no])
            # For a two-by-two table, √(χ² / n) is the size of Pearson's r.
            r[yes_no] = np.where(is_binary, np.abs(r[yes_no]), d)
        return r

    def pearson(self, some: Any) -> np.ndarray:
        """Return a row of r for each of some columns."""
        r = self.centred[some] @ self.centred.T
        r /= self.lengths[some, None]
        r /= self.lengths
        return r

    def somers_d(self, some: Any) -> np.ndarray:
        """Return a row of Dxy for each of some yes-or-no columns."""
        return _rank_gap(self.is_yes[some]) @ self._ranks.T

    @cached_property
    def _ranks(self) -> np.ndarray:
        """Each column's ranks, centred on 0. Equal values share their mean rank."""
        # SciPy's rankdata sorts stably, which is needless here and much slower.
        order, n = self.columns.argsort(axis=1), self.columns.shape[1]
        in_order = np.take_along_axis(self.columns, order, axis=1)
        is_new = np.ones(order.shape, dtype=bool)
        is_new[:, 1:] = (in_order[:, 1:] > in_order[:, :-1]) & self.varies[:, None]
        firsts = np.flatnonzero(is_new)
        ties = np.diff(firsts, append=order.size)
        middles = np.repeat(firsts % n + (ties - n) / 2, ties).reshape(order.shape)
        ranks = np.empty(order.shape)
        np.put_along_axis(ranks, order, middles, axis=1)
        return ranks

    @cached_property
    def _rank_gaps(self) -> np.ndarray:
        return _rank_gap(self.is_yes[self.is_binary])


def _rank_gap(is_yes: np.ndarray) -> np.ndarray:
    """Weights that turn ranks into Dxy, with no need to visit every pair of rows.

    Dxy = 2 × (mean rank of "yes" − mean rank of "no") / n.
    """
    n, yes = is_yes.shape[-1], is_yes.sum(axis=-1, keepdims=True)
    return 2 * np.where(is_yes, 1 / yes, -1 / (n - yes)) / n


def _pair(x: Any, y: Any, two_valued: str = "") -> Correlator:
    require_same_rows(x=x, y=y)
    table = numeric_table({"x": np.asarray(x), "y": np.asarray(y)}, "The pair")
    require_complete(table, "The pair")
    for name in two_valued:
        if (count := len(np.unique(table[name]))) != 2:
            raise ValueError(
                f"{name} must have exactly two values, such as 0 and 1, but has "
                f"{count}. For two measurements, use pearson."
            )
    return Correlator(table.to_numpy())
