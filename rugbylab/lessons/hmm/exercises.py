"""Exercises for lesson 08."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rugbylab import hmm
from rugbylab.lessons.exercise import Exercise

step_and_turn = Exercise(
    answer=[5.0, -90.0],
    praise="He was heading north, and swung right to head east.",
    hint="Sketch it. Give the step in metres, then the change of heading in degrees.",
    slips={
        "That is a right turn, and right turns are negative.": [5, 90],
        "That is his new heading. Take away the heading of the step before.": [5, 0],
        "Give the turn in degrees this time.": [5, -np.pi / 2],
        "That is how far he is from the start. Use only the last two positions.": [
            10,
            -90,
        ],
    },
    # Copying the lesson's cell gives two arrays, each ending with the new second.
    read=lambda pair: [np.ravel(part)[-1] for part in pair],
)

two_seconds = Exercise(
    answer=0.7 * 0.7 + 0.3 * 0.1,
    praise="It is on its way from 1 down to the long-run share, 0.25.",
    hint="There are two routes: fast, fast, fast and fast, slow, fast. Add them.",
    slips={
        "That is staying fast throughout. He could also slow down and speed up.": 0.49,
        "That is after one second. Go one more.": 0.7,
        "That is the chance that he is slow.": 0.48,
        "That starts from slow. Read along the fast row.": 0.16,
        "Give a probability, not a percentage.": 52,
    },
)

# Three states and lopsided numbers, so that a transposed matrix can't pass.
_BEFORE = np.array([0.5, 0.3, 0.2])
_M = np.array([[0.8, 0.15, 0.05], [0.3, 0.6, 0.1], [0.1, 0.4, 0.5]])
_DENSITY = np.array([0.1, 0.4, 0.2])


def _rescaled(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum()


def _cross_a_dropout(function: Callable[..., Any]) -> Any:
    """Call a student's function. The lesson's two-state arrays won't fit these."""
    try:
        return function(_BEFORE.copy(), _M.copy(), _DENSITY.copy())
    except (ValueError, UnboundLocalError):
        return "does not fit"


forward_step = Exercise(
    answer=_rescaled(_BEFORE @ _M @ _M * _DENSITY),
    praise="We tried it with three states. The library crosses a dropout in this way.",
    hint="Two seconds have passed, but there is only one step to weigh by.",
    slips={
        "Now rescale: divide by the sum, so that they add up to 1.": (
            _BEFORE @ _M @ _M * _DENSITY
        ),
        "That is one second. He could also have switched in the missing one.": (
            _rescaled(_BEFORE @ _M * _DENSITY)
        ),
        "The order matters. It is before @ M, not M @ before.": (
            _rescaled(_M @ _BEFORE * _DENSITY)
        ),
        "The order matters. The probabilities go on the left of each @.": (
            _rescaled(_M @ _M @ _BEFORE * _DENSITY)
        ),
        "M * M and M ** 2 square each entry. Use @ once for each second.": (
            _rescaled(_BEFORE @ _M**2 * _DENSITY)
        ),
        "The missing second has no step, so weigh only once.": (
            _rescaled((_BEFORE @ _M * _DENSITY) @ _M * _DENSITY)
        ),
        "You skipped the predictions. Start with before @ M.": (
            _rescaled(_BEFORE * _DENSITY)
        ),
        "That is only the prediction. Weigh it by the density.": _BEFORE @ _M @ _M,
        "M * before multiplies entry by entry. Use before @ M to predict.": (
            _rescaled(_BEFORE * _M * _M * _DENSITY)
        ),
        "Start from before, and use only M and density. We try your function on three "
        "states, so the lesson's p and densities, which have two, won't fit.": (
            "does not fit"
        ),
    },
    read=_cross_a_dropout,
)

path_score = Exercise(
    answer=(0.25 * 0.26) * (0.3 * 0.26) * (0.1 * 0.17),
    praise="That is an eighth of the score of staying fast. Switches are costly.",
    hint="Multiply three pairs: the chance of reaching each state, times its density.",
    slips={
        "Those are only the densities. Each needs the chance of its move.": (
            0.26 * 0.26 * 0.17
        ),
        "Those are only the moves. Each needs the density of its step.": (
            0.25 * 0.3 * 0.1
        ),
        "Include the chance, 0.25, of being fast in the first second.": (
            0.26 * (0.3 * 0.26) * (0.1 * 0.17)
        ),
        "In second 2 he is slow, so use the slow density, 0.26.": (
            (0.25 * 0.26) * (0.3 * 0.13) * (0.1 * 0.17)
        ),
    },
    tolerance=0.000005,
)

