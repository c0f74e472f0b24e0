"""Sheets as another club might keep them, through the templates. All are simulated."""

import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

from rugbylab._core.questions import Question
from rugbylab.classification import prepare_matches
from rugbylab.data import column_roles, read_gps, read_table, simulate_league
from rugbylab.data.roles import player_names
from rugbylab.reports.slips import without_slips
from rugbylab.reports.templates.analysis import Analysis
from rugbylab.reports.templates.mistakes import Mistake


@pytest.fixture(autouse=True)
def in_an_empty_folder_without_pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rugbylab.reports.page.column_png", lambda *_, **__: b"")


def page(name, table, *questions, **cell):
    """Give the first answer to each question, and return the page."""
    table.to_csv("club.csv", index=False)
    analysis = Analysis(name, {"FILE": "club.csv"} | cell)
    for words in questions:
        with pytest.raises(Mistake, match=words) as asked:
            analysis.report()
        analysis.change(next(iter(asked.value.answers.values())))
    return analysis.report()


def season(n=22):
    rng = np.random.default_rng(0)
    won, margin, low = np.arange(n) % 3 > 0, *rng.integers(1, 25, (2, n))
    return pd.DataFrame(
        {
            "Gm": range(1, n + 1),
            "Res": np.where(won, "W", "L"),
            "F": low + won * margin,
            "A": low + ~won * margin,
            "Kicks": rng.poisson(20, n),
        }
    )


def squad(n=16):
    rng = np.random.default_rng(1)
    pre = rng.normal(310, 15, n).round()
    return pd.DataFrame(
        {
            "Name": [f"P{k}" for k in range(n)],
            "HSR": rng.integers(2000, 7000, n),
            "Bronco pre": pre,
            "Bronco post": pre + rng.integers(-12, 5, n),
        }
    )


def test_missed_tests_typed_as_zeros_make_no_link():
    rng = np.random.default_rng(2)
    table = pd.DataFrame(rng.normal([900, 38], [150, 3], (96, 2)), None, ["HSR", "CMJ"])
    table.loc[[5, 20, 43, 70]] = 0
    table = table.assign(Name=[f"P{n % 12}" for n in range(96)])
    cell = {"PLAYER": "Name", "LOADS": ["HSR"], "OUTCOMES": ["CMJ"]}
    assert "didn't clearly" in page("plsca", table, "0 in row 7", **cell).summary[0]
    kept = page("plsca", table, SLIPS="keep", **cell)
    assert "higher" in kept.summary[0] and "were kept" in " ".join(kept.notes)


@pytest.mark.parametrize("seed", range(10))
def test_a_misplaced_decimal_point_is_found_and_skewed_figures_are_not(seed):
    rng = np.random.default_rng(seed)
    columns = {
        "jump": rng.normal(38, 4, 200),
        "creatine kinase": rng.lognormal(6, 0.7, 200),
        "soreness": rng.binomial(10, 0.4, 200),
        "sprints": rng.poisson(0.7, 200),
        "change": rng.normal(0, 1, 200),
    }
    table, tests = pd.DataFrame(columns), list(columns)
    assert without_slips(table, tests, None, []) is table
    table.loc[[3, 9], "jump"] *= [10, 0.1]
    is_out = without_slips(table, tests, "leave out", []).isna()
    assert np.argwhere(is_out).tolist() == [[3, 0], [9, 0]]


@pytest.mark.parametrize("is_percentage", [False, True])
def test_the_change_in_a_test_is_not_a_load(is_percentage):
    table = squad()
    change = table["Bronco pre"] - table["Bronco post"]
    table["Gain"] = (
        (100 * change / table["Bronco pre"]).round(1) if is_percentage else change
    )
    assert "HSR" in page("plsca", table, "'Gain' is the change").summary[0]


def test_a_target_row_is_asked_about_and_a_player_called_best_is_not():
    table = squad()
    table.loc[4, "Name"] = "Best"
    table.to_csv("a.csv", index=False)
    assert len(read_table("a.csv")) == 16
    table.loc[16] = "Squad target", 8000, 280, 270
    table.to_csv("a.csv", index=False)
    with pytest.raises(Question, match=r"Row 18 \(Squad target\)"):
        read_table("a.csv", keep=["Best"])
    with pytest.warns(UserWarning, match="row 18"):
        assert len(read_table("a.csv", keep=["Best"], leave_out=["Squad target"])) == 16


def test_brothers_and_namesakes_stay_apart():
    names = {"Forename": ["Sam", "Sam", "Tom"], "Surname": ["Hill", "Reed", "Hill"]}
    for column in names:
        joined = player_names(pd.DataFrame(names), column, [])
        assert joined.tolist() == ["Sam Hill", "Sam Reed", "Tom Hill"]


def test_labels_that_are_numbers_are_not_indicators():
    table = squad(7)
    for step, name in enumerate(["#", "GPS unit", "Device", "YOB"], 2):
        table[name] = 3 + step * table.index
    roles = column_roles(table.assign(Gm=table.index + 1))["role"]
    assert roles.index[roles == "indicator"].tolist() == list(squad())[1:]


def test_a_result_may_have_the_score_beside_it():
    table = season()
    scores = table.pop("F").astype(str) + "-" + table.pop("A").astype(str)
    matches = prepare_matches(table.assign(Res=table["Res"] + " " + scores))
    assert (matches.labels["result"] == "win").tolist() == (
        table["Res"] == "W"
    ).tolist()


