"""Do the intervals cover? Run this file for the long version in docs/classifiers.md."""

import numpy as np
import pandas as pd
from sklearn.base import clone

from rugbylab.classification import Comparison, balanced_accuracy, six_classifiers

NAMES = ["Logistic regression", "Naive Bayes", "5-nearest neighbours"]


def squad(n_players, most_matches, effect, rng):
    """Eight indicators, of which half the variance is each player's habit."""
    player = np.repeat(range(n_players), rng.integers(1, most_matches + 1, n_players))
    habit = rng.normal(size=(n_players, 8))[player]
    X = (habit + rng.normal(size=habit.shape)) / np.sqrt(2)
    return X + effect * (player % 2)[:, None], player % 2, player


def hit_rates(n_squads, n_players, most_matches, effect, n_folds=10):
    """The truth is the accuracy, on new players, of a model fitted to the squad."""
    rng, hits = np.random.default_rng(0), []
    models = {name: six_classifiers()[name] for name in NAMES}
    for _ in range(n_squads):
        X, y, player = squad(n_players, most_matches, effect, rng)
        fit = Comparison(models, selector=None, n_folds=n_folds)
        results = fit.fit(X, y, groups=player).results_
        truth = np.full(3, 0.5)
        if effect:
            new = squad(600, most_matches, effect, rng)[:2]
            truth = np.array([clone(m).fit(X, y).score(*new) for m in models.values()])
        gap = fit.difference(results.index[0], results.index[2])
        covers = (results["lower"] <= truth) & (truth <= results["upper"])
        is_right = fit.predictions_.iloc[:, 0] == y
        hits.append(
            {
                **covers.droplevel("features"),
                "difference": gap["lower"] <= truth[0] - truth[2] <= gap["upper"],
                "best kept": results["contender"].iloc[truth.argmax()],
                "evidence": balanced_accuracy(is_right, y, player)[1] > 0.5,
            }
        )
    return pd.DataFrame(hits).mean()


def test_with_repeated_players_and_no_signal():
    rates = hit_rates(50, n_players=24, most_matches=9, effect=0, n_folds=4)
    assert rates.drop("evidence").min() >= 0.92
    assert rates["evidence"] <= 0.05


if __name__ == "__main__":
    for design in [(30, 9, 0), (90, 9, 0), (60, 1, 0), (30, 9, 0.6)]:
        print(design, hit_rates(200, *design).to_dict(), flush=True)
