"""The numbers that lesson 02 and the World Cup case study rest on."""

import pytest

from rugbylab.lessons.classifiers import widgets


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("right for 51.4% of the rows", "'Senior': 0.514"),
        ("about two thirds of the way", "kappa 0.677"),
        ("about 72% of new players' matches (95%", "selected 0.72 0.63 0.80"),
        ("about 8 to 11 points higher", "all 0.79 0.68 selected 0.78 0.70"),
        ("Well above a half", "Selecting first: 70%. Inside the folds: 49%"),
        ("labels that we drew from a hat", "by row: 73% Folds by player: 49%"),
        ("Eleven of the twelve", "Contenders: 11 of 12"),
        ("about 3 points ahead", "{'difference': 0.03, 'lower': -0.04"),
        ("three different winners", "Squad 3: ('Logistic regression', 'selected')"),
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
        ("AUC falls to 0.63", "0.22 0.70 selected 0.69 0.16 0.06 0.12 0.63"),
        ('calling every row "men"', "machine all 0.67 0.00 0.00 0.00"),
        ("becomes very wide", "team 0.67 0.43 0.86"),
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
