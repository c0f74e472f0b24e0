"""Holding out matches as well as players."""

import numpy as np
import pytest
from scipy import stats
from sklearn.naive_bayes import GaussianNB

from rugbylab.classification import Comparison, assign_folds
from rugbylab.classification.folds import crossed_rows
from rugbylab.classification.steps import mean_by_group, wilson_interval

rng = np.random.default_rng(0)
player, match = np.divmod(np.flatnonzero(rng.random(400) < 0.85), 10)
y = player % 2
match = match + 10 * y
X = rng.normal(size=(20, 30))[match] + rng.normal(size=(len(y), 30))


def fitted(**units):
    return Comparison({"Bayes": GaussianNB()}, selector=None, n_folds=3).fit(
        X, y, **units
    )


def test_match_conditions_leak_unless_held_out_and_the_result_says_which():
    leaky, fair = fitted(groups=player), fitted(groups=player, matches=match)
    assert leaky.results_["lower"].item() > 0.7 and leaky.held_out_ == "groups only"
    assert fair.results_["lower"].item() < 0.5 < fair.results_["upper"].item()
    assert fair.results_.columns.name.endswith("held out: groups and matches")


def test_each_row_is_tested_once_by_strangers():
    splits = crossed_rows(y, assign_folds(y, player, 4), assign_folds(y, match, 4))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(y)))
    for train, test in splits:
        assert not np.isin(player[test], player[train]).any()
        assert not np.isin(match[test], match[train]).any()


def test_matches_alone_are_ordinary_groups():
    one, other = fitted(groups=None, matches=match), fitted(groups=match)
    assert one.folds_.tolist() == assign_folds(y, match, 3).tolist()
    assert one.results_["lower"].item() == other.results_["lower"].item()


def test_the_two_way_variance_is_by_player_plus_by_match_minus_by_row():
    values = X[:, 0]
    expected = -values.var(ddof=1) / len(values)
    for units in (player, match):
        without = [values[units != unit].mean() for unit in np.unique(units)]
        expected += (len(without) - 1) * np.var(without)
    found = mean_by_group(values, player, match)
    assert found == pytest.approx((values.mean(), expected, 20))


def test_crossed_folds_correct_the_two_way_variance():
    fit = fitted(groups=player, matches=match)
    right = fit.predictions_["Bayes", "all"] == y
    accuracy, variance, _ = mean_by_group(right, player, match)
    n = accuracy * (1 - accuracy) / (variance * (1 / 3 + 1 / 2) / (1 / 3))
    expected = wilson_interval(accuracy, n, stats.t.ppf(0.975, 19))
    assert fit.results_.iloc[0][["lower", "upper"]].tolist() == pytest.approx(expected)
    assert "Cameron" in fit.results_.attrs["method"]


def test_a_class_with_nothing_to_learn_from_is_refused():
    with pytest.raises(ValueError, match="no rows to learn from"):
        crossed_rows([0, 1, 0, 1], np.array([0, 0, 1, 1]), np.array([0, 1, 1, 0]))
