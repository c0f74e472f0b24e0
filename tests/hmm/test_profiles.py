"""Profiles, against counting, brute force and the simulator's planted states."""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

from rugbylab.data import (
    example_file,
    load,
    movement,
    read_gps,
    simulate_drill_tracks,
)
from rugbylab.data.simulate.tracks import STATE_NAMES
from rugbylab.hmm import HMM
from rugbylab.hmm.mixes import closest_mix, mix_profile, profile_distance
from rugbylab.hmm.profiles import (
    compare_conditions,
    cumulative_time,
    time_in_state,
    training_against_matches,
)
from rugbylab.plots import profiles as plots


@pytest.fixture(scope="module")
def drills():
    return load("squad_drills")


@pytest.fixture(scope="module")
def matches():
    return load("squad_matches")


@pytest.fixture(scope="module")
def model(drills):
    return HMM(5, covariates=["heart_rate"]).fit(drills)


def test_shares_and_minutes_are_counts_of_seconds(drills):
    found = time_in_state(drills, drills["true_state"], ["modality", "player"])
    counts = pd.crosstab([drills["modality"], drills["player"]], drills["true_state"])
    counts = counts.loc[found.index].to_numpy()
    assert found["minutes"].to_numpy() == pytest.approx(counts / 60)
    assert found["share"].to_numpy() == pytest.approx(counts / 420)


def test_one_drills_error_is_that_of_the_players_mean(drills):
    found = time_in_state(drills, drills["true_state"], "session").loc["Broncos"]
    broncos = drills[drills["session"] == "Broncos"]
    each = (broncos["true_state"] == 4).groupby(broncos["player"]).mean()
    assert found["se", 4] == pytest.approx(each.sem())
    margin = stats.t.ppf(0.975, 5) * each.sem() / (each.mean() * (1 - each.mean()))
    limits = special.expit(special.logit(each.mean()) + np.array([-margin, margin]))
    assert [found["lower", 4], found["upper", 4]] == pytest.approx(limits)


@pytest.mark.parametrize("n_sessions", [3, 10])
def test_the_error_of_unequal_tracks_is_a_jackknife_by_brute_force(drills, n_sessions):
    rows = drills[drills["session"].isin(drills["session"].unique()[:n_sessions])]
    rows = rows[rows["time"] < 150 + rows["track"]].assign(kind="Drill")
    walking = rows["true_state"] == 0

    def variance(unit):
        without = [walking[rows[unit] != each].mean() for each in rows[unit].unique()]
        return (len(without) - 1) * np.var(without)

    found, alone = (
        time_in_state(rows, rows["true_state"], "kind", units=units)
        for units in (["player", "session"], "player")
    )
    extra = variance("session") - variance("track") if n_sessions == 10 else 0
    assert found["se", 0].item() ** 2 == pytest.approx(variance("player") + extra)
    assert alone["se", 0].item() ** 2 == pytest.approx(variance("player"))
    assert ("taken as fixed" in " ".join(found.attrs["notes"])) == (n_sessions == 3)


@pytest.mark.parametrize("sessions", [2, 4])
def test_conditions_with_few_sessions_get_the_paired_t_test(drills, sessions):
    rows = drills[drills["session"].isin(drills["session"].unique()[:sessions])]
    rows = rows[rows["time"] < 150 + rows["track"]]
    by = "session" if sessions == 2 else "modality"
    found = compare_conditions(rows, rows["true_state"], by, names=STATE_NAMES)
    walking = (rows["true_state"] == 0).groupby([rows[n] for n in ("player", "track")])
    condition = rows.groupby(["player", "track"])[by].first()
    for unit, each in {
        "minutes": walking.sum() / 60,
        "points": 100 * walking.mean(),
    }.items():
        ours, means = (
            found[unit].loc["walk"],
            each.groupby([condition, "player"]).mean(),
        )
        theirs = stats.ttest_rel(means[ours["first"]], means[ours["second"]])
        assert ours["p_value"] == pytest.approx(theirs.pvalue)
        assert [ours["lower"], ours["upper"]] == pytest.approx(
            theirs.confidence_interval()
        )
    assert "paired" in found.attrs["method"] and "fixed" in found.attrs["notes"][0]


