"""The equations of a mixed model, in lesson 11's order. `reml` puts them together."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from rugbylab._core.checks import Labels


def intraclass_correlation(between: float, within: float) -> float:
    """Return the ICC: the share of the variance that lies between players.

    ``between`` is the variance of the players' own levels, and ``within`` is the
    variance of a player's rows about that level.

    Examples
    --------
    >>> intraclass_correlation(between=12.0, within=4.0)
    0.75
    """
    return between / (between + within)


def design_effect(icc: float, rows_each: float) -> float:
    """Return how many rows are worth one independent row: 1 + (m − 1) × ICC.

    ``icc`` is the `intraclass_correlation`, and ``rows_each`` is m, the number of rows
    for each player.

    Examples
    --------
    >>> design_effect(icc=0.75, rows_each=20)
    15.25
    """
    return 1 + (rows_each - 1) * icc


def shrunken_effects(totals: ArrayLike, n: ArrayLike, ratio: ArrayLike) -> np.ndarray:
    """Return a player's effect: ratio × total / (1 + ratio × n).

    That is the player's mean gap, total / n, shrunk towards 0: less so with more rows,
    and where players really differ. With random slopes, each argument is a matrix.

    Parameters
    ----------
    totals
        The sum of the player's gaps from what the fixed effects predict.
    n
        The player's number of rows.
    ratio
        The variance between players over the variance within them.

    Examples
    --------
    One jump, 4 cm above the squad's mean, keeps three quarters of its gap:

    >>> float(shrunken_effects(totals=4.0, n=1, ratio=12 / 4))
    3.0
    """
    totals, n, ratio = np.asarray(totals), np.asarray(n), np.asarray(ratio)
    if ratio.ndim < 2:
        return ratio * totals / (1 + ratio * n)
    return np.linalg.solve(np.eye(len(ratio)) + ratio @ n, ratio) @ totals


def centre_within(values: pd.Series, groups: Labels) -> tuple[pd.Series, pd.Series]:
    """Split a column into each player's usual value, and each row's gap from it.

    This is person-mean centring.

    ``values`` is the column, and ``groups`` gives each row's player.

    Examples
    --------
    >>> usual, gap = centre_within(pd.Series([2.0, 4.0, 9.0]), ["A", "A", "B"])
    >>> usual.tolist(), gap.tolist()
    ([3.0, 3.0, 9.0], [-1.0, 1.0, 0.0])
    """
    usual = values.groupby(np.asarray(groups)).transform("mean")
    return usual, values - usual


def reml_criterion(log_determinant: float, squares: float, df: int) -> float:
    """Return −2 × the restricted log-likelihood, which the best variances make least.

    Larger random effects lower the residual sum of ``squares``, and pay for that in
    the determinant. ``df`` is the number of rows less the number of fixed effects.
    """
    return log_determinant + df * (1 + np.log(2 * np.pi * squares / df))


def satterthwaite(variance: ArrayLike, variance_of_variance: ArrayLike) -> np.ndarray:
    """Return an estimate's degrees of freedom: 2 × variance² / Var(variance).

    Examples
    --------
    A variance of 4 from 11 rows has Var(variance) = 2 × 4² / 10.

    >>> float(satterthwaite(4.0, 3.2))
    10.0
    """
    return 2 * np.square(variance) / variance_of_variance


def detectable_effect(
    se: ArrayLike, df: ArrayLike, alpha: float = 0.05, power: float = 0.8
) -> np.ndarray:
    """Return the smallest true effect that a two-sided t-test finds with this power.

    It is Bloom's (1995) minimum detectable effect: (t for alpha + t for power) × SE.

    ``se`` and ``df`` are the estimate's standard error and degrees of freedom.
    ``alpha`` is the significance level, and ``power`` the chance of finding the effect.

    Examples
    --------
    >>> print(detectable_effect(se=1.0, df=1000).round(1))
    2.8
    """
    return (stats.t.isf(alpha / 2, df) + stats.t.ppf(power, df)) * np.asarray(se)
