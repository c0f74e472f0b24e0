"""Teammates share matches. Run this file for the rates in docs/classifiers.md."""

import numpy as np
import pandas as pd
import pytest

from rugbylab.classification import Comparison, assign_folds, compare, six_classifiers
from rugbylab.classification.folds import crossed_rows

NAME = "Logistic regression"
MODEL = {NAME: six_classifiers()[NAME]}


def season(rng, match_share, effect=0):
    """Two sides of 20 players, with 10 matches each and 20 indicators."""
    player, match = np.divmod(np.flatnonzero(rng.random(400) < 0.85), 10)
    y = player % 2
    match = match + 10 * y
    X = (
        np.sqrt(0.3) * rng.normal(size=(40, 20))[player]
        + np.sqrt(match_share) * rng.normal(size=(20, 20))[match]
        + np.sqrt(0.7 - match_share) * rng.normal(size=(len(y), 20))
    )
    return X + effect * y[:, None], y, player, match


def null_rates(n_seasons, match_share, use_matches, n_folds=5):
    rng, found = np.random.default_rng(0), []
    for _ in range(n_seasons):
        X, y, player, match = season(rng, match_share)
        fit = Comparison(MODEL, selector=None, n_folds=n_folds)
        fit.fit(X, y, groups=player, matches=match if use_matches else None)
        accuracy, lower, upper = fit.results_.iloc[0, :3]
        evidence = fit.balanced_accuracy((NAME, "all"))["lower"] > 0.5
        found.append([accuracy, lower <= 0.5 <= upper, evidence])
    return pd.DataFrame(found, columns=["accuracy", "covered", "evidence"]).mean()


def test_match_conditions_leak_unless_the_matches_are_named():
    assert null_rates(12, 0.4, use_matches=False, n_folds=3)["accuracy"] > 0.62
    rates = null_rates(12, 0.4, use_matches=True, n_folds=3)
    assert rates["accuracy"] == pytest.approx(0.5, abs=0.06)
    assert rates["covered"] > 0.9 and rates["evidence"] == 0


def test_a_real_difference_is_still_found():
    X, y, player, match = season(np.random.default_rng(0), 0.25, effect=1)
    table = compare(X, y, groups=player, matches=match, classifiers=MODEL, n_folds=3)
    assert table["lower"].min() > 0.5


def test_each_row_is_tested_once_by_strangers():
    _, y, player, match = season(np.random.default_rng(0), 0.25)
    splits = crossed_rows(y, assign_folds(y, player, 4), assign_folds(y, match, 4))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(y)))
    for train, test in splits:
        assert not np.isin(player[test], player[train]).any()
        assert not np.isin(match[test], match[train]).any()


def test_matches_alone_are_ordinary_groups():
    X, y, _, match = season(np.random.default_rng(0), 0.25)
    fit = Comparison(MODEL, selector=None, n_folds=3)
    folds = fit.fit(X, y, groups=None, matches=match).folds_
    assert folds.tolist() == assign_folds(y, match, 3).tolist()


def test_a_class_with_nothing_to_learn_from_is_refused():
    with pytest.raises(ValueError, match="no rows to learn from"):
        crossed_rows([0, 1, 0, 1], np.array([0, 0, 1, 1]), np.array([0, 1, 1, 0]))


if __name__ == "__main__":
    for use_matches in (False, True):
        print(use_matches, null_rates(150, 0.25, use_matches).to_dict(), flush=True)
