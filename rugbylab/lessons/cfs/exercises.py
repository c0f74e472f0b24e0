"""Exercises for lesson 01."""

import math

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
    },
    tolerance=0.012,
)

uncertainty = Exercise(
    answer=2 * (1 + 0.8 - 1.5) / (1 + 0.8),
    praise="They share 0.3 bits, out of an average of 0.9 each.",
    hint="Find what is shared, H(x) + H(y) − H(x, y). Double it, then divide.",
    slips={
        "That is the shared information, in bits. Now put it on the 0 to 1 scale.": 0.3,
        "Remember the 2 above the line.": 0.3 / 1.8,
        "Divide by H(x) + H(y), not by H(x, y).": 0.6 / 1.5,
    },
)

merit_function = Exercise(
    answer=5 * 0.4 / math.sqrt(5 + 5 * 4 * 0.2),
    praise="That one line is what CFS tries to make as large as it can.",
    hint="Divide k * r_cf by np.sqrt(k + k * (k - 1) * r_ff).",
    slips={
        "Take the square root of the part below the line.": 2 / 9,
        "There is one k too many under the root, as in the paper's misprint.": 2 / 5,
        "r_cf goes above the line, and r_ff below it.": 1 / math.sqrt(13),
        "Under the root, the sum starts with k by itself.": 1,
    },
    read=lambda function: function(5, 0.4, 0.2),
)

forwards = Exercise(
    answer="acceleration_120s",
    praise="The backs' leader, player_load_2d, isn't even chosen for the forwards.",
    hint="Fit CFS to the forwards, and find the largest entry of relevance_.",
    slips={
        "That leads for the backs. Fit again, on the forwards.": "player_load_2d",
        "Close, but another indicator is more relevant.": "acceleration_60s",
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
