"""Sufficient statistics: the few functions of a value that its log-density needs.

Each log-density is a sum of statistics, such as x and log x, times coefficients that
depend only on the state. So a fit works out the statistics once, and after that a
whole stream's log-densities are one matrix product. All are 0 for a missing value.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

MAX_LOG = 25.0  # how far a log or a logit may go: exp(-25) is as good as 0
TINY = 1e-12


class Statistics(NamedTuple):
    """A stream's statistics by rows, which a density takes in place of its values."""

    table: np.ndarray


def gamma_statistics(x: np.ndarray) -> np.ndarray:
    """Return 1, log x and x where x is positive, and whether it is 0."""
    is_positive = x > 0
    safe = np.where(is_positive, x, 1.0)
    return np.array([is_positive, np.log(safe), safe * is_positive, x == 0])


def vonmises_statistics(x: np.ndarray) -> np.ndarray:
    """Return 1, cos x and sin x."""
    return np.nan_to_num(np.array([~np.isnan(x), np.cos(x), np.sin(x)]), copy=False)


def normal_statistics(x: np.ndarray) -> np.ndarray:
    """Return 1, x and x²."""
    return np.nan_to_num(np.array([~np.isnan(x), x, x**2]), copy=False)


def log_density(
    x: ArrayLike | Statistics,
    statistics_of: Callable[[np.ndarray], np.ndarray],
    coefficients: Sequence[ArrayLike],
) -> np.ndarray:
    """Return Σ statistic × coefficient: 0 if x is missing, −∞ if it is impossible."""
    by_state = np.empty((len(coefficients), *np.broadcast(*coefficients).shape))
    for row, coefficient in enumerate(coefficients):
        by_state[row] = coefficient
    if isinstance(x, Statistics):
        return x.table.T @ by_state
    values = np.asarray(x, dtype=float)
    statistics = statistics_of(values)
    logs = np.asarray(np.moveaxis(statistics, 0, -1) @ by_state)
    logs[~np.isnan(values) & ~statistics.any(axis=0)] = -np.inf
    return logs
