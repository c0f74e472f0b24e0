"""The numbers that lesson 02 and the World Cup case study rest on."""

import re

import numpy as np
import pytest

from rugbylab.classification import compare, six_classifiers
from rugbylab.data import load, planted_truth, simulate_players
from rugbylab.lessons.classifiers import exercises, widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("right for 51.4% of the rows", "'Senior': 0.514"),
        ("about two thirds of the way", "kappa 0.677"),
        ("about 74% of new players' matches", "all 0.71 selected 0.74"),
        ("(95% interval 65% to 81%)", "all 0.62 selected 0.65"),
        ("(95% interval 65% to 81%)", "all 0.79 selected 0.81"),
        ("never did as well on the shuffled", "against chance, p = 0.001"),
        ("about 7 points higher", "all 0.77 0.7 selected 0.77 0.7"),
        ("Selecting first scores 71%", "paper: 71% fair: 49%"),
        ("labels that we drew from a hat", "by row: 66% Folds by player: 53%"),
        ("Bayes with all the features came top", "Bayes all 0.74 selected 0.72"),
        ("All twelve are still", "Contenders: 12 of 12"),
        ("7 points either way", "0.0, 'lower': -0.07, 'upper': 0.07"),
        ("by about 3 points", "regression all 0.71 selected 0.74"),
        ("more columns make a better", "57% 20 indicators: 60% 157 indicators: 66%"),
        ("two different winners", "Squad 1: ('Logistic regression', 'selected')"),
        ("two different winners", "Squad 2: ('Naive Bayes', 'selected')"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("02_comparing_classifiers", prose, output)


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("each of the 92 team sheets", "zero: 92 Team sheets with such a row: 92"),
        ("The merit is 0.033", "Merit 0.033"),
        ("about three times as common", "{'Men': 0.02, 'Women': 0.063}"),
        ("AUC falls to 0.64", "0.21 0.70 selected 0.70 0.19 0.06 0.16 0.64"),
        ('calling almost every row "men"', "machine all 0.68 0.01 0.00 0.01"),
        ("becomes very wide", "team 0.68 0.49 0.82"),
    ],
)
def test_the_case_study_agrees_with_its_output(pinned, prose, output):
    pinned("case_studies/world_cup", prose, output)


@pytest.mark.parametrize(
    ("widget", "values", "readout"),
    [
        (widgets.move_the_threshold, {"threshold": 0.3}, ["= 0.90.", "= 0.51."]),
        (widgets.discount_luck, {"seniors": 5, "tpr": 50, "tnr": 95}, ["= 0.37."]),
        (widgets.deal_the_folds, {"dealt": "By row"}, ["tested on 46", "met: 46"]),
        (widgets.deal_the_folds, {"dealt": "By player"}, ["met: 0"]),
    ],
)
def test_the_widgets_show_what_the_prose_says(widget, values, readout):
    explorer = widget()
    for name, value in values.items():
        explorer.controls[name].value = value
    assert all(part in explorer.text for part in readout)


def test_the_six_maps_are_scored_only_when_asked():
    explorer = widgets.six_boundaries()
    axes = explorer.painter.figure.axes
    assert all(ax.get_title("left").endswith("seen ?, new ?") for ax in axes)
    explorer.controls["marked"].value = "New players"
    for third in (1, 2, 3):
        explorer.controls["third"].value = third
        seen, new = np.array(
            [re.findall(r"(\d+)%", ax.get_title("left")) for ax in axes], int
        ).T
        assert seen[4] == 100 and (new < new[4]).sum() <= 1  # the tree


def test_the_still_roc_curve_stops_short_of_nine_in_ten():
    curve = widgets.move_the_threshold().painter.figure.axes[2].lines[1]
    assert 0 < curve.get_ydata().max() < 0.6


def test_the_lab_knows_what_each_slip_really_gives():
    club, backs = (
        simulate_players("forwards", 3).query("player > 'P005'"),
        load("backs"),
    )
    bayes = {"Naive Bayes": six_classifiers()["Naive Bayes"]}
    for table, settings, words in [
        (backs, {"groups": backs["player"]}, "aren't the club's"),
        (club, {"groups": None}, "by row"),
        (club, {"groups": club["player"], "protocol": "paper"}, "by row"),
        (club, {"groups": club["player"]}, "all twelve"),
    ]:
        results = compare(
            table.iloc[:, 2:], table["level"], classifiers=bayes, n_folds=2, **settings
        )
        assert words in exercises.lab_2_compare.check(results).message

    full = compare(club.iloc[:, 2:], club["level"], groups=club["player"], n_folds=5)
    named = full.loc[("Logistic regression", "selected")]
    assert named[["accuracy", "lower", "upper"]].tolist() == pytest.approx(
        [0.816, 0.735, 0.876], abs=0.006
    )
    assert exercises.lab_3_named.check(named)
    for row, words in [(0, "all the features"), (3, "another classifier")]:
        assert words in exercises.lab_3_named.check(full.iloc[row]).message
    for part in (full, named["accuracy"], full["accuracy"]):
        assert exercises.lab_3_named.check(part).message == exercises.lab_3_named.hint
    assert "33 columns" in exercises.lab_4_cheaper.check(full).message

    easy = ["passing", "kicking", "errors", "discipline", "off the ball"]
    truth = planted_truth("forwards")
    roles = truth["role"][truth["family"].isin(easy)]
    assert roles.tolist() == ["noise"] * 33
    cheap = compare(club[roles.index], club["level"], groups=club["player"], n_folds=5)
    assert "another table" in exercises.lab_3_named.check(cheap.iloc[1]).message
    for results, column, words in [(cheap, "accuracy", "luck"), (full, "lower", "157")]:
        count = (results[column] > results["baseline"]).sum()
        assert words in exercises.lab_5_evidence.check(count).message
