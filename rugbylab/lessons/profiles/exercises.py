"""Exercises for lesson 09."""

import numpy as np

from rugbylab.lessons.exercise import Exercise

speeding_up = Exercise(
    answer=np.exp(-3) / (1 + np.exp(-3)),
    praise="About one second in twenty, which is half the chance at 150.",
    hint="Find the logit, take np.exp of it for the odds, then use odds / (1 + odds).",
    slips={
        "That is the logit. Turn it into odds, and then a probability.": -3,
        "Those are the odds. Divide by 1 + odds.": np.exp(-3),
        "130 is below 150, so the slope takes something away.": 1 / (1 + np.exp(1.4)),
        "Multiply the slope by (130 − 150), not by 130.": 1 / (1 + np.exp(-3)),
    },
    tolerance=0.0012,
)

_AIC = np.array([1004.0, 1000.0, 1001.0])


def _weights(support: np.ndarray) -> np.ndarray:
    return support / support.sum()


akaike = Exercise(
    answer=_weights(np.exp(-(_AIC - 1000) / 2)),
    praise="Only the differences between AICs matter, never their size.",
    hint="Take away aic.min(), find np.exp(-gap / 2), and divide by the sum.",
    slips={
        "Now divide by the sum, so that they add up to 1.": np.exp(-(_AIC - 1000) / 2),
        "Halve each gap before np.exp.": _weights(np.exp(1000 - _AIC)),
        "A lower AIC is better, so the gap needs a minus sign.": (
            _weights(np.exp((_AIC - 1000) / 2))
        ),
    },
    read=lambda function: function(_AIC.copy()),
)

standard_error = Exercise(
    answer=np.std([2, 3, 5, 10], ddof=1) / 2,
    praise="With four players, a mean of 5% is known only roughly.",
    hint="Find the sample SD of the four numbers, and divide by the square root of 4.",
    slips={
        "That is the SD. Divide it by √4.": np.std([2, 3, 5, 10], ddof=1),
        "Use the sample SD, which divides by n − 1.": np.std([2, 3, 5, 10]) / 2,
        "Divide by the square root of 4, not by 4.": np.std([2, 3, 5, 10], ddof=1) / 4,
    },
    tolerance=0.03,
)

most_walking = Exercise(
    answer="P05",
    praise="Before you call him lazy, look at his interval, and ask where he plays.",
    hint='Use time_in_state with by="player", and give a name such as "P03".',
    slips={
        "He walked least. Look for the largest share.": "P01",
        "He comes second. Compare the shares again.": "P02",
    },
)

mixing = Exercise(
    answer=30,
    praise="30 × 10% + 10 × 30% is 6 minutes of running in 40, or 15%.",
    hint="Try a split, and work out the minutes of running. You need 15% of 40.",
    slips={
        "That is the other drill's time. Give the minutes of the gentler one.": 10,
        "Equal time would give 20% running.": 20,
        "That is its share of the session. Give minutes.": 0.75,
    },
)

claim = Exercise(
    answer="a",
    praise="One model decoded both, and it claims no more than was measured.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "Nobody set the score. It may just as well be that walking causes losing.": "d",
        "Those are two different models' states, with different speeds.": "b",
        "A profile says nothing of the order, the length of spells or the skill.": "c",
    },
)
