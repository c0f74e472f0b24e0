"""PLSCA, its page, `adjusted_effects`, `correlations` and `regress`."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.api import OLS

from calibration import Case, Outcome
from rugbylab._core.resampling import holm
from rugbylab.plsca import PLSCA, adjusted_effects, correlations, regress
from rugbylab.reports.load_effects import within_players


def overlapping(rng, n, k, r):
    """Return k loads that correlate at r with one thing, and that thing."""
    shared = rng.normal(size=(n, 1))
    return r * shared + np.sqrt(1 - r**2) * rng.normal(size=(n, k)), shared[:, 0]


def first_or_any(p, has_effect):
    """With no effect, any finding is a false alarm. Otherwise the first is true."""
    found = np.asarray(p) <= 0.05
    return found[0] if has_effect else found.any()


def covers(row, truth):
    return row["lower"] <= truth <= row["upper"]


def all_loads(rng, has_effect, most_rows):
    """One thing drives all twelve loads, so their mean is the best test there is."""
    X, shared = overlapping(rng, 25, 12, 0.7)
    y = 0.6 * has_effect * shared + 0.8 * rng.normal(size=25)
    players = np.repeat(range(25), rng.integers(1, most_rows + 1, 25))
    rows = np.c_[X, y][players] + rng.normal(0, 0.5, (len(players), 13))
    model = PLSCA(199).fit(rows[:, :12], rows[:, 12], players)
    means = pd.DataFrame(rows).groupby(players).mean().to_numpy()
    p = stats.pearsonr(means[:, :12].mean(axis=1), means[:, 12]).pvalue
    return Outcome(model.p_value_ <= 0.05, p <= 0.05)


def one_load(rng, has_effect, best):
    X = overlapping(rng, 25, 12, 0.7)[0]
    y = 0.6 * has_effect * X[:, 0] + 0.8 * rng.normal(size=25)
    model = PLSCA(199).fit(X, y, groups=None)
    p = holm(stats.pearsonr(X, y[:, None]).pvalue)
    if best:
        return Outcome(model.best_p_value_ <= 0.05, p.min() <= 0.05)
    found = first_or_any(model.lovo_["p_adjusted"], has_effect)
    return Outcome(found, first_or_any(p, has_effect))


def page(rng, has_effect):
    """The page's first finding. Fitter players do more, and hard weeks are shared."""
    player, week = np.indices((25, 20)).reshape(2, -1)
    fitness = rng.normal(size=25)[player]
    gap = rng.normal(size=500) + rng.normal(size=20)[week]
    truth = -0.1 * has_effect
    jump = fitness + (truth + rng.normal(0, 0.1, 25)[player]) * gap
    jump += rng.normal(0, 0.3, 20)[week] + rng.normal(0, 0.7, 500)
    table = pd.DataFrame({"player": player, "Week": week, "jump": jump})
    weeks = table["Week"]
    load = pd.DataFrame({"load": fitness + gap})
    row = within_players(
        load, table["jump"], table["player"], weeks, None
    ).effects.iloc[0]
    fixed = np.c_[gap, np.eye(25)[player], np.eye(20)[week, 1:]]
    fit = OLS(jump, fixed).fit(
        cov_type="cluster", cov_kwds={"groups": player}, use_t=True
    )
    return Outcome(
        row["p_adjusted"] <= 0.05, fit.pvalues[0] <= 0.05, covers(row, truth)
    )


def moments(x, y, w, noise):
    """The method of moments, with the true error variance (Fuller, 1987)."""
    n, m = len(x), np.cov([x, w, y])
    errors = np.diag([0, noise])
    inverse = np.linalg.inv(m[:2, :2] - errors)
    b = inverse @ m[:2, 2]
    s2 = np.var(y - b @ [x, w], ddof=3)
    middle = m[:2, :2] * s2 + np.outer(errors @ b, errors @ b)
    se = np.sqrt((inverse @ middle @ inverse)[0, 0] / (n - 1))
    return 2 * stats.t.sf(abs(b[0] / se), n - 3)


def noisy_baseline(rng, has_effect, given, n, reliability, later, head_start):
    """Twelve loads go with true fitness, which two noisy tests measure."""
    X, fitness = overlapping(rng, n, 12, head_start)
    noise, truth = 1 / reliability - 1, 0.6 * has_effect
    start = fitness + rng.normal(0, noise**0.5, n)
    end = fitness + truth * X[:, 0] + rng.normal(0, (1 / later - 1) ** 0.5, n)
    known = {"reliability": reliability, "typical_error": noise**0.5}
    table = adjusted_effects(X, end, start, **{k: known[k] for k in given})
    p = holm([moments(x, end, start, noise) for x in X.T])
    found = first_or_any(table["p_adjusted"], has_effect)
    return Outcome(found, first_or_any(p, has_effect), covers(table.iloc[0], truth))


