"""Entropy, and how much two binned columns tell about each other."""

import numpy as np
from numpy.typing import ArrayLike

MISSING = -1  # the bin of an empty cell
TINY = 1e-300  # added to keep a count of 0 out of a logarithm or a divisor


def entropy(counts: ArrayLike) -> np.ndarray:
    """Return H = −Σ p·log2(p), in bits, from the count of each outcome.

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


def rows_in_bins(bins: np.ndarray) -> np.ndarray:
    """Mark the rows in each bin of each column, packing 64 rows into one number.

    ``bins`` is columns by rows. The result is bins by columns by packed rows, and
    its first bin holds the empty cells.
    """
    padded = np.pad(bins, [(0, 0), (0, -bins.shape[1] % 64)], constant_values=-2)
    every_bin = range(MISSING, bins.max(initial=0) + 1)
    packed = [np.packbits(padded == b, axis=1) for b in every_bin]
    return np.array(packed).view("uint64")


def count_tables(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Cross-tabulate each column of ``a`` with each of ``b``, from `rows_in_bins`.

    The result is a's bins by b's bins by a's columns by b's columns. An empty cell
    is shared out among the bins in proportion to the known cells, as WEKA does.
    """
    in_both = (np.bitwise_count(rows[:, None] & b[:, None]) for rows in a)
    counts = np.array([np.einsum("...w->...", found, dtype=float) for found in in_both])
    known = counts[1:, 1:]
    if not (counts[0].any() or counts[:, 0].any()):
        return known
    no_a, no_b, neither = counts[:1, 1:], counts[1:, :1], counts[0, 0]
    a_shares = _shares(counts[1:].sum(axis=1, keepdims=True), axis=0)
    b_shares = _shares(counts[:, 1:].sum(axis=0, keepdims=True), axis=1)
    return known + no_a * a_shares + no_b * b_shares + neither * _shares(known, (0, 1))


def _shares(counts: np.ndarray, axis: int | tuple[int, int]) -> np.ndarray:
    return counts / (counts.sum(axis=axis, keepdims=True) + TINY)
