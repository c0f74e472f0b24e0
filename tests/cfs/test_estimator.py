import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from rugbylab.data import load
from rugbylab.selection import CFS

BACKS = load("backs")
X, y = BACKS.iloc[:, 2:60], BACKS["level"]
TWINS = [f"fast_collisions_{s}s" for s in (180, 240, 300, 360, 480, 600)]


def chosen(X, y=y):
    return set(CFS().fit(X, y).get_feature_names_out())


@pytest.mark.filterwarnings("ignore:No column tells", "ignore:No features were")
def test_passes_scikit_learns_checks():
    results = check_estimator(CFS(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_works_in_a_pipeline_and_keeps_names():
    model = make_pipeline(CFS(), GaussianNB()).set_output(transform="pandas")
    assert model.fit(X, y).score(X, y) > 0.7
    assert set(model[-1].feature_names_in_) == chosen(X)


def test_order_units_and_spelling_of_labels_change_nothing():
    before = X.copy()
    untied = X.drop(columns=TWINS[1:])
    assert chosen(untied) == chosen(untied.iloc[:, ::-1])
    assert chosen(X) == chosen(X / 1000)
    assert chosen(X) == chosen(X, y == "Senior") == chosen(X, 1 * (y == "Academy"))
    pd.testing.assert_frame_equal(X, before)


def test_the_first_of_columns_with_the_same_bins_is_chosen():
    model = CFS().fit(X, y)
    assert all(model.cut_points_[name] == [1.5] for name in TWINS)
    assert (X[TWINS] > 1.5).nunique(axis=1).eq(1).all()
    assert chosen(X) ^ chosen(X.iloc[:, ::-1]) == {TWINS[0], TWINS[-1]}
    assert TWINS[0] in chosen(X)


def test_constant_empty_and_duplicated_columns():
    awkward = X.assign(constant=3, empty=np.nan, twin=X["player_load_2d"])
    model = CFS().fit(awkward, y)
    assert model.relevance_.notna().all() and np.isfinite(model.merit_)
    assert not {"constant", "empty"} & set(model.get_feature_names_out())
    assert model.relevance_["twin"] == model.relevance_["player_load_2d"]


def test_with_nothing_informative_it_says_so_and_selects_nothing():
    with pytest.warns(UserWarning, match="selected nothing"):
        model = CFS().fit(pd.DataFrame({"a": [1, 2] * 6, "b": 1}), [0] * 6 + [1] * 6)
    assert (model.merit_, model.get_support().sum()) == (0, 0)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (X, y[::-1], "different indexes"),
        (X.assign(name=BACKS["player"]), y, "'name', row 2: 'P001' is not a number"),
        (X[["sprints", "sprints"]], y, "more than one column called 'sprints'"),
        (X.assign(ratio=np.inf), y, "'ratio'.*infinity"),
        (X, y.mask(y.index == 3), "1 empty cells.*row 5"),
        (X, y.astype(object).mask(y.index == 3, 1), "mixes kinds"),
        (X[:50], y[:50], "only one class, 'Academy'"),
        (X, X["player_load"], "continuous"),
        (X, BACKS["player"], "90 classes; the limit is 30"),
        (np.zeros((2, 5001)), [0, 1], "5,001 columns"),
        (np.broadcast_to(0.0, (10**6, 100)), [0, 1], "100,000,000 cells"),
    ],
)
def test_bad_input_is_refused_by_name(X, y, message):
    with pytest.raises(ValueError, match=message):
        CFS().fit(X, y)
