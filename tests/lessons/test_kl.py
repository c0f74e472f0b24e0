"""The numbers that lesson 07's argument rests on."""

import numpy as np
import pytest

from rugbylab.lessons.kl import exercises, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("That is our 0.233", "KL = 0.233"),
        ("more than twice as much", "got 50%: 1.27 Forecast 50%, got 2%: 0.60"),
        ("find all three styles", "five lanes: ['Team D', 'Team F', 'Team I']"),
        ("EPV-19 misses Team I", "EPV-19: ['Team D', 'Team F']"),
        ("about as well as the right one", "EPV-13 93.31 0.44 93.69 0.44"),
        ("About a third of z-scores", "Past ±1: 32% of zones"),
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
    assert "0.24 after 6" in explorer.text and explorer.text.endswith("0.28.")
    explorer.controls["team"].value = "Team F"
    assert "0.21 after 6" in explorer.text and explorer.text.endswith("0.34.")


def test_a_students_log_of_zero_gets_its_own_hint():
    verdict = exercises.kl_function.check(lambda p, q: (p * np.log(p / q)).sum())
    assert "NaN" in verdict.message
