"""What the methods' tests and intervals share: seeds, p-values and limits."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit
from statsmodels.stats.proportion import proportion_confint

Batch = tuple[int, np.random.SeedSequence]  # how many to draw, and their seed


def spawn_seeds(random_state: int | None, count: int) -> list[np.random.SeedSequence]:
    """Make independent seeds, one for each piece of work, from a single seed."""
    return np.random.SeedSequence(random_state).spawn(count)


def seeded_batches(total: int, size: int, random_state: int | None) -> list[Batch]:
    """Share out draws for `parallel_map`, in batches that don't depend on n_jobs."""
    sizes = [min(size, total - done) for done in range(0, total, size)]
    return list(zip(sizes, spawn_seeds(random_state, len(sizes)), strict=True))


def shuffled_within(
    strata: ArrayLike, n_shuffles: int, rng: np.random.Generator
) -> np.ndarray:
    """Return orders of the rows, in which each row moves only within its stratum.

    Examples
    --------
    >>> shuffled_within(["a", "b", "a"], 2, np.random.default_rng(2)).tolist()
    [[0, 1, 2], [2, 1, 0]]
    """
    strata = np.asarray(strata)
    orders = np.tile(np.arange(len(strata)), (n_shuffles, 1))
    for label in np.unique(strata):
        orders[:, strata == label] = rng.permuted(orders[:, strata == label], axis=1)
    return orders


def p_value(observed: ArrayLike, null: ArrayLike) -> np.ndarray:
    """Return (b + 1) / (N + 1), where b of N shuffles reach the observed value.

    The real data counts as one more shuffle, so p is never 0. Ties count, even
    when rounding error leaves them a hair short.

    Parameters
    ----------
    observed : float, or array of shape (k,)
        Larger means more evidence.
    null : array of shape (N,) or (N, k)
        The same statistic in each shuffle.

    Examples
    --------
    >>> float(p_value(5.0, [1.0, 5.0, 7.0, 2.0]))
    0.6
    """
    null, observed = np.asarray(null), np.asarray(observed)
    if np.isnan(observed).any() or np.isnan(null).any():
        raise ValueError("A p-value needs numbers, and the statistic has a NaN.")
    reached = (null > observed) | np.isclose(null, observed, rtol=1e-8, atol=1e-10)
    return (reached.sum(axis=0) + 1) / (len(null) + 1)


def adjusted_p_values(observed: ArrayLike, null: ArrayLike) -> np.ndarray:
    """Return p-values for k statistics that allow for having looked at all k.

    Each is compared with the largest of the k in every shuffle (Westfall and
    Young's max-T), after all are put on the scale of their own null. If nothing
    is related, the chance of any p-value below 0.05 is at most 5%.

    Examples
    --------
    >>> adjusted_p_values([9, 2], [[1, 3], [2, 1], [3, 2]]).tolist()
    [0.25, 0.75]
    """
    # The real data joins the shuffles in setting the scale, which keeps the test exact.
    everything = np.vstack([np.asarray(observed), np.asarray(null)])
    spread = everything.std(axis=0)
    varies = spread > 1e-10 * np.abs(everything).max(axis=0)
    z = (everything - everything.mean(axis=0)) / np.where(varies, spread, np.inf)
    adjusted = p_value(z[0], z[1:].max(axis=1, keepdims=True))
    return np.where(varies, adjusted, 1.0)


def holm(p_values: ArrayLike) -> np.ndarray:
    """Return p-values that allow for their number, where there are no shuffles.

    The smallest of k is multiplied by k, the next by k − 1, and so on (Holm, 1979).
    None may end up below the one before it, or above 1.

    Examples
    --------
    >>> holm([0.04, 0.01, 0.03]).tolist()
    [0.06, 0.03, 0.06]
    """
    # statsmodels' multipletests takes 40 ms a call, which would stall a simulation.
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    stepped = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(stepped, 1.0)[np.argsort(order)]


def t_value(n_units: ArrayLike, level: float = 0.95) -> np.ndarray:
    """Return Student's t for an interval from so many units, taken as two or more."""
    return stdtrit(np.maximum(n_units, 2) - 1, (1 + level) / 2)


def exact_limits(
    hits: ArrayLike, trials: ArrayLike, level: float = 0.95
) -> tuple[np.ndarray, np.ndarray]:
    """Return Clopper and Pearson's limits for a proportion. Counts may be fractions."""
    return proportion_confint(hits, trials, alpha=1 - level, method="beta")


def jackknife_variance(totals: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the variance of Σ totals / Σ sizes, by leaving out each unit in turn.

    Both have a row for each unit, such as a player. One unit gives 0.

    Examples
    --------
    With units of one row, it is the usual s² / n.

    >>> float(jackknife_variance(np.array([1.0, 3.0]), np.ones(2)))
    1.0
    """
    if len(totals) < 2:
        return np.zeros(totals.shape[1:])
    without = (totals.sum(axis=0) - totals) / (sizes.sum(axis=0) - sizes)
    return (len(totals) - 1) * without.var(axis=0)
