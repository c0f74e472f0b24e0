"""Means that are shrunk towards the average, by as much as luck could explain."""

import numpy as np
import pandas as pd
from scipy import stats

from rugbylab._core.checks import Labels, group_labels, numeric_table, require_complete
from rugbylab._core.resampling import t_value
from rugbylab.mixed.reml import Design
from rugbylab.mixed.steps import reml_criterion, shrunken_effects
from rugbylab.mixed.terms import FEWEST_LEVELS, random_term

METHOD = (
    "best linear unbiased predictions from a mixed model fitted by REML, with "
    "intervals that allow for doubt about its variance by a flat prior on it "
    "(Morris, 1983)"
)


def shrunken_means(
    values: Labels,
    by: Labels,
    *,
    matches: Labels | None,
    weights: Labels | None = None,
    relative: bool = False,
) -> pd.DataFrame:
    """Rate each player, team or action by its mean, raw and shrunk, best first.

    The ``rating`` is the intercept plus the level's effect in the mixed model
    ``value ~ 1 + (1 | level)``. If the levels differ by no more than luck would make
    them, every rating is close to the average. Two levels are too few to shrink.

    Parameters
    ----------
    values : array
        A number for each row, such as a kick's result less its chance.
    by : array
        The level of each row, such as its kicker.
    matches : array or None
        Each row's match. The noise is then measured from match to match, so one good
        day isn't taken for skill. None says that the rows are independent.
    weights : array, optional
        1 over each row's variance, if some levels' rows vary far more than others'.
    relative : bool
        Give each mean as its gap from the mean of all the rows.

    Returns
    -------
    DataFrame
        By level: its rows (``n``), ``raw`` mean, shrunken ``rating``, and 95% interval
        (``lower``, ``upper``). ``clear`` says that the interval leaves out 0, and that
        an F test finds that the levels differ. ``attrs["sd"]`` is the estimated SD of
        the true means.

    Examples
    --------
    >>> goals = [1] + [1, 1, 1, 1, 0] * 8 + [1, 0] * 20
    >>> kicker = ["A"] + ["B"] * 40 + ["C"] * 40
    >>> shrunken_means(goals, kicker, matches=None).iloc[:, :3].round(2)
            n  raw  rating
    level
    B      40  0.8    0.78
    A       1  1.0    0.72
    C      40  0.5    0.52
    """
    numbers = numeric_table(pd.Series(values), "values")
    require_complete(numbers, "values")
    rows, y = numbers.index, numbers.iloc[:, 0].to_numpy()
    labels = group_labels(by, rows, "by")
    level, names = pd.factorize(labels, sort=True)
    unit = (
        np.arange(len(y)) if matches is None else group_labels(matches, rows, "matches")
    )
    w = np.ones(len(y)) if weights is None else _positive(weights, rows)
    y = y - relative * np.average(y, weights=w)

    sums = pd.DataFrame({"w": w, "wy": w * y})
    cells = sums.groupby([level, pd.factorize(unit)[0]]).sum()
    of_cell = cells.index.get_level_values(0).to_numpy()
    if len(names) < 2 or len(cells) <= len(names) + 2:
        raise ValueError(
            f"Ratings need at least 2 to compare, each seen more than "
            f"once: there are {len(names)}, in {len(cells)} "
            f"{'rows' if matches is None else 'appearances in matches'}."
        )
    # A mean of w rows has the variance σ² / w, so times √w all have the same.
    root = np.sqrt(cells[["w"]])
    scaled = (cells["wy"] / root["w"]).to_numpy()

    n, raw = np.bincount(level, w), np.bincount(level, w * y) / np.bincount(level, w)
    within = np.square(scaled - root["w"].to_numpy() * raw[of_cell]).sum()
    rating, spread = raw, np.nan  # two levels can't say how far levels differ
    if len(names) >= FEWEST_LEVELS:
        fit = Design(root, [random_term("level", pd.Index(of_cell), root)]).fit(scaled)
        rating, spread = (
            fit.fixed.beta[0] + fit.effects[0][:, 0],
            fit.covariances[0][0, 0],
        )
    centre, sd = _posterior(raw, n, within, len(cells) - 1, relative)
    columns = {
        "n": np.bincount(level),
        "raw": raw,
        "rating": rating,
        "lower": centre - t_value(len(cells)) * sd,
        "upper": centre + t_value(len(cells)) * sd,
    }
    table = pd.DataFrame(columns, pd.Index(names, name=labels.name or "level"))
    # Of many intervals, one may miss 0 by luck. So first ask if the levels differ at
    # all.
    between, df = n @ (raw - np.average(raw, weights=n)) ** 2, len(cells) - len(n)
    differ = between / (len(n) - 1) > stats.f.isf(0.05, len(n) - 1, df) * within / df
    table["clear"] = differ & ((table["lower"] > 0) | (table["upper"] < 0))
    table = table.sort_values(["rating", "raw"], ascending=False)
    table.attrs = {"method": METHOD, "sd": float(np.sqrt(spread))}
    return table


def _posterior(
    raw: np.ndarray, n: np.ndarray, within: float, df: int, relative: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return each true mean's centre and SD, over every ratio of the two variances.

    The best ratio is often 0, and by itself would then give intervals of no width.
    Here each row of an array is one ratio, and each column is one level.
    """
    odds = np.geomspace(1e-4, 1e8, 240)[:, None]  # of keeping a typical level's gap
    ratio = odds / np.median(n)
    precision = n / (1 + ratio * n)
    total = precision.sum(axis=1, keepdims=True)
    mean = precision @ raw[:, None] / total
    squares = within + (precision * (raw - mean) ** 2).sum(axis=1, keepdims=True)
    log_determinant = np.log1p(ratio * n).sum(axis=1, keepdims=True) + np.log(total)
    criterion = np.asarray(reml_criterion(log_determinant, squares, df))

    # The prior is flat in the ratio, and the steps between ratios grow with it.
    chance = np.exp((criterion.min() - criterion) / 2) * odds
    chance /= chance.sum()
    totals = n * (raw - mean)
    shrunk = mean + [
        shrunken_effects(t, n, r) for t, r in zip(totals, ratio, strict=True)
    ]
    lost = 1 / (1 + ratio * n)
    # A gap from the mean of all the rows doesn't share that mean's own error.
    variance = squares / df * (ratio * lost + lost**2 / total - relative / n.sum())
    centre = (chance * shrunk).sum(axis=0)
    return centre, np.sqrt((chance * (variance + (shrunk - centre) ** 2)).sum(axis=0))


def _positive(weights: Labels, rows: pd.Index) -> np.ndarray:
    w = group_labels(weights, rows, "weights").to_numpy(dtype=float)
    if not (np.isfinite(w) & (w > 0)).all():
        raise ValueError("Every weight must be a number above 0.")
    return w
