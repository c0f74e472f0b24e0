"""The EPV template on what one club has: one team's 25 matches."""

import re

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

from rugbylab._core.folders import NOTEBOOKS
from rugbylab._core.questions import Question
from rugbylab.data import load
from rugbylab.data.downloads import fetch
from rugbylab.data.simulate.league import simulate_league
from rugbylab.reports import page
from rugbylab.reports.epv import epv_report, prepare_plays


@pytest.fixture(autouse=True)
def unpainted(monkeypatch):
    """Make the figures, but leave painting them to the notebooks' tests."""
    monkeypatch.setattr(page.Report, "add_figure", lambda *_: plt.close("all"))


@pytest.fixture(scope="module")
def season():
    return load("league_season")


@pytest.fixture(scope="module")
def club(season):
    return season[(season["team"] == "Team A") & (season["match"] <= 150)]


@pytest.fixture(scope="module")
def values(club):
    return page_for(club).tables["Zone values"]


def page_for(table, team=None, **settings):
    plays, notes = prepare_plays(table, **settings)
    return epv_report(plays, "Simulated", notes, team=team)


def test_one_team_gets_values_and_forecasts_and_reasons_for_the_rest(club):
    sheet = club.drop(columns="team").rename(columns={"match": "Game", "x": "X"})
    report = page_for(sheet, columns={"match": "game", "team": None, "x": "x"})
    assert "80 to 100 m" in report.summary[0]
    assert list(report.tables["KL divergence"]) == ["Own matches"]
    notes = " ".join(report.notes)
    assert "25 matches, by 1 team." in notes
    assert "there is one team" in notes and "at least 3 teams" in notes


def test_a_club_that_codes_its_opponents_too(season, club):
    report = page_for(season[season["match"].isin(club["match"])], team="Team A")
    assert report.tables["KL divergence"].loc[1].notna().all()
    assert report.summary[0].startswith("In attack, Team A")
    assert "no clear liking" in report.summary[1]


def test_two_matches_get_rough_values(club):
    report = page_for(club[club["match"] <= 12])
    assert "only rough" in report.summary[0]
    assert list(report.tables["Zone values"]) == ["Points", "Plays"]


def test_a_planted_style_is_reported_and_none_is_invented(season):
    report = page_for(season[season["match"] <= 120], team=" team f")
    against_league, style, _ = report.summary
    assert re.match(r"In attack, Team F ranked [12] of 12, .* better", against_league)
    assert style.startswith("Team F got")
    assert report.tables["Maps tried on unseen matches"].index[0] == "the smooth map"
    _, teams, nothing = page_for(simulate_league(6, 10)).summary
    assert teams.startswith("No team's attack or defence")
    assert "No team showed" in nothing and "could have been missed" in nothing


def test_a_club_that_names_its_players_is_told_of_the_best():
    league = simulate_league(2, 24, skill_sd=0.25)
    ours = league[league["team"] == "Team A"]
    name, _ = page_for(ours).summary[1].split(" stood out")
    assert name in ours.groupby("player")["skill"].first().nlargest(2)


def test_scouting_without_ratings_still_leads_with_the_team(season):
    report = page_for(season[season["match"] == 1], team="Team A")
    points = season.query("match == 1 and team == 'Team A'")["reward"].sum()
    assert report.summary[0].startswith(f"Team A scored {points:.1f} points a match")


def test_the_next_score_is_not_guessed_across_a_missing_set():
    league = simulate_league(2, 3)
    report = page_for(league.assign(x=league["x"].where(league.index != 50)))
    assert "one may have scored" in " ".join(report.notes)


def test_a_thin_top_zone_does_not_hide_a_clear_gap(club):
    zone = pd.Series(np.where(club["x"] >= 50, "far", "near"), club.index)
    sets = club.groupby(["match", "possession"])
    some = (sets.ngroup() % 20 == 0) & (sets.cumcount() == 0)
    plays = club.assign(zone=zone.mask(some, "odd"))
    in_odd = some.groupby(sets.ngroup()).transform("any")
    plays.loc[in_odd, "reward"] *= 4  # the top value, with a very wide interval
    report = epv_report(plays, "Simulated", zones=None)
    assert report.tables["Zone values"]["Points"].idxmax() == "odd"
    assert report.summary[0].startswith('A play in the zone "far" led to')
    assert report.tables["All clear gaps"].index.tolist() == [("far", "near")]


def test_with_no_difference_the_page_says_what_it_could_detect(club):
    zone = np.random.default_rng(0).choice(list("abc"), len(club))
    first = epv_report(club.assign(zone=zone), "Simulated", zones=None).summary[0]
    assert first.startswith("No zone was clearly") and "could have been missed" in first


def test_percentages_and_changed_ends(club, values):
    turn = club["half"] == 2
    x, y = club["x"].mask(turn, 100 - club["x"]), club["y"].mask(turn, 68 - club["y"])
    export = club.assign(x=(x + 10) / 1.2, y=y / 0.68)
    percentages = asked(export).answers
    assert [a["percentages"] for a in percentages.values()] == [
        "try lines",
        "dead-ball lines",
    ]
    given = percentages["Percentages, between the dead-ball lines"]
    (ends,) = asked(export, **given).answers.values()
    assert page_for(export, **given, **ends).tables["Zone values"].equals(values)
    with pytest.raises(ValueError, match="need a 'half' column"):
        prepare_plays(export.drop(columns="half"), **given)


