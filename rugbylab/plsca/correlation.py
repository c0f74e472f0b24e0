"""Pearson correlations between every pair of columns (the paper's Table 3)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betainc
from scipy.stats import hypergeom

from rugbylab._core.checks import Table
from rugbylab._core.resampling import holm
from rugbylab.plsca.blocks import prepare_blocks


class Correlations(NamedTuple):
    """Three square tables. On the diagonal, r is 1 and the p-values are 0."""

    r: pd.DataFrame
    p_value: pd.DataFrame
    """Two-sided, for each pair on its own, as the paper prints them."""
    p_adjusted: pd.DataFrame
    """The larger of that p-value and the one for ranks (Spearman's), allowing for the
    number of pairs by Holm's method. Rare events must pass Fisher's test too."""


def correlations(table: Table) -> Correlations:
    """Correlate every pair of columns. Rows must be independent: one for each player.

    Examples
    --------
    >>> result = correlations(pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, 3, 2, 4]}))
    >>> print(f"{result.r.loc['a', 'b']:.2f}, {result.p_value.loc['a', 'b']:.2f}")
    0.80, 0.20
    """
    (table,) = prepare_blocks({"table": table}, None, notes=[])
    r, p = _pearson(table.to_numpy())
    # One player far out in two skewed columns can give a tiny p by himself. That is
    # rare for one pair, but likely among many. Ranks are not fooled by him.
    cautious = np.maximum(p, _pearson(table.rank().to_numpy())[1])
    cautious = np.maximum(cautious, _chance_overlap(table.to_numpy()))
    pairs, adjusted = np.triu_indices(len(r), k=1), np.zeros_like(p)
    adjusted[pairs] = holm(cautious[pairs])
    names = table.columns
    squares = (r, p, adjusted + adjusted.T)
    return Correlations(*(pd.DataFrame(square, names, names) for square in squares))


def _chance_overlap(values: np.ndarray) -> np.ndarray:
    """Return Fisher's exact p for pairs of columns that are mostly one value, else 0.

    Two rare events that fall to one player give r = 1, even in ranks, yet among 16
    players that happens one time in 16.
    """
    is_odd = values != np.median(values, axis=0)
    rare = np.flatnonzero(is_odd.mean(axis=0) < 0.5)
    odd, p = is_odd[:, rare].astype(float), np.zeros((values.shape[1],) * 2)
    both, each = odd.T @ odd, odd.sum(axis=0)
    p[np.ix_(rare, rare)] = hypergeom.sf(both - 1, len(values), each[:, None], each)
    return p


def _pearson(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    r = np.atleast_2d(np.corrcoef(values, rowvar=False))
    np.fill_diagonal(r, 1)
    # The usual t-test with n − 2 degrees of freedom, in a form that allows r = ±1.
    return r, betainc((len(values) - 2) / 2, 0.5, 1 - r**2)
