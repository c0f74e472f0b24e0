"""CFS, mRMR, their steps and their figures."""

import pandas as pd

from rugbylab import selection as s
from rugbylab.classification import effect_sizes
from rugbylab.data import simulate_players
from rugbylab.plots import cfs, mrmr

PUBLIC = ["rugbylab.selection", "rugbylab.plots.cfs", "rugbylab.plots.mrmr"]
SHAPES = {
    "453 × 157": {"n_squads": 1},
    "4,530 × 157": {"n_squads": 10},
    "Wide, with yes-or-no columns: 91 × 3,140": {"n_squads": 20, "wide": True},
}


def calls(n_squads, wide=False):
    squads = [simulate_players("backs", seed) for seed in range(n_squads)]
    if wide:
        X = pd.concat([t.iloc[::5, 2:] for t in squads], axis=1, ignore_index=True)
        X = X.add_prefix("x").astype(float)
        X.iloc[:, ::10] = 1.0 * X.gt(X.median()).iloc[:, ::10]
        y = squads[0]["level"][::5]
    else:
        table = pd.concat(squads, ignore_index=True)
        X, y = table.iloc[:, 2:], table["level"]
    x, other, senior = X.iloc[:, 1], X.iloc[:, 2], y == "Senior"
    high = x > x.median()
    fit, ranked = s.CFS().fit(X, y), s.MRMR(27).fit(X, y)
    # The redundancies are kept once found, so the searches are timed without them.
    relevance, redundancy = s.uncertainties(X, y, fit.cut_points_)
    subset = s.best_first(relevance, redundancy).subset
    effects = effect_sizes(X, y)
    of_scalars = {
        "entropy": lambda: s.entropy([6, 2]),
        "information_gain": lambda: s.information_gain([4, 1], [0, 3]),
        "gain_needed": lambda: s.gain_needed([4, 1], [0, 3], 7),
        "symmetrical_uncertainty": lambda: s.symmetrical_uncertainty([[4, 1], [0, 3]]),
        "merit": lambda: s.merit(4, 0.5, 0.3),
        "information_from_correlation": lambda: s.information_from_correlation(0.6),
        "mrmr_score": lambda: s.mrmr_score(0.3, [0.25, 0.05]),
    }
    return {
        "CFS.fit": lambda: s.CFS().fit(X, y),
        "CFS.transform": lambda: fit.transform(X),
        "cut_points": lambda: s.cut_points(X, y),
        "discretise": lambda: s.discretise(x, [5, 7]),
        "uncertainties": lambda: s.uncertainties(X, y, fit.cut_points_),
        "best_first": lambda: s.best_first(relevance, redundancy),
        "locally_predictive": lambda: s.locally_predictive(
            subset, relevance, redundancy
        ),
        "MRMR.fit": lambda: s.MRMR(27).fit(X, y),
        "MRMR.transform": lambda: ranked.transform(X),
        "correlation_matrix": lambda: s.correlation_matrix(X),
        "pearson": lambda: s.pearson(x, other),
        "somers_d": lambda: s.somers_d(x, senior),
        "cramers_v": lambda: s.cramers_v(high, senior),
        "merit_along_search": lambda: cfs.merit_along_search(fit),
        "effect_sizes": lambda: cfs.effect_sizes(effects),
        "selection_frequency": lambda: cfs.selection_frequency(fit.relevance_),
        "mrmr_steps": lambda: mrmr.mrmr_steps(ranked.steps_),
    } | (of_scalars if n_squads == 1 else {})
