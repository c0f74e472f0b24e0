"""Exercises for lesson 07."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from rugbylab.data.simulate.league import simulate_league
from rugbylab.epv import kl_divergence
from rugbylab.lessons.exercise import Exercise

pooled = Exercise(
    answer=[0.3, 0.3, 0.4],
    praise="The high-scoring match has four times the say: it has more to tell.",
    hint="Add the two matches zone by zone, then divide each sum by the grand total.",
    slips={
        "That averages the two matches' shares. Add the match EPVs first.": (
            [0.45, 0.225, 0.325]
        ),
        "Those are the sums. Divide them by their total.": [60, 60, 80],
        "Give proportions that add up to 1, not percentages.": [30, 30, 40],
    },
)

_P, _Q = np.array([0.9, 0.1]), np.array([0.5, 0.5])

by_hand = Exercise(
    answer=kl_divergence(_P, _Q),
    praise="One term is +0.529 and the other is −0.161.",
    hint="Work out P × ln(P / Q) for each of the two zones, and add them.",
    slips={
        "You have swapped P and Q. P is what happened.": kl_divergence(_Q, _P),
        "That uses log to base 10. Use ln, which is np.log.": (
            kl_divergence(_P, _Q) / np.log(10)
        ),
        "That is the first zone's term. Add the second, which is negative.": 0.529,
        "Keep the minus sign on the second term.": 0.690,
        "Multiply each logarithm by its P before adding.": np.log(_P / _Q).sum(),
    },
)

_p, _q = np.array([0.6, 0.4, 0.0]), np.array([0.2, 0.3, 0.5])


def _quietly(function: Callable) -> object:
    with np.errstate(all="ignore"):  # a student's ln(0) is a slip, with its own hint
        return function(_p.copy(), _q.copy())


kl_function = Exercise(
    answer=kl_divergence(_p, _q),
    praise="Apart from checking its input, that is all that kl_divergence does.",
    hint="Keep the zones where p > 0, then add up p * np.log(p / q).",
    slips={
        "A zone where p is 0 gave 0 × ln(0), which is NaN. Leave it out.": np.nan,
        "You have swapped p and q.": np.inf,
        "That is in bits. Use np.log for nats.": kl_divergence(_p, _q) / np.log(2),
        "Those are the terms. Now add them up.": [0.659, 0.115],
    },
    read=_quietly,
)

z_score = Exercise(
    answer=1.5,
    praise="It is past the paper's +1, and yet someone has to come top of four.",
    hint="Take the mean of all four shares from 0.22, and divide by their sample SD.",
    slips={
        "That uses the population SD. Divide by n − 1, as ddof=1 does.": 3**0.5,
        "That is the gap from the mean. Divide it by the SD.": 0.09,
        "The team is above the mean, so its z-score is positive.": -1.5,
    },
)


def mystery_season() -> pd.DataFrame:
    """Simulate a season in which just one team has a style."""
    return simulate_league(styles={"Team K": "left"}, random_state=3)


styled = Exercise(
    answer="Team K",
    praise="It leans to its left, which mirrored zones could not have shown.",
    hint="Fit EPV(lanes), give its match_epv_ to team_styles, and call findings().",
    slips={
        "That team had a style in the lesson's season. This is a new one.": "Team F",
        'Give the name in full, as in "Team A".': "K",
    },
)

claim = Exercise(
    answer="c",
    praise="A divergence means something only beside another on the same zones.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "Fewer zones give a lower KL whoever is playing. One zone would give 0.": "a",
        "One play in one new zone is enough for infinity.": "b",
        "A third of z-scores pass ±1 when all the teams are identical.": "d",
    },
)
