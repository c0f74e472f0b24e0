"""The numbers that lesson 03's argument rests on."""

import pytest

from rugbylab.lessons.mrmr import widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("450 to 550 m, 14 lost", "{'win': 22, 'loss': 14}"),
        ("and $r = -1$", "defenders_beaten 0.82 1.00 -1.00"),
        ("pick 6 scores more than pick 5", "0.010 0.008 passes 0.047 0.034 0.014"),
        ("The relative list has all five", "relative: planted found 5 of 5"),
        ("CFS stops at three", "CFS: metres_made, turnovers_conceded, kicks_from_hand"),
        ("three or four more results", "0.81 mRMR 5.0 3.7 0.85 CFS 4.8 3.7 0.84"),
        ("mRMR prefers pure noise", "mRMR: ['noise_0', 'noise_2'] CFS: ['kicks']"),
        ("seven times in ten", "100 metres_made 71 scrum_penalties 69"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("03_mrmr", prose, output)


def test_subtracting_the_opponent_doubles_the_link_for_metres():
    explorer = widgets.allow_for_the_opponent()
    assert explorer.text.endswith("= 0.22")
    explorer.controls["share"].value = 1.0
    assert explorer.text.endswith("= 0.49")


def test_information_at_the_values_in_the_text():
    explorer = widgets.narrow_the_guess()
    for r, shown in [(0.6, "0.223 nats"), (0.3, "0.047 nats"), (0.87, "49% as deep")]:
        explorer.controls["r"].value = r
        assert shown in explorer.text


def test_redundancy_changes_the_third_pick():
    explorer = widgets.pick_one_at_a_time()
    explorer.controls["step"].value = 3
    assert "Next is turnovers_conceded" in explorer.text
    explorer.controls["charge"].value = False
    assert "Next is defenders_beaten" in explorer.text


def test_a_u_shape_has_no_relevance():
    explorer = widgets.bend_the_effect()
    explorer.controls["bend"].value = 1.0
    assert "so I = 0.004. Distance" in explorer.text
