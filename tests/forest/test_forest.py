import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import inspection
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from rugbylab.classification import Forest, partial_dependence, split_impurity
from rugbylab.classification.forest.steps import grow, rank_columns
from rugbylab.classification.forest.tree import (
    LEAF,
    NO_VOTE,
    grow_tree,
    shuffle_drops,
    vote,
)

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


@given(st.integers(0, 10_000), st.integers(2, 3))
def test_splits_and_shuffles_agree_with_brute_force(seed, n_classes):
    rng, rows = np.random.default_rng(seed), np.arange(30)
    values = rng.poisson(2, (30, 4)).astype(np.float32)  # with ties and level leaves
    classes, order = rng.permutation(rows % n_classes), rng.permutation(30)
    classes = classes.astype(np.uint8)
    (tree,) = grow(values, classes, rows, 1, 4, random_state=seed).trees

    def accuracy(table):
        votes = vote(tree, table, rows)
        return np.where(votes == NO_VOTE, 1 / n_classes, votes == classes).mean()

    for j, drop in enumerate(shuffle_drops(tree, values, classes, rows, order)):
        shuffled = values.copy()
        shuffled[:, j] = values[order, j]
        assert drop == pytest.approx(accuracy(values) - accuracy(shuffled))

    root = grow_tree(
        *rank_columns(values), classes, tuple(range(n_classes)), 1 + 0 * rows, 4, seed
    )[0]
    first = split_impurity(classes, values[:, root["column"]] <= root["threshold"])
    every = [split_impurity(classes, x <= cut) for x in values.T for cut in set(x)]
    assert first == pytest.approx(min(every))


@pytest.mark.parametrize("n_classes", [2, 3])
def test_every_split_of_a_tree_is_as_good_as_scikit_learns(n_classes):
    rng = np.random.default_rng(n_classes)
    values = rng.normal(size=(400, 5)).astype(np.float32)
    classes = (values[:, :n_classes] + rng.normal(size=(400, n_classes))).argmax(axis=1)
    classes = classes.astype(np.uint8)
    bag = rng.poisson(1, 400)
    tree = grow_tree(*rank_columns(values), classes, tuple(range(n_classes)), bag, 5, 0)
    waiting, same = [(0, np.repeat(np.arange(400), bag))], 0
    while waiting:
        at, rows = waiting.pop()
        node, x, y = tree[at], values[rows], classes[rows]
        if node["column"] == LEAF:
            assert (y == node["vote"]).all()
            continue
        theirs = DecisionTreeClassifier(max_depth=1).fit(x, y).tree_
        left = x[:, node["column"]] <= node["threshold"]
        best = theirs.impurity[1:] @ theirs.n_node_samples[1:] / len(rows)
        assert split_impurity(y, left) == pytest.approx(best)
        same += node["threshold"] == pytest.approx(theirs.threshold[0], abs=1e-6)
        waiting += [(node["left"], rows[left]), (node["left"] + 1, rows[~left])]
    assert same > 20  # in the smallest nodes, several splits are equally good


def test_a_pickled_forest_votes_the_same():
    forest = Forest(20).fit(X, y)
    copy = pickle.loads(pickle.dumps(forest))
    assert (copy.predict_proba(X) == forest.predict_proba(X)).all()


def test_one_fit_gives_the_accuracy_of_every_smaller_forest():
    curve = Forest(120).fit(X, y, PAIRS).oob_accuracy_by_trees_
    for n in (1, 7, 50, 64):
        assert curve[n] == Forest(n, importance=False).fit(X, y, PAIRS).oob_accuracy_


def test_a_row_that_is_never_out_of_the_bag_is_counted_not_scored():
    forest = Forest(1).fit(X, y, PAIRS)
    out = forest.oob_.index
    assert forest.n_never_out_ == len(y) - len(out) > 100
    assert "Use more trees" in forest.notes_[0]
    assert (out[::2] + 1).equals(out[1::2])  # whole matches
    assert forest.oob_accuracy_ == forest.score(X.loc[out], y[out])


def test_labels_that_depend_only_on_the_player_fool_it_only_without_groups():
    rng = np.random.default_rng(0)
    player = np.repeat(np.arange(60), 5)
    style = rng.normal(size=(60, 8))[player] + rng.normal(0, 0.2, (300, 8))
    assert Forest(100).fit(style, player % 2).oob_accuracy_ > 0.9
    assert 0.3 < Forest(100).fit(style, player % 2, player).oob_accuracy_ < 0.62


def test_names_of_classes_and_workers_change_nothing():
    before, settings = X.copy(), {"n_trees": 120, "n_permutations": 2}
    first = Forest(**settings).fit(X, y, PAIRS)
    words = y.map({0: "Senior", 1: "Academy"})
    second = Forest(**settings, n_jobs=2).fit(X, words, PAIRS)
    assert second.positive_class_ == "Senior" and X.equals(before)
    assert first.importance_.equals(second.importance_)
    assert first.oob_accuracy_by_trees_.equals(second.oob_accuracy_by_trees_)
    between = pd.concat([(X + np.roll(X, n, axis=0)) / 2 for n in (1, 2, 3)])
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
