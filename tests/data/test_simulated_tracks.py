"""The simulated drills and matches are what their cards say."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from rugbylab.data import (
    example_file,
    gps_quality,
    load,
    movement,
    planted_transitions,
    read_gps,
    simulate_drill_tracks,
    simulate_match_tracks,
)
from rugbylab.data.simulate.tracks import DRILL_STATES, MATCH_STATES
from rugbylab.data.simulate.tracks_raw import raw_export


@pytest.fixture(scope="module")
def matches():
    return simulate_match_tracks(20, 9, seconds=1000, variety=0)


def test_the_bundled_tables_are_what_the_simulator_gives():
    pd.testing.assert_frame_equal(
        load("squad_drills"), simulate_drill_tracks(seconds=210)
    )
    pd.testing.assert_frame_equal(
        load("squad_matches"), simulate_match_tracks(seconds=1500)
    )


def test_the_raw_file_is_what_the_simulator_gives():
    made = raw_export(simulate_drill_tracks(1, ["Transition game"]))
    bundled = example_file("transition_game.csv").read_text(encoding="utf-8")
    assert made.splitlines()[:9] == bundled.splitlines()[:9]
    tables = [pd.read_csv(io.StringIO(text), skiprows=8) for text in (made, bundled)]
    pd.testing.assert_frame_equal(*tables, rtol=0, atol=2e-7)


def test_reading_the_raw_file_gives_back_the_track_without_its_faults():
    fixes = read_gps(example_file("transition_game.csv"))
    found = movement(fixes).set_index("time")
    truth = simulate_drill_tracks(1, ["Transition game"]).loc[found.index]
    for name, error in {"step": 0.2, "load": 0.05, "heart_rate": 0}.items():
        assert (found[name] - truth[name]).abs().max() <= error
    lost = [*range(62, 68), 131, 132, 133, 330]
    assert found["step"][lost].isna().all() and found["step"].isna().sum() < 16
    assert found["track"].nunique() == 2 and gps_quality(fixes)["usable"].all()


@settings(max_examples=10)
@given(seed=st.integers(0, 10**6), variety=st.floats(0, 3))
def test_tracks_stay_on_the_pitch_and_agree_with_their_steps(seed, variety):
    table = simulate_drill_tracks(
        4, ["Speed intervals"], seconds=150, variety=variety, random_state=seed
    )
    assert table["x"].between(0, 100).all() and table["y"].between(0, 68).all()
    for _, track in table.groupby("track"):
        moves = np.diff(track["x"] + 1j * track["y"])
        assert np.abs(moves) == pytest.approx(track["step"][:-1], abs=0.15)
        long = (np.abs(moves[1:]) > 2) & (np.abs(moves[:-1]) > 2)
        turns = np.angle(moves[1:] * moves[:-1].conj())
        error = np.cos(turns - track["angle"][1:-1])[long].dropna()
        assert (error > 0.99).all()


def test_each_state_has_its_planted_distributions(matches):
    drills = simulate_drill_tracks(100, ["Broncos", "Pole game"], variety=0)
    for table, planted in [(matches, MATCH_STATES), (drills, DRILL_STATES)]:
        for state, rows in table.groupby("true_state"):
            kappa = stats.vonmises.fit(rows["angle"].dropna(), floc=0, fscale=1)[0]
            step, effort = (
                rows[name].agg(["mean", "std"]) for name in ("step", "load")
            )
            found = [*step, kappa, *effort]
            assert found == pytest.approx(planted.iloc[state].tolist(), rel=0.06)
        assert table["angle"].isna().mean() < 0.03


def test_transitions_follow_the_planted_matrix_of_the_second_entered(matches):
    moves = matches.assign(before=matches.groupby("track")["true_state"].shift())
    moves = moves.dropna(subset="before").round({"elapsed": 1})
    # Early and late are checked apart, so that a missing effect of time would show.
    for _, half in moves.groupby(moves["elapsed"] > 0.5):
        expected = np.zeros((5, 5))
        for (score, elapsed), rows in half.groupby(["score_difference", "elapsed"]):
            matrix = planted_transitions(
                "Match", score_difference=score, elapsed=elapsed
            )
            leaving = np.bincount(rows["before"].astype(int), minlength=5)
            expected += leaving[:, None] * matrix.to_numpy()
        seen = pd.crosstab(half["before"], half["true_state"]).to_numpy()
        assert stats.chisquare(seen, expected, ddof=4, axis=None).pvalue > 0.001


def test_a_player_keeps_his_pace_from_drills_to_matches():
    tables = (
        simulate_drill_tracks(12, seconds=400),
        simulate_match_tracks(12, 4, seconds=1000),
    )
    jogs = [t[t["true_state"] == 2].groupby("player")["step"].mean() for t in tables]
    assert jogs[0].corr(jogs[1]) > 0.8


def test_drills_have_the_papers_lengths():
    lengths = simulate_drill_tracks(1).groupby("session", sort=False).size()
    assert lengths.tolist() == [516, 598, 332, 242, 504, 544, 269, 268, 506, 445]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: simulate_drill_tracks(drills=["Yoga"]), "Broncos"),
        (lambda: simulate_drill_tracks(drills="Broncos"), "must be a list"),
        (lambda: simulate_drill_tracks(0), "n_players"),
        (lambda: simulate_match_tracks(seconds=1), "seconds"),
        (lambda: simulate_match_tracks(variety=-1), "variety"),
        (lambda: simulate_match_tracks(1000, 1000), "limit is 20,000,000"),
    ],
)
def test_bad_settings_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
