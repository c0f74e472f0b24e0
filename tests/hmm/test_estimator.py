"""The fit against planted models, and on awkward tables."""

import subprocess
import sys
import tracemalloc
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal, assert_series_equal
from scipy import stats
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from rugbylab.data import load, movement
from rugbylab.hmm import HMM, autocorrelation, compare_models, forward, steps

STATES = {
    "step": {"mean": [0.5, 3.0], "sd": [0.3, 1.0]},
    "angle": {"concentration": [0.8, 9.0]},
    "load": {"mean": [0.05, 0.4], "sd": [0.03, 0.2]},
}
MATRIX = [[0.9, 0.1], [0.2, 0.8]]
TRUTH = HMM.from_parameters(
    STATES,
    MATRIX,
    effects={"heart_rate": [[0, 0.04], [-0.03, 0]]},
    typical={"heart_rate": 140},
)


def planted(n_tracks=4, n_rows=400, seed=0, truth=TRUTH):
    track, second = np.divmod(np.arange(n_tracks * n_rows), n_rows)
    rate = (140 + 25 * np.sin(second / 30 + track)).round()
    rows = pd.DataFrame({"track": track, "time": second, "heart_rate": rate})
    return truth.simulate(rows, random_state=seed)


def with_cell(column, value):
    def change(table):
        cells = table[column].astype(object)
        cells[5] = value
        return table.assign(**{column: cells.infer_objects()})

    return change


def spy_on(step):
    return patch.object(steps, step, wraps=getattr(steps, step))


def at_boundary(model):
    found = model.intervals()
    is_marked = found["by"] == "boundary"
    assert found[["se", "lower", "upper"]].isna().eq(is_marked, axis=0).all(axis=None)
    return set(found.index[is_marked])


@pytest.fixture(scope="module")
def table():
    return planted()


@pytest.fixture(scope="module")
def model(table):
    return HMM(2, covariates=["heart_rate"]).fit(table)


def test_a_planted_model_is_recovered_from_a_sample_of_a_long_table():
    table = planted(8, 5000)
    model = HMM(2, covariates=["heart_rate"]).fit(table)
    assert_allclose(model.states_, TRUTH.states_, rtol=0.04)
    assert_allclose(model.coefficients_, TRUTH.coefficients_, rtol=0.1)
    assert (model.predict(table) == table["state"]).mean() > 0.99


def test_five_planted_states_are_found_in_the_simulated_drills():
    drills = load("squad_drills")[:8000]
    assert (HMM(5).fit(drills).predict(drills) == drills["true_state"]).mean() > 0.95


def test_normal_streams_zero_masses_and_turning_means_are_recovered():
    states = {
        "step": STATES["step"] | {"zero_mass": [0.3, 0.05]},
        "angle": {"concentration": [2, 9], "mean": [3.0, -0.3]},
        "height": {"mean": [-1000, -990], "sd": [4, 8]},
    }
    truth = HMM.from_parameters(states, MATRIX, streams={"height": "normal"})
    table = truth.simulate(6000)
    model = HMM(2, truth.streams_).fit(table)
    found = model.intervals().drop("transition")
    errors = found["estimate"] - truth.states_.rename(index=str).unstack()
    assert (errors.abs() < 3.5 * found["se"]).all() and len(errors) == 14
    for _, z in model.residuals(table).items():
        assert stats.kstest(z, "norm").pvalue > 0.01


def test_a_categorical_covariate_gives_each_level_its_own_matrix():
    lively = HMM.from_parameters(STATES, [[0.6, 0.4], [0.1, 0.9]])
    plain = HMM.from_parameters(STATES, MATRIX)
    parts = {
        "back": lively.simulate(3000),
        "prop": plain.simulate(3000, random_state=1),
    }
    table = pd.concat(part.assign(track=k, role=k) for k, part in parts.items())
    model = HMM(2, covariates=["role"]).fit(table)
    assert list(model.coefficients_.index) == ["intercept", "role=prop"]
    for role, truth in {"back": lively, "prop": plain}.items():
        found = model.transition_matrix({"role": role})
        assert_allclose(found, truth.transition_matrix(), atol=0.04)
    with pytest.raises(ValueError, match=r"'wing'.*knows only 'back', 'prop'"):
        model.predict(table.assign(role="wing"))


