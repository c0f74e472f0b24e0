"""Posts or corner, against geometry, scikit-learn, brute force and planted truths."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from rugbylab import epv
from rugbylab.data import load, replay_penalty, simulate_kicks, simulate_union

PHASES, KICKS = simulate_union(40), simulate_kicks(2000, 40)
MODEL = epv.PenaltyChoice().fit(PHASES, KICKS)


def at(x, y):
    return pd.DataFrame({"x": [x], "y": [y]})


@given(st.floats(0, 99), st.floats(0, 70))
def test_the_opening_obeys_the_cosine_rule(x, y):
    a, b = np.hypot(100 - x, y - 32.2), np.hypot(100 - x, y - 37.8)
    cosine = (a**2 + b**2 - 5.6**2) / (2 * a * b)
    assert epv.opening(x, y) == pytest.approx(np.degrees(np.arccos(cosine)), abs=1e-5)


def test_the_chances_are_scikit_learns():
    x, y = KICKS["x"], KICKS["y"]
    X = np.c_[epv.distance_to_posts(x, y), np.log(epv.opening(x, y))]
    theirs = LogisticRegression(C=1e12, tol=1e-9, max_iter=999).fit(X, KICKS["goal"])
    ours = MODEL.goal_chance_.predict(KICKS).to_numpy()
    assert ours == pytest.approx(theirs.predict_proba(X)[:, 1], abs=1e-3)


def test_a_kickers_skill_adds_that_many_goals():
    chance = MODEL.goal_chance_
    gain = chance.intervals(KICKS, 0.04)["chance"] - chance.predict(KICKS)
    assert gain.mean() == pytest.approx(0.04, abs=0.003)


def test_a_long_season_finds_the_replayed_truth():
    model = epv.PenaltyChoice().fit(simulate_union(1000), simulate_kicks(20_000, 1000))
    for x, y in [(52, 35), (60, 10), (85, 35)]:
        found = model.compare(at(x, y)).loc[0, ["posts", "corner"]].tolist()
        assert found == pytest.approx(replay_penalty(x, y).mean().tolist(), abs=0.2)


def test_a_miss_is_found_without_being_told_the_choices():
    plays = (
        epv.EPV(None, horizon="next_score", columns={"zone": "band"}).fit(PHASES).plays_
    )
    is_last = plays.index % 140 == 139  # of a half, so no drop-out follows
    missed = plays[(plays["choice"] == "posts") & (plays["reward"] == 0) & ~is_last]
    assert MODEL.after_miss_["n"] == len(missed)
    assert MODEL.after_miss_["value"] == pytest.approx(missed["return"].mean())


def test_the_corners_interval_is_a_jackknife_of_refits():
    def corner(phases):
        return epv.PenaltyChoice().fit(phases, KICKS).intervals(at(60, 5))["corner"]

    phases = PHASES[PHASES["match"] <= 15]
    without = [corner(phases[phases["match"] != m])["value"] for m in range(1, 16)]
    value, _, upper = corner(phases).loc[0]
    assert upper - value == pytest.approx(2.1448 * np.sqrt(14 * np.var(without)), 1e-3)


def test_a_lost_ball_is_the_opponents_lineout_at_the_same_spot():
    theirs = MODEL.lineouts_.loc["22m-10m (own)", "value"]  # its middle is 31 m
    assert MODEL.compare(at(49, 5), lost=1).loc[0, "corner"] == pytest.approx(-theirs)


@pytest.mark.parametrize(
    ("phases", "kicks", "words"),
    [
        (PHASES, KICKS.assign(goal=KICKS["goal"] + 1), "1 for a goal"),
        (PHASES, KICKS.assign(goal=1), "at least 10 goals"),
        (PHASES, KICKS.assign(x=100 - KICKS["x"]), "own half"),
        (PHASES, KICKS.assign(y=KICKS["y"] - 35), "touchlines"),
        (PHASES, KICKS.assign(x=70, y=35), "different places"),
        (PHASES, KICKS.assign(y=35, goal=KICKS["x"] > 70), "all went over"),
        (PHASES.drop(columns="source"), KICKS, "'source'"),
        (PHASES.assign(band="Middle"), KICKS, "is not one of"),
        (PHASES[PHASES["match"] <= 3], KICKS, "Add more matches"),
    ],
)
def test_bad_tables_are_refused(phases, kicks, words):
    with pytest.raises(ValueError, match=words):
        epv.PenaltyChoice().fit(phases, kicks)


@pytest.mark.parametrize("setting", [{"gain": -5}, {"skill": 5}, {"lost": 10}])
def test_settings_in_the_wrong_units_are_refused(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        MODEL.compare(at(60, 35), **setting)


@pytest.mark.needs_data("goal-kicks")
def test_the_real_kicks_have_the_files_counts():
    kicks = load("goal_kicks")
    counts = len(kicks), kicks["kicker"].nunique(), kicks["repeat"].sum()
    assert counts == (24_682, 430, 267)
    assert (kicks["kind"] == "penalty").sum() == 13_338