def test_tries_under_any_heading_are_asked_about():
    table = season()
    with pytest.raises(Question, match="in step with 'T'"):
        prepare_matches(table.assign(T=table["F"] // 7), ignore=["F", "A"])


def test_fixtures_to_come_are_left_out_and_do_not_hide_the_score():
    table = season().astype(object)
    table.loc[9:, "Res":] = None
    table.loc[10, "Res"] = "P-P"
    with pytest.raises(Question, match="'F' minus 'A'"):
        prepare_matches(table)
    matches = prepare_matches(table, ignore=["F", "A"])
    assert len(matches.labels) == 9 and "no figures: 13" in " ".join(matches.notes_)
    table.loc[10, "Kicks"] = 21
    with pytest.raises(ValueError, match="Column 'Res', row 12: 'P-P'"):
        prepare_matches(table, ignore=["F", "A"])


def test_one_matchs_events_reach_a_page_by_answers_alone():
    plays = simulate_league(n_teams=4, n_rounds=6).query("match == 1")
    action = np.where(plays["reward"] >= 4, "Try", "Play")
    table = plays[["team", "x", "y"]].assign(Action=action)
    report = page("epv", table, "'Action' names events", "names the match")
    assert "in 1 match," in report.notes[0]


def test_an_indicator_that_was_seldom_recorded_does_not_cost_the_matches():
    table = season().drop(columns=["F", "A"])
    table["Rucks"] = (70 + table["Kicks"] % 7).where(table.index % 4 > 0)
    with pytest.raises(Question, match="'Rucks' has no figure in 6 of 22") as asked:
        prepare_matches(table)
    answers = asked.value.answers.values()
    assert [len(prepare_matches(table, **a).labels) for a in answers] == [22, 16]


def test_a_lead_over_the_opponent_is_never_told_as_our_own_figure():
    table, rng = season().drop(columns=["F", "A"]), np.random.default_rng(3)
    won = table["Res"] == "W"
    for name in ["Kicks", "Rucks", "Passes", "Errors"]:
        table[name] = rng.poisson(20, 22)
        table[f"Opp {name}"] = rng.poisson(10 + 30 * won)
    also = page("match_outcomes", table, TREES=5, PERMUTATIONS=19).summary[2]
    assert "also" in also and also.count("against the opponent's") == 2


def test_a_bronco_that_excel_took_for_hours_is_read_in_minutes():
    book, times = openpyxl.Workbook(), [datetime.time(5, 12), datetime.time(4, 58)]
    book.active.append(["Name", "Bronco", "Sleep"])
    for name, time in zip("AB", times, strict=True):
        book.active.append([name, time, time])
    book.save("a.xlsx")
    table = read_table("a.xlsx")
    assert table["Bronco"].tolist() == [312, 298] == (table["Sleep"] / 60).tolist()


def test_a_load_that_is_new_or_renamed_is_named_on_the_page():
    table = squad().assign(Accels=np.arange(16) % 5 * 9)
    cell = {"PLAYER": "Name", "LOADS": ["HSR"], "OUTCOMES": ["Bronco post"]}
    notes = page("plsca", table, BASELINE="Bronco pre", **cell).notes
    assert notes[-1] == "Not used, for having no role: 'Accels'."


def test_a_watch_that_records_every_few_seconds_is_named():
    rng = np.random.default_rng(4)
    north, east = rng.normal(0, 5e-5, (2, 300)).cumsum(axis=1)
    fixes = {"time": 4 * np.arange(300), "lat": 53.8 + north, "lon": -1.5 + east}
    pd.DataFrame(fixes).to_csv("watch.csv", index=False)
    notes = Analysis("gps", {"FILES": "watch.csv", "N_STATES": 2}).report().notes
    assert any("short sprints are missed" in note for note in notes)


def walk(n=600):
    rng = np.random.default_rng(5)
    heading, step = rng.normal(0, 0.3, n).cumsum(), rng.gamma(3, 0.5e-5, n)
    north, east = np.cumsum(step * [np.sin(heading), np.cos(heading)], axis=1)
    return pd.DataFrame({"time": range(n), "lat": 53.8 + north, "lon": -1.5 + east})


def test_positions_that_were_rounded_to_ten_metres_are_refused():
    walk().round(5).to_csv("fine.csv", index=False)
    walk().round(4).to_csv("coarse.csv", index=False)
    assert len(read_gps("fine.csv")) == 600
    with pytest.raises(ValueError, match="four decimals"):
        read_gps("coarse.csv")


def test_a_second_download_is_not_a_second_player():
    for name in ["Tom Reed.csv", "Tom Reed (1).csv"]:
        walk().to_csv(name, index=False)
    report = Analysis("gps", {"FILES": "*.csv", "N_STATES": 2}).report()
    assert list(report.tables["Running by player"].index) == ["Tom Reed"]


@pytest.mark.parametrize(
    "change", ["x = x / 100\ny = y / 68", "x = x - 50\ny = y - 34"]
)
def test_fractions_of_the_pitch_and_metres_from_the_centre_are_refused(change):
    plays = simulate_league(n_teams=4, n_rounds=6).eval(change)
    with pytest.raises(Mistake, match="Give x in metres"):
        page("epv", plays)


def test_a_column_of_other_words_is_not_taken_for_the_result():
    table = season().drop(columns="Res").assign(Vs=[f"Club {n}" for n in range(22)])
    with pytest.raises(ValueError, match="Add one that says win, loss or draw"):
        prepare_matches(table.assign(Weather=["Wet", "Dry"] * 11))
