"""The match outcomes template on what one club has: 25 matches."""

import numpy as np
import pytest

from rugbylab.data.simulate.matches import simulate_club, simulate_matches
from rugbylab.reports.match_outcomes import match_outcomes_report

SHEET = simulate_club().filter(regex="result|home|kicks|offloads")


def page_for(table, **changes):
    settings = {"n_trees": 10, "n_permutations": 39} | changes
    return match_outcomes_report(table, "Simulated", **settings)


def test_a_planted_indicator_is_reported_with_its_direction():
    sheet = SHEET.copy()
    sheet["offloads_against"] += 20 * (sheet["result"] == "win")
    sheet = sheet.rename(columns={"result": "W/L"})
    report = page_for(sheet, columns={"result": "w/l"})
    gap = -report.tables["Wins and losses"].loc["offloads", "Wins minus losses"]
    assert report.summary[0].endswith("in losses, allowing for the venue?")
    assert report.summary[1].startswith(
        f"offloads (own minus opponent's) is {gap:.0f} lower in wins (95% interval"
    )
    assert gap == pytest.approx(20, abs=4)
    assert next(iter(report.tables)) == "Wins and losses"
    assert "25 matches and 3 indicators" in report.notes[0]


def test_a_strong_clubs_own_style_is_not_taken_for_a_key_to_winning():
    results = np.random.default_rng(0).permutation(["win"] * 20 + ["loss"] * 5)
    sheet = SHEET.assign(result=results, offloads_for=SHEET["offloads_for"] + 30)
    summary = page_for(sheet).summary
    assert summary[1].startswith("No indicator differs")
    assert "95% interval" in summary[1] and "show a true gap of" in summary[1]
    assert "commoner result gets 80%" in summary[2] and "could be luck" in summary[2]


def test_a_club_that_wins_only_at_home_is_told_why_nothing_can_be_said():
    report = page_for(SHEET.assign(result=SHEET["home"]))
    assert report.summary[0].startswith("These matches can't show")
    assert "can be worked out from" in report.notes[-1]
    assert "home side gets 100%" in report.summary[1]


def test_without_the_opponents_figures_and_with_a_draw_and_a_gap():
    sheet = SHEET.filter(regex="result|_for").assign(points=1.0, cards=0)
    sheet.loc[0, "result"], sheet.loc[3, "offloads_for"] = "D", np.nan
    report = page_for(sheet)
    notes = " ".join(report.notes)
    for part in ["23 matches", "No relative", "Drawn", "('4')", "'points'", "'cards'"]:
        assert part in notes
    assert list(report.tables["Accuracy"].index) == [
        "Isolated, full",
        "Isolated, reduced",
    ]


def test_a_league_is_tested_on_its_later_season():
    report = page_for(
        simulate_matches(60, 30), indicators=["Kicks from hand", "passes"]
    )
    assert "tested on the 30 of season 2" in " ".join(report.notes)
    assert report.summary[0].endswith("allowing for the teams and the venue?")
    assert report.summary[1].startswith("kicks_from_hand is ")
    assert "higher for winners" in report.summary[1]
    assert "Satterthwaite" in report.methods and "home wins" in report.methods


def test_too_many_permutations_are_refused_before_any_tree_grows(monkeypatch):
    monkeypatch.delattr("rugbylab.classification.forest.estimator.grow")
    with pytest.raises(ValueError, match="trees to regrow"):
        page_for(SHEET, n_permutations=10**6)


def test_too_few_permutations_to_find_anything_are_refused():
    with pytest.raises(ValueError, match="at least 19"):
        page_for(SHEET, n_permutations=5)
