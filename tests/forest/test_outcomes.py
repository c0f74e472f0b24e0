from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier
from statsmodels.formula.api import ols
from statsmodels.stats import contingency_tables

from rugbylab.classification import (
    Forest,
    TunedForest,
    analyse_matches,
    match_effects,
    mcnemar,
    partial_dependence,
    sign_flip_test,
    to_relative,
)
from rugbylab.classification.outcomes.matches import prepare_matches
from rugbylab.classification.outcomes.significance import gap_interval
from rugbylab.data import load
from rugbylab.data.simulate.matches import PLANTED, simulate_club, simulate_matches
from rugbylab.lessons.forest import lab
from rugbylab.plots import forest as plots

QUICK = {"n_trees": 30, "candidate_trees": 10, "tree_counts": [30, 40]}
FEW = [*PLANTED, "offloads"]


@pytest.fixture(scope="module")
def league():
    return analyse_matches(simulate_matches(96, 300), FEW, **QUICK | {"n_trees": 100})


def test_relative_data_wins_on_the_later_season(league):
    assert (league.accuracy["rows"] == 600).all()
    assert league.comparisons.loc["relative - isolated, full", "p_value"] < 0.05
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


def test_predictions_from_folds_get_nadeau_and_bengios_correction():
    first = np.arange(40) < 29  # a gap of 18, which counts as 12 once divided by 1.5
    p = sign_flip_test(first, ~first, None, cross_validated=True, n_folds=5)
    assert p == pytest.approx(stats.binomtest(26, 40).pvalue)
    plain, folds = (np.ptp(gap_interval(first, ~first, None, k)) for k in (None, 5))
    assert folds / plain == pytest.approx(np.sqrt((1 / 5 + 8 / 32) / (1 / 5)))


def test_a_gaps_interval_is_the_paired_t_interval_by_match():
    first, second = np.random.default_rng(0).random((2, 30, 2)) < 0.7
    theirs = stats.ttest_rel(first.mean(axis=1), second.mean(axis=1))
    ours = gap_interval(first.ravel(), second.ravel(), np.arange(60) // 2)
    assert ours == pytest.approx(theirs.confidence_interval())
    assert np.isnan(gap_interval(first[:, 0], first[:, 0], None)).all()


def test_the_baseline_is_the_home_side_wherever_the_venue_is_known():
    table = simulate_matches(20, 40)
    home_won = table["match"] % 4 > 0
    table["result"] = home_won == (table["home"] == 1)
    study = analyse_matches(table, ["passes"], **QUICK)
    assert study.baseline == 0.75 and "home side: 75%" in study.summary()
    gaps = study.accuracy["accuracy"] - 0.75
    assert np.allclose(study.against_baseline["difference"], gaps)
    assert analyse_matches(table.drop(columns="home"), FEW, **QUICK).baseline == 0.5


def test_a_clubs_effects_are_a_regression_with_the_venue_and_season_fixed():
    sheet = simulate_club(40).assign(season=np.arange(40) // 14)
    sheet["gap"] = sheet["carries_for"] - sheet["carries_against"]
    theirs = ols("gap ~ result + home + C(season)", sheet).fit()
    ours = match_effects(prepare_matches(sheet, ["carries"])).loc["carries"]
    term = "result[T.win]"
    expected = [theirs.params[term], *theirs.conf_int().loc[term], theirs.pvalues[term]]
    assert ours[["difference", "lower", "upper", "p_value"]].tolist() == pytest.approx(
        expected
    )


def test_a_leagues_effects_are_within_matches_and_allow_for_the_venue():
    table = simulate_matches(80).assign(team=range(160))  # no team plays twice
    table["result"] = (table["match"] % 5 > 0) == (table["home"] == 1)
    before = match_effects(prepare_matches(table, ["passes"]))["difference"].item()
    table["passes"] += 60 * table["home"]
    winners = to_relative(table).query("result")
    theirs = ols("passes ~ home", winners).fit()
    ours = match_effects(prepare_matches(table, ["passes", "home"]))
    assert ours.index.tolist() == ["passes"]
    assert ours["difference"].item() == pytest.approx(theirs.params["Intercept"])
    assert ours["p_value"].item() == pytest.approx(theirs.pvalues["Intercept"])
    blind = match_effects(prepare_matches(table.drop(columns="home"), ["passes"]))
    assert ours["difference"].item() == pytest.approx(before)
    assert blind["difference"].item() > before + 30  # 60 × (4/5 − 1/5) is the venue's


def test_a_leagues_effects_find_what_was_planted_and_not_the_strong_teams_habit():
    effects = match_effects(prepare_matches(lab.simulate_second_division()))
    clear = effects.query("p_adjusted < 0.05")
    assert set(clear.index) == set(lab.PLANTED) and (clear["upper"] < 0).all()


@pytest.mark.parametrize("model", [Forest(5), TunedForest([5], candidate_trees=5)])
def test_rows_that_plainly_repeat_are_refused_until_groups_is_given(model):
    table = to_relative(simulate_matches(20))
    rng = np.random.default_rng(0)
    by_player = pd.DataFrame(
        rng.normal(size=(40, 2)), [f"P{i // 4}" for i in range(40)]
    )
    won = table["result"].to_numpy()
    for X, sign in [(table[FEW], "mirrors it"), (by_player, "again and again")]:
        with pytest.raises(ValueError, match=f"{sign}.*groups=None"):
            model.fit(X, won)
        assert len(model.fit(X, won, groups=None).predict(X)) == 40
    assert model.fit(by_player.to_numpy(), np.sort(won)).classes_[1] == "win"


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


@pytest.mark.parametrize(
    ("labels", "positive", "expected"),
    [
        (["win", "loss"], None, "Votes for a win"),
        (["win", "loss"], "loss", "Votes for loss"),
        (["Back", "Forward", "Half"], "Back", "Votes for Back"),
    ],
)
def test_the_dependence_plot_names_the_class_voted_for(labels, positive, expected):
    X = pd.DataFrame({"kicks": range(12)})
    forest = Forest(5).fit(X, np.resize(labels, 12), groups=None)
    share = partial_dependence(forest, X, "kicks", positive=positive)
    assert plots.dependence(share).get_ylabel() == expected
