"""Repeated folds, intervals and the permutation test. benchmarks/ has error rates."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import NearestCentroid

from rugbylab.classification import Comparison, compare, overlap_factor, six_classifiers
from rugbylab.classification.comparison.chance import (
    Rows,
    nearest_centroid_score,
    permutation_test,
)

BAYES = {"Bayes": GaussianNB()}
PLAYER, MATCH = np.divmod(np.arange(120), 6)
Y = PLAYER % 2


def squad(effect, seed=0):
    rng = np.random.default_rng(seed)
    habits = rng.normal(size=(20, 4))[PLAYER]
    return pd.DataFrame(habits + rng.normal(size=(120, 4)) + effect * Y[:, None])


def quick(X, y=Y, groups=PLAYER, **units):
    return Comparison(BAYES, selector=None, n_folds=2).fit(X, y, groups=groups, **units)


@pytest.mark.parametrize(
    "names", [(None, None), ("player", None), ("player", "match")], ids=str
)
def test_the_order_of_the_rows_changes_nothing(names):
    table = squad(1).round().assign(y=Y, player=PLAYER, match=MATCH)  # with ties
    models = {n: m for n, m in six_classifiers().items() if n[0] in "R5"}
    one, other = (
        Comparison(models, n_folds=2).fit(
            rows[[0, 1, 2, 3]],
            rows["y"],
            groups=rows.get(names[0]),
            matches=rows.get(names[1]),
            teammates=True,
        )
        for rows in (table, table.sample(frac=1, random_state=0))
    )
    assert one.results_.drop(columns="seconds").equals(
        other.results_.drop(columns="seconds")
    )
    assert one.p_value_ == other.p_value_


def test_intervals_correct_the_variance_of_the_players_scores():
    models = BAYES | {"Centroid": NearestCentroid()}
    fit = Comparison(models, selector=None, n_folds=5, n_repeats=1)
    fit.fit(squad(1), Y, groups=PLAYER)
    scores = fit.predictions_.eq(Y, axis=0).groupby(PLAYER).mean()
    first, gaps = scores.iloc[:, 0], scores.iloc[:, 0] - scores.iloc[:, 1]
    corrected = (1 / 5 + 24 / 96) / 4  # a fold's score is the mean of four players'
    limits = stats.t.interval(0.95, 19, gaps.mean(), np.sqrt(corrected * gaps.var()))
    assert fit.difference(*scores.columns).tolist() == pytest.approx(
        [gaps.mean(), *limits]
    )
    # Each of Wilson's limits is t of its own standard errors from the accuracy.
    accuracy, *limits = fit.results_.iloc[0][["accuracy", "lower", "upper"]]
    n = accuracy * (1 - accuracy) / (corrected * first.var())
    for limit in limits:
        t = abs(accuracy - limit) / np.sqrt(limit * (1 - limit) / n)
        assert t == pytest.approx(stats.t.ppf(0.975, 19))
    assert overlap_factor(10, n_repeats=10) / 10 == pytest.approx(1 / 100 + 10 / 90)


def test_a_small_table_is_dealt_three_times_and_keeps_the_first():
    X, model = squad(1), ("Bayes", "all")
    fit = quick(X)
    once = Comparison(BAYES, selector=None, n_folds=2, n_repeats=1).fit(
        X, Y, groups=PLAYER
    )
    assert fit.n_repeats_ == 3 and len(fit.chosen_) == 6
    assert fit.predictions_.equals(once.predictions_) and fit.folds_.equals(once.folds_)
    accuracy, counts = fit.results_["accuracy"].item(), fit.confusion(model)
    assert accuracy != once.results_["accuracy"].item() and sum(counts) == 120
    assert (counts.tp + counts.tn) / 120 == pytest.approx(accuracy, abs=1 / 120)
    assert quick(X, groups=None).n_repeats_ == quick(X, matches=MATCH).n_repeats_ == 1


def test_balanced_accuracy_counts_a_rare_class_equally():
    y = PLAYER < 5
    fit = Comparison(BAYES, selector=None, n_folds=5, n_repeats=1)
    score, low, high = fit.fit(squad(0), y, groups=PLAYER).balanced_accuracy(
        ("Bayes", "all")
    )
    assert score == pytest.approx(balanced_accuracy_score(y, fit.predictions_))
    assert low < 0.5 < high


def test_perfect_predictions_are_worth_only_as_many_rows_as_there_are_players():
    results = compare(squad(50), Y, groups=PLAYER, classifiers=BAYES, selector=None)
    lowest = 20 / (20 + stats.t.ppf(0.975, 19) ** 2)
    assert results.iloc[0][["accuracy", "lower", "upper"]].tolist() == pytest.approx(
        [1, lowest, 1]
    )


def test_the_quick_classifier_is_scikit_learns_nearest_centroid():
    X, folds = squad(1).to_numpy(), PLAYER % 5
    labellings = np.array([Y == 1, PLAYER < 6])
    expected = [
        balanced_accuracy_score(
            y, cross_val_predict(NearestCentroid(), X, y, cv=PredefinedSplit(folds))
        )
        for y in labellings
    ]
    assert nearest_centroid_score(X, labellings, folds) == pytest.approx(expected)


def test_the_test_waits_until_matches_is_stated():
    X = squad(2)
    assert (
        np.isnan(quick(X).p_value_) and "chance" not in quick(X).results_.columns.name
    )
    for matches in (None, MATCH, np.arange(120)):
        results = quick(X, matches=matches, teammates=matches is MATCH).results_
        assert results.attrs["p_value"] < 0.01 and "Ojala" in results.attrs["method"]
        assert "against chance, p = 0.00" in results.columns.name


@pytest.mark.parametrize(
    "design",
    [
        {"matches": MATCH},
        {"matches": MATCH + 6 * Y, "teammates": True},
        {"y": MATCH % 2, "matches": None},
        {"groups": None, "matches": MATCH, "teammates": True},
    ],
    ids=["rounds", "their own matches", "classes within players", "no players"],
)
def test_a_design_that_cant_be_shuffled_gets_no_p_value(design):
    fit = quick(squad(2), **design)
    assert np.isnan(fit.p_value_) and "mixed.differences" in fit.notes_[-1]


def test_a_promoted_player_sits_the_test_out():
    fit = quick(squad(2), y=np.r_[1, Y[1:]], matches=None)
    assert fit.p_value_ < 0.01 and fit.notes_[-1].endswith("only one: 6.")


def test_habits_and_lopsided_matches_raise_few_false_alarms():
    match = MATCH + 6 * (Y ^ (PLAYER < 2))  # one of each squad plays with the other
    alarms = 0
    for seed in range(40):
        conditions = 3 * np.random.default_rng(seed + 40).normal(size=(12, 4))[match]
        rows = Rows(squad(0, seed) + conditions, Y, PLAYER, match)
        alarms += permutation_test(rows, 10, seed) < 0.05
    assert alarms <= 5  # at a true rate of 5%, more has a chance of under 2%
