"""Does a load go with improving? Regression on a baseline test that may be noisy."""

from numbers import Real

import numpy as np
import pandas as pd
from scipy import stats

from rugbylab._core.checks import Labels, Table, listing
from rugbylab._core.notes import warn_and_note
from rugbylab._core.repeats import UNSTATED, Groups
from rugbylab._core.resampling import holm
from rugbylab.mixed.steps import detectable_effect
from rugbylab.plsca.blocks import is_uneven, only_column, prepare_blocks

ROUNDING = 1e-12
ANCOVA = "analysis of covariance (ANCOVA)"
RANGE = (
    f"{ANCOVA} and the change score, taken as the ends of a sensitivity range (Lord, "
    "1967; Ding and Li, 2019)"
)
FULLER = "errors-in-variables regression (Fuller, 1987)"


def adjusted_effects(
    X: Table,
    y: Table,
    baseline: Table,
    groups: Groups = UNSTATED,
    reliability: float | None = None,
    *,
    typical_error: float | None = None,
) -> pd.DataFrame:
    """Ask of each column of X: does it go with y among players who started level?

    Each load gets its own regression of y on that load and the ``baseline``. Noise in
    the baseline flattens its slope, which leaves a load that goes with starting fit
    some credit that it hasn't earned. Given the size of that noise, errors-in-variables
    regression (Fuller, 1987) corrects for it.

    Without it, the effect can't be pinned down (Lord's paradox). ANCOVA takes the
    baseline's slope as fitted, the change score takes it as 1, and the truth usually
    lies between (Ding and Li, 2019). So only what both show is claimed. That needs y
    and the baseline to be the same test: if they plainly aren't, there is no interval.
    The signs are a clearly negative correlation, or SDs that differ more than fourfold
    (1.5-fold, if the two sets of scores don't overlap).

    Parameters
    ----------
    X : DataFrame
        The loads, with a column for each.
    y, baseline : Series
        The test after training, and the test before it.
    groups : array, optional
        Each row's player. The players' means are then analysed. Rows that plainly
        repeat are refused until it is given. None says that they are independent.
    reliability : float, optional
        The share of the variance in these players' baselines that is not noise, such as
        a test-retest ICC. 1 gives the paper's regression.
    typical_error : float, optional
        Or give the SD of the noise in one baseline test, in its own units. A mean of k
        tests is taken to have 1/k of that variance.

    Returns
    -------
    DataFrame
        By load: the change in y for one more unit (``coefficient``), its 95% limits,
        ``p_value``, ``standardised`` and ``vif``, as in `regress`; ``p_adjusted``,
        which allows for the number of loads (Holm); and ``detectable``, the effect that
        would be found with 80% power.

        In a range, ``coefficient`` is ANCOVA's and ``change_score`` is the other end.
        The limits are the outer ones, and the p-value and ``se`` are the larger.

    Examples
    --------
    >>> from rugbylab.data import load
    >>> squad = load("training_load")
    >>> columns = squad["SZ4"] / 100, squad["end_fitness"], squad["start_fitness"]
    >>> found = adjusted_effects(*columns).loc["SZ4"]
    >>> found[["change_score", "coefficient"]].round(2).tolist()
    [0.08, 0.19]
    >>> adjusted_effects(*columns, typical_error=0.3)["coefficient"].round(2).item()
    0.17
    """
    notes: list[str] = []
    blocks = prepare_blocks({"X": X, "y": y, "baseline": baseline}, groups, notes)
    loads, groups = blocks[0], None if groups is UNSTATED else groups
    end, start = only_column(blocks[1], "y"), only_column(blocks[2], "baseline")
    x, y, w = (block.to_numpy() - block.to_numpy().mean(axis=0) for block in blocks)
    unexplained = 1 - _dot(x, w) ** 2 / (_dot(x, x) * _dot(w, w))
    _check(loads, unexplained, reliability, typical_error)

    if typical_error is not None:
        noise = typical_error**2 * np.mean(1 / count_tests(baseline, groups))
        _require_less_noise(noise, start)
    else:
        noise = (1 - (reliability or 1)) * start.var()
    robust, df = is_uneven(groups), len(x) - 3
    effect, se = errors_in_variables(x, y, w, noise, reliability, robust)
    table = _t_test(effect, se, df).set_axis(loads.columns)

    method = FULLER if noise else ANCOVA
    if reliability is None and typical_error is None:
        if _is_another_test(end, start):
            table[["lower", "upper", "p_value", "se"]] = np.nan
            warn_and_note(
                notes,
                f"{start.name!r} and {end.name!r} seem to be different tests, so there "
                "is no change score, and no interval. Give the baseline's reliability "
                "or typical error.",
            )
        else:
            change = _t_test(*_slope(x, y - w, robust), df + 1).set_axis(loads.columns)
            table, method = _sensitivity_range(table, change), RANGE

    table.insert(3, "standardised", effect * loads.std() / end.std())
    table.insert(5, "vif", 1 / unexplained)
    table.insert(6, "p_adjusted", holm(table["p_value"]))
    table.insert(7, "detectable", detectable_effect(table["se"], df, 0.05 / len(table)))
    method += ", with HC3 standard errors" * robust
    method += ", and Holm's (1979) allowance for the number of loads"
    table.attrs = {"notes": notes, "method": method}
    return table


