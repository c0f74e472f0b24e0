"""Is this week unusual? Prediction intervals from earlier weeks, for squad and player.

Both work on square roots, which even out the spread of totals that can be 0.
"""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import digamma, polygamma, stdtrit

from rugbylab.hmm.running import add_up

FEWEST_WEEKS = 3  # earlier ones, to tell what is ordinary
FEWEST_TEAMMATES = 3  # to tell how hard a session was
MOST_PRIOR_DF = 30  # a squad is too small to show that its players all vary alike


def typical_weeks(days: pd.DataFrame, as_totals: bool = True) -> pd.DataFrame:
    """Return each week's totals, or its average day, for a median player.

    ``days`` is indexed by week, day and player. Going day by day keeps absences out of
    the totals. A day with under half of the week's best turnout is not the squad's.
    """
    each_day = days.groupby(["week", "day"])
    turnout = each_day.size()
    medians = each_day.median()[turnout >= turnout.groupby("week").transform("max") / 2]
    return add_up(medians, "week") if as_totals else medians.groupby("week").mean()


def squad_against_usual(weeks: pd.DataFrame, alpha: float = 0.05) -> pd.DataFrame:
    """Set the last row against the earlier ones, for each column.

    ``lower`` and ``upper`` are the prediction interval for one new week, mean ± t s
    √(1 + 1/n), as in Crawford and Howell's (1998) test. An ordinary week has a chance
    of at most ``alpha`` that any column falls outside (Bonferroni).
    """
    earlier = np.sqrt(weeks.iloc[:-1])
    n = earlier.count().where(earlier.count() >= FEWEST_WEEKS)
    t = stdtrit(n - 1, 1 - alpha / weeks.shape[1] / 2)
    limits = _limits(earlier.mean(), t * earlier.std() * np.sqrt(1 + 1 / n))
    return limits.assign(now=weeks.iloc[-1], usual=weeks.iloc[:-1].mean())


def players_against_usual(
    sessions: pd.DataFrame, week: pd.Series, alpha: float = 0.05
) -> pd.DataFrame:
    """Set each player's average session in the last week against his earlier weeks.

    ``sessions`` has a row for each session and player, in its index, and a column for
    each measure. ``week`` numbers each session's week.

    A hard week for everyone says nothing about one player. So what is followed from
    week to week is his gap from what his teammates did in the same sessions.

    The result has a row for each measure and player: ``now``, his ``usual``, and what
    was ``expected`` of him in these sessions, from ``lower`` to ``upper``. An ordinary
    week should have a chance of ``alpha`` that any row falls outside (Bonferroni).
    """
    found = pd.concat(
        {
            name: _forecast(cells.unstack("player"), week)
            for name, cells in sessions.items()
        },
        names=["measure"],
    )
    t = stdtrit(found["df"], 1 - alpha / max(found["se"].count(), 1) / 2)
    return found[["now", "usual"]].join(_limits(found["centre"], t * found["se"]))


def _forecast(values: pd.DataFrame, week: pd.Series) -> pd.DataFrame:
    """Forecast one measure's last week. ``values`` is sessions by players."""
    roots = np.sqrt(values)
    guide = _from_teammates(roots).clip(lower=0)
    in_squad = guide.count() > values.count() / 2
    # Each session has its own gap, so that weeks of unlike sessions can be compared.
    weekly = (roots - guide.fillna(0) * in_squad).groupby(week).mean()
    means, gaps, gap_now = (
        values.groupby(week).mean(),
        weekly.iloc[:-1],
        weekly.iloc[-1],
    )

    # A week of k sessions has weight k.
    counts = values.groupby(week).count()
    k, k_now = counts.iloc[:-1], counts.iloc[-1]
    usual_gap = (k * gaps).sum() / k.sum()
    df = (gaps.count() - 1).where(gaps.count() >= FEWEST_WEEKS)
    variance = (k * (gaps - usual_gap) ** 2).sum() / df
    if (pooled := in_squad & (variance > 0)).sum() > FEWEST_TEAMMATES:
        prior, prior_df = prior_variance(variance[pooled], df[pooled])
        weight = prior_df * in_squad
        variance, df = (weight * prior + df * variance) / (weight + df), weight + df
    forecast = {
        "now": means.iloc[-1],
        "usual": (k * means.iloc[:-1]).sum() / k.sum(),
        "centre": np.sqrt(means.iloc[-1]) - gap_now + usual_gap,
        "se": np.sqrt(variance * (1 / k_now + 1 / k.sum())),
        "df": df,
    }
    return pd.DataFrame(forecast).dropna(subset="now")


def _from_teammates(values: pd.DataFrame) -> pd.DataFrame:
    """Return each player's own level, plus the median of the others' above theirs.

    A median keeps one player's odd week from showing in everyone else's.
    """
    level = values.sub(values.median(axis=1), axis=0).median()
    above, others = (values - level).to_numpy(), np.full(values.shape, np.nan)
    for session, row in enumerate(above):
        (present,) = np.nonzero(~np.isnan(row))
        if (n := len(present)) > FEWEST_TEAMMATES:
            teammates = np.tile(row[present], (n, 1))[~np.eye(n, dtype=bool)]
            others[session, present] = np.median(teammates.reshape(n, -1), axis=1)
    return pd.DataFrame(others, values.index, values.columns) + level


def prior_variance(variances: pd.Series, df: pd.Series) -> tuple[float, float]:
    """Return the variance that the players' own are shrunk to, and its df.

    A few weeks say little about one player's spread, so it borrows from the squad's,
    and the more so the more alike they are. This is Smyth's (2004) moderated t.
    """
    logs = np.log(variances) - digamma(df / 2) + np.log(df / 2)
    excess = logs.var() - polygamma(1, df / 2).mean()  # more spread than chance gives
    prior_df = MOST_PRIOR_DF
    if excess > polygamma(1, prior_df / 2):
        prior_df = brentq(lambda d: polygamma(1, d / 2) - excess, 1e-6, prior_df)
    prior = np.exp(logs.mean() + digamma(prior_df / 2) - np.log(prior_df / 2))
    # As in limma, no more is borrowed than the whole squad has.
    return float(prior), float(min(prior_df, df.sum()))


def _limits(centre: pd.Series, margin: pd.Series) -> pd.DataFrame:
    """Go back from square roots to the measure's own units."""
    roots = {"expected": centre, "lower": centre - margin, "upper": centre + margin}
    return pd.DataFrame(roots).clip(lower=0) ** 2
