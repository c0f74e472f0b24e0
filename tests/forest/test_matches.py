import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from rugbylab.classification import from_club_sheet, to_relative
from rugbylab.classification.outcomes.matches import prepare_matches
from rugbylab.data import load
from rugbylab.data.simulate.matches import (
    PENALTIES,
    PLANTED,
    simulate_club,
    simulate_matches,
)

LEAGUE, SHEET = load("matches"), load("club_matches")


def test_the_bundled_tables_are_the_simulators():
    pd.testing.assert_frame_equal(LEAGUE, simulate_matches(96, 53))
    pd.testing.assert_frame_equal(SHEET, simulate_club())
    assert LEAGUE.shape == (2 * (96 + 53), 4 + 27)


def test_the_two_teams_figures_are_consistent():
    home, away = (LEAGUE.iloc[side::2].reset_index() for side in (0, 1))
    assert home["defenders_beaten"].equals(away["missed_tackles"])
    assert (home["turnovers_won"] <= away["turnovers_conceded"]).all()
    assert (home["result"] != away["result"]).all()
    assert LEAGUE[list(PENALTIES)].sum(axis=1).equals(LEAGUE["penalties_conceded"])
    assert home["carries"].corr(away["carries"]) > 0.5  # the tempo is shared


def test_only_the_planted_indicators_move_the_margin():
    home = to_relative(simulate_matches(4000, scores=True)).iloc[::2]
    assert (home["points"] > 0).equals(home["result"] == "win")
    fit = sm.OLS(home["points"], home[[*PLANTED, "passes", "defenders_beaten"]]).fit()
    assert fit.params[list(PLANTED)].to_dict() == pytest.approx(PLANTED, rel=0.1)
    assert fit.params.iloc[-2:].abs().max() < 0.04


@given(st.integers(0, 10_000))
def test_relative_rows_sum_to_zero_in_any_order_and_with_any_index(seed):
    shuffled = LEAGUE.sample(frac=1, random_state=seed)
    relative = to_relative(shuffled.set_axis([0] * len(shuffled)))
    assert not relative.groupby("match")[list(PLANTED)].sum().any(axis=None)
    total = shuffled.groupby("match")["carries"].transform("sum")
    assert relative["carries"].tolist() == (2 * shuffled["carries"] - total).tolist()


def test_match_numbers_may_restart_and_names_may_differ():
    table = LEAGUE.assign(match=(LEAGUE["match"] - 1) % 96)
    table["result"] = table["result"].map({"win": " W", "loss": "Lost"})
    table = table.rename(columns={"match": "Fixture", "team": "TEAM"})
    before = table.copy()
    matches = prepare_matches(table, columns={"match": "fixture"})
    assert matches.groups.nunique() == 149 and table.equals(before)
    assert matches.data["relative"].equals(prepare_matches(LEAGUE).data["relative"])


def test_draws_scores_and_labels_are_left_out_and_named():
    table = simulate_matches(20, scores=True).assign(
        Venue="here", RoundID=1, gap=np.nan
    )
    table.loc[:3, "result"] = "Draw"
    matches = prepare_matches(table)
    assert matches.data["relative"].shape == (36, 27)
    notes = " ".join(matches.notes)
    for part in [
        "left out: 2.",
        "away: 'points', 'tries'",
        "dates: 'Venue'",
        "matches: 'RoundID'",
        "gap",
    ]:
        assert part in notes
    assert list(prepare_matches(table, ["Tries"]).data["isolated"]) == ["tries"]


@pytest.mark.parametrize(
    "table",
    [
        SHEET,
        SHEET.drop(columns="match"),
        SHEET.rename(columns={"opponent": "team"}),
        SHEET.rename(columns=lambda name: name.replace("_for", "")),
        SHEET.rename(columns=lambda name: name.replace("_against", " (Against)")),
        from_club_sheet(SHEET),
    ],
)
def test_a_club_is_analysed_by_its_own_rows(table):
    matches = prepare_matches(table)
    gap = SHEET["carries_for"] - SHEET["carries_against"]
    assert matches.data["relative"]["carries"].tolist() == gap.tolist()
    assert matches.data["relative"]["home"].tolist() == SHEET["home"].tolist()
    assert matches.labels["result"].tolist() == SHEET["result"].tolist()


