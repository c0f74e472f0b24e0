"""Exercises for lesson 08."""

import numpy as np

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
    },
    read=lambda function: function(_BEFORE.copy(), _M.copy(), _DENSITY.copy()),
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
        "AIC asked for more than five, and it would on most real data too.": "a",
        "The model never saw a tackle. Jumping or getting up would look the same.": "c",
        "Converged means that it reached a top, which may not be the highest.": "d",
    },
)
