"""The equations of CFS, in lesson 01's order: entropy, cuts, uncertainty and merit.

Each takes one case or a stack of them. `cuts` and `search` hold the two loops.
"""

import numpy as np
from numpy.typing import ArrayLike

MISSING = -1  # the bin of an empty cell
TINY = 1e-300  # added to keep a count of 0 out of a logarithm or a divisor


def entropy(counts: ArrayLike) -> np.ndarray:
    """Return H = −Σ p·log2(p), in bits, from the ``counts`` of the outcomes.

    A table gives the entropy of each of its columns.

    Examples
    --------
    >>> round(float(entropy([6, 2])), 3)
    0.811
    """
    counts = np.asarray(counts, dtype=float)
    if not counts.min(initial=0) >= 0:
        raise ValueError("Entropy needs counts or shares: none negative or empty.")
    p = _shares(counts, axis=0)
    return 0 - (p * np.log2(p + TINY)).sum(axis=0)


def information_gain(below: ArrayLike, above: ArrayLike) -> np.ndarray:
    """Return the fall in entropy from a cut, given each side's count of each class.

    ``below`` and ``above`` count the rows of each class on the two sides of the cut.

    Examples
    --------
    >>> round(float(information_gain(below=[4, 1], above=[0, 3])), 3)
    0.549
    """
    below, above = np.asarray(below, float), np.asarray(above, float)
    n_below, n_above = below.sum(axis=0), above.sum(axis=0)
    after = (n_below * entropy(below) + n_above * entropy(above)) / (n_below + n_above)
    return entropy(below + above) - after


def gain_needed(below: ArrayLike, above: ArrayLike, n_tried: ArrayLike) -> np.ndarray:
    """Return the gain that the best of ``n_tried`` cuts must beat to be kept.

    This is the minimum description length rule: a cut must save more bits than
    it takes to write down where it is and which classes lie on each side.

    ``below`` and ``above`` count the rows of each class on the two sides of the cut.

    Examples
    --------
    >>> round(float(gain_needed(below=[4, 1], above=[0, 3], n_tried=7)), 3)
    0.632
    """
    below, above = np.asarray(below), np.asarray(above)
    parts = below + above, below, above
    k, k1, k2 = (np.count_nonzero(part, axis=0) for part in parts)
    H, H1, H2 = (entropy(part) for part in parts)
    bits = np.log2(n_tried) + np.log2(3.0**k - 2) - k * H + k1 * H1 + k2 * H2
    return bits / parts[0].sum(axis=0)


def discretise(values: ArrayLike, cuts: ArrayLike) -> np.ndarray:
    """Give each value its bin, from 0. A value on a cut goes below; NaN gives −1.

    ``values`` is one column, and ``cuts`` has its boundaries, from `cut_points`.

    Examples
    --------
    >>> discretise([3, 5.5, 8, np.nan], cuts=[5.5]).tolist()
    [0, 0, 1, -1]
    """
    values = np.asarray(values, dtype=float)
    return np.where(np.isnan(values), MISSING, np.searchsorted(np.sort(cuts), values))


def count_tables(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Cross-tabulate a binned column ``a`` with each binned column of ``b``.

    The result is a's bins by b's bins by b's columns. An empty cell is shared out
    among the bins in proportion to the known cells, as WEKA does.

    Examples
    --------
    >>> count_tables(np.array([0, 0, 1]), np.array([[0], [1], [1]]))[..., 0].tolist()
    [[1, 1], [0, 1]]
    """
    shape = (
        a.max(initial=0) + 2,
        b.max(initial=0) + 2,
        b.shape[1],
    )  # empty cells come first
    # Each row's cell in each table, numbered as the result is laid out.
    cell = b * shape[2]
    cell += ((a[:, None] + 1) * shape[1] + 1) * shape[2]
    cell += np.arange(shape[2])
    counts = np.bincount(cell.ravel(), minlength=np.prod(shape)).reshape(shape)
    known = counts[1:, 1:]
    no_a, no_b, neither = counts[:1, 1:], counts[1:, :1], counts[0, 0]
    if not (counts[0].any() or no_b.any()):
        return known
    a_shares = _shares(counts[1:].sum(axis=1, keepdims=True), axis=0)
    b_shares = _shares(counts[:, 1:].sum(axis=0, keepdims=True), axis=1)
    return known + no_a * a_shares + no_b * b_shares + neither * _shares(known, (0, 1))


def symmetrical_uncertainty(table: ArrayLike) -> np.ndarray:
    """Return SU = 2·(H(x) + H(y) − H(x, y)) / (H(x) + H(y)), from 0 to 1.

    Parameters
    ----------
    table : array of counts, x's bins by y's bins
        As `pandas.crosstab` makes. Further axes hold several tables.

    Examples
    --------
    >>> round(float(symmetrical_uncertainty([[4, 1], [0, 3]])), 3)
    0.562
    """
    table = np.asarray(table, dtype=float)
    if table.ndim < 2:
        raise ValueError("Give a table of counts, as pd.crosstab(a, b) makes.")
    apart = entropy(table.sum(axis=1)) + entropy(table.sum(axis=0))
    together = entropy(table.reshape(len(table) * table.shape[1], *table.shape[2:]))
    return 2 * np.maximum(apart - together, 0) / (apart + TINY)


def merit(
    k: int | np.ndarray, r_cf: float | np.ndarray, r_ff: float | np.ndarray
) -> np.ndarray:
    """Score a subset by Hall's (1999) merit. Arrays give a score for each entry.

    Parameters
    ----------
    k : int
        Number of features, at least 1.
    r_cf, r_ff : float
        Mean feature-class and feature-feature correlations, from 0 to 1.

    Examples
    --------
    >>> print(round(merit(k=4, r_cf=0.5, r_ff=0.3), 3))
    0.725
    """
    if not np.minimum(k - 1, np.minimum(r_cf, r_ff)).min() >= 0:
        raise ValueError("Merit needs k of 1 or more, and correlations without signs.")
    return k * r_cf / np.sqrt(k + k * (k - 1) * r_ff)


def _shares(counts: np.ndarray, axis: int | tuple[int, int]) -> np.ndarray:
    return counts / (counts.sum(axis=axis, keepdims=True) + TINY)