def test_conditions_with_many_sessions_allow_for_how_sessions_differ(drills):
    rows = drills.assign(kind=drills["session"] < "D")
    found = compare_conditions(rows, (rows["true_state"] == 0).astype(int), "kind")
    each = (rows["true_state"] == 0).groupby([rows["kind"], rows["session"]]).mean()
    theirs = stats.ttest_ind(each[True], each[False])
    ours = found["points"].loc[1]
    assert ours["difference"] == pytest.approx(
        100 * (each[True].mean() - each[False].mean())
    )
    assert ours["p_value"] == pytest.approx(theirs.pvalue, abs=0.02)
    assert ours["p_adjusted"] == ours["p_value"] and "mixed" in found.attrs["method"]


def test_pairs_of_conditions_are_listed_and_an_unused_state_is_named(matches):
    names = [*STATE_NAMES, "flying"]
    found = compare_conditions(matches, matches["true_state"], pairs=True, names=names)
    assert len(found) == 5 * 3 and "flying" in " ".join(found.attrs["notes"])


def test_intervals_cover_the_share_of_all_simulated_players():
    everyone = simulate_drill_tracks(1800, ["Transition game"], seconds=200)
    truth = np.bincount(everyone["true_state"]) / len(everyone)
    everyone["squad"] = (everyone["track"] - 1) // 6
    found = time_in_state(everyone, everyone["true_state"], "squad")
    covered = (found["lower"] <= truth) & (truth <= found["upper"])
    assert covered.mean().between(0.92, 0.99).all()


def test_one_recording_has_no_error_and_its_gap_is_nobodys_time():
    rows = movement(read_gps(example_file("transition_game.csv")))
    assert rows["track"].nunique() == 2
    states = (rows["step"] > 2).astype(int)
    for table in [rows, rows.drop(columns=["player", "session"])]:
        found = time_in_state(table, states, "recording")
        assert found[["se", "lower", "upper"]].isna().all(axis=None)
        assert 60 * found["minutes"].sum(axis=None) == pytest.approx(len(rows))
    assert cumulative_time(rows, states).iloc[-1].sum() == pytest.approx(len(rows))


def test_a_state_that_is_never_visited_has_a_share_of_0_and_no_limits(drills):
    found = time_in_state(drills, 0 * drills["true_state"], "session", names=["a", "b"])
    assert (found["share", "b"] == 0).all() and found["upper", "b"].isna().all()


def test_rows_at_5_hz_are_a_fifth_of_a_second():
    rows = pd.DataFrame({"track": 1, "time": np.arange(600) / 5})
    assert time_in_state(rows, [0] * 600)["minutes", 0].item() == pytest.approx(2)


def test_row_order_index_and_spelling_change_nothing(drills):
    mixed = drills.sample(frac=1, random_state=0)
    theirs = mixed.rename(columns={"track": "File", "player": "PLAYER"})
    theirs = theirs.set_axis([7] * len(theirs))
    before, settings = theirs.copy(), {"columns": {"track": "File"}}
    found = time_in_state(theirs, theirs["true_state"], "Session", **settings)
    wanted = time_in_state(drills, drills["true_state"], "session")
    pd.testing.assert_frame_equal(found.loc[wanted.index], wanted)
    so_far = cumulative_time(theirs, theirs["true_state"], **settings)
    sprints = (drills["true_state"] == 4).groupby(drills["track"]).cumsum()
    assert so_far[4].tolist() == sprints[mixed.index].tolist()
    pd.testing.assert_frame_equal(theirs, before)


def test_the_training_model_finds_the_planted_profiles(model, drills, matches):
    found = training_against_matches(model, drills, matches)
    planted = pd.crosstab(drills["session"], drills["true_state"], normalize="index")
    assert found["share"].loc[planted.index].to_numpy() == pytest.approx(
        planted.to_numpy(), abs=0.02
    )
    # Only the three slowest states are the same in training and in matches.
    match, slow = found["share"].loc["Predicted match"], matches["true_state"]
    assert match[:2].tolist() == pytest.approx(
        [(slow == 0).mean(), (slow == 1).mean()], abs=0.01
    )
    assert match[4] < 0.5 * (slow == 4).mean()
    assert found.attrs["fixed"] == {
        "heart_rate": pytest.approx(drills["heart_rate"].mean())
    }


