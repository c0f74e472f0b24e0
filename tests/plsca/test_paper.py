"""The numbers printed in Weaving et al. (2019), and its misprints corrected."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from rugbylab.data import load
from rugbylab.lessons.plsca import printed
from rugbylab.plsca import PLSCA, correlations, regress, vif


def test_league_example():
    league = load("super_league_2017")
    model = PLSCA().fit(league.iloc[:, 2:], league.iloc[:, :2])
    assert league["score_difference"].sum() == 92
    assert model.inertia_ == approx(18.638, abs=5e-4)
    assert model.p_value_ == approx(0.0011, abs=0.0008)
    assert model.lovo_["inertia"].tolist() == approx([18.178, 13.854, 11.786], abs=5e-4)


def test_table_3(squad):
    r, p, _ = (table["end_fitness"].iloc[:-1].tolist() for table in correlations(squad))
    assert r[:7] == approx(
        [0.022, -0.079, 0.026, 0.457, 0.738, -0.180, -0.149], abs=5e-4
    )
    assert r[7:] == approx([-0.054, 0.076, -0.281, -0.202, 0.079, 0.784], abs=5e-4)
    assert p[:7] == approx([0.937, 0.771, 0.922, 0.075, 0.001, 0.505, 0.582], abs=5e-4)


def test_table_4(squad):
    predictors = squad.drop(columns="end_fitness")
    model = regress(predictors, squad["end_fitness"])
    ours, theirs = model.coefficients, printed.TABLE_4
    assert vif(predictors).to_dict() == approx(theirs.vif.to_dict(), abs=0.05)
    assert ours.coefficient.to_dict() == approx(theirs.coefficient.to_dict(), rel=5e-4)
    assert ours.p_value.to_dict() == approx(theirs.p_value.to_dict(), abs=5e-4)
    assert (model.adjusted_r2, model.p_value) == approx((0.562, 0.324), abs=5e-4)


def test_table_5(X, Y):
    ours, theirs = PLSCA().fit(X, Y).lovo_, printed.TABLE_5
    for column in ["inertia", "decrease"]:
        assert ours[column].to_dict() == approx(theirs[column].to_dict(), abs=5e-4)
    corrected = theirs["p_without"].to_dict() | {"SZ3": 0.31}
    assert ours["p_without"].to_dict() == approx(corrected, abs=0.015)


@pytest.mark.parametrize(
    ("row", "columns", "tolerance"),
    [(0, slice(None), 0.015), (1, ["SZ4"], 0.003), (2, ["SZ3", "SZ4"], 0.004)],
)
def test_table_6(X, Y, row, columns, tolerance):
    model = PLSCA().fit(X.loc[:, columns], Y)
    assert model.inertia_ == approx(printed.TABLE_6["inertia"].iloc[row], abs=5e-4)
    assert model.p_value_ == approx(printed.TABLE_6["p_value"].iloc[row], abs=tolerance)


def test_table_7(squad):
    one = regress(squad[["SZ4", "start_fitness"]], squad["end_fitness"])
    two = regress(squad[["SZ3", "SZ4", "start_fitness"]], squad["end_fitness"])
    assert (one.adjusted_r2, two.adjusted_r2) == approx((0.733, 0.714), abs=5e-4)
    assert (one.aic, two.aic) == approx((28.3, 30.1), abs=0.05)
    assert one.intercept.tolist() == approx([8.555, 3.172, 13.939, 0.004], abs=5e-4)
    assert two.intercept.tolist() == approx([8.303, 2.453, 14.153, 0.009], abs=5e-4)
    for model, theirs in [
        (one, printed.TABLE_7_MODEL_1),
        (two, printed.TABLE_7_MODEL_2),
    ]:
        same = ["coefficient", "upper", "p_value"]
        assert model.coefficients[same].values == approx(theirs[same].values, abs=5e-4)
        assert model.coefficients.vif.values == approx(theirs.vif.values, abs=5e-3)
    assert one.coefficients.standardised.tolist() == approx([0.457, 0.551], abs=5e-4)
    lower = [model.coefficients.loc["start_fitness", "lower"] for model in (one, two)]
    assert lower == approx([0.207, 0.196], abs=5e-4)


def test_picking_the_best_of_twelve(X, Y):
    model = PLSCA().fit(X, Y)
    assert (model.best_variable_, round(model.best_inertia_, 3)) == ("SZ4", 13.459)
    assert model.best_p_value_ == approx(0.03, abs=0.007)


def test_noise_adds_inertia_and_a_twin_hides_a_variable(X, Y):
    model, rng = PLSCA(n_permutations=1), np.random.default_rng(0)
    noisy = (X.assign(noise=rng.normal(size=16)) for _ in range(200))
    gains = pd.Series([model.fit(table, Y).inertia_ - 25.096 for table in noisy])
    assert gains.mean() == approx(0.87, abs=3 * gains.sem())
    twinned = model.fit(X.assign(twin=X["SZ4"]), Y)
    assert twinned.lovo_.loc["SZ4", "decrease"] == approx(4.39, abs=0.005)