def test_one_state_is_the_plain_gamma_fit(table):
    shape, _, scale = stats.gamma.fit(table["step"], floc=0)
    best = stats.gamma.logpdf(table["step"], shape, scale=scale).sum()
    model = HMM(1, {"step": "gamma"}).fit(table)
    assert model.log_likelihood_ == pytest.approx(best, abs=1e-4)
    assert len(model.intervals()) == 2 and model.stationary().tolist() == [1]


def test_the_estimator_is_made_of_the_public_steps(table):
    one, plain = table[table["track"] == 0], HMM.from_parameters(STATES, MATRIX)
    densities = np.prod([plain.densities(name, one[name]) for name in STATES], axis=0)
    assert plain.score(one) == pytest.approx(forward(densities, MATRIX).log_likelihood)


@pytest.mark.parametrize(
    "step", ["gamma_density", "vonmises_density", "transition_matrix", "forward"]
)
def test_fit_calls_the_taught_step(table, model, step):
    with spy_on(step) as spy:
        clone(model).fit(table, start=model)
    assert spy.called


@pytest.mark.parametrize("step", ["viterbi", "dwell_times", "stationary_distribution"])
def test_a_fitted_model_calls_the_taught_step(table, model, step):
    with spy_on(step) as spy:
        model.predict(table), model.dwell_times(), model.stationary()
    assert spy.called


def test_residuals_of_the_true_model_are_independent_normals():
    table = planted(4, 4000)
    for _, z in TRUTH.residuals(table).items():
        assert stats.kstest(z, "norm").pvalue > 0.01
        lags = autocorrelation(z, table, 200)
        assert (lags["r"].abs() < lags["limit"]).all()


def test_an_exact_about_turn_has_no_residual(table):
    residuals = TRUTH.residuals(with_cell("angle", np.pi)(table))
    assert residuals.isna().sum().tolist() == [0, 1, 0]


def test_seeds_agree_on_clear_data_and_workers_agree_exactly(table, model):
    for seed in range(1, 6):
        other = clone(model).set_params(random_state=seed).fit(table)
        assert other.log_likelihood_ == pytest.approx(model.log_likelihood_, abs=1e-3)
        assert_allclose(other.states_, model.states_, rtol=1e-3)
    shared = clone(model).set_params(n_jobs=2).fit(table)
    assert_frame_equal(shared.intervals(), model.intervals(), check_exact=True)


def test_units_names_and_row_order_change_nothing(table, model):
    changed = table.assign(
        step=table["step"] / 1000, heart_rate=stats.zscore(table["heart_rate"])
    )
    changed = changed.sample(frac=1, random_state=0).iloc[:, ::-1]
    changed = changed.rename(columns=str.upper).rename(columns={"TRACK": "ID"})
    before, columns = changed.copy(), {"track": "ID"}
    other = clone(model).fit(changed, columns=columns)
    shift = len(table) * np.log(1000)
    assert other.log_likelihood_ - shift == pytest.approx(
        model.log_likelihood_, abs=1e-3
    )
    assert_series_equal(
        other.predict(changed, columns=columns).sort_index(), model.predict(table)
    )
    assert_frame_equal(changed, before)


def test_no_transition_crosses_a_gap(table, model):
    is_late = table["time"] >= 200
    gapped = table.assign(time=table["time"] + 600 * is_late)
    halves = table.assign(track=2 * table["track"] + is_late)
    assert model.score(gapped) == pytest.approx(model.score(halves), abs=1e-9)
    assert abs(model.score(gapped) - model.score(table)) > 0.1