def test_heart_rate_is_held_only_if_absent_or_asked_for(model, drills, matches):
    def held(matches, **settings):
        found = training_against_matches(model, drills, matches, **settings)
        return found.attrs["fixed"], found["share"].loc["Predicted match", 4]

    low, high = (held(matches, fixed={"heart_rate": rate}) for rate in (100, 200))
    assert low[1] < high[1]
    assert held(matches.assign(Heart_Rate=200)) == ({}, high[1])
    assert held(matches.assign(heart_rate=np.nan)) == held(matches)
    with pytest.raises(ValueError, match="'pulse' is not a covariate"):
        held(matches, fixed={"pulse": 1})


def random_profiles(seed, count):
    shares = np.random.default_rng(seed).dirichlet(np.ones(5), count + 1)
    return pd.DataFrame(shares[1:]), pd.Series(shares[0])


@given(seed=st.integers(0, 10**6), count=st.integers(1, 12))
def test_no_optimiser_finds_a_closer_mix(seed, count):
    drills, target = random_profiles(seed, count)
    weights = closest_mix(drills, target)
    assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
    other = optimize.minimize(
        lambda w: ((w @ drills.to_numpy() - target.to_numpy()) ** 2).sum(),
        np.full(count, 1 / count),
        bounds=[(0, 1)] * count,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-14,
    )
    ours = profile_distance(mix_profile(drills, weights), target)
    assert ours == pytest.approx(np.sqrt(other.fun), abs=1e-5)


def test_a_planted_mix_is_recovered_with_states_in_any_order():
    drills, _ = random_profiles(1, 4)
    target = mix_profile(drills, {0: 30, 2: 15, 3: 5})
    found = closest_mix(drills, target[::-1])
    assert found.tolist() == pytest.approx([0.6, 0, 0.3, 0.1], abs=1e-6)


def test_twin_drills_share_their_time_evenly():
    drills = pd.DataFrame([[0.8, 0.2], [0.8, 0.2], [0.4, 0.6]])
    found = closest_mix(drills, pd.Series([0.7, 0.3]))
    assert found.tolist() == pytest.approx([0.375, 0.375, 0.25], abs=1e-4)


def test_the_best_two_drills_are_those_of_a_full_search():
    drills, target = random_profiles(2, 7)
    found = closest_mix(drills, target, most_drills=2)
    rows, goal = drills.to_numpy(), target.to_numpy()
    best = min(
        np.linalg.norm(w * first + (1 - w) * second - goal)
        for first, second, w in product(rows, rows, np.linspace(0, 1, 501))
    )
    assert (found > 0).sum() == 2
    distance = profile_distance(mix_profile(drills, found), target)
    assert distance == pytest.approx(best, abs=1e-4)


