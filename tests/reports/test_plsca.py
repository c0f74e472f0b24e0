"""The PLSCA template on what one club has: 30 players, week by week."""

import numpy as np
import pytest

from rugbylab.data.simulate.training import simulate_training
from rugbylab.reports.plsca import plsca_report


def page_for(table, **changes):
    settings = {
        "player": "Player",
        "loads": ["distance", "SPRINT", "effort"],
        "outcomes": ["End fitness"],
        "baseline": "start_fitness",
    }
    return plsca_report(table, "Simulated", **settings | changes)


def test_a_planted_effect_is_reported():
    report = page_for(simulate_training(30, 6, effect=0.8))
    assert "more sprint went with higher end_fitness" in " ".join(report.summary)
    assert report.tables["Improvement"].index[0] == "sprint"
    assert "30 players" in report.notes[0] and "180 rows" in report.notes[0]


def test_noise_is_reported_as_no_evidence():
    summary = page_for(simulate_training(30, 6)).summary
    assert all("no evidence" in line for line in summary[:3])


def test_being_fit_is_not_reported_as_improving():
    squads = [simulate_training(30, head_start=0.9, random_state=s) for s in range(12)]
    summaries = [page_for(squad).summary for squad in squads]
    assert all("there is evidence" in summary[0] for summary in summaries)
    # A 5% test gives more than two false alarms in twelve only 2% of the time.
    assert sum("no evidence" not in summary[2] for summary in summaries) <= 2


def test_what_is_left_out_is_named():
    table = simulate_training(30).assign(effort=7.0)
    table.loc[3, "sprint"] = np.nan
    notes = " ".join(page_for(table, baseline=None).notes)
    assert "29 players" in notes and "row 5" in notes and "'effort'" in notes


def test_a_misspelt_column_gets_the_nearest_names():
    with pytest.raises(ValueError, match=r"nearest names.*'sprint'"):
        page_for(simulate_training(30), loads=["sprnt"])
