from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import ExtraTreeClassifier

from rugbylab.classification import Comparison, compare
from rugbylab.data import load
from rugbylab.selection import CFS

BACKS = load("backs")
X, y, player = BACKS.iloc[:, 2:55:4], BACKS["level"], BACKS["player"]
BAYES = {"Bayes": GaussianNB()}


def quick(X=X, y=y, groups=player, classifiers=BAYES, **settings):
    return Comparison(classifiers, **{"n_folds": 3} | settings).fit(X, y, groups=groups)


def figures(fit):
    return fit.results_.drop(columns="seconds").to_numpy(float)


def test_matches_scikit_learns_own_cross_validation():
    fit, model = quick(), ("Bayes", "selected")
    pipeline, cv = make_pipeline(CFS(), GaussianNB()), PredefinedSplit(fit.folds_)
    scores = cross_val_predict(pipeline, X, y, cv=cv, method="predict_proba")[:, 1]
    assert fit.scores_[model].to_numpy() == pytest.approx(scores)
    row = fit.results_.loc[model]
    assert row["accuracy"] == np.mean((scores > 0.5) == (y == "Senior"))
    assert row["auc"] == pytest.approx(roc_auc_score(y, scores))
    assert row["baseline"] == 233 / 453
    assert fit.folds_.groupby(player).nunique().max() == 1


def test_the_six_ignore_units_and_leave_the_table_alone():
    before = X.copy()
    fit = quick(classifiers=None)
    in_km = X.assign(high_speed_distance=X["high_speed_distance"] / 1000)
    assert len(fit.results_) == 12
    assert figures(quick(in_km, classifiers=None)) == pytest.approx(
        figures(fit), abs=0.01
    )
    pd.testing.assert_frame_equal(X, before)


def test_labels_column_order_and_index_change_nothing():
    fit = quick()
    assert fit.results_.columns.name == "positive: Senior; held out: player only"
    repeated = [part.set_axis(player) for part in (X, y, player)]
    for other in [
        quick(y=y == "Senior"),
        quick(y=1 * (y == "Senior")),
        quick(y=y.astype("category")),
        quick(X.iloc[:, ::-1]),
        quick(*repeated),
        quick(X.rename(columns={"high_speed_distance": 2024})),
        quick(X.to_numpy(), y.tolist(), player.tolist()),
    ]:
        assert figures(other) == pytest.approx(figures(fit))
    assert quick(positive="Academy").results_["tpr"].equals(fit.results_["tnr"])


def test_n_jobs_changes_nothing_even_for_an_unseeded_classifier():
    tree = {"Tree": ExtraTreeClassifier()}
    one, two = (quick(classifiers=tree, n_jobs=n) for n in (1, 2))
    pd.testing.assert_frame_equal(one.scores_, two.scores_)


def test_noise_scores_chance_unless_the_papers_protocol_is_asked_for():
    rng, accuracy = np.random.default_rng(0), {"fair": [], "paper": []}
    for _ in range(5):
        noise, labels = rng.normal(size=(60, 500)), np.arange(60) % 2
        for protocol, found in accuracy.items():
            fit = quick(noise, labels, None, protocol=protocol)
            found.append(fit.results_["accuracy"].iloc[1])
    assert np.mean(accuracy["fair"]) == pytest.approx(0.5, abs=0.07)
    assert np.mean(accuracy["paper"]) > 0.65


def test_labels_that_only_name_the_player_score_chance_with_groups():
    rng, who = np.random.default_rng(0), np.repeat(range(100), 5)
    habits = rng.normal(size=(100, 10))[who] + 0.3 * rng.normal(size=(500, 10))
    near = {"5-NN": KNeighborsClassifier()}
    fair, leaky = (quick(habits, who % 2, g, near, selector=None) for g in (who, None))
    assert fair.results_["accuracy"].item() == pytest.approx(0.5, abs=0.12)
    assert leaky.results_["accuracy"].item() > 0.85


class CountedSelector(SelectKBest):
    calls: ClassVar = []

    def fit(self, X, y, groups=None):
        self.calls.append((len(X), len(groups)))
        return super().fit(X, y)


class WatchedSearch(GridSearchCV):
    shared: ClassVar = []

    def fit(self, X, y):
        self.shared.extend(set(X[a, -1]) & set(X[b, -1]) for a, b in self.cv)
        return super().fit(X, y)


