"""Exercises for lesson 02."""

import numpy as np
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
        "It came top, but most of the others could just as well be the best.": "a",
        "That figure came from folds by row, so its players weren't new.": "b",
        "The label is a player's level now. Nobody's career was followed.": "c",
    },
)


def _small_problem() -> tuple[object, ...]:
    """A model that is perfect on its training rows, and misses one test row of five."""
    X_train, y_train = np.array([[1], [2], [8], [9]]), np.array([0, 0, 1, 1])
    X_test, y_test = np.array([[0], [3], [4], [7], [10]]), np.array([0, 0, 1, 1, 1])
    return KNeighborsClassifier(1), X_train, y_train, X_test, y_test