def test_time_can_be_a_covariate_and_still_put_the_rows_in_order(table):
    shuffled = table.sample(frac=1, random_state=0).rename(columns={"time": "Time"})
    ours = HMM(2, covariates=["Time"]).fit(shuffled).log_likelihood_
    in_order = HMM(2, covariates=["time"]).fit(table).log_likelihood_
    assert ours == pytest.approx(in_order, abs=1e-3)


def test_gaps_in_a_covariate_take_their_own_tracks_last_value(table, model):
    is_gap = table["time"].isin([0, 1, 50, 51])
    gapped = table.assign(heart_rate=table["heart_rate"].mask(is_gap))
    rates = table["heart_rate"].to_numpy().reshape(4, -1).copy()
    rates[:, :2], rates[:, 50:52] = rates[:, [2]], rates[:, [49]]
    assert model.score(gapped) == model.score(table.assign(heart_rate=rates.ravel()))
    assert "16 empty cells of 'heart_rate'" in clone(model).fit(gapped).summary()
    with pytest.warns(UserWarning, match="50% of 'heart_rate' is missing"):
        states = model.predict(table.assign(heart_rate=table["heart_rate"][::2]))
    assert "50% of 'heart_rate' is missing" in states.attrs["notes"][-1]


def test_an_absent_covariate_is_refused_unless_it_is_fixed(table, model):
    without = table.drop(columns="heart_rate")
    with pytest.raises(ValueError, match=r"no column 'heart_rate'.*fixed="):
        model.predict(without)
    held = model.predict_proba(without, fixed={"heart_rate": 170})
    assert_frame_equal(held, model.predict_proba(table.assign(heart_rate=170)))
    with pytest.raises(ValueError, match="'pulse' is not a covariate"):
        model.predict(table, fixed={"pulse": 170})


