import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import inspection
from sklearn.utils.estimator_checks import parametrize_with_checks

from rugbylab.classification import Forest, partial_dependence, split_impurity
from rugbylab.classification.forest_trees import grow, shuffle_drops

REFERENCE = Path(__file__).parents[1] / "reference" / "forest"
TABLE = pd.read_csv(REFERENCE / "a.csv")
X, y = TABLE.drop(columns="y"), TABLE["y"]
PAIRS = np.arange(len(y)) // 2


def test_agrees_with_randomforest():
    expected = json.loads((REFERENCE / "expected.json").read_text())["a.csv"]
    forest = Forest(2000).fit(X, y)
    accuracy = expected["oob_accuracy"]["mean"]
    assert forest.oob_accuracy_ == pytest.approx(accuracy, abs=0.035)
    for ours, theirs, tolerance in [("decrease", "mda", 0.005), ("z", "mda_z", 4)]:
        found = forest.importance_[ours].to_dict()
        assert found == pytest.approx(expected[theirs]["mean"], abs=tolerance)


@given(st.integers(0, 10_000))
def test_splits_and_shuffles_agree_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    values = rng.poisson(2, (30, 4)).astype(np.float32)  # with ties and level leaves
    signs = rng.permutation(np.repeat([1.0, -1.0], 15))
    grove = grow(values, signs, np.arange(30), 1, 4, random_state=seed)
    (tree,), order = grove.trees, rng.permutation(30)

    def accuracy(table):
        return np.mean(1 + np.sign(tree.predict(table)) * signs) / 2

    for j, drop in enumerate(shuffle_drops(tree, values, signs, order)):
        shuffled = values.copy()
        shuffled[:, j] = values[order, j]
        assert drop == pytest.approx(accuracy(values) - accuracy(shuffled))

    nodes = tree.fit(values, signs).tree_
    first = split_impurity(signs > 0, values[:, nodes.feature[0]] <= nodes.threshold[0])
    every = [split_impurity(signs > 0, x <= cut) for x in values.T for cut in set(x)]
    assert first == pytest.approx(min(every))


def test_one_fit_gives_the_accuracy_of_every_smaller_forest():
    curve = Forest(120).fit(X, y, PAIRS).oob_accuracy_by_trees_
    for n in (1, 7, 50, 64):
        assert curve[n] == Forest(n, importance=False).fit(X, y, PAIRS).oob_accuracy_


def test_a_row_that_is_never_out_of_the_bag_is_counted_not_scored():
    forest = Forest(1).fit(X, y, PAIRS)
    out = forest.oob_.index
    assert forest.n_never_out_ == len(y) - len(out) > 100
    assert (out[::2] + 1).equals(out[1::2])  # whole matches
    assert forest.oob_accuracy_ == forest.score(X.loc[out], y[out])


def test_labels_that_depend_only_on_the_player_fool_it_only_without_groups():
    rng = np.random.default_rng(0)
    player = np.repeat(np.arange(60), 5)
    style = rng.normal(size=(60, 8))[player] + rng.normal(0, 0.2, (300, 8))
    assert Forest(100).fit(style, player % 2).oob_accuracy_ > 0.9
    assert 0.3 < Forest(100).fit(style, player % 2, player).oob_accuracy_ < 0.62


def test_names_of_classes_and_workers_change_nothing():
    before, settings = X.copy(), {"n_trees": 60, "n_permutations": 2}
    first = Forest(**settings).fit(X, y, PAIRS)
    words = y.map({0: "Senior", 1: "Academy"})
    second = Forest(**settings, n_jobs=2).fit(X, words, PAIRS)
    assert second.positive_class_ == "Senior" and X.equals(before)
    assert first.importance_.equals(second.importance_)
    assert first.oob_accuracy_by_trees_.equals(second.oob_accuracy_by_trees_)
    between = (X + X.to_numpy()[::-1]) / 2
    assert (first.predict_proba(between) == 0.5).any()  # level votes too
    assert (first.predict(between) == (second.predict(between) == "Academy")).all()


def test_order_and_scale_matter_no_more_than_the_seed():
    first, second = (Forest(300).fit(t, y) for t in (X, X.iloc[:, ::-1] / 1000))
    assert (first.importance_ - second.importance_)["decrease"].abs().max() < 0.015


def test_constant_empty_and_twin_columns():
    table = X.assign(flat=1, empty=np.nan, twin=X["x01"])
    forest = Forest(20, n_permutations=3).fit(table, y)
    assert np.isfinite(forest.importance_).all(axis=None)
    assert forest.importance_.loc["flat"].tolist() == [0, 0, 1, 1]
    assert forest.score(table, y) > 0.9
    with pytest.raises(ValueError, match="192 in 'x01'"):
        forest.predict(table.assign(x01=np.nan))


def test_partial_dependence_agrees_with_scikit_learn():
    forest = Forest(20).fit(X, y)
    ours = partial_dependence(forest, X, "X05")
    grid = {"x05": ours.index.to_numpy()}
    theirs = inspection.partial_dependence(forest, 1.0 * X, ["x05"], custom_values=grid)
    assert np.allclose(ours, theirs["average"][0])
    assert ours.index[[0, -1]].tolist() == [X["x05"].min(), X["x05"].max()]


@pytest.mark.parametrize(
    ("settings", "inputs", "message"),
    [
        ({}, (X, y[::-1]), "different indexes"),
        ({}, (X, y, pd.Series(PAIRS)[::-1]), "different indexes"),
        ({}, (X, y, PAIRS[1:]), "rows differ"),
        ({}, (X, y, 0 * PAIRS), "only one label"),
        ({}, (X.assign(name="P01"), y), "'name'"),
        ({}, (X.assign(x03=np.inf), y), "'x03'"),
        ({}, (X.assign(x03=1e300), y), "'x03'"),
        ({}, (X.rename(columns={"x01": "x02"}), y), "'x02'"),
        ({}, (X.assign(x03=X["x03"][2:]), y), "2 in 'x03'"),
        ({}, (X, 0 * y), "one class"),
        ({}, (np.ones((192, 2001)), y), "limit is 2,000"),
        ({"n_trees": 0}, (X, y), "n_trees"),
        ({"n_trees": 10**6}, (X, y), "limit is 20,000"),
        ({"n_permutations": 10**6}, (X, y), "trees to regrow"),
        ({"features_per_split": 28}, (X, y), "limit is 27"),
    ],
)
def test_bad_input_is_refused(settings, inputs, message):
    with pytest.raises(ValueError, match=message):
        Forest(**settings).fit(*inputs)


@parametrize_with_checks([Forest(10)])
def test_is_a_scikit_learn_classifier(estimator, check):
    check(estimator)
