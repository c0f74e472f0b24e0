import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from rugbylab.plots.mrmr import mrmr_steps
from rugbylab.selection import MRMR

REFERENCE = Path(__file__).parents[1] / "reference" / "mrmr"
EXPECTED = json.loads((REFERENCE / "expected.json").read_text())


def reference(name="a.csv"):
    table = pd.read_csv(REFERENCE / name)
    return table.drop(columns="y"), table["y"]


@pytest.mark.parametrize("name", EXPECTED)
def test_pearson_gives_mrmres_order_and_scores(name):
    model = MRMR(27, "pearson").fit(*reference(name))
    expected = EXPECTED[name]["y_numeric"]
    assert model.order_ == expected["order"]
    assert model.steps_["score"].tolist() == pytest.approx(expected["scores"], abs=1e-9)
    assert np.allclose(model.steps_.eval("relevance - redundancy - score"), 0)


@pytest.mark.parametrize("name", EXPECTED)
def test_auto_uses_the_textbook_somers_d(name):
    X, y = reference(name)
    found = MRMR(1).fit(X, y).correlation_[X.nunique() > 2].to_dict()
    expected = {key: EXPECTED[name]["somers_d_textbook"][key] for key in found}
    assert found == pytest.approx(expected, abs=1e-9)


def test_without_many_ties_auto_begins_as_mrmre_does():
    order = MRMR(5).fit(*reference()).order_
    assert order == EXPECTED["a.csv"]["y_ordered"]["order"][:5]


def test_order_scale_and_the_names_of_classes_do_not_matter():
    X, y = reference("b.csv")
    before, expected = X.copy(), MRMR(10).fit(X, y).order_
    assert MRMR(10).fit(X.iloc[:, ::-1] / 1000, y).order_ == expected
    for labels in [y == 1, y.map({0: "Senior", 1: "Academy"})]:
        model = MRMR(10).fit(X, labels)
        assert model.order_ == expected
    assert model.positive_class_ == "Senior"
    assert X.equals(before)


@pytest.mark.parametrize("correlation", ["auto", "pearson"])
def test_awkward_columns_give_a_finite_and_sensible_order(correlation):
    X, y = reference()
    X = X[["x25", "x16", "x15"]].assign(twin=X["x25"], label=y, flat=0.1, empty=np.nan)
    with pytest.warns(UserWarning, match="only 5 columns vary"):
        model = MRMR(7, correlation).fit(X, y)
    assert model.order_[0] == "label" and model.order_[-1] == "twin"
    assert model.left_out_ == ["flat", "empty"]
    assert np.isfinite(model.steps_).all(axis=None)
    assert np.array_equal(model.transform(X), X[model.get_feature_names_out()])


def test_y_may_be_a_measurement():
    X, _ = reference()
    model = MRMR(2).fit(X, 3 * X["x07"] + X["x20"])
    assert model.order_[0] == "x07" and model.positive_class_ is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda X, y: (X, y[::-1]), "different indexes"),
        (lambda X, y: (X.assign(name="P01"), y), "'name'"),
        (lambda X, y: (X.assign(x03=np.inf), y), "'x03'"),
        (lambda X, y: (X.rename(columns={"x01": "x02"}), y), "'x02'"),
        (lambda X, y: (X.assign(x03=X["x03"][2:]), y), "2 in 'x03'"),
        (lambda X, y: (X, 0 * y), "one class"),
        (lambda X, y: (X, ["win", "loss", "Win "] * 64), "Correct their spelling"),
        (lambda X, y: (0 * X, y), "Nothing in X varies"),
        (lambda X, y: (np.ones((192, 10_001)), y), "limit is 10,000"),
    ],
)
def test_bad_tables_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        MRMR().fit(*change(*reference()))


@pytest.mark.parametrize("model", [MRMR(0), MRMR(2.5), MRMR(501), MRMR(2, "spearman")])
def test_bad_settings_are_refused(model):
    with pytest.raises(ValueError, match=r"n_features|limit|from 'auto', 'pearson'"):
        model.fit(*reference())


def test_the_figure_keeps_names_as_text():
    X, y = reference()
    ax = mrmr_steps(MRMR(3).fit(X.rename(columns={"x25": "$x_{$"}), y).steps_)
    ax.figure.canvas.draw()
    assert ax.get_yticklabels()[0].get_text() == r"\$x_{\$ (1)"


@parametrize_with_checks([MRMR(1)])
def test_is_a_scikit_learn_selector(estimator, check):
    check(estimator)


def test_the_relevance_is_not_named_as_a_correlation():
    X = pd.DataFrame({"kicks": [1, 3, 2, 5, 4, 6], "carries": [2, 1, 4, 3, 6, 4]})
    model = MRMR(1).fit(X, [0, 0, 1, 0, 1, 1])
    assert (model.correlation_.name, model.relevance_.name) == ("r", "relevance")
