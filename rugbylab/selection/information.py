"""Entropy, and how much two binned columns tell about each other."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

MISSING = -1  # the bin of an empty cell


def entropy(counts: ArrayLike) -> np.ndarray:
    """Return H = −Σ p·log2(p), in bits, from the count of each outcome.

    A table gives the entropy of each of its columns.

    Examples
    --------
    >>> round(float(entropy([6, 2])), 3)
    0.811
    """
    counts = np.asarray(counts, dtype=float)
    if not (counts >= 0).all():
        raise ValueError("Entropy needs counts or shares: none negative or empty.")
    return entr(_shares(counts, axis=0)).sum(axis=0) / np.log(2)  # entr is −p·ln(p)


def symmetrical_uncertainty(table: ArrayLike) -> np.ndarray:
    """Return SU = 2·(H(A) + H(B) − H(A, B)) / (H(A) + H(B)), from 0 to 1.

    Parameters
    ----------
    table : array of counts, A's bins by B's bins
        As `pandas.crosstab` makes. A third axis holds several tables.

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
    return 2 * np.maximum(apart - together, 0) / np.where(apart > 0, apart, 1)


def count_tables(a: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Cross-tabulate the bins in ``a`` against those in each row of ``others``.

    An empty cell is shared out among the bins in proportion to the known cells,
    as WEKA does.
    """
    # One more bin each way, at the front, collects the empty cells.
    shape = (a.max(initial=0) + 2, others.max(initial=0) + 2, len(others))
    cells = others * shape[2] + (a + 1) * shape[1] * shape[2]
    cells += np.arange(shape[2])[:, None] + shape[2]
    counts = np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape)

    known = counts[1:, 1:]
    no_a, no_b, neither = counts[:1, 1:], counts[1:, :1], counts[0, 0]
    a_shares = _shares(counts[1:].sum(axis=1, keepdims=True), axis=0)
    b_shares = _shares(counts[:, 1:].sum(axis=0, keepdims=True), axis=1)
    return known + no_a * a_shares + no_b * b_shares + neither * _shares(known, (0, 1))


def _shares(counts: np.ndarray, axis: int | tuple[int, int]) -> np.ndarray:
    total = counts.sum(axis=axis, keepdims=True)
    return counts / np.where(total > 0, total, 1)
