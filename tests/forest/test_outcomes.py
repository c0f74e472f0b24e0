from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier
from statsmodels.stats import contingency_tables

from rugbylab.classification import (
    Forest,
    TunedForest,
    accuracy_interval,
    analyse_matches,
    mcnemar,
    partial_dependence,
    sign_flip_test,
)
from rugbylab.classification.outcomes.matches import prepare_matches
from rugbylab.data import load
from rugbylab.data.simulate.matches import PLANTED, simulate_club, simulate_matches
from rugbylab.plots import forest as plots

QUICK = {"n_trees": 30, "candidate_trees": 10, "tree_counts": [30, 40]}
FEW = [*PLANTED, "offloads"]


@pytest.fixture(scope="module")
def league():
    return analyse_matches(simulate_matches(96, 300), FEW, **QUICK | {"n_trees": 100})


def test_relative_data_wins_on_the_later_season(league):
    assert (league.accuracy["rows"] == 600).all()
    assert league.comparisons.loc["relative − isolated, full", "p_value"] < 0.05
    assert league.importance.loc["relative", "full"].decrease.idxmin() == "offloads"
    reduced = [league.models[kind, "reduced"] for kind in ("isolated", "relative")]
    assert reduced[0].forest_.n_trees == reduced[1].forest_.n_trees
    for tuned in reduced:
        highest, kept = tuned.by_features_.max(), len(tuned.features_)
        is_near = tuned.by_features_ >= highest - np.sqrt(highest * (1 - highest) / 96)
        assert is_near[kept] and not is_near.loc[: kept - 1].any()
        assert tuned.forest_.oob_accuracy_ == tuned.by_trees_.max()


def test_the_later_season_plays_no_part_in_the_models(league):
    table = simulate_matches(96, 300)
    swapped = table["result"].map({"win": "loss", "loss": "win"})
    table["result"] = table["result"].where(table["season"] == 1, swapped)
    other = analyse_matches(table, FEW, test_season="2", **QUICK | {"n_trees": 100})
    assert other.importance.equals(league.importance)
    assert other.correct.equals(~league.correct)
    assert np.allclose(other.accuracy["wins"], 1 - league.accuracy["losses"])


def test_nested_folds_line_up_with_the_rows_whatever_the_workers():
    table = simulate_matches(30, scores=True).sample(frac=1, random_state=0)
    one, two = (
        analyse_matches(table, ["points", "passes"], n_folds=2, n_jobs=n, **QUICK)
        for n in (1, 2)
    )
    assert one.correct.equals(two.correct) and one.correct.index.equals(table.index)
    assert one.accuracy.loc[("relative", "reduced"), "accuracy"] > 0.95


def test_a_club_without_its_opponents_figures():
    sheet = simulate_club().filter(regex="result|_for")
    found = analyse_matches(sheet, n_folds=2, **QUICK)
    assert list(found.models) == [("isolated", "full"), ("isolated", "reduced")]
    assert "No relative analysis" in found.summary()
    assert found.baseline == sheet["result"].value_counts().max() / 25


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        (simulate_club().assign(result="win"), {}, "25 wins and 0 losses"),
        (simulate_matches(20, 1), {}, "has 1 decided matches"),
        (simulate_matches(20, 5), {"test_season": 3}, "from '1', '2'"),
        (simulate_matches(20), {"tree_counts": 500}, "must be a list"),
        (simulate_matches(20), {"tree_counts": [10**6]}, "limit is 20,000"),
    ],
)
def test_what_cannot_be_analysed_is_refused(table, settings, message, monkeypatch):
    # The refusal must come before any tree is grown.
    monkeypatch.delattr("rugbylab.classification.forest.estimator.grow")
    with pytest.raises(ValueError, match=message):
        analyse_matches(table, **settings)


def test_tuning_on_noise_flatters_itself_but_not_the_unseen_rows():
    rng, labels = np.random.default_rng(0), np.arange(60) % 2
    tuned = TunedForest([30], candidate_trees=20, most_features=8)
    tables = rng.normal(size=(3, 60, 500))
    tuned.set_params(tolerance=0)
    own = [tuned.fit(noise, labels).forest_.oob_accuracy_ for noise in tables]
    scores = [cross_val_score(tuned, noise, labels, cv=3) for noise in tables]
    assert np.mean(scores) == pytest.approx(0.5, abs=0.1)
    assert np.mean(own) > np.mean(scores) + 0.15


def test_groups_reach_every_stage_of_the_tuning():
    rng, player = np.random.default_rng(0), np.repeat(np.arange(80), 4)
    style = rng.normal(size=(80, 4))[player]
    tuned = TunedForest([30], candidate_trees=30).fit(style, player % 2, player)
    for stage in (tuned.by_features_, tuned.by_split_, tuned.by_trees_):
        assert stage.max() < 0.7  # by row it would be nearly 1


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=2, max_size=16))
def test_both_tests_agree_with_independent_workings(marks):
    first, second = np.array(marks, dtype=int).T
    match = np.arange(len(first)) // 2
    gaps = np.bincount(match, first - second)
    flips = np.array(list(product([1, -1], repeat=len(gaps)))) @ gaps
    exact = np.mean(np.abs(flips) >= abs(gaps.sum()))
    assert sign_flip_test(first, second, match) == pytest.approx(exact)
    b, c, *test = mcnemar(first, second)
    assert (b, c) == (marks.count((True, False)), marks.count((False, True)))
    if b + c:
        theirs = contingency_tables.mcnemar([[0, b], [c, 0]], False, correction=False)
        assert test == pytest.approx([theirs.statistic, theirs.pvalue])


