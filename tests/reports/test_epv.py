"""The EPV template on what one club has: one team's 25 matches."""

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

from rugbylab._core.folders import NOTEBOOKS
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
    assert "no evidence that Team A" in report.summary[2]


def test_two_matches_get_rough_values(club):
    report = page_for(club[club["match"] <= 12])
    assert "only rough" in report.summary[0]
    assert list(report.tables) == ["Zone values"]


def test_a_planted_style_is_reported_and_none_is_invented(season):
    found = page_for(season[season["match"] <= 120], team="Team F").summary[2]
    assert found.startswith("Team F got") and "95% interval" in found
    nothing = page_for(simulate_league(6, 10)).summary[2]
    assert "no evidence that any team" in nothing and "been detected" in nothing


def test_a_thin_top_zone_does_not_hide_a_clear_gap(club):
    zone = pd.Series(np.where(club["x"] >= 50, "far", "near"), club.index)
    sets = club.groupby(["match", "possession"])
    some = (sets.ngroup() % 20 == 0) & (sets.cumcount() == 0)
    plays = club.assign(zone=zone.mask(some, "odd"))
    in_odd = some.groupby(sets.ngroup()).transform("any")
    plays.loc[in_odd, "reward"] *= 4  # the top value, with a very wide interval
    report = epv_report(plays, "Simulated", zones=None)
    assert report.tables["Zone values"]["Points"].idxmax() == "odd"
    assert "Yes" in report.summary[0] and "surest gap" in report.summary[1]
    assert report.tables["All clear gaps"].index.tolist() == [("far", "near")]


def test_with_no_difference_the_page_gives_an_interval_and_what_it_could_detect(club):
    zone = np.random.default_rng(0).choice(list("abc"), len(club))
    first, second, *_ = epv_report(
        club.assign(zone=zone), "Simulated", zones=None
    ).summary
    assert "no evidence" in first and "95% interval" in first
    assert "widest gap" in second and "could have detected" in second


def test_percentages_and_changed_ends(club, values):
    turn = club["half"] == 2
    x, y = club["x"].mask(turn, 100 - club["x"]), club["y"].mask(turn, 68 - club["y"])
    export = club.assign(x=(x + 10) / 1.2, y=y / 0.68)
    report = page_for(export, percentages="dead-ball lines", changes_ends=True)
    assert report.tables["Zone values"].equals(values)
    with pytest.raises(ValueError, match="off the pitch"):
        page_for(export, changes_ends=True)
    with pytest.raises(ValueError, match="CHANGES_ENDS"):
        page_for(club.assign(x=x.clip(upper=100), y=y))


def test_points_repeated_on_every_play_count_once(club, values):
    totals = club.groupby(["match", "possession"])["reward"].transform("sum")
    report = page_for(club.assign(reward=totals))
    assert report.tables["Zone values"].equals(values)
    assert "counted once" in report.notes[1]


def test_a_set_that_goes_on_after_its_score_is_noticed(club):
    joined = club["possession"].mask(club["match"] == 1, 1)
    assert (
        page_for(club.assign(possession=joined)).summary[0].startswith("Check the rew")
    )


def test_negative_rewards_get_values_and_reasons_for_the_rest(club):
    reward = club["reward"].mask(club["ending"] == "handling error", -6)
    report = epv_report(club.assign(reward=reward), "Simulated", zones="EPV-9")
    assert "Yes" in report.summary[0]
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


@pytest.mark.needs_data("premiership")
def test_the_published_premiership_file_needs_only_the_first_cell(monkeypatch):
    monkeypatch.setattr(page, "display", lambda *_, **__: None)
    monkeypatch.setattr("rugbylab.lessons.set_up", lambda: None)
    cells = nbformat.read(NOTEBOOKS / "templates" / "epv.ipynb", as_version=4).cells
    first, *rest = (cell.source for cell in cells if cell.cell_type == "code")
    names = {}
    exec(first, names)
    names.update(FILE=fetch("premiership")[0], KIND="premiership phases", ZONES=None)
    exec("\n".join(rest), names)
    summary = names["report"].summary
    assert "5m-Goal (opp), Centre" in summary[0] and "no evidence" in summary[2]
