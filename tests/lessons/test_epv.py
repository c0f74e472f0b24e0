"""The numbers that lesson 06's argument rests on."""

import pytest

from rugbylab.lessons.epv import exercises, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("our 0.9, 1.5 and 3", "After 30: back 0.90, middle 1.50, front 3.00"),
        ("add only 0.3 points", "20 34 0.51 1 50 34 0.81 2 80 34 1.92 3 95 34 3.15"),
        ("only 14 plays between them", "6.0 points, from 14 plays The rest: 2.2"),
        ("only 59 times in 100", "59 by play and 97 by match"),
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


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("it is worth 3.97", "5m-Goal (opp) 3.97 0.17 3.63 4.31 2185 638 3.29"),
        ("0.93 against 0.92", "own matches 0.92 0.48 0.12 another team's 0.93"),
        ("not one zone beats", "28% of zones Beat the shuffles: 0"),
        ("right on 0.05", "p = 0.05, for Bath in 'Centre' (z = +"),
    ],
)
def test_the_case_studys_prose_agrees_with_output(pinned, prose, output):
    pinned("case_studies/premiership", prose, output)
