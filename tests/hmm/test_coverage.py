"""Do 95% intervals cover when players and sessions repeat? A few seeded cases."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibrate_hmm import (
    START,
    STREAMS,
    coverage,
    escapes,
    false_changes,
    false_verdicts,
    match_coverage,
    share_coverage,
    squad,
    uneven_squad,
    zero_mass_coverage,
)
from rugbylab.hmm import HMM, time_in_state


@pytest.mark.parametrize("design", [(6, 1, False), (20, 2, True), (6, 3, False)])
def test_shares_are_covered_with_few_sessions_and_uneven_recordings(design):
    assert share_coverage(*design, n_squads=1000, sds=(0.2, 0.6)) >= 0.935


def test_a_predicted_match_is_covered_though_its_model_was_fitted_too():
    assert match_coverage(4, 2, n_squads=30) >= 0.87


def test_a_rare_zero_mass_is_covered_and_by_a_symmetric_interval_is_not():
    default, symmetric = zero_mass_coverage(3, n_squads=100)
    assert default >= 0.91 > symmetric


def test_the_autocorrelation_band_holds_every_lag_at_once():
    assert escapes(3, 1, n_squads=40) <= 0.12


def test_two_sessions_are_not_taken_for_all_sessions():
    assert coverage(6, 2, 1, 20, uneven_squad).loc["default"].min() >= 0.85


def test_a_covariate_with_no_effect_seldom_changes_the_stationary_shares():
    assert false_changes(4, 3, n_squads=30) <= 0.13  # 0.05 and 2 SE


def test_nor_does_it_with_five_states_and_bonferronis_correction():
    assert false_verdicts(3, n_squads=10) <= 0.2  # 0.05 and 2 SE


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


def test_default_intervals_cover_when_players_differ_and_those_by_row_do_not():
    rates = coverage(8, 6, variety=1, n_squads=30)
    assert rates.loc["default"].min() >= 0.87  # 30 squads: 0.95 less 2 SE
    assert rates.loc["rows"].max() < 0.85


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