def asked(table, **settings):
    with pytest.raises(Question) as caught:
        prepare_plays(table, **settings)
    return caught.value


def test_only_percentages_that_fit_are_offered_and_one_slip_is_not_a_scale(club):
    export = club.assign(x=club["x"].clip(lower=0), y=club["y"] / 0.68)
    assert list(asked(export).answers.values()) == [{"percentages": "try lines"}]
    with pytest.raises(ValueError, match=r"row 23: 95 is off the pitch.*Correct it"):
        prepare_plays(club.assign(y=club["y"].mask(club.index == 21, 95)))


@pytest.mark.parametrize("settings", [{}, {"zones": "union-24"}, {"width": 70}])
def test_a_union_pitch_is_turned_about_its_own_width(settings):
    table = pd.DataFrame({"x": [80, 60, 40], "y": [35, 54, 69]})
    table = table.assign(match=1, half=2, team="A", possession=1, reward=0)
    plays, _ = prepare_plays(table, changes_ends=True, **settings)
    assert plays["y"].tolist() == [35, 16, 1]
    settings = {"zones": "union-24", "percentages": "try lines"}
    assert prepare_plays(table.assign(y=50), **settings)[0]["y"].eq(35).all()


def test_a_wider_pitch_than_the_layouts_is_asked_about_and_scaled(club, values):
    wide = club.assign(y=club["y"] * 70 / 68)
    (answer,) = asked(wide, zones="EPV-13").answers.values()
    assert page_for(wide, zones="EPV-13", **answer).tables["Zone values"].equals(values)


def test_letter_case_does_not_split_a_team(club):
    team = club["team"].mask(club["match"] < 30, "TEAM A ")
    plays, notes = prepare_plays(club.assign(team=team))
    assert set(plays["team"]) == {"Team A"} and "read as 'Team A'" in notes[0]


def test_every_answer_about_an_unknown_event_works():
    words = ["Carry", "CARRY", "Ruck", "carry", "TRY"]
    events = pd.DataFrame({"event": words}).assign(match=1, team="A", x=9, y=9)
    first = asked(events, kind="union events")
    assert "row 2: what is 'Carry'?" in first.question
    second = asked(events, kind="union events", **first.answers["A play"])
    totals = [
        prepare_plays(events, kind="union events", **answer)[0]["reward"].tolist()
        for answer in second.answers.values()
    ]
    ended = [[0, points, 5] for points in (0, 5, 2, 3, 3)]
    assert totals == [[0, 0, 0, 5], *ended, [0, 0, 5]]
    own = {"carry": "Play", "ruck": 1.5, "try": 4}
    plays, _ = prepare_plays(events, kind="union events", rewards=own)
    assert plays["reward"].tolist() == [0, 1.5, 4]


def test_points_repeated_on_every_play_count_once(club, values):
    totals = club.groupby(["match", "possession"])["reward"].transform("sum")
    report = page_for(club.assign(reward=totals))
    assert report.tables["Zone values"].equals(values)
    assert "counted once" in report.notes[1]


def test_a_set_that_goes_on_after_its_score_is_noticed(club):
    joined = club["possession"].mask(club["match"] == 1, 1)
    report = page_for(club.assign(possession=joined))
    assert "doubts" in report.caution and report.notes[1].startswith("Check the rew")


def test_negative_rewards_get_values_and_reasons_for_the_rest(club):
    reward = club["reward"].mask(club["ending"] == "handling error", -6)
    report = epv_report(club.assign(reward=reward), "Simulated", zones="EPV-9")
    assert "80 to 100 m" in report.summary[0]
    assert "Forecasts were skipped. Match EPV has a negative" in " ".join(report.notes)


def test_empty_cells_are_counted(club):
    sheet = club.assign(reward=club["reward"].replace(0, np.nan), y=club["y"] * 1.0)
    sheet.loc[21, "y"] = np.nan  # the last of the ten plays of the first scoring set
    plays, notes = prepare_plays(sheet)
    assert plays["reward"].sum() == club["reward"].sum() - 6
    assert "empty rewards were read as 0" in notes[0] and "1 (10 plays)" in notes[1]


def test_events_become_plays():
    events = pd.DataFrame({"team": list("AAB"), "event": ["play", "try", "try"]})
    events.attrs["notes"] = ["A title was skipped."]
    plays, notes = prepare_plays(events.assign(match=1, x=9, y=9), kind="union events")
    assert plays["reward"].tolist() == [5] and len(notes) == 2
    assert "A title" in notes[0] and "1 scores (5 points)" in notes[1]
    assert plays["conceded"].tolist() == [5]


@pytest.mark.needs_data("premiership")
def test_the_published_premiership_file_needs_only_the_first_cell(monkeypatch):
    monkeypatch.setattr(page, "display", lambda *_, **__: None)
    monkeypatch.setattr("rugbylab.lessons.form.set_up", lambda: None)
    cells = nbformat.read(NOTEBOOKS / "templates" / "epv.ipynb", as_version=4).cells
    first, *rest = (cell.source for cell in cells if cell.cell_type == "code")
    names = {}
    exec(first, names)
    names.update(FILE=fetch("premiership")[0], KIND="premiership phases", ZONES=None)
    exec("\n".join(rest), names)
    summary = names["report"].summary
    assert "5m-Goal (opp), Centre" in summary[0] and "No team showed" in summary[2]
