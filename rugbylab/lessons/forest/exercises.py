"""Exercises for lesson 04."""

import numpy as np

from rugbylab.lessons.exercise import Exercise

split = Exercise(
    answer=3 / 7,
    praise="That is barely below 0.490, so the cut at −2.5 is far better.",
    hint="Find 2p(1 − p) for each side, then weight them by 1/7 and 6/7.",
    slips={
        "Weight each side by its share of the rows, not equally.": 0.25,
        "That is the left side alone. Weight it by its 6 rows of 7.": 0.5,
        "The formula is 2p(1 − p). You have left out the 2.": 1.5 / 7,
        "That is the fall in impurity. Give what is left.": 24 / 49 - 3 / 7,
    },
)

left_out = Exercise(
    answer=0.75**4,
    praise="With more matches it creeps up towards 0.368, but never passes it.",
    hint="One draw misses it with a chance of 3/4. All four draws must miss.",
    slips={
        "That is the chance of being in the bag. Take it from 1.": 1 - 0.75**4,
        "That is for one draw. There are four.": 0.75,
        "That is the limit for very many matches. Work it out for four.": 0.368,
        "Give a proportion, not a percentage.": 100 * 0.75**4,
    },
)

votes = Exercise(
    answer=1 / 3,
    praise="The honest verdict is a loss, though all five trees together say win.",
    hint="Count only the trees that did not have this match in their bag.",
    slips={
        "Trees that learnt from this match don't get a vote on it.": 3 / 5,
        "Those are the trees that did have it in their bag. Use the others.": 1,
        "That is the share for a loss. Give the share for a win.": 2 / 3,
        "Divide by the number of trees that may vote, not by all five.": 1 / 5,
    },
)

# B = 5 and C = 2, among 12 rows.
_FIRST = np.repeat([True, True, False, False], [4, 5, 2, 1])
_SECOND = np.repeat([True, False, True, False], [4, 5, 2, 1])

mcnemar = Exercise(
    answer=9 / 7,
    praise="Rows on which the models agree never come into it.",
    hint="B is (first & ~second).sum(). Find C in the same way, then use the formula.",
    slips={
        "Square B − C before you divide.": 3 / 7,
        "B and C count only the rows on which the two models disagree.": 9 / 15,
        "Divide by B + C, not by the number of rows.": 9 / 12,
        "That has a continuity correction, which the paper's formula doesn't.": 4 / 7,
    },
    read=lambda function: function(_FIRST.copy(), _SECOND.copy()),
)

ceiling = Exercise(
    answer=19,
    praise="So the printed 24.60 must be a slip.",
    hint="B − C is fixed by the two totals. Make B + C as small as it can be.",
    slips={
        "That is (B − C)². Now divide by the smallest possible B + C.": 361,
        "B and C aren't the totals, but rows that only one got right.": 361 / 173,
        "That is the smallest value, from the largest C. Try C = 0.": 361 / 39,
    },
    tolerance=0.05,
)

claim = Exercise(
    answer="d",
    praise="It gives the unseen accuracy, and claims only a description.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "The indicators aren't known until the final whistle.": "a",
        "Partial dependence shows how the forest votes, not what a change of tactics "
        "would do.": "b",
        "That z grows with the number of trees, even for noise. It is not a test.": "c",
    },
)
