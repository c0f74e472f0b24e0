"""From events to sets, and the two tables that the lessons use."""

import numpy as np
import pandas as pd
import pytest

from rugbylab import epv
from rugbylab.data import load
from rugbylab.data.public.premiership import as_plays
from rugbylab.data.simulate.league import PLANTED, simulate_league


def sets_of(story, **options):
    rows = [event.split(" ", 1) for event in story.split(", ")]
    events = pd.DataFrame(rows, columns=["Team", "Event"]).assign(match=1)
    plays = epv.attacking_sets(events, **options)
    return list(zip(plays["possession"], plays["reward"], strict=True))


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        ("A play, A play, A converted try, A play", [(1, 0), (1, 6), (2, 0)]),
        ("A play, A Try, A conversion, A play, A try", [(1, 6), (2, 4)]),
        ("A play, A try, A missed conversion", [(1, 4)]),
        ("A play, A penalty_goal, B play, B drop goal", [(1, 2), (2, 1)]),
        ("A play, B foul, A play, A foul, A play", [(1, 0), (1, 0), (2, 0)]),
        ("A play, B play, A play", [(1, 0), (2, 0), (3, 0)]),
        ("A play, B end of half, A play", [(1, 0), (2, 0)]),
    ],
)
def test_rules(story, expected):
    assert sets_of(story) == expected


def test_unions_rewards():
    story = "A play, A try, A conversion, B play, B penalty goal"
    assert sets_of(story, rewards=epv.UNION_REWARDS) == [(1, 7), (2, 3)]


def test_an_interception_is_counted_and_credited_to_nobody():
    with pytest.warns(UserWarning, match=r"1 scores \(6 points\).*row 3"):
        assert sets_of("A play, B converted try, A play") == [(1, 0), (2, 0)]


def test_a_note_follows_the_tables_own_and_leaves_them_unchanged():
    events = pd.DataFrame({"match": 1, "team": ["A", "B"], "event": ["play", "try"]})
    events.attrs["notes"] = ["From the file."]
    with pytest.warns(UserWarning, match="Left out 1 scores") as caught:
        plays = epv.attacking_sets(events)
    assert plays.attrs["notes"] == ["From the file.", str(caught[0].message)]
    assert events.attrs["notes"] == ["From the file."]


def test_an_unknown_event_is_refused():
    with pytest.raises(ValueError, match="row 3: unknown events 'tyr'"):
        sets_of("A play, A tyr")


def test_the_season_survives_a_round_trip_through_interleaved_events(season):
    endings = season[season["ending"] != "none"].rename(columns={"ending": "event"})
    events = pd.concat([season.assign(event="play"), endings]).sort_index(kind="stable")
    events = events.iloc[np.argsort(events.groupby("match").cumcount(), kind="stable")]
    plays = epv.attacking_sets(events.drop(columns=["possession", "reward"]))
    wanted = ["possession", "reward", "x", "tackle"]
    assert np.array_equal(plays[wanted], season[wanted])


def test_the_bundled_season_is_the_simulators(season):
    fresh = simulate_league(styles=PLANTED, inequality=0.06)
    pd.testing.assert_frame_equal(season, fresh, check_dtype=False)


def test_the_season_has_the_papers_counts(season):
    scores = season["reward"].value_counts()
    sets = season.groupby(["match", "possession"]).ngroups
    ours = [len(season), sets, scores[6] + scores[4], scores[6], scores[2], scores[1]]
    assert ours == pytest.approx([59_233, 10_156, 1369, 1013, 239, 42], rel=0.1)
    assert (season.groupby("team")["date"].nunique() == 30).all()


def test_values_rise_towards_the_line_and_the_middle(season):
    values = epv.EPV(epv.grid(5, 3, mirrored=True)).fit(season).values_
    by_row = values.to_numpy().reshape(5, 2)
    assert (np.diff(by_row, axis=0) > 0).all() and (np.diff(by_row, axis=1) > 0).all()


@pytest.mark.parametrize(
    "settings",
    [{"n_teams": 5}, {"styles": {"Team Z": "wide"}}, {"n_rounds": 10**6}],
)
def test_the_simulator_refuses_bad_settings(settings):
    with pytest.raises(ValueError, match=r"even|styles|limit"):
        simulate_league(**settings)


def test_phases_are_rewarded_by_the_score_not_the_outcome():
    phases = pd.DataFrame(
        {
            "Team_In_Poss": ["Away", "Home", "Home", "Home", "Away"],
            "Points_Difference": [0, 0, 0, 7, -4],
            "Seconds_Remaining": [4795, 2410, 2400, 2395, 3],
            "Outcome": ["(-7)", "(+7)", "(+7)", "(-3)", "(+5)"],
        }
    ).assign(Round=1, Home="H", Away="A", Phase=2, Play_Start="Scrum")
    plays = as_plays(phases.assign(Location="5m-Goal (opp)", Side="Left"))
    assert plays["possession"].tolist() == [1, 2, 2, 3, 4]
    assert plays["reward"].tolist() == [0, 0, 7, 0, 5]
    assert plays["conceded"].tolist() == [0, 0, 0, 3, 0]
    assert plays["half"].tolist() == [1, 1, 1, 2, 2]


@pytest.mark.needs_data("premiership")
def test_premiership_agrees_with_a_separate_analysis():
    plays = load("premiership")
    assert (len(plays), plays["match"].nunique()) == (35_199, 132)
    assert set(plays["reward"]) == {0, 3, 5, 7}
    assert list(plays["zone"].cat.categories) == list(epv.layout("union-24").labels)
    by_band = epv.EPV(None, columns={"zone": "band"}).fit(plays).values_
    expected = [0.09, 0.15, 0.34, 0.65, 0.89, 1.34, 2.27, 3.98]
    assert by_band.tolist() == pytest.approx(expected, abs=0.02)
