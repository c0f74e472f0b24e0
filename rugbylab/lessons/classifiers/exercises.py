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
        "Any of the twelve could be the best, even for this one squad.": "a",
        "That figure came from folds by row, so its players weren't new.": "b",
        "The label is a player's level now. Nobody's career was followed.": "c",
    },
)

_CLUB_BASELINE = 276 / 510
_N_INDICATORS, _N_CLIPBOARD = 157, 33


def _judge_comparison(comparison: Any, n_features: int) -> str:
    """Any seed or number of folds will do, so look at how the table was made."""
    table = getattr(comparison, "results_", comparison)
    if abs(table["baseline"].iloc[0] - _CLUB_BASELINE) > 0.005:
        return "other players"
    if "rows only" in table.columns.name:
        return "by row"
    if table["n_features"].max() != n_features:
        return "other columns"
    return "fair" if len(table) == 12 else "fewer models"


def _judge_row(row: Any) -> str:
    row = row.squeeze(axis=0) if isinstance(row, pd.DataFrame) else row
    if not isinstance(row, pd.Series) or not isinstance(row.name, tuple):
        return "not a row"
    classifier, features = row.name
    if classifier != "Logistic regression":
        return "other classifier"
    # A student may keep only a few columns. The backs' row has an accuracy of 0.74.
    is_clubs = abs(row.get("baseline", _CLUB_BASELINE) - _CLUB_BASELINE) < 0.005
    if features == "selected" and not (is_clubs and row["accuracy"] > 0.76):
        return "other table"
    return features


_COMPARISON_SLIPS = {
    "Those aren't the club's rows. Make the features and class from club.": (
        "other players"
    ),
    "Those folds were dealt by row. Give the club's players as groups, and leave "
    "protocol alone.": "by row",
    "You need all twelve models. Leave classifiers and selector alone.": "fewer models",
}

lab_1_baseline = Exercise(
    answer=_CLUB_BASELINE,
    praise="Saying 'senior' every time would score 54%.",
    hint="Find the share of the club's rows at each level, as in section 1, and give "
    "the larger.",
    slips={
        "That is the rarer level. Always say the commoner one.": 1 - _CLUB_BASELINE,
        "That is the baseline of the lesson's backs. Use club.": 233 / 453,
        "That is a number of rows. Divide by all the rows.": 276,
    },
)

lab_2_compare = Exercise(
    answer="fair",
    praise="Every row was tested by models that had never met its player.",
    hint="Check the fitted Comparison, or its whole results_ table.",
    slips={
        **_COMPARISON_SLIPS,
        "Give it all 157 indicators. It selects for itself, inside the folds.": (
            "other columns"
        ),
    },
    read=lambda comparison: _judge_comparison(comparison, _N_INDICATORS),
)

lab_3_named = Exercise(
    answer="selected",
    praise="It is right about four times in five, and its whole interval is far above "
    "the baseline.",
    hint="Give one whole row of the club's results. A Comparison has them in results_.",
    slips={
        "That is with all the features. You named the selected ones.": "all",
        "That is another classifier. Keep to the one that you named.": (
            "other classifier"
        ),
        "That row is from another table. Use the one from step 2.": "other table",
    },
    read=_judge_row,
)

lab_4_cheaper = Exercise(
    answer="fair",
    praise="It is the same fair test, so the two tables can be set side by side.",
    hint="Check the fitted Comparison, or its whole results_ table.",
    slips={
        **_COMPARISON_SLIPS,
        "Those aren't the 33 columns. Use club[clipboard] as the features.": (
            "other columns"
        ),
    },
    read=lambda comparison: _judge_comparison(comparison, _N_CLIPBOARD),
)

lab_5_evidence = Exercise(
    answer=0,
    praise="None, which is the planted truth: those 33 columns are all noise.",
    hint="In step 4's table, count the rows where lower is above baseline.",
    slips={
        "Some accuracies edge past the baseline by luck. Compare lower with it.": 2,
        "A few accuracies are above the baseline by luck. Compare lower with it.": 4,
        "That is with all 157 indicators. Use step 4's table.": 10,
        "That is step 2's table, with all 157 indicators. Use step 4's.": 11,
    },
)


def _small_problem() -> tuple[object, ...]:
    """A model that is perfect on its training rows, and misses one test row of five."""
    X_train, y_train = np.array([[1], [2], [8], [9]]), np.array([0, 0, 1, 1])
    X_test, y_test = np.array([[0], [3], [4], [7], [10]]), np.array([0, 0, 1, 1, 1])
    return KNeighborsClassifier(1), X_train, y_train, X_test, y_test
