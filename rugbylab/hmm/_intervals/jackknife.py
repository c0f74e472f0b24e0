"""From jackknife variances to an interval, for parameters and for profiles alike.

A million rows from six players are nearer to six observations than to a million. So
the variance comes from leaving out each player in turn and, where there are enough
sessions, each session too (MacKinnon, Nielsen and Webb, 2023 and 2024).
"""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

FEWEST_SESSIONS = 5  # the usual least for a random effect (Harrison et al., 2018)


def is_sampled(counts: ArrayLike) -> np.ndarray:
    """Mark the units that stand for others of their kind. The rest are taken as fixed.

    ``counts`` has the number of players, then of sessions. The first that repeats is
    always sampled.

    Examples
    --------
    >>> [is_sampled(counts).tolist() for counts in ([8, 2], [8, 6], [1, 2])]
    [[True, False], [True, True], [False, True]]
    """
    counts = np.asarray(counts)
    is_first = (counts > 1) & ((counts > 1).cumsum(axis=0) == 1)
    return is_first | (counts >= FEWEST_SESSIONS)


def two_way(variances: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the variance and its degrees of freedom, or NaN if no unit repeats.

    Both arrays have a row for players, one for sessions and a last for recordings. The
    first two variances each hold the recordings' own noise, so V = players + sessions
    − recordings. The "max-se" rule keeps V from falling below either one alone. The
    degrees of freedom are Satterthwaite's (1946), and at least the scarcer unit's.

    Examples
    --------
    >>> np.round(two_way(np.array([4, 3, 1]), np.array([9, 10, 90])), 1).tolist()
    [6.0, 12.0]
    """
    sampled, df = is_sampled(counts[:-1]), np.maximum(counts - 1, 1)
    terms = np.array(
        [*(sampled * variances[:-1]), (1 - sampled.sum(0)) * variances[-1]]
    )
    largest = np.where(sampled, terms[:-1], -1).argmax(axis=0)
    alone, alone_df = np.choose(largest, terms), np.choose(largest, df)
    both, fewest = terms.sum(axis=0), np.where(sampled, df[:-1], np.inf).min(axis=0)
    with np.errstate(invalid="ignore"):  # a state that nobody visits has no variance
        both_df = np.maximum(both**2 / (terms**2 / df).sum(axis=0), fewest)
    adds = both > alone * (1 + 1e-9)
    found = np.where(adds, [both, both_df], np.broadcast_arrays(alone, alone_df))
    variance, freedom = np.where(sampled.any(axis=0), found, np.nan)
    return variance, freedom


def method_of(units: Sequence[Hashable]) -> str:
    """Name the method, given the units that are sampled."""
    if len(units) == 1:
        return f"a jackknife by {units[0]} (MacKinnon, Nielsen and Webb, 2023)"
    return (
        f"a two-way jackknife by {' and '.join(map(str, units))} (MacKinnon, Nielsen "
        "and Webb, 2024) with Satterthwaite's degrees of freedom"
    )


def fixed_notes(counts: Mapping[str, int]) -> list[str]:
    """Say which units the results don't reach beyond."""
    return [
        f"With only {count} {unit}s, they are taken as fixed: the results are for "
        f"these {unit}s alone."
        for unit, count in counts.items()
    ]


def log_odds_limits(
    share: np.ndarray, margin: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Turn share ± margin into limits between 0 and 1, even about the log odds."""
    with np.errstate(divide="ignore", invalid="ignore"):  # 0 and 1 have none
        centre, margin = logit(share), margin / (share * (1 - share))
        return expit(centre - margin), expit(centre + margin)
