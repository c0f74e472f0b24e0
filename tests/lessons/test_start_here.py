"""The numbers that lesson 00's argument rests on."""

import numpy as np
import pytest

from rugbylab.data import load
from rugbylab.lessons.cells import lesson_path, parts_of, read_cells
from rugbylab.lessons.start_here import exercises, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("averaged 29.8 league points, and the rest 19.6", "False 19.6 True 29.8"),
        ("2.12 SDs above", "Castleford Tigers 2.12"),
        ("Both give 0.79", "By hand: 0.79 By pandas: 0.79"),
        ("from 0.79 to 0.63", "0.63"),
        ("Here is section 5's SD again", "SD: 3.6"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("00_start_here", prose, output)


def test_wherever_the_line_is_drawn_more_breaks_go_with_more_points():
    league = load("super_league_2017")
    for line in range(130, 206, 5):
        low, high = league.groupby(league.clean_breaks >= line).league_points.mean()
        assert high > low


def test_small_samples_stray_and_large_ones_do_not():
    explorer = widgets.feel_a_correlation()
    explorer.controls["true_r"].value = 0.0

    def sample(n, number):
        explorer.controls["n"].value, explorer.controls["sample"].value = n, number
        return float(explorer.text.split("= ")[-1].split(". ")[0].replace("−", "-"))

    assert max(abs(sample(16, number)) for number in range(1, 21)) >= 0.4
    assert max(abs(sample(400, number)) for number in range(1, 21)) < 0.15


def test_common_slips_are_recognised():
    assert (
        "population"
        in exercises.z_score.check(lambda c: (c - c.mean()) / np.std(c)).message
    )
    unlabelled = load("training_load").plot.scatter(x="SZ4", y="end_fitness")
    assert "label both axes" in exercises.draw.check(unlabelled).message


def test_the_gap_grows_as_the_line_is_raised():
    explorer = widgets.draw_a_line()
    assert "The gap is 8.7 points" in explorer.text
    gaps = {}
    for line in range(155, 206, 5):
        explorer.controls["threshold"].value = line
        gaps[line] = float(explorer.text.split()[-2])
    assert list(gaps.values()) == sorted(gaps.values())
    assert (gaps[155], gaps[205]) == (5.6, 18.5)


def test_the_z_scores_in_the_fold_are_not_those_of_the_starting_team():
    league = load("super_league_2017")
    z = (league - league.mean()) / league.std()
    pair = z[["clean_breaks", "tackle_busts"]]
    assert pair.loc["Salford Red Devils"].round(1).tolist() == [0.7, 0.3]
    assert pair.loc["Castleford Tigers"].idxmax() == "clean_breaks"
    furthest = z.abs().max(axis=1)
    assert furthest.idxmin() == "Wigan Warriors" and furthest.min() < 0.6
    assert widgets.compare_z_scores().values["team"] == "Leeds Rhinos"


def test_grouping_accepts_the_lessons_own_rounding():
    players = load("training_load").eval("gain = end_fitness - start_fitness")
    groups = players.groupby("start_fitness")
    assert exercises.group.check(groups["gain"].mean().round(1))
    assert exercises.group.check(groups.mean().round(1))
    assert not exercises.group.check(groups["gain"].median())
    assert not exercises.group.check(groups["gain"].mean().round())
    assert "totals" in exercises.group.check(groups["gain"].sum().round(1)).message


def test_a_function_copied_from_the_cell_above_gets_a_useful_verdict():
    check = exercises.z_score.check
    assert check(lambda c: ((c - c.mean()) / c.std()).round(2))
    assert check(lambda c: ((c - c.mean()) / c.std()).round(1))
    assert not check(lambda c: ((c - c.mean()) / np.std(c)).round(1))
    copied = check(lambda c: ((c - c.mean()) / c.std()).head(3).round(2))
    assert "Leave off .head(3)" in copied.message


@pytest.mark.parametrize(
    "words",
    ["`TypeError`", "only a restart clears", "Ctrl+S", "**Hand in**", "`mine.tries`"],
)
def test_the_core_teaches_what_every_later_lesson_assumes(words):
    cells = read_cells(lesson_path(0))
    parts = zip(cells, parts_of(cells), strict=True)
    assert any(words in cell.source for cell, part in parts if part == "Core")


def test_the_answers_to_go_further():
    league, sprint = load("super_league_2017"), load("training_load")["SZ4"]
    assert round(league["missed_tackles"].corr(league["league_points"]), 2) == -0.27
    z = (sprint - sprint.mean()) / sprint.std()
    assert (z.abs().idxmax(), round(z.max(), 2)) == (13, 2.02)
    assert league["score_difference"].sum() == 92
