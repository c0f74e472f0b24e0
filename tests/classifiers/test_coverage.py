"""Do the intervals cover? Run this file for the long version in docs/classifiers.md."""

import warnings

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from rugbylab.classification import Comparison, balanced_accuracy, six_classifiers
from rugbylab.selection import CFS
from rugbylab.selection.cfs import NOTHING_FOUND

NAMES = ["Logistic regression", "Naive Bayes", "5-nearest neighbours"]


def squad(n_players, most_matches, effect, n_noise, rng):
    """Eight indicators and some noise. Half the variance is each player's habit."""
    player = np.repeat(range(n_players), rng.integers(1, most_matches + 1, n_players))
    habit = rng.normal(size=(n_players, 8 + n_noise))[player]
    X = (habit + rng.normal(size=habit.shape)) / np.sqrt(2)
    y = player % 2
    X[:, :8] += effect * y[:, None]
    return X, y, player


def true_accuracies(models, selector, X, y, new_X, new_y):
    """Fit each model to the whole squad, and score it on new players."""
    column_sets = [np.ones(X.shape[1], dtype=bool)]
    if selector:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", NOTHING_FOUND)
            column_sets.append(CFS().fit(X, y).get_support())
    return np.array(
        [
            clone(model if keep.any() else DummyClassifier())
            .fit(X[:, keep], y)
            .score(new_X[:, keep], new_y)
            for model in models.values()
            for keep in column_sets
        ]
    )


def hit_rates(n_squads, n_players, most_matches, effect, n_noise=0, **settings):
    """Given noise columns, CFS is used too."""
    rng, hits = np.random.default_rng(0), []
    models = {name: six_classifiers()[name] for name in NAMES}
    selector = "cfs" if n_noise else None
    design = most_matches, effect, n_noise, rng
    for _ in range(n_squads):
        X, y, player = squad(n_players, *design)
        fit = Comparison(models, selector=selector, **settings)
        results = fit.fit(X, y, groups=player).results_
        truth = np.full(len(results), 0.5)
        if effect:
            truth = true_accuracies(models, selector, X, y, *squad(600, *design)[:2])
        # Selected against all, or else the first classifier against the last.
        main, rival = (1, 0) if selector else (0, 2)
        gap = fit.difference(results.index[main], results.index[rival])
        true_gap = truth[main] - truth[rival]
        covers = (results["lower"] <= truth) & (truth <= results["upper"])
        is_right = fit.predictions_.iloc[:, main] == y
        hits.append(
            {
                **{", ".join(model): hit for model, hit in covers.items()},
                "difference": gap["lower"] <= true_gap <= gap["upper"],
                "best kept": results["contender"].iloc[truth.argmax()],
                "evidence": balanced_accuracy(is_right, y, player)[1] > 0.5,
            }
        )
    return pd.DataFrame(hits).mean()


def test_with_repeated_players_and_no_signal():
    rates = hit_rates(50, n_players=24, most_matches=9, effect=0, n_folds=4)
    assert rates.drop("evidence").min() >= 0.92
    assert rates["evidence"] <= 0.05


def test_with_selection_in_each_fold():
    rates = hit_rates(30, 24, most_matches=9, effect=0, n_noise=32, n_folds=4)
    assert rates.drop("evidence").min() >= 0.9
    assert rates["evidence"] <= 0.05


if __name__ == "__main__":
    for design in [(30, 9, 0), (90, 9, 0), (60, 1, 0), (30, 9, 0.6)]:
        print(design, hit_rates(200, *design).to_dict(), flush=True)
    for design in [(30, 9, 0, 32), (30, 9, 0.6, 32)]:
        print(design, hit_rates(150, *design).to_dict(), flush=True)
