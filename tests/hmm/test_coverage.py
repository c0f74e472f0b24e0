"""The jackknife, when players and sessions repeat. A few seeded cases."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from statsmodels.api import OLS

from rugbylab.hmm import (
    HMM,
    compare_models,
    simulate_states,
    time_in_state,
    transition_matrix,
)

STREAMS = {"step": "gamma"}
MEANS, SHAPE, LOGITS = np.array([0.6, 3.5]), 6, np.array([[0, -2.0], [-1.5, 0]])
START = HMM.from_parameters(
    {"step": {"mean": MEANS, "sd": MEANS / SHAPE**0.5}}, transition_matrix(LOGITS)
)


def squad(n_players, n_sessions, variety, seed, n_rows=150):
    """Players differ in pace and habits, and sessions in tempo. No covariate acts."""
    rng = np.random.default_rng(seed)
    pace = np.exp(0.08 * variety * rng.normal(size=n_players))
    habit, tempo = (0.3 * variety * rng.normal(size=n) for n in (n_players, n_sessions))
    player, session = np.divmod(np.arange(n_players * n_sessions), n_sessions)
    pulls = (habit[player] + tempo[session])[:, None, None] * [[0, 1], [-1, 0]]
    matrices = transition_matrix(LOGITS + pulls)
    states = np.concatenate(
        [simulate_states(M, n_rows, random_state=rng.integers(2**32)) for M in matrices]
    )
    player, session = np.repeat([player, session], n_rows, axis=1)
    return pd.DataFrame(
        {
            "track": player * n_sessions + session,
            "player": player,
            "session": session,
            "time": np.arange(len(states)) % n_rows,
            "state": states,
            "step": rng.gamma(SHAPE, MEANS[states] * pace[player] / SHAPE),
            "tempo": tempo[session] + rng.normal(0, 0.1, len(states)),
            "level": rng.normal(size=n_players)[player]
            + rng.normal(0, 0.1, len(states)),
            "position": np.where(player % 2, "back", "forward"),
        }
    )


def chosen(table, covariate, **settings):
    return compare_models(
        table, 2, [covariate], streams=STREAMS, n_restarts=0, **settings
    )


@pytest.mark.parametrize(("n_sessions", "session_sd"), [(1, 0), (2, 0), (6, 0.5)])
def test_shares_of_uneven_recordings_are_covered(n_sessions, session_sd):
    rng, shape = np.random.default_rng(0), (1000, 8, n_sessions)
    parts = {(1000, 8, 1): 0.5, (1000, 1, n_sessions): session_sd}
    log_odds = sum(rng.normal(0, sd, each) for each, sd in parts.items())
    lengths = rng.lognormal(2.5, 0.5, shape).astype(int) + 1
    track = np.repeat(np.arange(lengths.size), lengths.ravel())
    names = ["squad", "player", "session"]
    table = pd.DataFrame(dict(zip(names, np.unravel_index(track, shape), strict=True)))
    table = table.assign(track=track, time=table.index)
    states = rng.random(len(track)) < special.expit(log_odds.ravel()[track])
    found = time_in_state(table, states.astype(int), "squad")
    assert (
        0.93 <= ((found["lower", 1] <= 0.5) & (found["upper", 1] >= 0.5)).mean() <= 0.98
    )


def test_the_jackknife_of_a_mean_is_statsmodels_clustered_error():
    table = squad(20, 1, variety=1, seed=0)
    found = HMM(1, {"step": "normal"}).fit(table).intervals().loc["step", "mean", "0"]
    theirs = OLS(table["step"], np.ones(len(table))).fit(
        cov_type="cluster", cov_kwds={"groups": table["player"]}, use_t=True
    )
    assert found["se"] == pytest.approx(theirs.bse.item(), rel=0.03)
    assert [found["lower"], found["upper"]] == pytest.approx(
        theirs.conf_int().iloc[0], rel=0.01
    )


@pytest.mark.parametrize("n_sessions", [2, 4])
def test_few_sessions_are_taken_as_fixed_and_the_result_says_so(n_sessions):
    model = HMM(2, STREAMS, ["level"]).fit(squad(8, n_sessions, 1, 0), start=START)
    pd.testing.assert_frame_equal(model.intervals(), model.intervals("player"))
    assert (model.intervals()["df"] == 7).all()
    for found in (
        model.intervals(),
        model.stationary_curve("level"),
        model.stationary_change("level", -1, 1),
    ):
        assert "jackknife by player" in found.attrs["method"]
        assert f"only {n_sessions} sessions" in found.attrs["notes"][0]


def test_with_more_sessions_their_differences_count_too():
    model = HMM(2, STREAMS).fit(squad(8, 6, 2, 0), start=START)
    both, *each = (model.intervals(by) for by in (None, "player", "session"))
    assert "two-way" in both.attrs["method"] and not both.attrs["notes"]
    assert all((both["se"] >= one["se"] - 1e-12).all() for one in each)
    assert (both["se"] > 1.1 * each[0]["se"]).loc["transition"].all()


def test_limits_stay_within_what_is_possible_with_two_players():
    table = squad(2, 1, 1, 0).eval("step = step * (1 + player)")
    model = HMM(2, STREAMS, ["tempo"]).fit(table, start=START)
    steps = model.intervals().loc["step"]
    assert (steps["estimate"] < stats.t.ppf(0.975, 1) * steps["se"]).any()
    assert (steps["lower"] > 0).all()
    change = model.stationary_change("tempo", -1, 1, scale="share")
    assert change[["lower", "upper"]].abs().max(axis=None) <= 1
    before, after = (model.stationary({"tempo": x}) for x in (-1, 1))
    assert change["estimate"].tolist() == pytest.approx((after - before).tolist())


def test_a_covariate_that_does_nothing_fools_aic_and_not_the_wald_test():
    found = [chosen(squad(8, 1, 2, seed, 600), "level") for seed in range(10)]
    assert sum(bool(each.best.covariates) for each in found) <= 1
    assert sum(each.table["aic"].idxmin() == (2, "level") for each in found) >= 5


def test_a_covariate_gets_no_credit_for_how_a_few_sessions_differ():
    table = squad(8, 3, 3, 0)
    assert chosen(table, "tempo", protocol="paper").best.covariates == ["tempo"]
    found = chosen(table, "tempo")
    assert found.best.covariates == [] and "only 3 sessions" in found.notes_[-1]


def test_a_category_is_tested_level_by_level():
    table = squad(8, 2, 0.5, 0)
    fast = table["step"].where(table["time"] % 50 > 25, 3.5 + table["step"] / 3)
    table["step"] = table["step"].where(table["position"] == "forward", fast)
    assert chosen(table, "position").best.covariates == ["position"]


def test_one_recording_tests_no_covariate():
    found = chosen(squad(1, 1, 1, 0), "tempo")
    assert found.table["p_value"].isna().all() and "can't test" in found.notes_[-1]


def test_a_position_with_one_player_is_said_to_describe_him_alone():
    with pytest.warns(UserWarning, match="'back' rests on one player"):
        model = HMM(2, STREAMS, ["position"]).fit(squad(3, 2, 1, 0), start=START)
    assert len(model.problems_) == 1 and "'forward'" not in model.problems_[0]
    assert not model.fit(squad(4, 2, 1, 0), start=START).problems_


def test_recordings_that_name_no_player_count_as_players():
    named = squad(6, 1, variety=2, seed=0).drop(columns="session")
    named["track"] = np.arange(len(named)) // 75  # a gap splits each recording
    unnamed = named.rename(columns={"player": "recording"})
    first, second = (HMM(2, STREAMS).fit(t, start=START) for t in (named, unnamed))
    pd.testing.assert_frame_equal(first.intervals(), second.intervals())
    assert (second.intervals().loc[("step", "mean"), "by"] == "player").all()


def test_the_fit_and_the_profiles_fill_in_missing_labels_alike():
    table = squad(4, 3, variety=2, seed=0).eval("recording = track")
    lacking = table.assign(
        player=table["player"].where(table["player"] > 0),
        session=table["session"].where(table["session"] > 0),
    )
    # Each of those recordings is a player of its own, and they share one session.
    filled = table.assign(player=lacking["player"].fillna(-1 - table["recording"]))
    for result in (
        lambda t: HMM(2, STREAMS).fit(t, start=START).intervals(),
        lambda t: time_in_state(t, t["state"], "position"),
    ):
        pd.testing.assert_frame_equal(result(lacking), result(filled))
