"""The classifiers template on what one club has: 30 players, a few matches each."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rugbylab.classification import six_classifiers
from rugbylab.classification.comparison import inputs
from rugbylab.data.downloads import fetch
from rugbylab.reports.classifiers import classifiers_report
from rugbylab.reports.sources import open_table
from rugbylab.reports.squad import prepare_squad


@pytest.fixture(autouse=True)
def two_classifiers(monkeypatch):
    """Save time. The template's notebook runs all six, and paints the figures."""
    two = {n: six_classifiers()[n] for n in ["Logistic regression", "Naive Bayes"]}
    monkeypatch.setattr(inputs, "six_classifiers", lambda _: two)
    monkeypatch.setattr("rugbylab.reports.page.column_png", lambda *_, **__: b"")


def club(effect, n_players=30):
    rng, who = np.random.default_rng(0), np.repeat(range(n_players), 4)
    figures = rng.normal(size=(n_players, 3))[who] + rng.normal(size=(len(who), 3))
    table = pd.DataFrame(figures, columns=["load", "$x_{$", "<b>"])
    return table.assign(
        load=table["load"] + effect * (who < 6),
        Player=[f"P{n:02}" for n in who],
        Level=np.where(who < 6, "senior ", "Academy"),
    )


def page_for(table, **changes):
    settings = {"player": "player", "label": "LEVEL", "classes": ["Academy", "Senior"]}
    settings["shared_matches"] = False
    return classifiers_report(table, "Simulated", **settings | changes)


def matches_found(table):
    settings = "player", "level", ["Academy", "Senior"], None, True, None, ()
    squad = prepare_squad(table, *settings)
    assert squad.X.columns.tolist() == ["load", "$x_{$", "<b>"]
    return None if squad.matches is None else squad.matches.name


def test_a_planted_effect_is_reported_and_what_is_left_out_is_named():
    table = club(effect=8).assign(venue="Home", constant=1, age=range(120))
    table.loc[3, "Level"], table.loc[4, "Player"] = "Trialist", None
    table.loc[5, "<b>"] = np.nan
    report = page_for(table, ignore="Age")
    summary, notes = " ".join(report.summary), " ".join(report.notes)
    assert (
        "Yes: Senior and Academy clearly differ in 1 of the 3 indicators: load."
        in summary
    )
    assert "They did (p = 0.00" in report.to_html() and "Ojala" in report.methods
    assert "118 rows and 3 indicators, from 24 Academy and 6 Senior" in notes
    for note in ["away: 'venue'", "empty: 'constant'", "neither class: 1", "means: 1"]:
        assert note in notes
    for words in ["mixed model", "Holm", "6 stratified folds", "3 times", "Nadeau"]:
        assert words in report.methods


def test_noise_gets_the_size_of_gap_that_is_ruled_out():
    table = club(effect=0)
    table.loc[[40, 44], "Level"] = "Senior"
    report = page_for(table)
    assert "no evidence" in report.summary[0] and "Don't judge" in report.summary[2]
    limit = report.tables["Differences"].iloc[0][["95% from", "95% to"]].abs().max()
    assert f"unlikely to be over {limit:.2f}." in report.summary[1]
    assert any("in more than one group: 2." in note for note in report.notes)


@pytest.mark.parametrize(
    ("table", "changes", "message"),
    [
        (club(0), {"classes": ["Academy", "Pro"]}, "Name two classes.*'senior '"),
        (club(0), {"indicators": ["lod"]}, r"nearest names.*'load'"),
        (club(0, n_players=9), {}, "'Academy' has 3 different 'Player'"),
        (club(0).assign(runs=["DNP"] + [1] * 119), {}, "'runs', row 2: 'DNP'"),
        (
            club(0).assign(squad=[1] * 24 + [2] * 95 + [None]),
            {},
            "'squad' matches the label",
        ),
    ],
)
def test_mistakes_are_named(table, changes, message):
    with pytest.raises(ValueError, match=message):
        page_for(table, **changes)


@pytest.mark.needs_data("world-cup")
def test_one_real_match_file_as_published():
    table = open_table(fetch("world-cup")[0])
    report = page_for(table, label="team", classes=["Samoa", "Australia"])
    assert "36 rows" in report.notes[0]
    assert any("every indicator is 0 or empty: 2" in note for note in report.notes)


def test_the_page_opens_with_the_gap_in_its_own_units():
    table = club(effect=-8)
    report = page_for(table, indicators=["load"])
    means = table.groupby("Player")["load"].mean()
    low, high = stats.ttest_ind(means[6:], means[:6]).confidence_interval()
    assert report.summary[1] == (
        f"The clearest gap is in load: {(low + high) / 2:.1f} lower for Senior than "
        f"for Academy, whose average is {means[6:].mean():.1f}. The true gap is "
        f"probably {low:.1f} to {high:.1f}."
    )
    assert "a good guide" in report.summary[2]
    assert {"Differences", "Models", "Indicators"} < set(report.tables)


