"""`differences` and `within_player`."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.api import OLS

from calibration import Case, Outcome
from rugbylab._core.resampling import holm
from rugbylab.mixed import differences, within_player


def noise(rng, share, codes, columns):
    return rng.normal(0, share**0.5, (codes.max() + 1, columns))[codes]


def outcome(table, truth, textbook_p):
    """With no effect, any finding is a false alarm. Otherwise, count the true ones."""
    judge = (lambda found: found[truth != 0]) if truth.any() else np.any
    covered = (table["lower"] <= truth) & (truth <= table["upper"])
    found = table["p_adjusted"].to_numpy() < 0.05
    return Outcome(judge(found), judge(holm(textbook_p) < 0.05), covered)


def two_squads(rng, has_effect, shared):
    squad, player, match = np.indices((2, 15, 10)).reshape(3, -1)
    player, match = player + 15 * squad, match + 10 * squad * (not shared)
    truth = 0.8 * has_effect * (np.arange(12) < 3)
    X = squad[:, None] * truth + rng.normal(0, 0.5**0.5, (300, 12))
    X += noise(rng, 0.35, player, 12) + noise(rng, 0.15, match, 12)
    cells = X.reshape(2, 15, 10, 12)
    if shared:
        p = stats.ttest_ind(*cells.mean(axis=2)).pvalue
    else:  # the quasi-F test, from the mean squares
        means = cells.mean(axis=(1, 2), keepdims=True)
        by_player, by_match = (
            cells.mean(axis=a, keepdims=True) - means for a in (2, 1)
        )
        left = cells - means - by_player - by_match
        df = np.array([28, 18, 252])[:, None]
        squares = [
            np.broadcast_to(s**2, cells.shape) for s in (by_player, by_match, left)
        ]
        parts = np.sum(squares, axis=(1, 2, 3)) / df * [[1], [1], [-1]]
        t = np.diff(means, axis=0).ravel() / np.sqrt(2 * parts.sum(axis=0) / 150)
        p = 2 * stats.t.sf(abs(t), parts.sum(axis=0) ** 2 / (parts**2 / df).sum(axis=0))
    return outcome(differences(X, squad, groups=player, matches=match), truth, p)


def three_positions(rng, has_effect):
    player = np.repeat(range(24), rng.integers(2, 12, 24))
    position, match = player % 3, rng.integers(12, size=len(player))
    X = 0.6 * has_effect * position[:, None] + rng.normal(0, 0.5**0.5, (len(player), 1))
    X += noise(rng, 0.35, player, 1) + noise(rng, 0.15, match, 1)
    row = differences(X, position, groups=player, matches=match).iloc[0]
    means = pd.Series(X[:, 0]).groupby(player).mean()
    p = stats.f_oneway(*(means[k::3] for k in range(3))).pvalue
    truth = 0.6 * has_effect * (row["first"] - row["second"])
    return Outcome(
        row["p_value"] < 0.05, p < 0.05, row["lower"] <= truth <= row["upper"]
    )


def two_conditions(rng, has_effect, slope_sd):
    player, condition, _ = np.indices((16, 2, 5)).reshape(3, -1)
    truth = np.array([0.35 * has_effect])
    x = noise(rng, 0.35, player, 1) + rng.normal(0, 0.8, (160, 1))
    x += condition[:, None] * (truth + noise(rng, slope_sd**2, player, 1))
    p = stats.ttest_rel(*x.reshape(16, 2, 5).mean(axis=2).T).pvalue
    return outcome(differences(x, condition, groups=player, matches=None), truth, [p])


def monitoring(rng, has_effect, together):
    player, week = np.indices((25, 20)).reshape(2, -1)
    fitness = noise(rng, 1, player, 1)[:, 0]
    gap = rng.normal(size=500) + together * noise(rng, 1, week, 1)[:, 0]
    truth = np.array([-0.1 * has_effect])
    slope = truth + noise(rng, 0.01, player, 1)[:, 0]
    jump = 0.7 * fitness + slope * gap + rng.normal(0, 0.7, 500)
    jump += together * noise(rng, 0.1, week, 1)[:, 0]
    weeks = week if together else None
    table = within_player(gap + fitness, jump, groups=player, matches=weeks)
    if together:
        fixed = np.c_[gap, np.eye(25)[player], np.eye(20)[week, 1:]]
        fit = OLS(jump, fixed).fit(
            cov_type="cluster", cov_kwds={"groups": player}, use_t=True
        )
        return outcome(table, truth, fit.pvalues[:1])
    own = stats.linregress(gap.reshape(25, 20), jump.reshape(25, 20), axis=1).slope
    return outcome(table, truth, [stats.ttest_1samp(own, 0).pvalue])


SQUADS = "15 v 15 players, {}, d = 0.8 in 3 of 12 indicators"
CASES = [
    Case(
        "`differences`",
        SQUADS.format("10 matches a side"),
        "Quasi-F, with Holm",
        partial(two_squads, shared=False),
        300,
    ),
    Case(
        "`differences`",
        SQUADS.format("the same 10 matches"),
        "t-test of players' means, with Holm",
        partial(two_squads, shared=True),
        300,
    ),
    Case(
        "`differences`",
        "3 positions of 8 players, 2 to 11 rows each",
        "ANOVA of players' means",
        three_positions,
        1000,
    ),
    *(
        Case(
            "`differences`",
            f"16 players, 5 rows in each of 2 conditions, {how}",
            "Paired t-test of players' means",
            partial(two_conditions, slope_sd=sd),
            600,
        )
        for how, sd in {
            "all affected alike": 0,
            "each affected differently": 0.4,
        }.items()
    ),
    Case(
        "`within_player`",
        "25 players by 20 weeks, d = 0.1",
        "t-test of players' slopes",
        partial(monitoring, together=False),
        500,
    ),
    Case(
        "`within_player`",
        "The same, with weeks that are hard for all",
        "Player and week fixed, errors by player",
        partial(monitoring, together=True),
        500,
    ),
]
