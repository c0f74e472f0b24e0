"""PLSCA against brute force, other libraries, and planted truths."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.cross_decomposition import PLSSVD
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests

from rugbylab import plsca
from rugbylab.data.simulate.training import simulate_training
from rugbylab.mixed import players_needed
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


def test_repeated_players_are_analysed_by_their_means():
    weeks = simulate_training(16, 6)
    means = weeks.groupby("player").mean()
    model = PLSCA(99).fit(weeks[LOADS], weeks[TESTS], groups=weeks["player"])
    assert model.lovo_.values == approx(
        PLSCA(99).fit(means[LOADS], means[TESTS]).lovo_.values
    )
    assert "means of 16 groups (96 rows)" in model.summary()


def test_correlations_agree_with_scipy(squad):
    result = plsca.correlations(squad)
    r, p = stats.pearsonr(squad["TD"], squad["SZ1"])
    assert (result.r.loc["TD", "SZ1"], result.p_value.loc["SZ1", "TD"]) == approx(
        (r, p)
    )


def test_max_t_against_every_order_of_five_rows():
    a, b, c = np.array([[1, 2, 3, 4, 9], [9, 7, 8, 3, 1], [1, 3, 3, 2, 6.0]])
    za, zb, zc = stats.zscore([a, b, c], axis=1) / np.sqrt(5)
    Zb, Zc = (np.array(list(permutations(z))) for z in (zb, zc))
    null = np.abs(np.broadcast_arrays((Zb @ za)[:, None], Zc @ za, Zb @ Zc.T))
    observed = np.abs([za @ zb, za @ zc, zb @ zc])
    steps = [(null[observed <= r].max(axis=0) >= r - 1e-9).mean() for r in observed]
    exact = [np.max(np.array(steps)[observed >= r]) for r in observed]
    ours = plsca.correlations(np.c_[a, b, c], 50_000).p_adjusted
    assert ours.values[np.triu_indices(3, 1)] == approx(exact, abs=0.008)
    assert "Westfall" in ours.attrs["method"]


def test_a_strong_negative_link_between_counts_is_found():
    rng = np.random.default_rng(0)
    a = rng.random(100) < 0.45
    table = np.c_[a, ~a & (rng.random(100) < 0.85), rng.normal(size=(100, 3))]
    result = plsca.correlations(table, 999)
    assert result.r.iloc[0, 1] < -0.7 and result.p_adjusted.iloc[0, 1] == 0.001


def test_two_rare_events_in_one_player_are_not_a_finding():
    once = np.eye(16)[0]
    result = plsca.correlations(pd.DataFrame({"cards": once, "injuries": 3 * once}))
    assert result.p_value.iloc[0, 1] < 1e-6
    assert result.p_adjusted.iloc[0, 1] == approx(1 / 16, abs=0.01)


def test_a_table_too_large_to_shuffle_gets_holms_method():
    result = plsca.correlations(np.random.default_rng(0).normal(size=(40_000, 40)))
    pairs = np.triu_indices(40, 1)
    holm = multipletests(result.p_value.values[pairs], method="holm")[1]
    assert result.p_adjusted.values[pairs] == approx(holm)
    assert "Holm" in result.p_adjusted.attrs["method"]


def relative_figures(n_matches):
    rng = np.random.default_rng(0)
    home = pd.DataFrame(rng.normal(size=(n_matches, 3)), columns=["a", "b", "margin"])
    home["margin"] += home["a"]
    both = pd.concat([home, -home]).rename_axis("match").reset_index()
    return home, both.sample(frac=1, random_state=0)


def test_relative_figures_are_regressed_with_one_row_a_match():
    home, both = relative_figures(26)
    ours = plsca.regress(both[["a", "b"]], both.margin, both.match)
    theirs = OLS(home.margin, home[["a", "b"]]).fit()
    assert ours.coefficients[["lower", "upper"]].values == approx(
        theirs.conf_int().values
    )
    assert (ours.n, ours.p_value) == approx((26, theirs.f_pvalue))
    assert ours.coefficients.vif.equals(plsca.vif(both[["a", "b"]], both.match))
    limits = theirs.get_prediction(home[["a", "b"]]).conf_int(obs=True)
    assert ours.predict(home)[["lower", "upper"]].values == approx(limits)


def test_a_win_and_a_match_with_one_row():
    both = relative_figures(26)[1].iloc[1:]
    with pytest.warns(UserWarning, match="no opponent's row: 1"):
        model = plsca.regress(both[["a", "b"]], both.margin > 0, both.match)
    assert (model.n, model.intercept.coefficient) == approx((25, 0.5))
    assert model.coefficients.p_value["a"] < 0.01


def test_plsca_of_relative_figures_against_every_way_of_swapping_teams():
    home, both = relative_figures(7)
    X, y = home[["a", "b"]].values, home[["margin"]].values
    signs = np.array(list(product([1, -1], repeat=7)))[:, :, None]
    null = np.array([plain_inertia(np.r_[X, -X], np.r_[s * y, -s * y]) for s in signs])
    model = PLSCA().fit(both[["a", "b"]], both.margin, both.match)
    assert model.p_value_ == approx((null >= null[0] - 1e-9).mean(), abs=0.015)
    assert "differences within 7 groups (14 rows)" in model.summary()


def test_the_power_of_one_load_is_that_of_pearsons_r():
    # Fisher's z gives 29 players for r = 0.5.
    study = plsca.Association(0.5, n_loads=1, n_squads=1000)
    assert study.power(29) == approx(0.8, abs=0.04)
    assert plsca.Association(0, n_outcomes=2).power(20) == approx(0.05, abs=0.025)


def test_loads_that_share_nothing_need_more_players():
    plans = (plsca.Association(0.7, overlap=o, n_squads=60) for o in (0.9, 0))
    few, many = map(players_needed, plans)
    assert few < many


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
    for _ in range(60):
        players = np.repeat(np.arange(30), rng.integers(1, 21, size=30))
        X, Y = np.split(rng.normal(size=(len(players), 5)), [3], axis=1)
        alarms.append(PLSCA(99).fit(X, Y, players).p_value_ <= 0.05)
    assert sum(alarms) <= stats.binom.ppf(
        0.95, 60, 0.05
    )  # free shuffles give about 30%
