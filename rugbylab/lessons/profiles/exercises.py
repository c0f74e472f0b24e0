"""Exercises for lesson 09."""

from typing import Any

import numpy as np
import pandas as pd

from rugbylab import hmm
from rugbylab.lessons.exercise import Exercise

_CHANCE = np.exp(-3) / (1 + np.exp(-3))


def _one_chance(attempt: Any) -> Any:
    """Accept 0.05, which is the chance to the lesson's two places, but not the odds."""
    if np.shape(attempt) == (2, 2):
        return "a matrix"
    return _CHANCE if np.array_equal(attempt, 0.05) else attempt


speeding_up = Exercise(
    answer=_CHANCE,
    praise="It is 0.047, about half the chance at 150, from odds of 0.050.",
    hint="Find the logit, take np.exp of it for the odds, then use odds / (1 + odds).",
    slips={
        "That is the logit. Turn it into odds, and then a probability.": -3,
        "Those are the odds. Divide by 1 + odds.": np.exp(-3),
        "130 is below 150, so the slope takes something away.": 1 / (1 + np.exp(1.4)),
        "Multiply the slope by (130 − 150), not by 130.": 1 / (1 + np.exp(-3)),
        "Give a probability, not a percentage.": 100 * _CHANCE,
        "That is the whole matrix. Pick out slow to fast, with M[0, 1].": "a matrix",
    },
    read=_one_chance,
    tolerance=0.0012,
)

# As large, and as far apart, as the lesson's own, where np.exp runs out of range.
_AIC = np.array([37737.0, 27569.0, 27565.0, 27566.0])
_GAP = _AIC - _AIC.min()


def _weights(support: np.ndarray) -> np.ndarray:
    return support / support.sum()


akaike = Exercise(
    answer=_weights(np.exp(-_GAP / 2)),
    praise="Only the differences between AICs matter, never their size.",
    hint="Take away aic.min(), find np.exp(-gap / 2), and divide by the sum.",
    slips={
        "Now divide by the sum, so that they add up to 1.": np.exp(-_GAP / 2),
        "Halve each gap before np.exp.": _weights(np.exp(-_GAP)),
        "A lower AIC is better, so the gap needs a minus sign.": [np.nan, 0, 0, 0],
        "Take away aic.min() first. Real AICs are so large that np.exp(-aic / 2) is 0 "
        "for every model, and 0 / 0 is NaN: not a number.": [np.nan] * 4,
        "Those are all 0. Take away aic.min() first, and divide by the sum.": [0] * 4,
        "Measure each gap from the lowest AIC, which is the winner's.": (
            [0, np.nan, np.nan, np.nan]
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
        "That claims a cause, and we only watched. It may be the other way round.": "d",
        "Those are two different models' states, with different speeds.": "b",
        "A profile says nothing of the order, the length of spells or the skill.": "c",
    },
)


def _mean_steps(model: hmm.HMM) -> Any:
    """Give the states' mean steps, or name what is amiss with the model."""
    if isinstance(model, hmm.ModelComparison):
        model = model.best
    if not isinstance(model, hmm.HMM):
        return "not a model"
    if not hasattr(model, "states_"):
        return "not fitted"
    return model.states_["step", "mean"] if model.n_states == 5 else "not five states"


lab_1_fit = Exercise(
    answer=[0.71, 1.24, 2.21, 3.87, 6.56],
    praise="These are walk, contact, jog, run and sprint again. This is your ruler.",
    hint="Fit hmm.HMM with five states to club_drills, and give the model itself.",
    slips={
        "That model hasn't seen any data yet. Add .fit(club_drills).": "not fitted",
        "Ask for five states, with n_states=5.": "not five states",
        "That was fitted to the lesson's squad. Use club_drills.": (
            [0.71, 1.22, 2.24, 4.05, 6.75]
        ),
        "That was fitted to the matches. Use club_drills.": (
            [0.71, 1.22, 2.26, 3.42, 5.04]
        ),
    },
    read=_mean_steps,
    tolerance=0.08,
)

_NAMES = ["walk", "contact", "jog", "run", "sprint"]


def _match_profile(shares: Any) -> Any:
    """Accept the states in any order, and a table whose last row is the match."""
    if isinstance(shares, pd.DataFrame):
        shares = shares.get("share", shares).iloc[-1]
    if not isinstance(shares, pd.Series):
        return shares
    return shares[_NAMES] if set(shares.index) == set(_NAMES) else shares.sort_index()


_MATCH = np.array([0.378, 0.188, 0.24, 0.169, 0.025])

lab_2_target = Exercise(
    answer=_MATCH,
    praise="By training's ruler, under 3% of a match is flat-out sprinting.",
    hint="Give hmm.training_against_matches your model and both of the club's tables.",
    slips={
        "Those are the matches' own states, which makes two rulers. Decode the matches "
        "with your training model.": [0.379, 0.188, 0.223, 0.137, 0.073],
        "That used the lesson's model. Use the one that you fitted.": (
            [0.378, 0.188, 0.244, 0.175, 0.015]
        ),
        "Those are the lesson's matches. Decode club_matches.": (
            [0.348, 0.159, 0.271, 0.206, 0.016]  # near enough, by either model
        ),
        "That is training's profile. Decode club_matches.": (
            [0.457, 0.144, 0.236, 0.091, 0.071]
        ),
        "Give proportions, not percentages.": 100 * _MATCH,
    },
    read=_match_profile,
    tolerance=0.007,
)

_DRILLS = ["Attack sequence", "Speed intervals", "Edge defence", "Kick pressure"]


def _minutes(session: Any) -> Any:
    """Give each of the club's drills its minutes, or name what is amiss."""
    minutes = pd.Series(session)
    minutes = minutes[minutes > 0.01]
    if "Predicted match" in minutes:
        return "the match itself"
    if not minutes.index.isin(_DRILLS).all():
        return "other drills"
    if np.isclose(minutes.sum(), 1, atol=0.02):
        return "shares"
    if len(minutes) > 2:
        return "too many drills"
    return minutes.reindex(_DRILLS, fill_value=0)


lab_3_session = Exercise(
    answer=[22, 0, 0, 18],
    praise="The attack drill brings the jogging, and kick pressure brings the contact.",
    hint="Give hmm.closest_mix the drills' shares and your target, and multiply by 40.",
    slips={
        "A match isn't a drill. Drop its row from the menu.": "the match itself",
        "Label the minutes with the names of this club's drills.": "other drills",
        "Those are shares of the session. Multiply by its 40 minutes.": "shares",
        "The coach wants only two drills. Use most_drills.": "too many drills",
        "That fills 50 minutes, and this coach has 40.": [27.5, 0, 0, 22.5],
    },
    read=_minutes,
    tolerance=1.01,
)

# A state may be given by its number, or by the name of the activity.
_OTHER_NAMES = {str(number): name for number, name in enumerate(_NAMES)}
_OTHER_NAMES |= {"jogging": "jog", "running": "run", "sprinting": "sprint"}

lab_4_missing = Exercise(
    answer="run",
    praise="It is 5 or 6 points short. None of the four drills has enough running.",
    hint="Take the target from hmm.mix_profile of your session, and name a state.",
    slips={
        "The session has too much of that. Look for where it has too little.": "jog",
        "That is within a point of the match. Look for a larger gap.": "sprint",
        "Kick pressure supplies enough of that. Compare the gaps again.": "contact",
    },
    read=lambda state: _OTHER_NAMES.get(str(state).lower(), state),
)
