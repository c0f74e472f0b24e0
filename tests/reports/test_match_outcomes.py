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
    report = page_for(sheet)
    gap = -report.tables["Wins and losses"].loc["offloads", "Wins minus losses"]
    assert report.summary[0].startswith(
        f"On offloads against the opponent's, you were {gap:.1f} lower in wins than in "
    )
    assert "allowing for the venue" in report.methods
    assert gap == pytest.approx(20, abs=4)
    assert next(iter(report.tables)) == "Wins and losses"
    assert "25 matches and 3 indicators" in report.notes[0]


def test_a_strong_clubs_own_style_is_not_taken_for_a_key_to_winning():
    results = np.random.default_rng(0).permutation(["win"] * 20 + ["loss"] * 5)
    sheet = SHEET.assign(result=results, offloads_for=SHEET["offloads_for"] + 30)
    report = page_for(sheet)
    assert report.summary[0] == "No one indicator clearly separates wins from losses."
    assert "anything from" in report.summary[1] and "could be luck" in report.summary[1]
    assert "commoner result gets 80%" in report.to_html()


def test_a_yes_or_no_is_said_as_shares():
    won = SHEET["result"] == "win"
    played = won ^ (SHEET.index % 12 == 0)
    report = page_for(SHEET.assign(first_choice_ten=np.where(played, "Yes", "no")))
    home, away = (won[SHEET["home"] == venue].mean() for venue in (1, 0))
    assert report.summary[0] == (
        f"You won {won[played].mean():.0%} of matches with first choice ten, and "
        f"{won[~played].mean():.0%} without."
    )
    assert f"{home:.0%} of decided matches at home, and {away:.0%}" in report.summary[2]
    assert "first_choice_ten" not in report.tables["Wins and losses"].index


def test_a_club_that_wins_only_at_home_is_told_why_nothing_can_be_said():
    report = page_for(SHEET.assign(result=SHEET["home"]))
    assert report.summary[0].startswith("These matches can't show")
    assert "can be worked out from" in report.notes[-1]
    assert "100% of decided matches at home, and 0% away" in report.summary[1]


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
    assert "allowing for the teams and the venue" in report.methods
    assert report.summary[0].startswith("On kicks from hand, winners were ")
    assert "higher than the teams that they beat" in report.summary[0]
    assert "Satterthwaite" in report.methods and "home wins" in report.methods


def test_too_many_permutations_are_refused_before_any_tree_grows(monkeypatch):
    monkeypatch.delattr("rugbylab.classification.forest.estimator.grow")
    with pytest.raises(ValueError, match="trees to regrow"):
        page_for(SHEET, n_permutations=10**6)


def test_too_few_permutations_to_find_anything_are_refused():
    with pytest.raises(ValueError, match="at least 19"):
        page_for(SHEET, n_permutations=5)
