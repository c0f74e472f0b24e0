"""Exercises for lesson 01."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rugbylab.data import planted_truth
from rugbylab.lessons.exercise import Exercise

_BITS = -(0.75 * math.log2(0.75) + 0.25 * math.log2(0.25))

entropy = Exercise(
    answer=_BITS,
    praise="It is less than 1 bit, because 'senior' is now a good guess.",
    hint="The shares are 6/8 and 2/8. Multiply each by its log2, add, and drop the −.",
    slips={
        "That uses natural logarithms. Bits need np.log2.": _BITS * math.log(2),
        "That uses logarithms to base 10. Bits need np.log2.": _BITS * math.log10(2),
        "Entropy is never negative: remember the minus sign in front.": -_BITS,
        "That is one of the two terms. Add the academy's.": -0.75 * math.log2(0.75),
        "That is one of the two terms. Add the seniors'.": 0.5,
        "That is the example's 4 and 1. Use shares of 6/8 and 2/8.": 0.722,
    },
    tolerance=0.012,
)

uncertainty = Exercise(
    answer=2 * (1 + 0.8 - 1.5) / (1 + 0.8),
    praise="They share 0.3 bits, out of an average of 0.9 each.",
    hint="Find what is shared, H(x) + H(y) − H(x, y). Double it, then divide.",
    slips={
        "Remember the 2 above the line.": 0.3 / 1.8,
        "Divide by H(x) + H(y), not by H(x, y).": 0.6 / 1.5,
    },
)

merit_function = Exercise(
    answer=5 * 0.4 / math.sqrt(5 + 5 * 4 * 0.2),
    praise="That one line is what CFS tries to make as large as it can.",
    hint="Check your spelling and brackets against the equation in step 4.",
    slips={
        "Take the square root of the part below the line.": 2 / 9,
        "There is one k too many under the root, as in the paper's misprint.": 2 / 5,
        "r_cf goes above the line, and r_ff below it.": 1 / math.sqrt(13),
        "Under the root, the sum starts with k by itself.": 1,
        "Keep the round brackets that the equation has under the root.": (
            2 / math.sqrt(29.8)
        ),
        "The mean relevance is multiplied by k.": 0.4 / 3,
    },
    read=lambda function: function(5, 0.4, 0.2),
)

forwards = Exercise(
    answer="acceleration_60s",
    praise="The backs' leader, player_load_2d, isn't even chosen for the forwards.",
    hint="Fit CFS to the forwards, and sort relevance_. The largest comes last.",
    slips={
        "That leads for the backs. Fit again, on the forwards.": "player_load_2d",
        "Close, but another indicator is more relevant.": "acceleration_120s",
        "That is the label. Leave player and level out of X.": "level",
    },
)

claim = Exercise(
    answer="b",
    praise="It describes these players, and claims neither a cause nor a full list.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "CFS also drops indicators that do differ, when others cover for them.": "a",
        "Nobody's load was changed on purpose, so this can't show what would.": "c",
        "Merit ranks subsets. It is not an accuracy, or any kind of percentage.": "d",
    },
)

lab_1_features = Exercise(
    answer=[527, 157],
    praise="That is 157 indicators, and nothing that gives the level away.",
    hint="Start from club, keep every row, and drop two columns, as in section 1.",
    slips={
        "That still has player and level. Neither is an indicator.": [527, 159],
        "One of player and level is still there. Drop both.": [527, 158],
        "Those are the lesson's backs. Start from club.": [453, 157],
        "That has a row for each player. Here, keep every match.": [105, 157],
    },
    read=np.shape,
)

lab_2_fit = Exercise(
    answer=0.3003,
    praise="The search's subset has a merit of 0.30.",
    hint="Check the fitted model itself, made from the club's features and level.",
    slips={
        "That was fitted to the lesson's backs. Use the club's columns.": 0.2819,
        "That was fitted to the forwards of exercise 4. Use club.": 0.2872,
    },
    read=lambda model: model.merit_,
    tolerance=0.002,
)

lab_3_noise = Exercise(
    answer=4,
    praise="Four of the 17 are unrelated to level, and the list can't say which.",
    hint="Count your chosen indicators by role, as section 5 did for the backs.",
    slips={
        "That is all the noise. Count only what was chosen.": 82,
        "That is the noise that was left out. Count what was chosen.": 78,
        "That is the whole list. Count only those whose role is noise.": 17,
        "That is the count for the backs. Use your own model's list.": 2,
        "Use get_feature_names_out(), which includes the second chance.": 0,
    },
)


def _judge_shares(how_often: Any) -> str:
    """Samples differ, so look only for what every sound set of them shows."""
    if not isinstance(how_often, pd.Series | dict):
        if np.ndim(how_often) == 2:
            return "not averaged"
        how_often = pd.Series(how_often, planted_truth("forwards").index)
    shares = pd.Series(how_often).astype(float)
    if shares.max() > 1:
        return "counts"
    if shares.isin([0, 1]).all():
        return "one sample"
    if shares.get("player_load_2d", 0) > 0.7:
        return "backs"
    leaders = shares.reindex(["acceleration_60s", "play_the_balls_lost"])
    return "sound" if (leaders > 0.7).all() else "unknown"


lab_4_steadiness = Exercise(
    answer="sound",
    praise="Acceleration and play-the-balls lost are in nearly every list. In samples "
    "of half the players, the four noise indicators usually miss most lists.",
    hint="Adapt the loop in section 6 to the club, and give one share per indicator.",
    slips={
        "That has a row for each sample. Take its .mean().": "not averaged",
        "Those are counts or percentages. Give shares, from 0 to 1.": "counts",
        "Every sample gave the same list. Draw new players inside the loop, and make "
        "the random number generator before it.": "one sample",
        "Those are the lesson's backs. Use the club's players and columns.": "backs",
    },
    read=_judge_shares,
)