@pytest.mark.filterwarnings("error")
def test_a_wide_sheet_with_a_repeated_index():
    ends = {"for": [3, 4], "against": [1, 2]}
    figures = {f"k{i}_{end}": ends[end] for i in range(150) for end in ends}
    both = from_club_sheet(pd.DataFrame(figures | {"result": ["W", "L"]}, [0, 0]))
    assert both.shape == (4, 153) and both["k149"].tolist() == [3, 1, 4, 2]


def changed(table, row, **cells):
    table = table.astype(dict.fromkeys(cells, object))
    table.loc[row, list(cells)] = list(cells.values())
    return table


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (changed(LEAGUE, 2, match=1), "Match '1' has 3 rows"),
        (changed(LEAGUE, [0, 1], team="Team A"), "Match '1' has 2 rows"),
        (changed(LEAGUE, [2, 3], result="win"), "match '2' disagree"),
        (changed(LEAGUE, 2, result="postponed"), "row 4: 'postponed'"),
        (changed(LEAGUE, 2, passes="DNP"), "'passes', row 4"),
        (
            changed(LEAGUE, range(200), passes=None),
            "'passes' has no figure in 200 of 298",
        ),
        (changed(SHEET, 2, result=None), "row 4: an empty cell"),
        (changed(LEAGUE, 2, match=None), "1 in 'match'"),
        (LEAGUE.drop(columns="team"), "no column 'team'"),
        (LEAGUE.drop(columns="result"), "no column 'result'"),
        (LEAGUE.rename(columns={"passes": "carries"}), "more than one.*'carries'"),
        (LEAGUE.iloc[:, :4], "no indicators"),
        (LEAGUE.head(0), "no rows"),
        (pd.concat([LEAGUE] * 30), "limit is 8,000"),
    ],
)
def test_bad_tables_are_refused(table, message):
    with pytest.raises(ValueError, match=message):
        prepare_matches(table)


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        (changed(LEAGUE, 2, carries=None), 296),
        (LEAGUE.drop(2), 296),
        (changed(SHEET, 1, carries_against=None), 24),
    ],
)
def test_a_match_that_lacks_a_figure_is_left_out_whole_and_named(table, rows):
    matches = prepare_matches(table)
    assert [len(data.dropna()) for data in matches.data.values()] == [rows, rows]
    assert "figure: 1 ('2'), in 'carries'" in matches.notes[-1]


@pytest.mark.needs_data("urc")
def test_the_urc_join():
    urc = load("urc")
    assert urc.groupby("season")["match"].nunique().tolist() == [102, 151]
    assert (urc["result"] == "draw").sum() == 8
    relative = prepare_matches(urc).data["relative"]
    assert relative.shape == (498, 21)
    assert relative["defenders_beaten"].corr(relative["missed_tackles"]) < -0.99


@pytest.mark.parametrize(
    ("name", "words", "columns"),
    [
        ("Home", [False, True], None),
        ("Venue", ["Away", " home"], None),
        ("H/A", ["A", "H"], None),
        ("Where", ["neutral", "Home"], {"home": "where"}),
    ],
)
def test_the_venue_is_found_whatever_the_indicators(name, words, columns):
    sheet = SHEET.drop(columns="home")
    sheet[name] = np.take(words, SHEET["home"])
    matches = prepare_matches(sheet, ["carries"], columns)
    assert matches.home.tolist() == SHEET["home"].tolist()


def test_a_venue_that_cannot_be_read_is_named():
    grounds = prepare_matches(SHEET.assign(home="Rodney Parade"))
    assert grounds.home is None and "venue is not allowed for" in grounds.notes[0]
    gap = prepare_matches(changed(SHEET, 3, home=None), ["carries"])
    assert gap.home.iloc[3] == 0 and "'home' doesn't say: 1." in gap.notes[-1]
