"""The numbers that lesson 05's argument rests on."""

import numpy as np
import pytest

from rugbylab.lessons.plsca import exercises, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("It shares 5.148", "Singular values: [5.148"),
        ("6.897 − 5.130 = 1.767", "inertia 5.130, decrease 1.767"),
        ("one shuffle in fifty", "so p = 0.02"),
        ("settles near 0.27", "Inertia 25.096, p = 0.27"),
        ("more than eight of the twelve", "smaller decrease: 8"),
        ("Only `SZ4` beats chance", "0.008 0.036 SZ3 1.945 1.025 0.139 0.800"),
        ("from 5.93 to 4.39", "SZ4 alone: 4.39"),
        ("still below 0.05", "best of twelve: p = 0.034"),
        ("most squads give a false alarm", "63 by row, 4 by player"),
        ("so PLSCA sees nothing", "players' means: p = 0.44"),
        ("1.8 cm (95% interval 1.0 to 2.7)", "sprint -1.8 -2.7 -1.0"),
        ("false alarms creep back", "'taken as 0': 36, 'given': 7, 'unknown': 4"),
        ("run from −0.07 to 0.32", "SZ4 0.08 0.19 -0.07 0.32"),
        ("most of the time", "16 players: 28%"),
        ("about 50 players", "power of 80%: 51"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("05_plsca", prose, output)


def test_without_player_15_sprinting_looks_ruinous():
    explorer = widgets.drop_a_player()
    explorer.controls["player"].value = 15
    everything, three = explorer.text.splitlines()
    assert "worth −8." in everything and "worth +0.1" in three


def test_each_entry_of_the_product_shows_its_working():
    explorer = widgets.multiply_two_matrices()
    assert explorer.text.startswith("(−1 × −1.5) + ") and explorer.text.endswith("3.5")
    explorer.controls["test"].value = "end"
    assert explorer.text.endswith("= 3.75")
    explorer.controls["load"].value = "jog"
    assert explorer.text.endswith("= −1.5")


def test_the_peak_is_the_first_singular_value():
    explorer = widgets.turn_a_direction()
    for degrees, shared in [(29, "15.45"), (-61, "0.98"), (35, "15.37")]:
        explorer.controls["degrees"].value = degrees
        assert f"= {shared}. Your best so far is 15.45" in explorer.text


def test_playerload_together_costs_less_than_sprinting():
    explorer = widgets.leave_variables_out()
    for name, box in explorer.controls["kept"].boxes.items():
        box.value = not name.startswith("PL")
    assert explorer.text.endswith("= 3.164")


def test_targets():
    explorer = widgets.set_a_target()
    assert "378 m" in explorer.text and "17.3 to 19.7" in explorer.text
    explorer.controls["start"].value = 19.5
    assert "885 m" in explorer.text


def test_a_slip_in_a_students_function_is_recognised():
    verdict = exercises.inertia_function.check(
        lambda x, y: np.linalg.svd(y.T @ x)[1][0]
    )
    assert "only the first" in verdict.message