def errors_in_variables(
    x: np.ndarray,
    y: np.ndarray,
    w: np.ndarray,
    noise: float,
    reliability: float | None = None,
    robust: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each load's effect on y, and its SE, for players with one true baseline.

    The loads x, the outcome y and the measured baseline w are centred columns.
    ``noise`` is the variance of the error in w, and 0 gives ordinary least squares.
    """
    n = len(x)
    w_on_x, y_on_x = _dot(x, w) / _dot(x, x), _dot(x, y) / _dot(x, x)
    w_left, y_left = w - w_on_x * x, y - y_on_x * x
    ww, wy, yy = _dot(w_left, w_left), _dot(w_left, y_left), _dot(y_left, y_left)

    # Take the noise out of w's sum of squares. Fuller's modification for small samples
    # takes out no more than the load and the outcome leave unexplained.
    unexplained = ww - wy**2 / (yy + ROUNDING * _dot(y, y))
    true_ww = ww - np.clip(unexplained - noise, 0, (n - 1) * noise)
    slope = wy / true_ww
    effect = y_on_x - slope * w_on_x

    weights = x / _dot(x, x) - w_on_x * w_left / true_ww
    leverage = 1 / n + x**2 / _dot(x, x) + w_left**2 / ww
    variance = _variance(weights, y_left - slope * w_left, leverage, robust)
    # These players may have had more noise than usual, or less. A reliability adds
    # further doubt, since it gives the noise only as a share of their own variance.
    doubt = (n - 1) * (w_on_x * slope * noise / true_ww) ** 2
    variance += doubt * (1 if reliability is None else max(4 * reliability - 1, 0))
    return effect, np.sqrt(variance) + ROUNDING * np.sqrt(_dot(y, y) / _dot(x, x))


def _slope(x: np.ndarray, y: np.ndarray, robust: bool) -> tuple[np.ndarray, np.ndarray]:
    """Regress y on each column of x alone. Return the slopes and their SEs."""
    weights = x / _dot(x, x)
    slope = _dot(weights, y)
    leverage = 1 / len(x) + weights * x
    return slope, np.sqrt(_variance(weights, y - slope * x, leverage, robust))


def _variance(
    weights: np.ndarray, residuals: np.ndarray, leverage: np.ndarray, robust: bool
) -> np.ndarray:
    """Return the variance of a weighted sum of the outcomes."""
    if robust:  # HC3, which lets each player's mean have its own noise
        return _dot(weights**2, (residuals / (1 - leverage + ROUNDING)) ** 2)
    return _dot(weights, weights) * _dot(residuals, residuals) / (1 - leverage).sum(0)


def _t_test(effect: np.ndarray, se: np.ndarray, df: int) -> pd.DataFrame:
    margin = stats.t.ppf(0.975, df) * se
    t = np.divide(effect, se, out=np.zeros_like(se), where=se > 0)
    columns = {
        "coefficient": effect,
        "lower": effect - margin,
        "upper": effect + margin,
        "p_value": 2 * stats.t.sf(np.abs(t), df),
        "se": se,
        "df": df,
    }
    return pd.DataFrame(columns)


def _sensitivity_range(ancova: pd.DataFrame, change: pd.DataFrame) -> pd.DataFrame:
    """Claim only what both analyses show."""
    agree = ancova["coefficient"] * change["coefficient"] > 0
    return ancova.assign(
        lower=np.minimum(ancova["lower"], change["lower"]),
        upper=np.maximum(ancova["upper"], change["upper"]),
        p_value=np.where(agree, np.maximum(ancova["p_value"], change["p_value"]), 1.0),
        se=np.maximum(ancova["se"], change["se"]),
        change_score=change["coefficient"],
    )


def _is_another_test(end: pd.Series, start: pd.Series) -> bool:
    """Look for plain signs of other units, or of a scale that runs the other way."""
    narrow, wide = sorted([end.std(), start.std()])
    overlap = end.min() <= start.max() and start.min() <= end.max()
    is_reversed = stats.pearsonr(end, start, alternative="less").pvalue < 0.01
    return bool(is_reversed or wide > narrow * (4 if overlap else 1.5))


def count_tests(baseline: Table, groups: Labels | None) -> np.ndarray:
    """Count the tests in each player's mean. One test may be copied down the rows."""
    if groups is None:
        return np.ones(1)
    tests = pd.Series(np.ravel(baseline)).groupby(np.asarray(groups))
    return np.where(tests.nunique().max() > 1, tests.count().clip(lower=1), 1)


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (a * b).sum(axis=0)


def _require_less_noise(noise: float, start: pd.Series) -> None:
    if noise >= start.var():
        raise ValueError(
            f"typical_error is as large as the SD of {start.name!r} among these "
            f"players ({start.std():.3g}), so the test can't tell them apart. Give it "
            "in the test's own units, not as a percentage."
        )


def _check(
    X: pd.DataFrame,
    unexplained: np.ndarray,
    reliability: float | None,
    typical_error: float | None,
) -> None:
    if reliability is not None and typical_error is not None:
        raise ValueError("Give reliability or typical_error, not both.")
    if reliability is not None and not (
        isinstance(reliability, Real) and 0 < reliability <= 1
    ):
        raise ValueError(
            f"reliability must be above 0 and at most 1, or None, not {reliability!r}."
        )
    if typical_error is not None and not (
        isinstance(typical_error, Real) and typical_error >= 0
    ):
        raise ValueError(
            f"typical_error must be 0 or more, or None, not {typical_error!r}."
        )
    if len(X) < 4:
        raise ValueError(
            f"A regression on a load and a baseline needs 4 players, not {len(X)}."
        )
    if (is_copy := unexplained < ROUNDING).any():
        raise ValueError(
            f"Columns {listing(X.columns[is_copy])} are exact copies or multiples of "
            "the baseline, so regression can't tell them apart. Leave them out."
        )
