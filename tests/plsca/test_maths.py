"""PLSCA against brute force, other libraries, and planted truths."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.cross_decomposition import PLSSVD
from statsmodels.stats.multitest import multipletests

from rugbylab import plsca
from rugbylab.data.simulate.training import simulate_training
from rugbylab.plsca import PLSCA

LOADS, TESTS = ["distance", "sprint", "effort"], ["start_fitness", "end_fitness"]


@st.composite
def blocks(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    n, p, q = draw(st.tuples(st.integers(3, 12), st.integers(1, 6), st.integers(1, 6)))
    return rng.normal(size=(n, p)), rng.normal(size=(n, q))


def plain_inertia(X, Y):
    return np.linalg.norm(stats.zscore(Y, ddof=1).T @ stats.zscore(X, ddof=1), "nuc")


@given(blocks())
def test_lovo_is_the_analysis_repeated_without_each_column(blocks):
    X, Y = blocks
    model = PLSCA(9).fit(X, Y)
    rest = [np.delete(X, j, axis=1) for j in range(X.shape[1])]
    expected = [plain_inertia(x, Y) if x.size else 0 for x in rest]
    assert model.inertia_ == approx(plain_inertia(X, Y))
    assert model.lovo_["inertia"].tolist() == approx(expected, abs=1e-6)
    assert (model.lovo_["p_adjusted"] >= model.lovo_["p_decrease"]).all()


@given(blocks())
def test_swapping_negating_and_rescaling_change_nothing(blocks):
    X, Y = blocks
    model = PLSCA(99).fit(X, Y)
    for other in [PLSCA(99).fit(Y, X), PLSCA(99).fit(X[:, ::-1] / -1000, Y + 5)]:
        assert (other.inertia_, other.p_value_) == approx(
            (model.inertia_, model.p_value_)
        )


@given(blocks())
def test_the_parts_rebuild_r_and_the_scores_share_the_singular_values(blocks):
    model = PLSCA(1).fit(*blocks)
    U, S, V = model.y_saliences_, model.singular_values_, model.x_saliences_
    assert ((U * S) @ V.T).values == approx(model.cross_product_.values)
    assert (model.x_scores_ * model.y_scores_).sum().values == approx(
        S.values, abs=1e-9
    )


def test_saliences_agree_with_scikit_learn(X, Y):
    theirs = PLSSVD(2).fit(X, Y).x_weights_
    assert np.abs(PLSCA(1).fit(X, Y).x_saliences_.values) == approx(np.abs(theirs))


def test_one_column_each(squad):
    model = PLSCA(9).fit(-squad["SZ4"], squad["end_fitness"])
    assert model.inertia_ == approx(15 * squad["SZ4"].corr(squad["end_fitness"]))


def test_every_p_value_against_all_120_orders_of_five_rows_with_ties():
    X = np.array([[1, 4, 2], [2, 1, 2], [2, 3, 7], [5, 1, 1], [6, 6, 3.0]])
    Y = np.array([[1, 2], [1, 2], [3, 1], [4, 4], [4, 4.0]])

    def statistics(Y):
        whole = plain_inertia(X, Y)
        without = np.array([plain_inertia(np.delete(X, j, 1), Y) for j in range(3)])
        best = plain_inertia(X[:, [without.argmin()]], Y)
        return np.r_[whole, best, without, whole - without]

    null = np.array([statistics(Y[list(order)]) for order in permutations(range(5))])
    exact = (null >= statistics(Y) - 1e-9).mean(axis=0)
    model = PLSCA(100_000).fit(X, Y)
    lovo = model.lovo_
    ours = np.r_[model.p_value_, model.best_p_value_, lovo.p_without, lovo.p_decrease]
    assert ours == approx(exact, abs=0.006)
    assert lovo.chance_decrease.values == approx(null[:, 5:].mean(axis=0), abs=0.01)


def test_a_family_is_left_out_together(X, Y):
    model = PLSCA(99, families={"fast": ["SZ3", "SZ4"], "all": list(X)}).fit(X, Y)
    slow = X.drop(columns=["SZ3", "SZ4"]).values
    assert model.family_lovo_.inertia.tolist() == approx(
        [plain_inertia(slow, Y.values), 0]
    )
    assert model.lovo_.equals(PLSCA(99).fit(X, Y).lovo_)


def test_false_alarms_with_repeated_players():
    model, by_row, by_player = PLSCA(99), [], []
    for seed in range(300):
        weeks = simulate_training(16, 6, random_state=seed)
        model.fit(weeks[LOADS], weeks[TESTS], groups=weeks["player"])
        by_player.append(
            [model.p_value_, model.best_p_value_, model.lovo_.p_adjusted.min()]
        )
        if seed < 40:
            by_row.append(PLSCA(99).fit(weeks[LOADS], weeks[TESTS]).p_value_)
    assert (np.array(by_player) <= 0.05).mean(axis=0) == approx(0.05, abs=0.03)
    assert (np.array(by_row) <= 0.05).mean() > 0.4
    assert "means of 16 groups (96 rows)" in model.summary()


def test_correlations_agree_with_scipy(squad):
    result = plsca.correlations(squad)
    r, p = stats.pearsonr(squad["TD"], squad["SZ1"])
    assert (result.r.loc["TD", "SZ1"], result.p_value.loc["SZ1", "TD"]) == approx(
        (r, p)
    )
    by_rank = stats.spearmanr(squad).pvalue
    pairs = np.triu_indices(14, k=1)
    larger = np.maximum(result.p_value.values, by_rank)[pairs]
    holm = multipletests(larger, method="holm")[1]
    assert result.p_adjusted.values[pairs] == approx(holm, rel=1e-6, abs=0)


def test_skewed_loads_keep_the_error_rates():
    rng, alarms, covered = np.random.default_rng(0), [], []
    for _ in range(150):
        loads = rng.lognormal(size=(36, 14))
        adjusted = plsca.correlations(loads[:16]).p_adjusted.values
        alarms.append(adjusted[np.triu_indices(14, k=1)].min() <= 0.05)
        y = loads[:, 0] + rng.normal(size=36)
        limits = plsca.regress(loads[:16, :2], y[:16]).predict(loads[16:, :2])
        covered.append((limits.lower <= y[16:]) & (y[16:] <= limits.upper))
    assert np.mean(alarms) <= 0.05
    assert np.mean(covered) == approx(0.95, abs=0.02)


def test_prediction_intervals_and_targets(squad):
    model = plsca.regress(squad[["SZ4", "start_fitness"]], squad["end_fitness"])
    metres = model.required("SZ4", 18.5, given={"start_fitness": 17.5})
    player = model.predict(pd.DataFrame({"start_fitness": [17.5], "SZ4": [metres]}))
    design, x = np.c_[np.ones(16), squad[["SZ4", "start_fitness"]]], [1, metres, 17.5]
    residual = np.linalg.lstsq(design, squad["end_fitness"])[1][0] / 13
    sd = np.sqrt(residual * (1 + x @ np.linalg.inv(design.T @ design) @ x))
    margin = stats.t.ppf(0.975, 13) * sd
    assert player.iloc[0].tolist() == approx([18.5, 18.5 - margin, 18.5 + margin])
    with pytest.raises(ValueError, match="start_fitness"):
        model.required("SZ4", 18.5, given={})


def test_players_with_few_rows_do_not_raise_false_alarms():
    rng, alarms = np.random.default_rng(0), []
    for _ in range(250):
        players = np.repeat(np.arange(30), rng.integers(1, 21, size=30))
        X, Y = np.split(rng.normal(size=(len(players), 5)), [3], axis=1)
        line, model = plsca.regress(X, Y[:, 0], players), PLSCA(99).fit(X, Y, players)
        alarms.append([model.p_value_, line.coefficients.p_value.iloc[0], line.p_value])
    assert (np.array(alarms) <= 0.05).mean(axis=0) == approx(0.05, abs=0.03)
