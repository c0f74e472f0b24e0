"""Each column's role, on files as clubs keep them and on clean simulated tables."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rugbylab._core.questions import Question
from rugbylab.classification import match_effects, prepare_matches
from rugbylab.data import column_roles, load, read_table
from rugbylab.data.simulate.matches import simulate_matches
from rugbylab.mixed import differences
from rugbylab.reports.squad import prepare_squad

FILES = Path(__file__).parents[1] / "club_files"
SQUAD, SCORES = (read_table(FILES / f"{n}.csv") for n in ("row_numbers", "scores"))
COUNTS = ["carries", "tackles", "passes"]


def squad_from(table, classes=None, indicators=None, ignore=(), label="level"):
    return prepare_squad(
        table, "player", label, classes, None, True, indicators, ignore
    )


def sure_indicators(table):
    roles = column_roles(table)
    return roles.query("role == 'indicator' and doubt == ''").index.tolist()


@pytest.mark.parametrize(
    "table",
    [
        SQUAD,
        SQUAD.sample(frac=1, random_state=0),
        SQUAD.drop(index=[7, 50, 51]),
        SQUAD.set_axis(["n", "player", "level", "Gira", "Ficha", *COUNTS], axis=1),
    ],
)
def test_row_numbers_and_ids_are_left_out_and_named(table):
    X, y, players, matches, notes = squad_from(table)
    assert X.columns.tolist() == COUNTS and matches.name == table.columns[3]
    assert all(repr(table.columns[n]) in " ".join(notes) for n in (0, 4))
    gaps = differences(X, y, groups=players, matches=matches)
    assert gaps["p_adjusted"].min() > 0.05


@pytest.mark.parametrize(
    "names",
    [{}, {"Us": "Saints", "Them": "Visitors", "Rd": "Jornada", "Result": "W/L"}],
)
def test_the_score_and_the_round_are_left_out_whatever_they_are_called(names):
    matches = prepare_matches(SCORES.rename(columns=names))
    relative = matches.data["relative"]
    assert relative.columns.tolist() == ["Kicks", "Goal line drop outs", "Carries"]
    assert (
        relative["Kicks"].tolist() == (SCORES["Kicks"] - SCORES["Opp Kicks"]).tolist()
    )
    assert match_effects(matches)["p_value"].idxmin() == "Kicks"
    assert "'+/-'" in " ".join(matches.notes)


def test_the_score_is_known_without_its_margin():
    sheet = SCORES.drop(columns="+/-").rename(columns={"Us": "F", "Them": "A"})
    assert (column_roles(sheet).loc[["F", "A"], "role"] == "ignore").all()


def test_a_league_is_understood_from_its_figures():
    table = simulate_matches(60, scores=True).drop(columns=["season", "tries"])
    names = {"match": "a", "team": "b", "result": "c", "points": "d"}
    table = table.assign(e=np.take(["A", "H"], table.pop("home"))).rename(columns=names)
    roles = column_roles(table.sample(frac=1, random_state=0))["role"]
    assert roles[[*"abcde"]].tolist() == ["match", "team", "outcome", "ignore", "venue"]
    assert (roles == "indicator").sum() == 26


def test_what_is_worked_out_from_the_result_is_never_analysed_unasked():
    won = SCORES["Result"] == "W"
    extra = {
        "Table": 4 * won,
        "LP": 4 * won + SCORES["Rd"] % 2,
        "Both": SCORES["Us"] + SCORES["Them"],
        "HT score": SCORES["Us"] // 2,
        "Points from turnovers": SCORES["Us"] // 3,
    }
    assert sure_indicators(SCORES.assign(**extra)) == sure_indicators(SCORES)


def test_a_doubt_is_asked_and_each_answer_works():
    sheet = SCORES.drop(columns="+/-").rename(columns={"Us": "A", "Them": "B"}).head(10)
    with pytest.raises(Question, match="'A' minus 'B' gives the result") as asked:
        prepare_matches(sheet)
    without, kept = (prepare_matches(sheet, **a) for a in asked.value.answers.values())
    assert set(kept.data["relative"]) - set(without.data["relative"]) == {"A", "B"}

    table = SQUAD.assign(Licence=SQUAD["Player ID"] ** 2 % 9973 + 1000)
    with pytest.raises(Question, match="'Licence' gives each player") as asked:
        squad_from(table)
    without, kept = (squad_from(table, **a).X for a in asked.value.answers.values())
    assert list(without) == COUNTS and list(kept) == [*COUNTS, "Licence"]


def test_what_the_user_states_stands():
    roles = column_roles(SCORES, {"us": "indicator", "Carries": "ignore"})
    assert roles.loc[["Us", "Carries"], "role"].tolist() == ["indicator", "ignore"]
    assert list(squad_from(SQUAD, indicators=["player id"]).X) == ["Player ID"]
    for kicks in (["kicks"], ["Kicks", "Opp Kicks"]):
        stated = prepare_matches(SCORES, ["Us", *kicks]).data["relative"]
        assert list(stated) == ["Us", "Kicks"]
    assert "Kicks" not in prepare_matches(SCORES, ignore=["kicks"]).data["isolated"]
    with pytest.raises(ValueError, match="no role 'score'"):
        column_roles(SCORES, {"Us": "score"})


@pytest.mark.parametrize("seed", range(6))
def test_real_indicators_are_kept_in_clean_tables(seed):
    rng, who = np.random.default_rng(seed), np.repeat(range(12), 1 + seed)
    figures = {
        "mass": rng.choice(range(75, 125), 12, replace=False)[who],
        "cards": rng.poisson(0.3, len(who)),
        "Match load": rng.poisson(8 + 30 * (who % 2)),
        "No. of carries": rng.poisson(9, len(who)),
        "points": rng.poisson(3, len(who)),
    }
    squad = pd.DataFrame(
        {"player": who, "level": np.take(["A", "B"], who % 2)} | figures
    )
    assert sure_indicators(squad.sort_values([*figures][seed % 5])) == [*figures]

    won = SCORES["Result"] == "W"
    strong = SCORES.assign(Kicks=SCORES["Opp Kicks"] + (2 * won - 1) * (1 + seed))
    assert sure_indicators(strong.sort_values("Kicks")) == sure_indicators(SCORES)


def test_letter_case_does_not_split_a_team():
    league = load("matches")
    mixed = league["team"].where(league.index < 100, league["team"].str.upper())
    assert prepare_matches(league.assign(team=mixed)).teams.equals(
        prepare_matches(league).teams
    )


def test_a_squad_may_have_three_classes_but_not_a_measurement():
    level = SQUAD["level"].mask(SQUAD["player"].str[-1] > "6", "Trial")
    table = SQUAD.assign(level=level.where(SQUAD.index < 100, level.str.upper()))
    assert set(squad_from(table).y) == {"Academy", "Senior", "Trial"}
    assert set(squad_from(table, ["trial", "Senior"]).y) == {"trial", "Senior"}
    with pytest.raises(ValueError, match=r"'carries' is a measurement.*MixedModel"):
        squad_from(table, label="carries")
