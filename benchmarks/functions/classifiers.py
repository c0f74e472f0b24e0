"""Comparing classifiers: the folds, the scores and their figures."""

import numpy as np
import pandas as pd

from rugbylab import classification as c
from rugbylab.data import simulate_players
from rugbylab.plots import classifiers as plots

PUBLIC = ["rugbylab.plots.classifiers"]
SHAPES = {
    "453 × 157, 90 players": {"n_squads": 1},
    "4,530 × 157, 900 players": {"n_squads": 10},
    "4,530 × 10, shuffled, 2,265 pairs of rows": {"n_squads": 10, "pairs": True},
}
MODEL, RIVAL = ("Naive Bayes", "selected"), ("Naive Bayes", "all")


def calls(n_squads, pairs=False):
    table = pd.concat({s: simulate_players("backs", s) for s in range(n_squads)})
    player = table["player"] + table.index.get_level_values(0).astype(str)
    X, y = table.iloc[:, 2:], table["level"]
    if pairs:
        order = np.random.default_rng(0).permutation(len(y))
        X, y, player = X.iloc[order, ::16], y.iloc[order], order // 2
    match = np.arange(len(y)) % 20
    bayes = {"Naive Bayes": c.six_classifiers()["Naive Bayes"]}
    fit = c.Comparison(bayes).fit(X, y, groups=player)
    guess = fit.predictions_[MODEL]
    right, counts = guess == y, fit.confusion(MODEL)
    at_the_papers_size = {
        "compare": lambda: c.compare(X, y, groups=player),
        "six_classifiers": c.six_classifiers,
        "rates": lambda: c.rates(counts),
        "chance_agreement": lambda: c.chance_agreement(counts),
        "kappa": lambda: c.kappa(counts),
        "clopper_pearson": lambda: c.clopper_pearson(122, 192),
        "cohens_d": lambda: c.cohens_d(749, 161, 233, 620, 159, 220),
    }
    # time_classifiers.py has all six classifiers at ten times the size.
    return (at_the_papers_size if n_squads == 1 else {}) | {
        "Comparison.fit, naive Bayes": lambda: c.Comparison(bayes).fit(
            X, y, groups=player
        ),
        "Comparison.fit, naive Bayes, 5 × 5 folds with matches": lambda: c.Comparison(
            bayes, n_folds=5
        ).fit(X, y, groups=player, matches=match),
        "Comparison.confusion": lambda: fit.confusion(MODEL),
        "Comparison.difference": lambda: fit.difference(MODEL, RIVAL),
        "Comparison.balanced_accuracy": lambda: fit.balanced_accuracy(MODEL),
        "assign_folds": lambda: c.assign_folds(y, player),
        "confusion": lambda: c.confusion(y, guess, "Senior"),
        "accuracy_interval": lambda: c.accuracy_interval(right, player),
        "balanced_accuracy": lambda: c.balanced_accuracy(right, y, player),
        "effect_sizes": lambda: c.effect_sizes(X, y),
        "confusion_matrix": lambda: plots.confusion_matrix(fit, MODEL),
        "roc_curves": lambda: plots.roc_curves(fit),
        "full_against_reduced": lambda: plots.full_against_reduced(fit.results_),
    }
