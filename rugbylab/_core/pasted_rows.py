"""Find rows that were pasted in twice, among rows that may honestly be alike."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

MOST_LAGS = 20
MOST_COPIES = 4
LEAST_CHANCE = 1e-3


def pasted_rows(codes: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions of the rows that are copies, and of their originals.

    Two plays can be the same in every column. So a run of rows is a copy only if it
    repeats an earlier run, in order, in too much detail for chance. ``codes`` numbers
    each column's cells, with 0 for noughts and blanks, which come together anyway.

    Examples
    --------
    >>> rows = np.array([*range(9), 3, 4])
    >>> pasted_rows([1 + rows, 400 + 10 * rows])
    (array([ 9, 10]), array([3, 4]))
    """
    n_rows = len(codes[0])
    kinds = np.zeros(n_rows, dtype=int)  # equal rows are of one kind
    for column in codes:
        if kinds.max() > 2**32:  # number them afresh, before they overflow
            kinds = pd.factorize(kinds)[0]
        kinds = kinds * (column.max() + 1) + column
    _, firsts, kinds = np.unique(kinds, return_index=True, return_inverse=True)
    lags, firsts = np.arange(n_rows) - firsts[kinds], np.sort(firsts)
    if lags.any() and len(firsts) > 1:
        luck = [np.where(column, _luck(column[firsts]), 1) for column in codes]
        # A row that comes again and again, such as a second tackle, proves nothing.
        log_luck = np.log(luck).sum(axis=0) * (np.bincount(kinds)[kinds] <= MOST_COPIES)
        # Columns may hang together, so rows are no rarer than the honest repeats show.
        n_honest = np.count_nonzero(lags[_copied_lags(kinds, lags, log_luck) == 0])
        if n_honest:
            log_luck = np.maximum(log_luck, np.log(2 * n_honest / n_rows**2))
        lags = _copied_lags(kinds, lags, log_luck)
    copies = np.flatnonzero(lags * (len(firsts) > 1))
    return copies, copies - lags[copies]


def _copied_lags(
    kinds: np.ndarray, lags: np.ndarray, log_luck: np.ndarray
) -> np.ndarray:
    """Say how far above each copy its original is, with 0 for any other row."""
    n_rows, found = len(kinds), np.zeros(len(kinds), dtype=int)
    for lag in pd.Series(lags[lags > 0]).value_counts().index[:MOST_LAGS]:
        rows = lag + np.flatnonzero(kinds[lag:] == kinds[:-lag])
        runs = np.cumsum(np.diff(rows, prepend=-1) > 1)
        is_new = ~pd.Index(runs * n_rows + kinds[rows]).duplicated()
        log_chance = np.bincount(runs, is_new * log_luck[rows]) + np.log(n_rows**2 / 2)
        found[rows[log_chance[runs] < np.log(LEAST_CHANCE)]] = lag
    return found


def _luck(codes: np.ndarray) -> float:
    """The chance that two different rows agree in a column: any two, or neighbours."""
    counts, n = np.bincount(codes), len(codes)
    any_two = ((counts * (counts - 1)).sum() + 1) / (n * (n - 1) + 1)
    return float(max(any_two, np.mean(codes[1:] == codes[:-1])))
