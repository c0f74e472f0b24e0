"""The numbers that lesson 03's argument rests on."""

import pytest

from rugbylab.classification import to_relative
from rugbylab.data import simulate_matches
from rugbylab.data.simulate.matches import PLANTED
from rugbylab.lessons.mrmr import exercises, widgets
from rugbylab.selection import MRMR, somers_d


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
        ("Not one of the five comes back", "Best relevance: 0.060 In both lists: []"),
        ("in our main league (0.054)", "scrum_penalties 0.054"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("03_mrmr", prose, output)


def test_subtracting_the_opponent_doubles_the_link_for_metres():
    explorer = widgets.allow_for_the_opponent()
    assert explorer.text.endswith("= 0.22")
    explorer.controls["share"].value = 1.0
    assert explorer.text.endswith("= 0.49")
    explorer.controls["share"].value = 1.5
    assert explorer.text.endswith("= 0.45")


def test_information_at_the_values_in_the_text():
    explorer = widgets.narrow_the_guess()
    for r, shown in [(0.6, "0.223 nats"), (0.3, "0.047 nats"), (0.87, "49% as deep")]:
        explorer.controls["r"].value = r
        assert shown in explorer.text


def test_redundancy_changes_the_third_pick():
    explorer = widgets.pick_one_at_a_time()
    explorer.controls["step"].value = 3
    assert "Next is turnovers_conceded" in explorer.text
    _, X, won = widgets.first_season()
    assert MRMR(3).fit(X, won).scores_.loc[3, "defenders_beaten"] < 0
    explorer.controls["charge"].value = False
    assert "Next is defenders_beaten" in explorer.text


def test_a_u_shape_has_no_relevance():
    explorer = widgets.bend_the_effect()
    explorer.controls["bend"].value = 1.0
    assert "so I = 0.004. Distance" in explorer.text


def test_half_of_the_relevance_has_gone_by_a_bend_of_four_tenths():
    explorer = widgets.bend_the_effect()
    for bend, information in [(0.0, "1.031"), (0.3, "0.732"), (0.4, "0.462")]:
        explorer.controls["bend"].value = bend
        assert f"so I = {information}. Distance" in explorer.text


def test_the_third_pick_is_named_when_the_score_is_right():
    assert "penalties goes in" in exercises.score.check(0.03).message


def test_pearson_changes_only_the_last_pick():
    _, X, won = widgets.first_season()
    usual = MRMR(7).fit(X, won).order_
    pearson = MRMR(7, correlation="pearson").fit(X, won).order_
    assert usual[:6] == pearson[:6]
    assert (usual[6], pearson[6]) == ("clean_breaks", "scrums_lost")


@pytest.fixture(scope="module")
def differences():
    return to_relative(simulate_matches(120, 120, random_state=33))


def fit(rows, **settings):
    return MRMR(5, **settings).fit(rows.loc[:, "carries":"home"], rows["result"])


def test_the_lab_accepts_any_sound_way(differences):
    first = differences.query("season == 1")
    for table in [differences, first, differences.sort_values("team")]:
        assert exercises.lab_1_relative.check(table)
    model = fit(first)
    names = model.get_feature_names_out()
    for picks in [model, model.order_, model.steps_, model.steps_["score"], names]:
        assert exercises.lab_2_pick.check(picks)
    assert exercises.lab_2_pick.check(fit(first, correlation="pearson"))
    signs = model.correlation_[model.order_[:4]]
    assert exercises.lab_3_repeat.check(signs.index.to_series())
    assert exercises.lab_4_direction.check(signs[signs < 0])


def test_the_lab_notices_signs_from_every_indicator(differences):
    first = differences.query("season == 1")
    dxy = first.loc[:, "carries":"home"].apply(somers_d, y=first["result"] == "win")
    assert "all 27" in exercises.lab_4_direction.check(dxy[dxy < 0]).message


def test_the_lab_notices_picks_from_both_seasons(differences):
    assert "season 2's rows" in exercises.lab_2_pick.check(fit(differences)).message


def test_what_lasts_in_the_lab_is_what_was_planted(differences):
    assert exercises.lab_3_repeat.answer == set(PLANTED) - {"metres_made"}
    negative = {name for name, weight in PLANTED.items() if weight < 0}
    assert exercises.lab_4_direction.answer == negative
    model = fit(differences.query("season == 1"))
    assert model.order_[1] == "clean_breaks"
    assert model.scores_.loc[2, "metres_made"] > 0 > model.scores_.loc[3, "metres_made"]