def test_too_many_rows_are_refused_before_any_slow_work(monkeypatch):
    figures = np.random.default_rng(0).normal(size=(20_001, 157))
    table = pd.DataFrame(figures).add_prefix("x")
    table = table.assign(player=table.index // 5, level=table.index // 5 % 2)
    monkeypatch.delattr("rugbylab.classification.comparison.dealing.assign_folds")
    with pytest.raises(ValueError, match="20,001 rows"):
        page_for(table, classes=[0, 1])


def test_matches_are_held_out_when_named():
    table = club(effect=8).assign(Round=np.arange(120) % 6)
    table["Round"] = table["Round"].mask(table.index == 7)
    report = page_for(table, match="round")
    assert "by Player and Round" in report.methods
    assert "119 rows and 3 indicators" in report.notes[0]
    assert "Rows left out for an empty 'Round': 1." in report.notes
    assert report.summary[0].startswith("Yes") and "Ojala" not in report.methods
    with pytest.raises(ValueError, match="4 different 'Round'"):
        page_for(table.assign(Round=np.arange(120) % 4), match="round")


ROW = np.arange(120)
DAYS = pd.Timestamp("2024-03-01") + pd.to_timedelta(ROW, "D")


@pytest.mark.parametrize(
    ("columns", "found"),
    [
        ({"Match ID": ROW % 6}, "Match ID"),
        (
            {"Opponent": [f"Team {n % 6}" for n in ROW], "Round no.": ROW % 2},
            "Opponent",
        ),
        ({"game": ROW % 6, "When": DAYS[ROW % 7] + pd.to_timedelta(ROW, "s")}, "When"),
        ({"Uploaded": DAYS[ROW % 7], "Match": ROW % 6}, "Match"),
        ({"Session": ROW % 12, "Opponent": ROW % 6}, "Opponent"),  # halves
        ({"born": DAYS[ROW // 4], "week": ROW % 6}, "week"),
        ({"joined": DAYS[ROW // 4 % 5]}, None),  # shared, but fixed for each player
        ({"round": ROW % 4}, None),  # too few to hold out
        ({"match": ROW}, None),  # shared by nobody
        ({"date": DAYS[ROW % 6].where(ROW % 5 == 0)}, None),  # mostly empty
    ],
)
def test_the_match_column_is_found_and_is_never_an_indicator(columns, found):
    assert matches_found(club(effect=0).assign(**columns)) == found


def test_by_default_what_only_the_matches_explain_is_not_called_a_difference():
    rng, (who, week) = np.random.default_rng(0), np.divmod(np.arange(150), 5)
    conditions = 2 * rng.normal(size=(10, 12))[week + 5 * (who % 2)]
    table = pd.DataFrame(conditions + rng.normal(size=(150, 12))).add_prefix("x")
    table = table.assign(player=who, level=who % 2)
    settings = {"player": "player", "label": "level", "classes": [0, 1]}
    unknown = classifiers_report(table, "Simulated", **settings)
    assert unknown.tables["Models"]["95% from"].max() > 60  # the trap is there
    assert "We can't yet say" in unknown.summary[0]
    assert "MATCH" in unknown.notes[-1]
    known = classifiers_report(table.assign(Round=week), "Simulated", **settings)
    assert "no evidence" in known.summary[0] and "Ojala" not in known.methods
    assert "The column 'Round' was taken to name the match." in known.notes


def test_row_numbers_and_ids_give_no_evidence():
    table = open_table(Path(__file__).parents[1] / "club_files" / "row_numbers.csv")
    report = page_for(table, classes=None, shared_matches=True)
    assert "no evidence" in report.summary[0] and "Don't judge" in report.summary[2]
    assert set(report.tables["Differences"].index) == {"carries", "tackles", "passes"}


def test_three_groups():
    table = club(effect=8, n_players=18).rename(columns={"load": "kicks_from_hand"})
    table.loc[48:, "Level"] = "Under_16"
    report = page_for(table, classes=None)
    means = table.groupby("Level")["kicks_from_hand"].mean()
    assert report.title == "What separates Academy, Under 16 and senior?"
    assert len(report.summary) == 3 and "guessing gets 33%" in report.summary[2]
    gap = f"kicks from hand: {means.max() - means.min():.1f} higher for senior than"
    assert gap in report.summary[1] and "against the rest" in report.methods
    assert report.tables["Hits and misses"].sum(axis=1).tolist() == [24, 24, 24]


def test_gaps_that_only_add_up_are_not_called_no_evidence():
    rng, level = np.random.default_rng(0), np.arange(40) % 2
    noise = pd.DataFrame(rng.normal(size=(40, 40))).add_prefix("x")
    table = noise - noise.groupby(level).transform("mean") + 0.7 * level[:, None]
    report = page_for(table.assign(player=range(40), level=level), classes=[0, 1])
    assert report.tables["Differences"]["Adjusted p"].min() > 0.05
    assert "hint at a difference" in report.summary[0]
