import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from rugbylab import classification as rc
from rugbylab.classification.steps import wilson_interval


@given(st.integers(0, 10_000))
def test_rates_and_kappa_match_scikit_learn(seed):
    actual, predicted = np.random.default_rng(seed).random((2, 60)) < [[0.3], [0.6]]
    counts = rc.confusion(actual, predicted)
    table = metrics.confusion_matrix(actual, predicted, normalize="true")
    ours = [rc.rates(counts)[name] for name in ("tnr", "fpr", "fnr", "tpr")]
    assert ours == pytest.approx(table.ravel())
    assert rc.kappa(counts) == pytest.approx(
        metrics.cohen_kappa_score(actual, predicted)
    )


def test_table_4s_best_row_follows_from_its_counts():
    counts = rc.Confusion(tp=189, fp=26, fn=44, tn=194)
    assert round(100 * rc.rates(counts)["accuracy"], 2) == 84.55
    ours = [*list(rc.rates(counts).values())[1:], rc.kappa(counts)]
    assert np.round(ours, 2).tolist() == [0.81, 0.12, 0.88, 0.19, 0.69]


def test_words_need_a_positive_class():
    with pytest.raises(ValueError, match="name one as positive"):
        rc.confusion(["Senior", "Academy"], ["Senior", "Senior"])


@pytest.mark.parametrize("correct", [0, 1, 13, 20])
def test_clopper_pearson_matches_scipy(correct):
    exact = stats.binomtest(correct, 20).proportion_ci()
    assert rc.clopper_pearson(correct, 20) == pytest.approx(tuple(exact))


@pytest.mark.parametrize(("n_players", "accuracy"), [(12, 0.5), (40, 0.75)])
def test_the_interval_covers_with_few_unequal_players(n_players, accuracy):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        player = np.repeat(range(n_players), rng.integers(1, 16, n_players))
        habit = rng.beta(2 * accuracy, 2 * (1 - accuracy), n_players)[player]
        correct = rng.random(len(player)) < habit
        low, high = rc.accuracy_interval(correct, player, cross_validated=False)
        covered += low <= accuracy <= high
    assert covered / 400 >= 0.93


@pytest.mark.parametrize("correct", [0, 1, 13, 20])
def test_wilson_matches_statsmodels(correct):
    ours = wilson_interval(correct / 20, 20, stats.norm.ppf(0.975))
    assert ours == pytest.approx(proportion_confint(correct, 20, method="wilson"))


@pytest.mark.parametrize(("cross_validated", "factor"), [(False, 1), (True, 19 / 9)])
def test_korn_and_graubards_interval_by_hand(cross_validated, factor):
    hits = np.array([5, 5, 1, 4, 0, 3, 5, 2])  # out of five rows each
    correct = (np.arange(5) < hits[:, None]).ravel()
    p, variance = correct.mean(), factor * stats.sem(hits / 5) ** 2
    n = p * (1 - p) / variance * (stats.t.ppf(0.975, 39) / stats.t.ppf(0.975, 7)) ** 2
    x = n * p
    expected = stats.beta.ppf([0.025, 0.975], [x, x + 1], [n - x + 1, n - x])
    found = rc.accuracy_interval(
        correct, np.repeat(range(8), 5), cross_validated=cross_validated
    )
    assert found == pytest.approx(expected)


def test_a_players_fold_depends_on_their_name_and_not_their_rows():
    rng = np.random.default_rng(0)
    for player in (np.arange(24), np.repeat(range(24), 3)):
        names = np.array([n if n % 3 else f"P{n}" for n in player], object)
        order = rng.permutation(len(player))
        moved = rc.assign_folds(player[order] % 2, names[order], 4)
        assert moved.tolist() == rc.assign_folds(player % 2, names, 4)[order].tolist()


def test_balanced_accuracy_is_not_fooled_by_a_common_class():
    actual = np.repeat([0, 1], [180, 20])
    for predicted in [np.zeros(200), np.arange(200) >= 170]:
        score, low, high = rc.balanced_accuracy(predicted == actual, actual, None)
        assert score == pytest.approx(
            metrics.balanced_accuracy_score(actual, predicted)
        )
        assert (low > 0.5) == predicted.any() and low < score < high <= 1


@given(st.integers(0, 10_000))
def test_folds_keep_players_together_and_hold_both_classes(seed):
    player = np.repeat(range(24), np.random.default_rng(seed).integers(1, 9, 24))
    table = pd.DataFrame({"player": player, "y": player % 2})
    table["fold"] = rc.assign_folds(table["y"], table["player"], 5, seed)
    assert table.groupby("player")["fold"].nunique().max() == 1
    assert table.groupby("fold")["y"].nunique().tolist() == [2] * 5


def test_effect_sizes_match_the_t_statistic_and_count_empty_cells():
    X = pd.DataFrame({"a": [1, 4, 2, 8, 6, np.nan, 5], "constant": 0.1})
    effects = rc.effect_sizes(X, list("AAABBBB"))
    t = stats.ttest_ind([8, 6, 5], [1, 4, 2]).statistic
    assert effects["d"].tolist() == pytest.approx([t * np.sqrt(2 / 3), 0])
    assert effects["B n"].tolist() == [3, 4]
    assert rc.effect_sizes(X, list("AAABBBB"), positive="A")["d"]["a"] < 0
