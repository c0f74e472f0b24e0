"""Does a load go with improving? Regression on a baseline test that may be noisy."""

from numbers import Real

import numpy as np
import pandas as pd
from scipy import stats

from rugbylab._core.checks import Labels, Table, listing
from rugbylab._core.resampling import holm
from rugbylab.plsca.blocks import is_uneven, only_column, prepare_blocks
from rugbylab.plsca.steps import standardise

MOST_NOISE = 0.5  # of a baseline's variance. Any noisier, and it is hardly a test.
ROUNDING = 1e-12


def adjusted_effects(
    X: Table,
    y: Table,
    baseline: Table,
    groups: Labels | None = None,
    reliability: float | None = None,
) -> pd.DataFrame:
    """Ask of each column of X: does it go with y among players who started level?

    Each load gets its own regression of y on that load and the ``baseline``. Noise in
    the baseline flattens its slope, which leaves a load that goes with starting fit
    some credit that it hasn't earned. So the effect is worked out again with the
    steepest slope that noise could be hiding, and must hold with both.

    Parameters
    ----------
    groups : array, optional
        Each row's player. The players' means are then analysed.
    reliability : float, optional
        The share of the baseline's variance among these players that is not noise,
        if known. 1 gives the paper's regression. By default the baseline may be
        anything from exact to as poor a guide to the true start as y is, or poorer
        still if ``groups`` averages several y against one baseline.

    Returns
    -------
    DataFrame
        For each load, the regression's ``coefficient``, ``standardised`` and ``vif``,
        as in `regress`; the outer 95% limits (``lower``, ``upper``) and the larger
        ``p_value``; and ``p_adjusted``, which allows for the number of loads (Holm).

    Examples
    --------
    >>> from rugbylab.data import load
    >>> squad = load("training_load")
    >>> columns = squad["SZ4"], squad["end_fitness"], squad["start_fitness"]
    >>> adjusted_effects(*columns, reliability=1)["p_value"].round(3).item()
    0.011
    >>> adjusted_effects(*columns)["p_value"].round(3).item()
    0.066
    """
    given_y, given_baseline = y, baseline
    X, y, baseline = prepare_blocks(
        {"X": X, "y": y, "baseline": baseline}, groups, notes=[]
    )
    units = only_column(y, "y").std() / X.std()
    only_column(baseline, "baseline")
    # With columns of length 1, the sum of two columns' products is their correlation.
    load, end, start = (
        standardise(block).to_numpy() / np.sqrt(len(X) - 1)
        for block in (X, y, baseline)
    )
    r_start, r_end = _dot(load, start), _dot(load, end)
    _check(X, r_start, reliability)
    start_left, end_left = start - r_start * load, end - r_end * load
    spread = _dot(start_left, start_left)
    fitted = _dot(start_left, end_left) / spread
    uneven = is_uneven(groups)

    def effect_at(
        slope: np.ndarray, true_share: float | np.ndarray = 1
    ) -> list[np.ndarray]:
        """Return each load's effect and its standard error, given the start's slope."""
        weights = load - r_start * start_left / (spread * true_share)
        squares = (end_left - slope * start_left) ** 2
        variance = _dot(weights, weights) * squares.sum(axis=0) / (len(X) - 3)
        if uneven:  # HC3, which lets each player's mean have its own noise
            leverage = 1 / len(X) + load**2 + start_left**2 / spread
            robust = _dot(weights**2, squares / (1 - leverage + ROUNDING) ** 2)
            variance = np.maximum(variance, robust)
        # How much noise these players happened to get is uncertain too (Fuller, 1987).
        variance += (r_start * slope * (1 / true_share - 1)) ** 2 / (len(X) - 3)
        return [r_end - slope * r_start, np.sqrt(variance) + ROUNDING]

    if reliability is not None:
        true_share = np.maximum(1 - (1 - reliability) / spread, ROUNDING)
        others = [effect_at(fitted / true_share, true_share)]
    elif _is_averaged(given_y, groups) and not _is_averaged(given_baseline, groups):
        # Averaging made y the better guide, so all the noise may be the baseline's.
        r_squared = fitted**2 * spread / (_dot(end_left, end_left) + ROUNDING)
        true_share = np.maximum(1 - MOST_NOISE / spread, r_squared + ROUNDING)
        others = [effect_at(fitted / true_share, true_share)]
    else:
        # A slope is r × SD of end / SD of start, and noise shrinks r. So try r = ±1,
        # with the sign that it has after allowing for the load, and before.
        steepest = np.sqrt(_dot(end_left, end_left) / spread)
        signs = [fitted, _dot(start, end)]
        others = [effect_at(np.copysign(steepest, sign)) for sign in signs]
    effects, errors = np.stack([effect_at(fitted), *others], axis=1)

    margins = stats.t.ppf(0.975, len(X) - 3) * errors
    t = effects / errors
    weakest = np.clip(0, t.min(axis=0), t.max(axis=0))  # 0 if the signs disagree
    p = 2 * stats.t.sf(np.abs(weakest), len(X) - 3)
    return pd.DataFrame(
        {
            "coefficient": effects[0] * units,
            "lower": (effects - margins).min(axis=0) * units,
            "upper": (effects + margins).max(axis=0) * units,
            "standardised": effects[0],
            "p_value": p,
            "vif": 1 / spread,
            "p_adjusted": holm(p),
        }
    )


def _is_averaged(column: Table, groups: Labels | None) -> bool:
    """Say whether any player has more than one figure in this column."""
    if groups is None:
        return False
    figures = pd.Series(np.ravel(column)).groupby(np.asarray(groups))
    return bool(figures.nunique().max() > 1)


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a * b).sum(axis=0)


def _check(X: pd.DataFrame, r_start: np.ndarray, reliability: float | None) -> None:
    if reliability is not None and not (
        isinstance(reliability, Real) and 0 < reliability <= 1
    ):
        raise ValueError(
            f"reliability must be above 0 and at most 1, or None, not {reliability!r}."
        )
    if len(X) < 4:
        raise ValueError(
            f"A regression on a load and a baseline needs 4 players, not {len(X)}."
        )
    if (is_copy := 1 - r_start**2 < ROUNDING).any():
        raise ValueError(
            f"Columns {listing(X.columns[is_copy])} are exact copies or multiples of "
            "the baseline, so regression can't tell them apart. Leave them out."
        )
