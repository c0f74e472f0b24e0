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
    ("effect", "verdict"), [(0.04, "points higher at"), (0, "no clear difference")]
)
def test_a_planted_effect_is_reported_and_noise_is_not(effect, verdict):
    squad = [recording(f"P0{n}", n, effect) for n in range(6)]
    report = page_for(*squad, covariates=["Heart Rate"])
    assert verdict in report.summary[1] and len(report.summary) == 3
    assert ("95% interval" if effect else "would probably") in report.summary[1]
    assert "MacKinnon" in report.methods
    assert "(jogging and faster, mostly 3.0 to 5." in report.summary[2]
    assert report.tables["Minutes by player"].sum().sum() == pytest.approx(39.9)


@pytest.mark.parametrize(
    ("leaving", "verdict"),
    [(0.3, "higher for matches than for training"), (0.1, "would probably have shown")],
)
def test_the_page_opens_with_matches_against_training(leaving, verdict):
    sessions = {"Tuesday": 0.1, "Cup": leaving}
    labels = {f"{s} {n}": (f"P{n}", s) for s in sessions for n in range(5)}
    files = [
        recording(name, seed, leaving=sessions[session])
        for seed, (name, (_, session)) in enumerate(labels.items())
    ]
    report = page_for(*files, labels=labels, matches=["CUP"], covariates=["heart_rate"])
    assert verdict in report.summary[1] and "only 2 sessions" in " ".join(report.notes)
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
    patchy = recording("P08", 8)
    patchy.loc[100:180, "heart_rate"] = np.nan
    alone = page_for(*squad, covariates=["heart_rate"])
    report = page_for(*squad, bare, patchy, covariates=["heart_rate"])
    name = "Change with heart rate (points)"
    assert np.allclose(report.tables[name], alone.tables[name], atol=0.05)
    assert "798 seconds in 'P07', 'P08'" in " ".join(report.notes)
    assert {"P07", "P08"} <= set(report.tables["Minutes by player"].index)


def test_only_what_the_model_uses_can_fail_a_recording():
    patchy = recording("patchy", 0)
    patchy.loc[100:180, ["heart_rate", "load"]] = np.nan
    with_load = page_for(patchy, recording("whole", 1))
    assert "patchy (21% of load is missing)" in " ".join(with_load.notes)
    without = page_for(patchy, recording("no load", 1).drop(columns="load"))
    assert "2 of 2 recordings" in without.notes[0]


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
    assert "lower at 172 beats a minute than at 124" in report.summary[2]
    assert list(report.tables["Minutes by player"].columns) == [
        "0 standing to walking",
        "1 high load",
        "2 walking to jogging",
        "3 jogging to running",
        "4 sprinting",
    ]


def test_the_mix_of_drills_lies_between_an_easy_and_a_hard_one():
    sessions = {"easy": 0.01, "hard": 0.5, "game": 0.12}
    files = [recording(name, 1, leaving=p) for name, p in sessions.items()]
    labels = {name: ("=1+1", name.title()) for name in sessions}
    report = page_for(*files, labels=labels, matches=["Game"])
    both = report.tables["Closest mix of drills (%)"]
    assert np.allclose(both.loc["Matches"], both.loc["Closest mix"], atol=0.01)
    assert "% Easy" in report.to_html() and "% Hard" in report.to_html()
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
    assert "different units" in notes and "seconds in 'other make'" in notes


def test_the_bundled_file_is_labelled_simulated_and_one_player_is_not_tested():
    file = example_file("transition_game.csv")
    report = gps_report(
        read_gps(file), describe_files([file]), covariates=["heart_rate"]
    )
    assert report.source.startswith("Simulated data")
    assert "Too few players" in " ".join(report.notes)
    assert list(report.tables["State parameters"]) == ["Estimate"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"labels": {"unit_8": ("P01", "Match")}}, "no recording 'unit_8'"),
        ({"labels": {"unit_7": "P01"}}, "two labels"),
        ({"covariates": ["score"]}, "no covariate 'score'. Choose from 'heart_rate'"),
        ({"labels": {"unit_7": ("P01", "Match", "3/4/25")}}, "year-month-day"),
        ({"high_speed": "fast"}, "a speed in m/s"),
        ({"high_speed": 19.8}, "high_speed=5.5"),
        ({"compare": ["Broncos"]}, "two things"),
        ({"compare": ["Broncos", "Match"]}, "no usable session 'Broncos'"),
        ({"compare": ["unit_7", "UNIT_7"]}, "both have"),
        ({"this_week": "Friday"}, "no usable session 'Friday'"),
        ({"model_file": True}, "needs a name"),
    ],
)
def test_a_mistake_in_the_first_cell_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        page_for(recording("unit_7", 0), **settings)


def test_two_states_that_tie_are_named_so_and_the_headline_goes_by_range():
    """As on two of the public football files: a wide state, then a narrow one."""
    truth = HMM.from_parameters(
        {
            "step": {"mean": [1.05, 1.1], "sd": [0.8, 0.2]},
            "angle": {"concentration": [1.5, 45]},
        },
        [[0.9, 0.1], [0.1, 0.9]],
    )
    report = page_for(truth.simulate(3000)[["track", "time", "x", "y"]])
    assert "quickest movement is in state 0 (mixed pace" in report.summary[1]
    assert "States 0 and 1 tie on average speed" in report.to_html()
