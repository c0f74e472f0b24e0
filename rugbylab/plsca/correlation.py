"""Pearson correlations between every pair of columns (the paper's Table 3)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betainc

from rugbylab._core.checks import Table, require_count
from rugbylab._core.repeats import UNSTATED, Groups
from rugbylab._core.resampling import holm, seeded_batches
from rugbylab.plsca.blocks import prepare_blocks
from rugbylab.plsca.permutation import NUMBERS_PER_BATCH
from rugbylab.plsca.steps import standardise

MOST_WORK = 300_000_000  # numbers to shuffle and compare: a few seconds
FEWEST_SHUFFLES = 199


class Correlations(NamedTuple):
    """Three square tables. On the diagonal, r is 1 and the p-values are 0."""

    r: pd.DataFrame
    p_value: pd.DataFrame
    """Two-sided, for each pair on its own, as the paper prints them."""
    p_adjusted: pd.DataFrame
    """Allowing for the number of pairs, by Westfall and Young's (1993) max-T."""

    @property
    def notes_(self) -> list[str]:
        """What was left out, and why."""
        return self.r.attrs["notes"]


def correlations(
    table: Table,
    n_permutations: int = 10_000,
    *,
    groups: Groups = UNSTATED,
    random_state: int | None = 0,
) -> Correlations:
    """Correlate every pair of columns.

    ``groups`` gives each row's player, and the players' means are then correlated. Rows
    that plainly repeat are refused until it is given. None says they are independent.

    A large table gets fewer shuffles, and a very large one gets Holm's method in their
    place. ``p_adjusted.attrs["method"]`` says which.

    Parameters
    ----------
    table : DataFrame
        The columns to correlate. Empty cells are refused.
    n_permutations : int
        How many shuffles lie behind ``p_adjusted``. The default is cut once columns ×
        (rows + columns) passes 30,000, and Holm's method takes over past 1.5 million.
    random_state : int or None
        The seed of the shuffles.

    Examples
    --------
    >>> result = correlations(pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, 3, 2, 4]}))
    >>> print(f"{result.r.loc['a', 'b']:.2f}, {result.p_value.loc['a', 'b']:.2f}")
    0.80, 0.20
    """
    require_count(n_permutations, "n_permutations")
    notes: list[str] = []
    (table,) = prepare_blocks({"table": table}, groups, notes)
    n, k = table.shape
    Z = standardise(table).to_numpy() / np.sqrt(n - 1)
    r = (Z.T @ Z).clip(-1, 1)
    np.fill_diagonal(r, 1)
    # The usual t-test with n − 2 degrees of freedom, in a form that allows r = ±1.
    p = betainc((n - 2) / 2, 0.5, 1 - r**2)

    pairs, adjusted = np.triu_indices(k, 1), np.zeros_like(p)
    if (affordable := MOST_WORK // (k * (n + k))) >= FEWEST_SHUFFLES:
        n_shuffles = min(n_permutations, affordable)
        adjusted[pairs] = _max_t(Z, n_shuffles, random_state)
        method = f"Westfall and Young's (1993) max-T on |r|, {n_shuffles:,} shuffles"
    else:
        adjusted[pairs], method = holm(p[pairs]), "Holm's (1979) method"
    squares = (r, p, adjusted + adjusted.T)
    result = Correlations(
        *(pd.DataFrame(s, table.columns, table.columns) for s in squares)
    )
    for square in result:
        square.attrs["notes"] = notes
    result.p_adjusted.attrs["method"] = method
    return result


def _max_t(Z: np.ndarray, n_shuffles: int, random_state: int | None) -> np.ndarray:
    """Set each pair's |r| against the largest that shuffling every column gives.

    The test steps down: a pair competes only with those that are no stronger than it.
    """
    n, k = Z.shape
    first, second = np.triu_indices(k, 1)
    observed = np.abs(Z.T @ Z)[first, second]
    order = np.argsort(observed, kind="stable")  # the weakest first
    reached = np.zeros(len(order))
    size = max(1, NUMBERS_PER_BATCH // (k * (n + k)))
    for count, seed in seeded_batches(n_shuffles, size, random_state):
        columns = np.random.default_rng(seed).permuted(
            np.tile(Z.T, (count, 1, 1)), axis=2
        )
        null = np.abs(columns @ columns.mT)[:, first[order], second[order]]
        largest = np.maximum.accumulate(null, axis=1)
        reached += (largest >= observed[order] - 1e-9).sum(axis=0)  # ties count
    p = (reached + 1) / (n_shuffles + 1)
    # No pair may end up with a smaller p-value than a stronger one.
    return np.maximum.accumulate(p[::-1])[::-1][np.argsort(order)]