def test_memory_follows_the_total_rows_not_the_longest_track():
    short = planted(2000, 2).eval("track = track + 1")
    table = pd.concat([planted(1, 100_000), short])
    tracemalloc.start()
    score = TRUTH.score(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.isfinite(score) and peak < 400 * len(table)


@pytest.mark.parametrize("step", [60.0, 1e6])
@pytest.mark.filterwarnings("ignore:State . (is nearly empty|has collapsed)")
def test_one_absurd_step_is_survived_and_shows_in_the_residuals(table, model, step):
    spoilt = with_cell("step", step)(table)
    for each in (model, clone(model).fit(spoilt)):
        assert np.isfinite(each.score(spoilt))
        assert each.residuals(spoilt)["step"].idxmax() == 5
    assert model.residuals(spoilt)["step"][5] > 7


def test_the_iteration_limit_is_reported(table):
    with pytest.warns(UserWarning, match="not converged"):
        model = HMM(2, covariates=["heart_rate"], max_iter=1).fit(table)
    assert not model.converged_ and "not converged" in model.summary()


def test_a_state_that_the_data_does_not_support_is_reported(table):
    spare = {"step": {"mean": [0.5, 3, 40], "sd": [0.3, 1, 1]}}
    start = HMM.from_parameters(spare, np.full((3, 3), 1 / 3))
    with pytest.warns(UserWarning, match="State 2 is nearly empty"):
        model = HMM(3, {"step": "gamma"}).fit(table, start=start)
    found = model.intervals()
    of_the_spare = found.index.get_level_values("state").str.contains("2")
    assert ((found["by"] == "boundary") == of_the_spare).all()


@pytest.mark.filterwarnings("ignore:State . (is nearly empty|has collapsed)")
def test_far_too_many_states_are_reported_and_give_no_nan(table):
    with pytest.warns(UserWarning, match="doesn't support 6 states.*emptiest"):
        model = HMM(6, n_restarts=1).fit(table[:200])
    found = model.intervals()
    assert np.isfinite(found["estimate"]).all()
    assert np.isfinite(found[found["by"] != "boundary"].iloc[:, :4]).all(axis=None)
    assert_allclose(model.predict_proba(table).sum(axis=1), 1)


def test_a_collapse_onto_a_stuck_value_is_avoided_or_reported(table):
    stuck = table.assign(step=table["step"].mask(table["time"] < 150, 1.5))
    model = HMM(2, {"step": "gamma"})
    narrow = HMM.from_parameters({"step": {"mean": [1, 1.5], "sd": [1, 0.1]}}, MATRIX)
    with pytest.warns(UserWarning, match="State . has collapsed"):
        model.fit(stuck, start=narrow)
    model.fit(stuck)
    assert model.states_["step", "sd"].min() > 0.1 and "set aside" in model.summary()


def test_coarsely_rounded_load_does_not_collapse_a_state(table):
    total = (table["load"].cumsum() / 5).round(1)
    model = HMM(2).fit(table.assign(load=total.diff()))
    assert "'load' is rounded to 0.1" in model.summary()
    assert_allclose(model.states_["step"], TRUTH.states_["step"], rtol=0.1)
    assert_allclose(model.states_["load"].eval("(mean / sd) ** 2"), 12, rtol=1e-4)
    assert at_boundary(model) == {("load", "sd", "0"), ("load", "sd", "1")}


def test_zeros_in_new_data_are_read_as_very_small(table, model):
    still = table.assign(step=table["step"].mask(table["time"] < 9, 0))
    still.loc[still["time"] < 9, ["angle", "load"]] = np.nan
    with pytest.warns(UserWarning, match="36 values of 'step' are 0"):
        assert (model.predict(still)[still["time"] < 9] == 0).all()


def test_without_load_the_default_streams_say_so(table):
    for without in (table.drop(columns="load"), table.assign(load=np.nan)):
        model = HMM(2).fit(without)
        assert list(model.streams_) == ["step", "angle"]
        assert "No load was recorded" in model.summary()


def test_a_start_is_followed_and_its_states_are_put_in_order(table, model):
    backwards = HMM.from_parameters(model.states_[::-1], MATRIX)
    for start in (backwards, TRUTH):
        again = clone(model).fit(table, start=start)
        assert_allclose(again.states_, model.states_, rtol=1e-3)
    assert clone(model).fit(table, start=model).n_iter_ == 0
    with pytest.raises(ValueError, match="start has the streams"):
        HMM(2, {"step": "gamma"}).fit(table, start=model)


def test_dwell_times_are_in_seconds_and_rates_must_agree(table):
    model = HMM(2).fit(table.assign(time=table["time"] / 5))
    rows = 1 / (1 - np.diag(model.transition_matrix()))
    assert_allclose(model.dwell_times(), rows / 5)
    with pytest.raises(ValueError, match=r"1 s apart.*0\.2 s apart"):
        model.predict(table)


def test_simulated_positions_agree_with_the_steps_and_with_movement():
    track = TRUTH.simulate(50)
    again = movement(track[["track", "time", "x", "y"]], max_speed=50)
    for name in ["step", "angle"]:
        assert_allclose(again[name][1:], track[name][1:-1], atol=1e-9)


@pytest.mark.filterwarnings("ignore:State . (is nearly empty|has collapsed)")
def test_a_comparison_is_nested_and_finds_the_true_model(table, model):
    noisy = table.assign(noise=np.random.default_rng(0).normal(size=len(table)))
    result = compare_models(noisy, [1, 2, 3], ["heart_rate", "noise"])
    heights = result.table["log_likelihood"].unstack()
    assert (heights.diff().iloc[1:] > 0).all(axis=None)
    assert heights.ge(heights["none"] - 1e-9, axis=0).all(axis=None)
    assert heights.le(heights["heart_rate + noise"] + 1e-9, axis=0).all(axis=None)
    assert result.table["bic"].idxmin() == (2, "heart_rate")
    assert result.table["weight"].sum() == pytest.approx(1)
    assert result.best is result.models[2, "heart_rate"]
    papers = compare_models(noisy, 2, ["noise"], protocol="paper", n_restarts=0)
    assert papers.best.aic_ == papers.table["aic"].min()
    assert heights.loc[2, "heart_rate"] == pytest.approx(
        model.log_likelihood_, abs=1e-3
    )


def test_the_held_out_likelihood_is_that_of_players_whom_the_fit_did_not_see(table):
    named = table.eval("player = track")
    found = compare_models(named, [1, 2], n_restarts=0)
    even, odd = (named[named["player"] % 2 == half] for half in (0, 1))
    by_hand = sum(
        HMM(2, n_restarts=0).fit(train).score(test)
        for train, test in [(even, odd), (odd, even)]
    )
    assert found.table.loc[(2, "none"), "held_out"] == pytest.approx(by_hand, abs=0.05)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_players_are_held_out_though_only_one_has_load_or_zeros(table):
    is_first = table["track"] == 0
    patchy = table.assign(player=table["track"], load=table["load"].where(is_first))
    patchy.loc[:5, "step"] = 0
    found = compare_models(patchy, [1, 2], n_restarts=0)
    assert np.isfinite(found.table["held_out"]).all() and found.best.n_states == 2


def test_the_quick_jackknife_is_close_to_refitting_without_each_player():
    table = (
        planted(6, 300).eval("player = track").eval("step = step * (1 + track / 15)")
    )
    model = HMM(2).fit(table)
    refits = [
        HMM(2).fit(table[table["player"] != each], start=model).states_["step", "mean"]
        for each in range(6)
    ]
    se = np.sqrt(5 * np.var(refits, axis=0))
    assert_allclose(model.intervals().loc[("step", "mean"), "se"], se, rtol=0.1)


def test_a_label_that_changes_within_a_track_leaves_the_rows_errors_alone(table, model):
    labelled = clone(model).fit(table.assign(session=table["time"] // 2 % 3))
    assert_frame_equal(labelled.intervals("rows"), model.intervals("rows"))


@pytest.mark.parametrize("n_rows", [400, 20_000])
def test_what_never_happens_has_no_interval_and_says_so(n_rows, tmp_path):
    states = {
        "step": {"mean": [1, 5, 20], "sd": [0.2, 0.5, 1], "zero_mass": [0.2, 0, 0]},
        "angle": {"concentration": [3, 300, 300], "mean": [np.pi, 0, 0]},
    }
    matrix = [[0.9, 0.1, 0], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]
    table = (
        HMM.from_parameters(states, matrix).simulate(n_rows, 4).eval("player = track")
    )
    table.loc[table["step"] == 0, "angle"] = np.pi  # so no zero could be state 1's
    model = HMM(3, n_restarts=0).fit(table)
    model.save(tmp_path / "model.json")
    assert at_boundary(HMM.load(tmp_path / "model.json")) == {
        ("step", "zero_mass", "1"),
        ("step", "zero_mass", "2"),
        ("angle", "concentration", "0"),  # it turns back, which κ > 0 can't describe
        ("transition", "intercept", "0->2"),
    }


def test_a_move_that_one_level_never_makes_has_no_interval():
    states = {"step": {"mean": [1, 10], "sd": [0.2, 1]}}
    back = HMM.from_parameters(states, MATRIX).simulate(500, 4).assign(role="back")
    prop = back.assign(role="prop", track=back["track"] + 4)
    prop["step"] = back.groupby("track")["step"].transform(lambda x: -np.sort(-x))
    model = HMM(2, {"step": "gamma"}, ["role"]).fit(pd.concat([back, prop]))
    assert {move for *_, move in at_boundary(model)} == {"0->1"}


def test_a_covariate_that_names_the_groups_still_has_usable_intervals(table):
    named = table.assign(player=table["track"].astype(str).radd("P"))
    found = HMM(2, covariates=["player"]).fit(named).intervals()
    assert found["se"].max() < 2 and found.loc["transition", "se"].min() > 0.05


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (with_cell("step", -1), "'step', row 7.*negative"),
        (with_cell("step", np.inf), "'step', row 7.*infinity"),
        (with_cell("load", "DNP"), "'load', row 7.*not a number"),
        (with_cell("heart_rate", "off"), "'heart_rate', row 7.*not a number"),
        (with_cell("angle", 90), "'angle', row 7.*radians"),
        (with_cell("track", np.nan), "'track', row 7.*empty"),
        (with_cell("time", 4), "'time', row 7.*twice"),
        (lambda t: t.assign(heart_rate=150), "'heart_rate' is constant"),
        (lambda t: t.assign(heart_rate=t.heart_rate.where(t.track != 2)), "tracks '2'"),
        (lambda t: t.assign(step=0.0), "never moved"),
        (lambda t: t.assign(load=1.0), "'load' is empty or never varies"),
        (lambda t: t.assign(time=t.time * (1 + (t.track == 0))), "one rate"),
        (lambda t: t.drop(columns="track"), "no column 'track'"),
        (lambda t: t.drop(columns="angle"), "no column 'angle'"),
        (lambda t: pd.concat([t, t["step"]], axis=1), "'step'"),
        (lambda t: t[:10], "10 rows can't support"),
        (lambda t: t[:0], "some rows"),
    ],
)
def test_a_bad_table_is_refused(table, change, message):
    with pytest.raises(ValueError, match=message):
        HMM(2, covariates=["heart_rate"]).fit(change(table))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n_states": 0}, "n_states"),
        ({"n_states": 21}, "limit is 20"),
        ({"n_states": 20, "covariates": ["name"]}, "parameters; the limit"),
        ({"streams": ["step"]}, "must be a dict"),
        ({"streams": {"step": "weibull"}}, "no distribution 'weibull'"),
        ({"covariates": ["step"]}, "both a stream and a covariate"),
        ({"covariates": ["heart_rate", "twin"]}, "'twin' can be worked out"),
        ({"n_restarts": 10**6}, "limit is 1,000"),
    ],
)
def test_a_bad_setting_is_refused_before_any_fitting(table, settings, message):
    wider = table.assign(twin=2 * table["heart_rate"], name=table["time"] % 9)
    with spy_on("forward") as spy, pytest.raises(ValueError, match=message):
        HMM(**settings).fit(wider.astype({"name": "category"}))
    assert not spy.called


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"transitions": [[0.9, 0.2], [0.2, 0.8]]}, "sum to 1"),
        ({"states": {"step": {"mean": [1, 2]}}}, "needs 'mean', 'sd'"),
        ({"states": {"step": {"mean": [1, 2], "sd": [1, 0]}}}, "impossible"),
        ({"effects": {"heat": np.ones((2, 2))}}, "zeros on its diagonal"),
    ],
)
def test_bad_given_parameters_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        HMM.from_parameters(**{"states": STATES, "transitions": MATRIX} | changes)


def test_an_unfitted_model_says_so(table):
    with pytest.raises(NotFittedError):
        HMM().predict(table)


def test_importing_the_package_leaves_numba_until_it_is_needed():
    code = "import sys, rugbylab.hmm; print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


def test_threads_and_statistics_that_are_not_kept_change_no_digit(table, monkeypatch):
    monkeypatch.setattr("rugbylab.hmm.rows.BLOCK_ROWS", 100)
    model = HMM(2, covariates=["heart_rate"], n_restarts=1)
    alone = clone(model).fit(table)
    expected = alone.intervals(), alone.predict_proba(table)
    monkeypatch.setattr("rugbylab.hmm.rows.KEPT_ROWS", 1)
    shared = model.set_params(n_jobs=2).fit(table)
    assert len(list(shared._fitted_to[0].blocks)) > 2
    assert_frame_equal(shared.starts_, alone.starts_, check_exact=True)
    assert_frame_equal(shared.intervals(), expected[0], check_exact=True)
    assert_frame_equal(shared.predict_proba(table), expected[1], check_exact=True)
