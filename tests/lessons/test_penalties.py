"""The numbers that lesson 12 and its case study rest on."""

import pandas as pd
import pytest

from rugbylab import epv
from rugbylab.data import simulate_kicks, simulate_union
from rugbylab.lessons.penalties import widgets

LESSON, CASE = "12_posts_or_corner", "case_studies/goal_kicks"


@pytest.mark.parametrize(
    ("notebook", "prose", "output"),
    [
        (LESSON, "2.25 + 0.1 = 2.35", "Posts: 2.35"),
        (LESSON, "5 m out is worth 3.83", "5m-Goal (opp) 203 3.83"),
        (LESSON, "true difference, about 0.1", "{'posts': 2.16, 'corner': 2.07}"),
        (LESSON, "−0.18 points (−0.62 to 0.26)", "-0.18 -0.62 0.26 too close"),
        (LESSON, "more than eight kicks", "Kicker 61 8 39.2 -4.6 Kicker 92 2"),
        (LESSON, "seems 1.6 points better", "corner 3.7 2.8 posts 2.1 2.3"),
        (CASE, "by 8 in 100", "1561 0.51 0.59"),
        (CASE, "worth 4.31 points", "5m-Goal (opp) 347 4.31"),
        (CASE, "the 97 phases", "'n': 97.0, 'value': 0.72"),
        (CASE, "14% against 5%", "Lineout 0.14 Scrum 0.05"),
        (CASE, "1.11 points (0.58 to 1.64)", "-1.11 -1.64 -0.58 corner"),
        (CASE, "turns the answer round", "10 m 0.84 0.85 0.67 0.05 -1.36"),
        (CASE, "costs the scorers 0.61", "worth -0.61"),
        (CASE, "The rest got 3.74", "210 4.69 The other six 137 3.74"),
        (CASE, "only 11 of the 366", "Clear: 11 of 366"),
    ],
)
def test_prose_agrees_with_output(pinned, notebook, prose, output):
    pinned(notebook, prose, output)


@pytest.mark.parametrize(
    ("widget", "moves", "readout"),
    [
        (widgets.revalue_a_place, {"value": 6}, "= 8.0 points"),
        (widgets.place_the_kick, {"x": 55}, "−2.45 − 0.041 × 45 m + 2.35"),
        (widgets.place_the_kick, {"x": 55}, "p = 0.58"),
        (widgets.place_the_kick, {"x": 78, "y": 5}, "p = 0.47"),
        (widgets.move_the_penalty, {"x": 85, "y": 35}, "Difference: −0.88"),
        (widgets.move_the_penalty, {"x": 60, "y": 35, "gain": 10}, "Verdict: posts"),
        (widgets.add_average_kicks, {}, "error: 15.0"),
        (widgets.add_average_kicks, {"k": 100}, "error: 4.5"),
    ],
)
def test_what_to_notice_is_there(widget, moves, readout):
    explorer = widget()
    for name, value in moves.items():
        explorer.controls[name].value = value
    assert readout in explorer.text


def test_the_answers_to_go_further():
    def difference(phases, x, **settings):
        model = epv.PenaltyChoice().fit(phases, simulate_kicks())
        place = pd.DataFrame({"x": [x], "y": [35]})
        return round(model.compare(place, **settings).loc[0, "difference"], 2)

    assert difference(simulate_union(random_state=1), 60, skill=0.08) == 0.08
    assert difference(simulate_union(500, edge_sd=1), 70) == -1.31
    assert difference(simulate_union(500, edge_sd=1, captains="coin"), 70) == -0.4
    kicks = epv.GoalChance().fit(simulate_kicks(skill_sd=0)).kicks_
    extra = 100 * (kicks["goal"] - kicks["chance"])
    table = epv.shrunken_means(extra, kicks["kicker"], matches=None)
    assert table[["raw", "rating"]].max().round(1).tolist() == [36.9, 1.1]