def test_on_mirrored_rows_only_the_sign_flip_test_holds_its_level():
    marks = (np.random.default_rng(0).random((600, 2, 53)) < 0.75).repeat(2, axis=2)
    match = np.arange(106) // 2
    assert np.mean([mcnemar(*pair).p_value <= 0.05 for pair in marks]) > 0.12
    assert np.mean([sign_flip_test(*pair, match) <= 0.05 for pair in marks]) <= 0.05


def test_predictions_from_folds_need_a_gap_wider_by_the_root_of_two():
    first = np.arange(40) < 28  # a gap of 16, which counts as 11.3
    p = sign_flip_test(first, ~first, None, cross_validated=True)
    assert p == pytest.approx(stats.binomtest(26, 40).pvalue)


def test_false_alarms_and_coverage_when_results_are_coin_tosses():
    alarms, covered = [], []
    for seed in range(30):
        matches = prepare_matches(
            simulate_matches(20, effect=0, random_state=seed), FEW
        )
        forest = Forest(12, n_permutations=19)
        forest.fit(matches.data["relative"], matches.labels["result"], matches.groups)
        alarms.append([forest.p_value_, forest.importance_["p_adjusted"].min()])
        correct = forest.oob_["correct"]
        low, high = accuracy_interval(correct, matches.groups[correct.index])
        covered.append(low <= 0.5 <= high)
    # At a true rate of 5%, five or more in 30 has a chance of under 2%.
    assert (np.array(alarms) <= 0.05).sum(axis=0).max() < 5 and sum(covered) > 25


def test_coverage_when_indicators_decide_the_results():
    covered = []
    for seed in range(40):
        matches = prepare_matches(simulate_matches(40, 1053, random_state=seed), FEW)
        X, y = matches.data["relative"], matches.labels["result"]
        forest = Forest(15, importance=False).fit(X[:80], y[:80], matches.groups[:80])
        right = forest.predict(X[80:]) == y[80:]
        exam, rest = right[:106], right[106:]
        low, high = accuracy_interval(exam, np.arange(106) // 2, cross_validated=False)
        covered.append(low <= rest.mean() <= high)
    assert sum(covered) >= 35  # at a true rate of 95%, fewer has a chance of under 2%


def test_coverage_and_false_alarms_for_a_club_that_usually_wins():
    quick = {"n_trees": 15, "candidate_trees": 7, "tree_counts": [15]}
    covered, alarms = [], []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame(rng.normal(size=(1065, 2)), columns=["kicks", "passes"])
        won = X["kicks"] + rng.normal(size=len(X)) > -1  # three times in four
        sheet = X.assign(result=won, season=X.index >= 40)
        study = analyse_matches(sheet[:65], **quick)
        later = X[65:], won[65:].map({True: "win", False: "loss"})
        truth = pd.Series({k: m.score(*later) for k, m in study.models.items()})
        covered.append(truth.between(study.accuracy["lower"], study.accuracy["upper"]))
        if np.ptp(truth) < 0.03:
            alarms.append(study.comparisons["p_value"].item() <= 0.05)
    # At a true rate of 5%, four misses in 20 has a chance of under 2%.
    assert np.sum(covered, axis=0).min() > 16 and sum(alarms) < 3 < len(alarms)


def test_permutations_find_a_planted_indicator():
    matches = prepare_matches(load("matches"), ["kicks_from_hand", "offloads", "home"])
    forest = Forest(20, n_permutations=39)
    forest.fit(matches.data["relative"], matches.labels["result"], matches.groups)
    assert (forest.importance_["p_adjusted"] <= 0.05).tolist() == [True, False, False]
    assert forest.p_value_ == 1 / 40


def test_figures_keep_names_as_text(league):
    X, y = pd.DataFrame({"$x_{$": [1, 2, 3, 4, 5, 6]}), ["$a_{$"] * 3 + ["<b>"] * 3
    forest = Forest(10, n_permutations=2).fit(X, y)
    drawn = [
        plots.importance(forest.importance_),
        plots.dependence(partial_dependence(forest, X, "$x_{$"), X["$x_{$"]),
        plots.small_tree(DecisionTreeClassifier().fit(X, y)),
        plots.tuning_curve(forest.oob_accuracy_by_trees_, chosen=5),
        plots.accuracies(league.accuracy),
    ]
    for ax in drawn:
        ax.figure.canvas.draw()
    assert drawn[1].get_xlabel() == r"\$x_{\$"
