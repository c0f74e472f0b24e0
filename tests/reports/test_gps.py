"""The GPS template on what one club has: a few files, not all of them good."""

import numpy as np
import pandas as pd
import pytest

from rugbylab.data import example_file, load, read_gps
from rugbylab.hmm import HMM
from rugbylab.reports.gps import describe_files, gps_report

STATES = {
    "step": {"mean": [0.6, 4.0], "sd": [0.3, 0.8]},
    "angle": {"concentration": [1, 30]},
    "load": {"mean": [0.05, 0.4], "sd": [0.03, 0.1]},
}


def recording(name, seed, effect=0.0, leaving=0.1):
    """Fixes at 1 Hz from a planted model, in which heart rate has this effect."""
    truth = HMM.from_parameters(
        STATES,
        [[1 - leaving, leaving], [0.2, 0.8]],
        effects={"heart_rate": [[0, effect], [-effect, 0]]},
        typical={"heart_rate": 140},
    )
    time = np.arange(400.0)
    rate = 140 + 30 * np.sin(time / 40)
    rows = pd.DataFrame({"track": name, "time": time, "heart_rate": rate})
    moves = truth.simulate(rows, random_state=seed)
    return moves[[*rows, "x", "y"]].assign(
        load=moves["load"].cumsum().shift(fill_value=0)
    )


def page_for(*recordings, **settings):
    return gps_report(
        pd.concat(recordings, ignore_index=True), "Simulated", n_states=2, **settings
    )


@pytest.mark.parametrize(
    ("effect", "verdict"), [(0.04, "there is evidence"), (0, "There is no evidence")]
)
def test_a_planted_effect_is_reported_and_noise_is_not(effect, verdict):
    squad = [recording(f"P0{n}", n, effect) for n in range(6)]
    report = page_for(*squad, covariates=["heart_rate"])
    assert verdict in report.summary[0] and "95% interval" in report.summary[0]
    assert ("could have detected" in report.summary[0]) == (effect == 0)
    assert "MacKinnon" in report.methods
    assert "running pace, mostly straight (4.0 m/s)" in report.summary[2]
    assert report.tables["Minutes by player"].sum().sum() == pytest.approx(39.9)


@pytest.mark.parametrize(
    ("leaving", "verdict"),
    [(0.3, "Yes, there is evidence"), (0.1, "could have detected")],
)
def test_the_page_opens_with_matches_against_training(leaving, verdict):
    sessions = {"Tuesday": 0.1, "Cup": leaving}
    labels = {f"{s} {n}": (f"P{n}", s) for s in sessions for n in range(5)}
    files = [
        recording(name, seed, leaving=sessions[session])
        for seed, (name, (_, session)) in enumerate(labels.items())
    ]
    report = page_for(*files, labels=labels, matches=["Cup"], covariates=["heart_rate"])
    assert verdict in report.summary[0] and "only 2 sessions" in report.summary[0]
    gaps = report.tables["Minutes by session"].diff().iloc[-1] / 5
    assert report.tables["Minutes a session"]["Difference"].tolist() == pytest.approx(
        gaps.tolist()
    )
    assert (
        "paired t-tests" in report.methods
        and "logits for each session" in report.methods
    )


def test_a_player_without_heart_rate_is_left_out_of_that_test_only():
    squad = [recording(f"P0{n}", n, effect=0.04) for n in range(6)]
    bare = recording("P07", 7).drop(columns="heart_rate")
    alone = page_for(*squad, covariates=["heart_rate"])
    report = page_for(*squad, bare, covariates=["heart_rate"])
    (verdict,) = (line for line in report.summary if "there is evidence" in line)
    assert verdict in alone.summary
    assert "399 seconds without it, in 'P07'" in " ".join(report.notes)
    assert "P07" in report.tables["Minutes by player"].index


@pytest.mark.parametrize(
    ("rate", "why"), [(np.nan, "is absent from every"), (150, "never changes")]
)
def test_a_heart_rate_that_says_nothing_is_skipped(rate, why):
    flat = recording("P01", 0).assign(heart_rate=rate)
    report = page_for(flat, covariates=["heart_rate"])
    assert f"heart rate was skipped, because it {why}" in " ".join(report.notes)


def test_the_squads_planted_heart_rate_effect_and_contact_are_both_reported():
    drills = load("squad_drills")
    so_far = drills.groupby("track")["load"].cumsum() - drills["load"]
    kept = ["track", "time", "x", "y", "heart_rate", "player", "session"]
    report = gps_report(
        drills[kept].assign(load=so_far),
        "Simulated",
        n_states=5,
        covariates=["heart_rate"],
    )
    assert "there is evidence" in " ".join(report.summary)
    names = ["0 shuffling", "1 high load", "2 jogging", "3 running", "4 sprinting"]
    assert list(report.tables["Minutes by player"].columns) == names


def test_the_mix_of_drills_lies_between_an_easy_and_a_hard_one():
    sessions = {"easy": 0.01, "hard": 0.5, "game": 0.12}
    files = [recording(name, 1, leaving=p) for name, p in sessions.items()]
    labels = {name: ("=1+1", name.title()) for name in sessions}
    report = page_for(*files, labels=labels, matches=["Game"])
    both = report.tables["Closest mix of drills (%)"]
    assert np.allclose(both.loc["Matches"], both.loc["Closest mix"], atol=0.01)
    assert any("% Easy" in line and "% Hard" in line for line in report.summary)
    assert list(report.tables["Minutes by player"].index) == ["=1+1"]


def test_what_is_left_out_is_named():
    still = recording("in the bag", 0).assign(x=0.0, y=0.0)
    other_make = (
        recording("other make", 1).eval("load = load * 30").drop(columns="heart_rate")
    )
    report = page_for(
        recording("good", 2), still, other_make, covariates=["heart_rate"]
    )
    notes = " ".join(report.notes)
    assert "2 of 3 recordings" in notes and "in the bag (the unit never moved)" in notes
    assert "different units" in notes and "without it, in 'other make'" in notes


def test_the_bundled_file_is_labelled_simulated_and_one_player_is_not_tested():
    file = example_file("transition_game.csv")
    report = gps_report(
        read_gps(file), describe_files([file]), covariates=["heart_rate"]
    )
    assert report.source.startswith("Simulated data")
    assert "Too few players" in " ".join(report.summary)
    assert list(report.tables["State parameters"]) == ["estimate"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"labels": {"unit_8": ("P01", "Match")}}, "no recording 'unit_8'"),
        ({"labels": {"unit_7": "P01"}}, "two labels"),
        ({"covariates": ["score"]}, "no covariate 'score'. Choose from 'heart_rate'"),
    ],
)
def test_a_mistake_in_the_first_cell_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        page_for(recording("unit_7", 0), **settings)
