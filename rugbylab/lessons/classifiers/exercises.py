"""Exercises for lesson 02."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

from rugbylab.lessons.exercise import Exercise

false_positive_rate = Exercise(
    answer=14 / 40,
    praise="Over a third of the academy rows were promoted, which 81% accuracy hides.",
    hint="Of the rows that are really academy, what share were called senior?",
    slips={
        "Divide by the 40 academy rows, not by all 100.": 14 / 100,
        "Divide by the rows that are academy, not by those called senior.": 14 / 69,
        "That is the true negative rate: academy rows called academy.": 26 / 40,
        "That is the false negative rate: seniors called academy.": 5 / 60,
        "That is the true positive rate: seniors called senior.": 55 / 60,
        "Give a proportion, not a percentage.": 35,
    },
)

auc = Exercise(
    answer=10 / 12,
    praise="No threshold came into it: AUC uses only the order of the scores.",
    hint="There are 4 × 3 pairs. In how many is the senior's score the higher?",
    slips={
        "That is the number of pairs won. Divide by the number of pairs.": 10,
        "That is the share of pairs that the academy row wins.": 2 / 12,
        "That is the accuracy at a threshold of 0.5. Count pairs instead.": 5 / 7,
    },
)

kappa = Exercise(
    answer=(0.88 - 0.772) / (1 - 0.772),
    praise="Nearly nine in ten right, yet not half way from guessing to perfection.",
    hint="For chance, find the share called senior and the share that really is.",
    slips={
        "That is the accuracy. Now allow for chance.": 0.88,
        "That takes chance as a half. With unequal classes it is higher.": 0.76,
        "That is the chance agreement. Now put it into the equation.": 0.772,
        "Now divide by 1 minus the chance agreement.": 0.108,
        "It doesn't call 10 rows senior. Its calls are TP + FP.": 0.06 / 0.18,
        "That uses the example's accuracy of 0.84. Work out this one's.": 0.068 / 0.228,
    },
)

accuracy_function = Exercise(
    answer=4 / 5,
    praise="The model is judged only on rows that it didn't learn from.",
    hint="Fit on the training rows, predict the test rows, and compare with y_test.",
    slips={
        "It was scored on rows it learnt from. Fit to one set, test on the other.": 1.0,
        "That is the number right. Take the mean, to get a share.": 4,
        "That is the share wrong. Compare with == instead.": 1 / 5,
    },
    read=lambda function: function(*_small_problem()),
)

claim = Exercise(
    answer="d",
    praise="It says who was tested, gives the interval, and crowns nobody.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "Most of the twelve could be the best, even for this one squad.": "a",
        "That figure came from folds by row, so its players weren't new.": "b",
        "The label is a player's level now. Nobody's career was followed.": "c",
    },
)

_CLUB_BASELINE, _BACKS_BASELINE = 276 / 527, 233 / 453


def _judge_comparison(comparison: Any) -> str:
    """Any seed or number of folds will do, so look at what was held out, and of whom."""
    table = getattr(comparison, "results_", comparison)
    if abs(table["baseline"].iloc[0] - _CLUB_BASELINE) > 0.005:
        return "other players"
    if "rows only" in table.columns.name:
        return "by row"
    if "selected" not in table.index.get_level_values("features"):
        return "no selection"
    return "fair"


def _describe_row(row: Any) -> list[float]:
    """Say whether it is logistic regression, whether selected, and its accuracy."""
    row = row.squeeze(axis=0) if isinstance(row, pd.DataFrame) else row
    classifier, features = row.name
    is_logistic = "logistic" in classifier.lower()
    return [is_logistic, features == "selected", row["accuracy"] * is_logistic]


lab_1_baseline = Exercise(
    answer=_CLUB_BASELINE,
    praise="That is the score to beat.",
    hint="Count the club's rows at each level, as section 1 did for the backs.",
    slips={
        "That is the rarer level. Always say the commoner one.": 1 - _CLUB_BASELINE,
        "That is the baseline of the lesson's backs. Use club.": _BACKS_BASELINE,
        "That is a number of rows. Divide by all the rows.": 276,
    },
)

lab_2_compare = Exercise(
    answer="fair",
    praise="Every row was tested by models that had never met its player.",
    hint="Check the fitted Comparison, or the whole table that compare gives.",
    slips={
        "Those aren't the club's rows. Make the features and class from club.": (
            "other players"
        ),
        "Those folds were dealt by row. Give the club's players as groups, and leave "
        "protocol alone.": "by row",
        "You will need the selected features too. Leave selector alone.": (
            "no selection"
        ),
    },
    read=_judge_comparison,
)

lab_3_named = Exercise(
    answer=[1, 1, 0.83],
    praise="It is right about four times in five, and its whole interval is far above "
    "the baseline.",
    hint="Give one whole row of the club's results. A Comparison has them in results_.",
    slips={
        "That is with all the features. You named the selected ones.": [1, 0, 0.82],
        "That is another classifier. Keep to the one that you named.": [0, 1, 0],
        "That is another model. Keep to the one that you named.": [0, 0, 0],
        "That is the row for the lesson's backs. Use the club's table.": [1, 1, 0.74],
    },
    read=_describe_row,
    tolerance=0.04,
)

lab_4_cheaper = Exercise(
    answer=0,
    praise="None, which is the planted truth: those 33 columns are all noise.",
    hint="Keep the folds by player, and count the rows where lower is above baseline.",
    slips={
        "Compare lower, not accuracy, with the baseline, and keep the folds by "
        "player. Either slip makes noise look useful.": 3,
        "That is with all 157 indicators. Compare again, on the 33.": 12,
    },
)


def _small_problem() -> tuple[object, ...]:
    """A model that is perfect on its training rows, and misses one test row of five."""
    X_train, y_train = np.array([[1], [2], [8], [9]]), np.array([0, 0, 1, 1])
    X_test, y_test = np.array([[0], [3], [4], [7], [10]]), np.array([0, 0, 1, 1, 1])
    return KNeighborsClassifier(1), X_train, y_train, X_test, y_test