def pairs(rng, has_effect, skewed):
    Z = rng.normal(size=(25, 12))
    Z[:, 1] = -0.7 * Z[:, 0] + np.sqrt(0.51) * Z[:, 1] if has_effect else Z[:, 1]
    upper = np.triu_indices(12, 1)
    ours = correlations(np.exp(0.5 * Z) if skewed else Z, 199).p_adjusted.to_numpy()
    r = (stats.spearmanr(Z).statistic if skewed else np.corrcoef(Z.T))[upper]
    p = holm(2 * stats.t.sf(abs(r) * np.sqrt(23 / (1 - r**2)), 23))
    return Outcome(first_or_any(ours[upper], has_effect), first_or_any(p, has_effect))


def relative(rng, has_effect):
    X, truth = rng.normal(size=(26, 3)), 0.5 * has_effect
    margin = truth * X[:, 0] + rng.normal(size=26)
    model = regress(np.r_[X, -X], np.r_[margin, -margin], np.tile(range(26), 2))
    row = model.coefficients.iloc[0]
    p = OLS(margin, np.c_[X, np.ones(26)]).fit().pvalues[0]
    return Outcome(row["p_value"] <= 0.05, p <= 0.05, covers(row, truth))


def uneven_rows(rng, has_effect):
    players, truth = np.repeat(range(25), rng.integers(1, 13, 25)), 0.5 * has_effect
    x, noise = rng.normal(size=(2, 25))[:, players] + rng.normal(size=(2, len(players)))
    row = regress(x, truth * x + noise, players).coefficients.iloc[0]
    means = pd.DataFrame({"x": x, "y": truth * x + noise}).groupby(players).mean()
    weight = np.sqrt(1 / (1 + 1 / np.bincount(players)))
    fit = OLS(
        weight * means["y"], weight[:, None] * np.c_[means["x"], np.ones(25)]
    ).fit()
    return Outcome(
        row["p_value"] <= 0.05, fit.pvalues.iloc[0] <= 0.05, covers(row, truth)
    )


SQUAD = "25 players, 12 overlapping loads, {}; 199 shuffles"
PEARSON, MOMENTS = (
    "Pearson's r, with Holm",
    "Moments with the true error variance, and Holm",
)
BASELINES = {
    "30 players, 12 loads tied to fitness (r = 0.8), reliability 0.7 then 0.9": {
        "n": 30,
        "reliability": 0.7,
        "later": 0.9,
        "head_start": 0.8,
    },
    "20 players, 12 loads tied to fitness (r = 0.5), reliability 0.85": {
        "n": 20,
        "reliability": 0.85,
        "later": 0.85,
        "head_start": 0.5,
    },
}
GIVEN = {
    "`adjusted_effects(typical_error=)`": ["typical_error"],
    "`adjusted_effects(reliability=)`": ["reliability"],
    "`adjusted_effects`, as a range (exempt from coverage and power)": [],
}
CASES = [
    Case(
        "PLSCA page, within players",
        "25 players by 20 weeks, a hard week lowers the jump by 0.1 SD",
        "Player and week fixed, errors by player",
        page,
        400,
    ),
    Case(
        "`PLSCA.p_value_`",
        SQUAD.format("all linked"),
        "Pearson's r with the loads' mean",
        partial(all_loads, most_rows=1),
        500,
    ),
    Case(
        "`PLSCA.p_value_`",
        "The same, with 1 to 12 rows each",
        "Pearson's r with the loads' mean",
        partial(all_loads, most_rows=12),
        500,
    ),
    Case(
        "`PLSCA.best_p_value_`",
        SQUAD.format("r = 0.6 for one"),
        PEARSON,
        partial(one_load, best=True),
        500,
    ),
    Case(
        "`PLSCA.lovo_`",
        SQUAD.format("r = 0.6 for one"),
        PEARSON,
        partial(one_load, best=False),
        500,
    ),
    *(
        Case(
            default,
            design,
            MOMENTS,
            partial(noisy_baseline, given=given, **settings),
            600,
        )
        for default, given in GIVEN.items()
        for design, settings in BASELINES.items()
    ),
    Case(
        "`correlations`",
        "25 players, 12 columns, r = −0.7 in one pair; 199 shuffles",
        PEARSON,
        partial(pairs, skewed=False),
        600,
    ),
    Case(
        "`correlations`",
        "The same, with log-normal columns",
        "Spearman's r, with Holm",
        partial(pairs, skewed=True),
        600,
    ),
    Case(
        "`regress(groups=match)`",
        "26 matches, 3 relative indicators",
        "Regression of the home team's rows",
        relative,
        500,
    ),
    Case(
        "`regress(groups=player)`",
        "25 players with 1 to 12 rows each",
        "Weighted by the true variances",
        uneven_rows,
        500,
    ),
]
