"""The permutation test: what would R look like if the blocks were unrelated?"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from rugbylab._core.checks import require_at_most, require_count, require_same_rows
from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import Batch, p_value, seeded_batches, shuffled_within
from rugbylab.plsca.steps import cross_product, inertia

MOST_PERMUTATIONS = 1_000_000
NUMBERS_PER_BATCH = 500_000  # 4 MB at a time, whatever the size of the table

Statistic = Callable[[np.ndarray], np.ndarray]


class PermutationTest(NamedTuple):
    """A statistic in the real data, in each shuffle, and the resulting p-value.

    ``observed`` is its real value, ``null`` has a row for each shuffle, and ``p_value``
    says how often the shuffles reach the real value.
    """

    observed: np.ndarray
    null: np.ndarray
    p_value: np.ndarray


def permutation_test(
    Zx: pd.DataFrame,
    Zy: pd.DataFrame,
    n_permutations: int = 10_000,
    *,
    statistic: Statistic = inertia,
    strata: np.ndarray | None = None,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> PermutationTest:
    """Shuffle the rows of one block, and see how often chance matches the data.

    Whole rows move, so the correlations inside each block are kept and only the
    link between the blocks is broken.

    Parameters
    ----------
    Zx, Zy : DataFrame
        The standardised blocks, with one independent row for each player.
    n_permutations : int
        How many shuffles to make.
    statistic : function
        Takes a stack of cross-product matrices, and gives a number or a row of
        numbers for each.
    strata : array, optional
        A label for each row. Rows change places only with rows of the same label.
    random_state : int or None
        The seed. None gives different shuffles each time.
    n_jobs : int, optional
        How many workers share the shuffles. It does not change the result.

    Examples
    --------
    Two of the six orders of three rows correlate perfectly, so p is about 1/3.

    >>> Z = pd.DataFrame({"z": [-1.0, 0.0, 1.0]})
    >>> float(permutation_test(Z, Z).p_value.round(1))
    0.3
    """
    require_count(n_permutations, "n_permutations")
    require_at_most(n_permutations, MOST_PERMUTATIONS, "permutations", "Use fewer.")
    observed = statistic(np.asarray(cross_product(Zx, Zy))[None])[0]

    narrow, wide = sorted([Zx.shape[1], Zy.shape[1]])
    size = max(1, NUMBERS_PER_BATCH // (len(Zx) * narrow + wide * narrow**2))
    batches = seeded_batches(n_permutations, size, random_state)
    strata = np.zeros(len(Zx)) if strata is None else np.asarray(strata)
    require_same_rows(Zx=Zx, strata=strata)
    work = partial(_run_batch, np.asarray(Zx), np.asarray(Zy), statistic, strata)
    null = np.concatenate(parallel_map(work, batches, n_jobs, "Shuffling"))
    return PermutationTest(observed, null, p_value(observed, null))


def shuffled_products(Zx: np.ndarray, Zy: np.ndarray, orders: np.ndarray) -> np.ndarray:
    """Return R = Zy[order]ᵀ Zx for each row of ``orders``, as one stack."""
    return (np.take(Zy.T, orders, axis=1) @ Zx).swapaxes(0, 1)


def _run_batch(
    Zx: np.ndarray,
    Zy: np.ndarray,
    statistic: Statistic,
    strata: np.ndarray,
    batch: Batch,
) -> np.ndarray:
    size, seed = batch
    orders = shuffled_within(strata, size, np.random.default_rng(seed))
    if _shuffling_rank(Zy) <= _shuffling_rank(Zx):
        return statistic(shuffled_products(Zx, Zy, orders))
    return statistic(shuffled_products(Zy, Zx, orders).mT)


def _shuffling_rank(Z: np.ndarray) -> tuple[int, float]:
    """Decide which block to shuffle. Either is valid, and the narrower is quicker.

    A tie is settled by the blocks' contents, so that swapping X and Y gives the
    very same p-value.
    """
    return Z.shape[1], round(float(np.sqrt(np.arange(len(Z))) @ np.abs(Z).sum(1)), 6)