def test_selection_runs_once_a_fold_and_groups_reach_inner_loops():
    fit = quick(
        classifiers=BAYES | {"Again": GaussianNB()}, selector=CountedSelector(k=2)
    )
    assert CountedSelector.calls == [(n, n) for n in 453 - np.bincount(fit.folds_)]
    assert fit.frequency_.sum() == pytest.approx(2)
    search = WatchedSearch(GaussianNB(), {"var_smoothing": [0.1]}, cv=2)
    quick(X.assign(who=player.factorize()[0]), classifiers={"S": search}, selector=None)
    assert WatchedSearch.shared == [set()] * 6


def test_a_fold_with_nothing_selected_predicts_the_commoner_class():
    labels = np.repeat(["Senior", "Academy"], [18, 12])
    fit = quick(pd.DataFrame({"luck": [1, 2] * 15}), labels, None)
    assert set(fit.predictions_["Bayes", "selected"]) == {"Senior"}
    row = fit.results_.loc["Bayes", "selected"]
    assert row[["accuracy", "kappa", "auc", "n_features"]].tolist() == [0.6, 0, 0.5, 0]


def test_constant_empty_rare_and_duplicated_columns():
    holes = X.mask(np.random.default_rng(0).random(X.shape) < 0.1)
    once = pd.Series({0: 1.0, 1: 2.0})  # empty in one fold's training rows
    awkward = holes.assign(constant=1, empty=np.nan, twin=X.iloc[:, 0], once=once)
    with pytest.warns(UserWarning, match="'constant', 'empty'"):
        fit = quick(awkward, classifiers=None)
    assert np.isfinite(figures(fit)).all() and fit.left_out_ == ["constant", "empty"]
    assert fit.n_empty_cells_ == holes.isna().sum().sum() + 451


def test_the_label_left_among_the_indicators_is_named():
    with pytest.warns(UserWarning, match="'is_senior' in X matches y"):
        quick(X.assign(is_senior=y == "Senior"))


def test_groups_must_be_stated():
    with pytest.raises(TypeError, match="groups"):
        compare(X, y)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": y[::-1]}, "different indexes"),
        ({"groups": player[::-1]}, "different indexes"),
        ({"groups": "player"}, r"groups=table\['player'\]"),
        ({"groups": player.mask(y.index == 0)}, "groups has 1 empty"),
        ({"groups": player.mask(y.index == 452, "Mean")}, "'Mean' look like summaries"),
        ({"matches": "match"}, r"matches=table\['match'\]"),
        ({"matches": player.mask(y.index == 0)}, "Label every row, as in matches"),
        ({"matches": player[::-1]}, "X and matches have different indexes"),
        ({"X": X.assign(name=player)}, "'name', row 2"),
        ({"X": X.assign(ratio=np.inf)}, "'ratio'.*infinity"),
        ({"X": X.iloc[:, [0, 0]]}, "more than one column"),
        ({"y": y.mask(y == "Academy", "Senior")}, "only one class"),
        ({"y": y.mask(y.index == 0, "academy")}, "3 classes"),
        ({"n_folds": 50}, r"more folds \(50\) than groups of 'Academy' \(44\)"),
        ({"n_repeats": 0}, "n_repeats must be"),
        ({"n_folds": 1}, "n_folds must be"),
        ({"positive": "Pro"}, "'Pro' is not in y"),
        ({"protocol": "weka"}, "Choose from 'fair', 'paper'"),
        ({"selector": "mrmr"}, "selector must be"),
        ({"classifiers": [GaussianNB()]}, "dict of names"),
        ({"X": np.zeros((20_001, 1))}, "20,001 rows"),
    ],
)
def test_bad_input_is_refused_by_name(change, message):
    with pytest.raises(ValueError, match=message):
        compare(**{"X": X, "y": y, "groups": player} | change)


@pytest.mark.needs_data("world-cup")
def test_the_world_cup_table():
    cup = load("world_cup")
    statistics = cup.select_dtypes("number")
    assert cup["competition"].value_counts().to_dict() == {"Men": 1116, "Women": 540}
    assert statistics.shape[1] == 39 and (statistics == 0).all(axis=1).sum() == 92
    assert not cup.duplicated(["player", "match"]).any()