ROWS = pd.DataFrame({"track": 1, "time": [0, 1, 2], "drill": ["a", None, "a"]})
TWO = pd.DataFrame({"walk": [0.8, 0.4], "run": [0.2, 0.6]}, ["a", "b"])
GOAL = TWO.mean()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: time_in_state(ROWS, [0, 1]), "numbers of rows differ"),
        (lambda: time_in_state(ROWS, pd.Series([0, 1, 1], [2, 1, 0])), "indexes"),
        (lambda: time_in_state(ROWS, [0, 1, np.nan]), "whole number"),
        (lambda: time_in_state(ROWS, [0, 1, -1]), "whole number"),
        (lambda: time_in_state(ROWS[:0], []), "whole number"),
        (lambda: time_in_state(ROWS, [0, 1, 10**9]), "limit is 100"),
        (lambda: time_in_state(ROWS, [0, 1, 2], names=["a", "b"]), "3 states"),
        (lambda: time_in_state(ROWS, [0, 1, 1], "drill"), "1 in 'drill'"),
        (lambda: time_in_state(ROWS, [0, 1, 1], "player"), "no column 'player'"),
        (lambda: time_in_state(ROWS, [0, 1, 1], units=[]), "units must"),
        (lambda: time_in_state(ROWS.assign(time=0), [0, 1, 1]), "comes twice"),
        (lambda: compare_conditions(ROWS, [0, 1, 1], "track"), "only one condition"),
        (lambda: compare_conditions(ROWS, [0, 1, 1], "time"), "only one recording"),
        (lambda: compare_conditions(ROWS, [0, 1, 1], "drill"), "1 in 'drill'"),
        (lambda: closest_mix(100 * TWO, GOAL), "add up to 1"),
        (lambda: closest_mix(TWO, GOAL.rename({"run": "jog"})), "different states"),
        (lambda: closest_mix(time_in_state(ROWS, [0, 1, 1]), GOAL), "more than shares"),
        (lambda: closest_mix(TWO, GOAL, most_drills=0), "most_drills"),
        (lambda: closest_mix(*random_profiles(0, 60), 6), "sets of drills"),
        (lambda: mix_profile(TWO, {"c": 5}), "no drill 'c'"),
        (lambda: mix_profile(TWO, {"a": 0}), "above 0"),
        (lambda: mix_profile(TWO, {"a": 5, "b": -1}), "0 minutes or more"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_bars_are_the_shares_and_names_stay_text(drills):
    rows = drills.replace({"modality": {"Attack": "$x_{$"}})
    found = time_in_state(rows, rows["true_state"], "modality", names=STATE_NAMES)
    ax = plots.state_shares(found)
    ax.figure.canvas.draw()
    heights = [bar.get_height() for bar in ax.patches]
    assert heights == pytest.approx(100 * found["share"].T.to_numpy().ravel())
    tops = [line[1, 1] for line in ax.collections[0].get_segments()]
    assert tops == pytest.approx(100 * found["upper", "walk"].to_numpy())


def test_each_panel_has_its_own_players_session(matches):
    rows = matches[matches["track"].isin([1, 2, 8])]  # P01 missed Match 2
    axes = plots.cumulative_grid(rows, rows["true_state"])
    assert axes[1, 1].get_title("left") + axes[1, 1].get_title() == "P02, Match 2"
    minutes = np.bincount(rows["true_state"][rows["track"] == 8]) / 60
    assert [line.get_ydata()[-1] for line in axes[1, 1].lines] == pytest.approx(minutes)
    assert not axes[1, 0].lines
    paths = plots.track_grid(rows, rows["true_state"], seconds=100)
    assert len(paths[0, 1].collections[0].get_segments()) == 99


def test_a_grid_takes_unlabelled_tracks_and_the_callers_axes(matches):
    rows = matches[matches["track"] < 3].drop(columns=["player", "session"])
    figure, axes = plt.subplots(1, 2, layout="constrained")
    plots.cumulative_grid(rows, rows["true_state"], ax=axes)
    figure.canvas.draw()
    assert [len(ax.lines) for ax in axes] == [5, 5]


def test_grids_refuse_what_they_cannot_draw(drills, model):
    with pytest.raises(ValueError, match="60 panels"):
        plots.track_grid(drills, drills["true_state"])
    with pytest.raises(ValueError, match="several recordings"):
        plots.cumulative_grid(drills.assign(session="All"), drills["true_state"])
    with pytest.raises(ValueError, match="two covariates"):
        plots.stationary_grid(model, {"heart_rate": [150]})


def test_each_stationary_panel_holds_one_covariate_and_moves_the_other(matches):
    model = HMM(2, covariates=["score_difference", "elapsed"]).fit(matches[:9000])
    held = {"score_difference": [0, 12], "elapsed": [0.2, 0.9]}
    axes = plots.stationary_grid(model, held)
    for row, name, other in zip(axes, held, reversed(held), strict=True):
        x, y = row[1].lines[0].get_xydata()[-1]
        assert y == pytest.approx(model.stationary({name: held[name][1], other: x})[0])


@pytest.mark.parametrize("session", ["", None])
def test_a_panel_with_no_session_is_titled_by_its_player_alone(session):
    rows = pd.DataFrame(
        {"track": 1, "time": range(4), "player": "P01", "session": session}
    )
    (panel,) = plots.cumulative_grid(rows, [0, 1, 1, 0]).flat
    assert panel.get_title(plt.rcParams["axes.titlelocation"]) == "P01"
