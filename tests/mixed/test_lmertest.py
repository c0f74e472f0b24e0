"""MixedModel against lmerTest, and against the textbook's dense formulas."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rugbylab import mixed
from rugbylab.mixed import MixedModel, reml
from rugbylab.plots import mixed as plots

FOLDER = Path(__file__).parents[1] / "reference" / "lmertest"
CASES = [
    (name.partition(":")[0], expected)
    for file in sorted(FOLDER.glob("*.json"))
    for name, expected in json.loads(file.read_text()).items()
]


def spelling(term):
    return term.replace(" ** ", "^").replace("True", "TRUE")


def table_of(name):
    return pd.read_csv(FOLDER / f"{name}.csv")


@pytest.mark.parametrize(
    ("file", "expected"), CASES, ids=[e["formula"] for _, e in CASES]
)
def test_equals_lmertest(file, expected):
    table = pd.read_csv(FOLDER / file)
    model = MixedModel(expected["formula"]).fit(table)
    assert model.reml_criterion_ == pytest.approx(expected["reml_criterion"], abs=1e-4)
    assert model.singular_ == expected["singular"]
    for ours, theirs in [
        (model.coefficients_, "coefficients"),
        (model.f_tests_, "f_tests"),
    ]:
        wanted = pd.DataFrame(expected[theirs]).set_index("term")
        ours, wanted = ours.rename(spelling), wanted.rename(spelling)
        assert sorted(ours.index) == sorted(wanted.index)
        np.testing.assert_allclose(
            ours.loc[wanted.index, wanted.columns], wanted, rtol=5e-3, atol=1e-9
        )
    variances = pd.DataFrame(expected["variances"]).query("second.isna()")["value"]
    np.testing.assert_allclose(
        sorted(model.variances_["variance"]), sorted(variances), rtol=1e-3, atol=1e-5
    )
    if players := expected.get("player_intercepts"):
        ours = model.effects_["player"].loc[players["player"], "(Intercept)"]
        np.testing.assert_allclose(ours, players["effect"], rtol=1e-3, atol=1e-3)
    np.testing.assert_allclose(model.predict(table), model.fitted_)


@settings(max_examples=10)
@given(st.integers(0, 10_000))
def test_agrees_with_generalised_least_squares(seed):
    rng = np.random.default_rng(seed)
    p, m, x = rng.integers(8, size=70), rng.integers(5, size=70), rng.normal(size=70)
    y = x + rng.normal(size=8)[p] + rng.normal(size=5)[m] + rng.normal(size=70)
    model = MixedModel("y ~ x + (1|p) + (1|m)").fit(
        pd.DataFrame({"y": y, "x": x, "p": p, "m": m})
    )
    by_p, by_m, noise = model.variances_["variance"]
    V = by_p * (p[:, None] == p) + by_m * (m[:, None] == m) + noise * np.eye(70)
    X, W = np.c_[np.ones(70), x], np.linalg.inv(V)
    P = W - W @ X @ np.linalg.solve(X.T @ W @ X, X.T @ W)
    beta = np.linalg.solve(X.T @ W @ X, X.T @ W @ y)
    np.testing.assert_allclose(model.coefficients_["estimate"], beta)
    Z = 1.0 * (m[:, None] == np.unique(m))
    np.testing.assert_allclose(
        model.effects_["m"].iloc[:, 0], by_m * Z.T @ P @ y, atol=1e-9
    )
    errors = np.sqrt(by_m - by_m**2 * np.diag(Z.T @ P @ Z))
    np.testing.assert_allclose(model.effects_se_["m"].iloc[:, 0], errors, atol=1e-9)


def test_units_order_and_spelling_change_nothing():
    table = table_of("slopes")
    first = MixedModel("jump ~ load + (load | player)").fit(table).coefficients_
    other = table.assign(load=1e4 * table["load"] + 5e4).sample(frac=1, random_state=0)
    other = other.rename(columns={"load": "Load (m)", "player": "PLAYER"})
    second = (
        MixedModel("jump ~ `Load (m)` + (`Load (m)` | player)").fit(other).coefficients_
    )
    assert second.iloc[1]["p_value"] == pytest.approx(
        first.iloc[1]["p_value"], rel=1e-4
    )


def test_a_contrast_is_the_coefficient_under_another_reference():
    table, formula = table_of("three"), "tackles ~ position + (1 | player)"
    gap = (
        MixedModel(formula).fit(table).contrast({"positionProp": 1, "positionHalf": -1})
    )
    table["position"] = pd.Categorical(
        table["position"], ["Half", "Prop", "Back", "Unused"]
    )
    direct = MixedModel(formula).fit(table).coefficients_.loc["positionProp"]
    np.testing.assert_allclose(gap, direct, rtol=1e-4)


def test_fit_calls_the_taught_shrinkage(monkeypatch):
    table, calls = table_of("slopes"), []
    monkeypatch.setattr(
        reml,
        "shrunken_effects",
        lambda *a: calls.append(a) or mixed.shrunken_effects(*a),
    )
    model = MixedModel("jump ~ (1 | player)").fit(table)
    between, within = model.variances_["variance"]
    gaps = (table["jump"] - model.coefficients_["estimate"].item()).groupby(
        table["player"]
    )
    by_hand = mixed.shrunken_effects(gaps.sum(), gaps.size(), between / within)
    assert calls and np.allclose(model.effects_["player"].iloc[:, 0], by_hand)
    assert model.icc_["player"] == pytest.approx(between / (between + within))


def test_empty_cells_are_counted_and_new_players_are_average():
    table = table_of("crossed")
    table.loc[:2, "distance"] = np.nan
    with pytest.warns(UserWarning, match="empty cell in 'distance': 3"):
        model = MixedModel("distance ~ level + (1 | player)").fit(table)
    assert "183 rows" in model.summary() and "empty cell" in model.summary()
    new = pd.DataFrame({"player": ["New"], "level": ["Senior"]})
    assert model.predict(new).item() == pytest.approx(
        model.coefficients_["estimate"].sum()
    )


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("distance ~ (1 | level)", "'level' has too few levels"),
        (
            "distance ~ level + copy + (1 | player)",
            "'copySenior' can be worked out from 'levelSenior'",
        ),
        ("distance ~ one + (1 | player)", "'one' is constant"),
        ("distance ~ player + (1 | player)", "already tell every 'player' apart"),
        ("distance ~ (1 | player) + (1 | name)", "group the rows in the same way"),
        ("distance ~ (1 | row)", "'row' has 186 random effects"),
        ("distance ~ levle + (1 | player)", "no column 'levle'.*'level'"),
        ("level ~ (1 | player)", "must be one column of numbers"),
        ("distance ~ typo + (1 | player)", "row 2: 'DNP' is not a number"),
        ("distance ~ log(row) + (1 | player)", "log of 0"),
        ("height ~ (1 | player)", "same in every row of a group"),
        ("one ~ (1 | player)", "never varies"),
        ("distance ~ level + 1 | player", "Can't read"),
        ("distance ~ level + + ) (1 | player)", "Can't read"),
        ("distance ~ (player | 1)", "goes after the bar"),
        ("distance = level", "needs one ~"),
    ],
)
def test_what_cannot_be_fitted_is_refused_by_name(formula, message):
    table = table_of("crossed")
    table = table.assign(
        copy=table["level"],
        one=1,
        name="x" + table["player"],
        row=range(186),
        typo=["DNP", *range(185)],
        height=table["player"].str[1:].astype(int),
    )
    with pytest.raises(ValueError, match=message):
        MixedModel(formula).fit(table)


def test_too_large_a_model_is_refused_before_the_work(monkeypatch):
    monkeypatch.delattr(reml, "orthogonal_columns")
    rows = np.arange(10_000)
    table = pd.DataFrame({"y": rows % 7, "a": rows % 2500, "b": rows // 4})
    with pytest.raises(ValueError, match="2,500 random effects besides"):
        MixedModel("y ~ (1 | a) + (1 | b)").fit(table)


def test_plots_draw_what_the_model_holds():
    model = MixedModel("jump ~ load + (load | player)").fit(table_of("slopes"))
    points = plots.residuals_against_fitted(model).collections[0].get_offsets()
    np.testing.assert_allclose(points, np.c_[model.fitted_, model.residuals_])
    points = plots.residual_quantiles(model).collections[0].get_offsets()
    np.testing.assert_allclose(points[:, 1], np.sort(model.residuals_))
    top = plots.level_effects(model, "player", "load").get_yticklabels()[0].get_text()
    assert top == model.effects_["player"]["load"].idxmax()


def test_a_model_of_rows_labelled_by_player_can_be_pickled():
    table = table_of("three").set_index("player")
    model = MixedModel("tackles ~ position + (1 | player)").fit(table)
    np.testing.assert_allclose(
        pickle.loads(pickle.dumps(model)).predict(table), model.fitted_
    )
