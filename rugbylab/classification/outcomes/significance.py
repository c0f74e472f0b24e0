"""Is one model more accurate than another, on the same matches?"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from rugbylab._core.checks import Labels, group_codes, require_same_rows
from rugbylab._core.resampling import jackknife_variance, t_value
from rugbylab.classification.steps import overlap_factor


class McNemar(NamedTuple):
    """The rows that only the first model got right (B), only the second (C), a test.

    ``only_first`` is B, and ``only_second`` is C. ``chi_squared`` is the test's
    statistic, and ``p_value`` its two-sided p-value.
    """

    only_first: int
    only_second: int
    chi_squared: float
    p_value: float


def mcnemar(first: Labels, second: Labels) -> McNemar:
    """Compare two models by χ² = (B − C)² / (B + C), treating rows as independent.

    ``first`` and ``second`` say whether each model got each row right.

    Examples
    --------
    >>> mcnemar([1, 1, 1, 1, 0, 1], [0, 0, 0, 1, 1, 1]).chi_squared  # (3 − 1)² / 4
    1.0
    """
    gain = _gain(first, second)
    b, c = int((gain > 0).sum()), int((gain < 0).sum())
    chi_squared = (b - c) ** 2 / (b + c) if b + c else 0.0
    return McNemar(b, c, chi_squared, float(stats.chi2.sf(chi_squared, df=1)))


def sign_flip_test(
    first: Labels,
    second: Labels,
    groups: Labels | None,
    *,
    cross_validated: bool = False,
    n_folds: int = 5,
) -> float:
    """Return a two-sided p-value for the gap in accuracy, counting each match once.

    If the models are equally good, each match's gap was as likely to go the other
    way. The p-value is exact: it covers every way of flipping those signs.

    Predictions from ``n_folds`` folds are linked, because each match helps to judge
    the others. ``cross_validated=True`` widens the flips by Nadeau and Bengio's (2003)
    correction, and the p-value is then approximate.

    ``first`` and ``second`` say whether each model got each row right. ``groups`` is
    each row's match, or None to say that rows are independent.

    Examples
    --------
    The first model wins three matches outright. Two of eight flips are so lopsided:

    >>> sign_flip_test([1] * 6, [0] * 6, groups=[1, 1, 2, 2, 3, 3])
    0.25
    """
    gain = _gain(first, second)
    units = group_codes(groups, pd.RangeIndex(len(gain)))
    require_same_rows(first=first, second=second, groups=groups)
    gaps = np.bincount(units, gain).astype(int)
    most = np.abs(gaps).sum()
    totals = np.arange(-most, most + 1, 2)
    chances = 1.0 * (totals == -most)  # start with every gap going the second's way
    for gap in np.abs(gaps[gaps != 0]):  # then, half the time, flip each
        chances = (chances + np.roll(chances, gap)) / 2
    stretch = overlap_factor(n_folds) ** 0.5 if cross_validated else 1
    return min(1.0, float(chances[stretch * np.abs(totals) >= abs(gaps.sum())].sum()))


def gap_interval(
    first: Labels, second: Labels, groups: Labels | None, n_folds: int | None = None
) -> tuple[float, float]:
    """Return the 95% paired t interval for a gap in accuracy, with errors by match.

    Give ``n_folds`` if the predictions came from folds. Where the gap is the same in
    every match, nothing shows how far it might vary, and the limits are NaN.
    """
    gain = _gain(first, second)
    units = group_codes(groups, pd.RangeIndex(len(gain)))
    variance = jackknife_variance(np.bincount(units, gain), np.bincount(units))
    variance = variance * (overlap_factor(n_folds) if n_folds else 1)
    if np.isclose(variance, 0, atol=1e-15):
        return np.nan, np.nan
    margin = float(t_value(units.max() + 1) * np.sqrt(variance))
    return max(-1.0, gain.mean() - margin), min(1.0, gain.mean() + margin)


def _gain(first: Labels, second: Labels) -> np.ndarray:
    require_same_rows(first=first, second=second)
    both = np.array([np.asarray(first), np.asarray(second)])
    if both.ndim != 2 or not np.isin(both, [0, 1]).all():
        raise ValueError(
            "Give True or False for each row: whether the model got it right, as in "
            "predicted == actual."
        )
    return both[0].astype(int) - both[1].astype(int)