most_contact = Exercise(
    answer="Pole game",
    praise="Nearly half of it is contact, which a speed threshold would call rest.",
    hint="Count states against drills with pd.crosstab, and look down column 1.",
    slips={
        "That comes second. Compare the shares again.": "Kick pressure",
        "That has the most walking, state 0. Contact is state 1.": "Edge defence",
        "That has the least contact. Look for the largest share.": "Speed intervals",
    },
)

claim = Exercise(
    answer="b",
    praise="It says what the model measured, and treats the name as our reading of it.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "We asked for five states. Had we asked for six, it would have found six.": "a",
        "The model never saw a tackle. Jumping or getting up would look the same.": "c",
        "Converged means that it reached a top, which may not be the highest.": "d",
    },
)


def _mean_steps(model: hmm.HMM) -> Any:
    """Give the states' mean steps, or name what is amiss with the model."""
    if not isinstance(model, hmm.HMM):
        return "not a model"
    if not hasattr(model, "n_rows_"):
        return "not fitted"
    if model.n_rows_ != 3600:
        return "another table"
    if model.n_states != 4:
        return "not four states"
    if "load" not in model.streams_:
        return "no load"
    return model.states_["step", "mean"]


lab_1_fit = Exercise(
    answer=[0.74, 1.21, 2.54, 4.78],
    praise="The planted mean steps were 0.7, 1.2, 2.6 and 4.8 m.",
    hint="Fit hmm.HMM as in section 4, with no start, and give the model itself.",
    slips={
        "That model hasn't seen any data yet. Add .fit(forwards).": "not fitted",
        "That was fitted to other rows. Use the whole of forwards.": "another table",
        "The coach expects four activities, so set n_states to 4.": "not four states",
        "Contact shows in the load, so keep the usual streams.": "no load",
    },
    read=_mean_steps,
    tolerance=0.05,
)

lab_2_contact = Exercise(
    answer=0,
    praise="These forwards wrestle more slowly than they walk, so contact comes first.",
    hint="Look in states_ for a short step with a high load, and give its number.",
    slips={
        "That was contact in the lesson. Here its load is the lowest of all.": 1,
        "That has a fair load, but the steps of a jog. Look for a slow state.": 2,
        "That has the highest load, but long, straight steps. It is running.": 3,
    },
)


def _by_player(shares: Any) -> Any:
    """Accept the players in any order, and a whole crosstab in place of its column."""
    if isinstance(shares, dict):
        shares = pd.Series(shares)
    if isinstance(shares, pd.DataFrame):
        shares = shares.get("contact", shares.iloc[:, 0])
    return shares.sort_index() if isinstance(shares, pd.Series) else shares


_IN_CONTACT = np.array([133, 96, 325, 61])  # seconds of each player's 900

lab_3_shares = Exercise(
    answer=_IN_CONTACT / 900,
    praise="F3 does over twice as much as anyone else. We planted his taste for it.",
    hint="Decode forwards with predict, then count states by player as in exercise 4.",
    slips={
        'Those are seconds. For shares, add normalize="index".': _IN_CONTACT,
        "Those are shares of all the contact. Divide by each player's own time.": (
            _IN_CONTACT / _IN_CONTACT.sum()
        ),
        "Those are shares of everyone's time. Divide by each player's own.": (
            _IN_CONTACT / 3600
        ),
        "That is state 1, which is walking here.": [0.441, 0.489, 0.411, 0.424],
        "Give proportions, not percentages.": _IN_CONTACT / 9,
    },
    read=_by_player,
    tolerance=0.016,
)

lab_4_found = Exercise(
    answer=0.928,
    praise="It finds 93% of the contact, and takes most of the rest for walking.",
    hint="Make a crosstab of activity against your states, and read its contact row.",
    slips={
        "That is the share of all seconds that are right. Use only contact.": 0.961,
        "That is the share of decoded contact that is real. Turn it round.": 0.95,
        "That is the share of all seconds spent in contact. Divide along the row.": (
            0.166
        ),
        "That is the contact that was taken for walking, state 1.": 0.059,
    },
    tolerance=0.0085,
)
