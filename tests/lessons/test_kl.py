"""The numbers that lesson 07's argument rests on."""

import numpy as np
import pytest

from rugbylab import epv
from rugbylab.data import load
from rugbylab.lessons.kl import exercises, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("That is our 0.233", "KL = 0.233"),
        ("more than twice as much", "got 50%: 1.27 Forecast 50%, got 2%: 0.60"),
        ("find all three styles", "five lanes: ['Team D', 'Team F', 'Team I']"),
        ("EPV-19 misses Team I", "EPV-19: ['Team D', 'Team F']"),
        ("about as well as the right one", "EPV-19 0.56 0.56"),
        ("About a third of z-scores", "Past ±1: 32% of zones"),
        ("About a third of z-scores", "Past ±1: 30% of zones"),
        ("in all 40 seasons", "40 by ±2, 2 by shuffling"),
        ("9% of their value", "5 0.090 0.051"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("07_kl_divergence", prose, output)


def test_the_smoothing_decides_the_answer():
    explorer = widgets.smooth_the_forecast()
    assert "11, 13, 18, 19" in explorer.text and explorer.text.endswith("1.161")
    for smoothing, kl in [(1e-6, "3.436"), (0, "∞")]:
        explorer.controls["smoothing"].value = smoothing
        assert explorer.text.endswith(kl)


def test_only_the_styled_team_gains_much_from_its_own_matches():
    explorer = widgets.scout_a_team()
    explorer.controls["watched"].value = 6
    assert "0.24 after 6" in explorer.text and explorer.text.endswith("0.29.")
    explorer.controls["team"].value = "Team F"
    assert "0.22 after 6" in explorer.text and explorer.text.endswith("0.33.")


def test_a_students_log_of_zero_gets_its_own_hint():
    verdict = exercises.kl_function.check(lambda p, q: (p * np.log(p / q)).sum())
    assert "NaN" in verdict.message


def test_the_curves_start_as_single_points():
    for explorer in (widgets.scout_a_team(), widgets.smooth_the_forecast()):
        lines = explorer.painter.figure.axes[-1].lines
        assert [len(line.get_xdata()) for line in lines] == [1, 1]


def test_teams_that_score_little_are_hard_to_forecast():
    explorer, season = widgets.scout_a_team(), load("league_season")
    points = season.groupby("team")["reward"].sum() / 30
    explorer.controls["watched"].value = 6
    kl = 0 * points
    for team in points.index:
        explorer.controls["team"].value = team
        kl[team] = float(explorer.text.split()[2])
    assert (kl.idxmax(), kl.idxmin()) == ("Team J", "Team F")
    assert round(kl.corr(points), 1) == -0.8


def test_only_one_style_is_clear_after_ten_rounds_and_all_after_twenty():
    season = load("league_season")

    def starred(rounds):
        model = epv.EPV(widgets.LANES).fit(season[season["match"] <= 6 * rounds])
        return epv.team_styles(model.match_epv_).findings().index

    assert starred(10).tolist() == [("Team F", 10)]
    assert starred(20).unique("team").tolist() == ["Team D", "Team F", "Team I"]


def test_only_the_mystery_seasons_own_style_is_right():
    model = epv.EPV(widgets.LANES).fit(exercises.mystery_season())
    found = epv.team_styles(model.match_epv_).findings()
    assert exercises.styled.check(found) and exercises.styled.check("team k")
    assert "Fit to mystery" in exercises.styled.check("Team D").message


def test_the_lab_takes_any_form_of_a_result_and_knows_the_slips():
    model = epv.EPV(widgets.LANES).fit(exercises.lab_season())
    table = model.match_epv_
    assert exercises.lab_1_table.check(model) and exercises.lab_1_table.check(table)
    assert "not values_" in exercises.lab_1_table.check(model.values_).message
    for check, others in [
        (exercises.lab_2_own.check, False),
        (exercises.lab_3_baseline.check, True),
    ]:
        rough = {"match_epv": table, "previous": 6, "other_teams": others}
        result = epv.reproducibility(**rough, team="Team E")
        assert check(result) and check(result.loc[6]) and check(result["kl"].round(2))
        assert "all the" in check(epv.reproducibility(**rough)).message
    for seed in range(5):
        styles = epv.team_styles(table, random_state=seed)
        found = styles.findings().loc["Team E"]
        assert exercises.lab_4_zones.check(found.index[found["z"] > 0])
    assert "which has a positive z" in exercises.lab_4_zones.check(found).message
    several = epv.reproducibility(table, [1, 3, 6], team="Team E")
    assert exercises.lab_2_own.check(several)
    past_one = styles.z.columns[styles.z.loc["Team E"] > 1]
    assert "does it beat" in exercises.lab_4_zones.check(past_one).message
