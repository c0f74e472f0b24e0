"""The numbers that lesson 06's argument rests on."""

import numpy as np
import pandas as pd
import pytest

from rugbylab import epv
from rugbylab.data import load
from rugbylab.lessons.epv import exercises, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("our 0.9, 1.5 and 3", "After 30: back 0.90, middle 1.50, front 3.00"),
        ("add only 0.3 points", "20 34 0.51 1 50 34 0.81 2 80 34 1.92 3 95 34 3.15"),
        ("only 14 plays between them", "6.0 points, from 14 plays The rest: 2.2"),
        ("about 0.4 points either way", "4 2.62 2.22 3.03 855"),
        ("only 59 times in 100", "59 by play and 94 by match"),
        ("the same 2.961", "(Intercept) 2.961 0.283"),
        ("the same 2.961", "20 to 30 2.961 0.283"),
        ("28 of the 78 pairs", "28 of 78 Of those, within the last row: 0"),
        ("twice the real value", "-10 to 20 0.34 0.69"),
        ("3.56 points on the first tackle", "3.56 3.22 2.82 2.38 1.85 1.14"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("06_expected_possession_value", prose, output)


def test_more_matches_help_more_than_fewer_zones():
    explorer = widgets.resize_the_zones()
    assert "by 0.89 points" in explorer.text and "median zone: 5." in explorer.text
    explorer.controls["zones"].value = "EPV-19"
    assert "by 0.56 points" in explorer.text
    explorer.controls["zones"].value = "EPV-308"
    explorer.controls["n_matches"].value = 90
    assert "by 0.26 points" in explorer.text


def test_a_slip_in_a_students_function_is_recognised():
    verdict = exercises.returns_function.check(
        lambda rewards, discount: [sum(rewards[t:]) for t in range(4)]
    )
    assert "left out the discount" in verdict.message


def test_the_widgets_start_short_of_their_answers():
    discount = widgets.discount_a_set()
    assert discount.text.endswith("0.38 points")
    discount.controls["discount"].value = 0.8
    assert discount.text.endswith("2.46 points")
    merge = widgets.merge_the_zones()
    assert merge.text.startswith("57 zones")
    merge.controls["smallest_effect"].value = 4
    assert merge.text.startswith("7 zones")


def test_value_added_keeps_each_sets_last_play():
    season = load("league_season")
    model = epv.EPV().fit(season)
    value, added = model.predict(season), model.value_added()
    by_set = value.groupby([season["match"], season["possession"]])
    by_tackle = added.groupby(season["tackle"]).mean().round(2)
    assert by_tackle.tolist() == [0.13, 0.14, 0.16, 0.20, 0.25, -0.88]
    dropped = (by_set.shift(-1) - value).groupby(season["tackle"]).mean()
    assert dropped.idxmax() == 6 and round(dropped[6], 2) == 0.24


def test_a_discount_costs_the_back_of_the_pitch_most():
    season = load("league_season")
    full, less = (epv.EPV(discount=g).fit(season).predict(season) for g in (1, 0.8))
    ends = [season["x"] < 20, season["x"] >= 90]
    assert [round(less[e].sum() / full[e].sum(), 2) for e in ends] == [0.27, 0.80]


@pytest.fixture(scope="module")
def lab():
    league, zones = exercises.lab_season(), epv.grid([-10, 50, 80, 100], 1)
    ours = league[league["team"] == "Team H"]
    return league, ours, epv.EPV(zones).fit(ours)


def test_the_lab_takes_a_model_or_its_values_and_knows_the_slips(lab):
    league, ours, model = lab
    assert "whole league" in exercises.lab_1_plays.check(league).message
    check = exercises.lab_2_fit.check
    assert check(model) and check(model.values_.round(2)) and check(model.intervals())
    assert "whole league" in check(epv.EPV(model.zones_).fit(league)).message
    assert "EPV-77" in check(epv.EPV().fit(ours)).message
    assert "Add .fit" in check(epv.EPV(model.zones_)).message
    four_zones = epv.grid([-10, 20, 50, 80, 100], 1)
    assert "four zones" in check(epv.EPV(four_zones).fit(ours)).message
    old = load("league_season").query("team == 'Team H'")
    assert "lesson's season" in exercises.lab_1_plays.check(old).message
    assert "No rows" in exercises.lab_1_plays.check(ours.head(0)).message


def test_the_value_by_the_posts_can_come_in_the_lessons_own_table():
    places = pd.DataFrame({"x": [20, 95, 95], "y": [34, 34, 3]})

    def verdict(layout):
        values = epv.EPV(layout).fit(load("league_season")).predict(places)
        return exercises.under_the_posts.check(places.assign(value=values.round(2)))

    assert verdict("EPV-19")
    assert "value from EPV-77" in verdict("EPV-77").message


def test_the_lab_takes_any_bootstrap_of_matches_but_not_one_of_plays(lab):
    model, check = lab[2], exercises.lab_3_interval.check
    for seed in range(5):
        table = model.intervals(random_state=seed)
        assert check(table) and check(table.loc[3])
    value, se = table.loc[3, ["value", "se"]]
    either_side = np.array([-1.96, 1.96])
    assert check(value + either_side * se)
    by_play = model.plays_.query("zone == 3")["return"].sem()
    assert "too narrow" in check(value + either_side * by_play).message


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("it is worth 3.97", "5m-Goal (opp) 3.97 0.17 3.64 4.30 2185 638 3.29"),
        ("0.95 against 0.93", "own matches 0.93 0.49 0.12 another team's 0.95"),
        ("0.76 points ahead", "5m-Goal (opp), Right 0.76 -0.45 1.96"),
        ("not one zone beats", "28% of zones Beat the shuffles: 0"),
        ("right on 0.05", "p = 0.05, for Bath in 'Centre' (z = +"),
    ],
)
def test_the_case_studys_prose_agrees_with_output(pinned, prose, output):
    pinned("case_studies/premiership", prose, output)
