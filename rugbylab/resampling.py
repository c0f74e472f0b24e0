"""What the tests here share: seeds, p-values from a null, and allowing for many."""

import numpy as np
from numpy.typing import ArrayLike


def spawn_seeds(random_state: int | None, count: int) -> list[np.random.SeedSequence]:
    """Make independent seeds, one for each piece of work, from a single seed."""
    return np.random.SeedSequence(random_state).spawn(count)


def p_value(observed: ArrayLike, null: ArrayLike) -> np.ndarray:
    """Return (b + 1) / (n + 1), where b of n shuffles reach the observed value.

    The real data counts as one more shuffle, so p is never 0. Ties count, even
    when rounding error leaves them a hair short.

    Parameters
    ----------
    observed : float, or array of shape (k,)
        Larger means more evidence.
    null : array of shape (n,) or (n, k)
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
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    stepped = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(stepped, 1.0)[np.argsort(order)]
