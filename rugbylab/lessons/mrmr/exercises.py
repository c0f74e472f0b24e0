"""Exercises for lesson 03."""

import numpy as np

from rugbylab.lessons.exercise import Exercise

relative = Exercise(
    answer=[-7, 7],
    praise="They add up to zero, as the two rows of a match always will.",
    hint="Give two numbers in square brackets: each team's figure minus the other's.",
    slips={
        "Those are the wrong way round. It is own minus opponent's, A first.": [7, -7],
        "Keep the sign: one team kicked less than its opponent.": [7, 7],
        "Subtract the opponent's figure, not the match's average.": [-3.5, 3.5],
    },
)

somers = Exercise(
    answer=-4 / 6,
    praise="It is negative: here, winners gave the ball away less.",
    hint="List the six pairs of a winner and a loser, and mark each as C, D or a tie.",
    slips={
        "Check the sign. A pair is concordant if the winner has more.": 4 / 6,
        "Ties count for neither side, but they are still among the pairs.": -1,
        "A tie doesn't count towards C.": -2 / 6,
        "That is the top line. Now divide by the number of pairs.": -4,
    },
    tolerance=0.01,
)

_r = np.array([0.3, -0.8])

information = Exercise(
    answer=-0.5 * np.log(1 - _r**2),
    praise="Squaring r means that −0.8 is every bit as informative as +0.8.",
    hint="Square r with r**2, take it from 1, apply np.log, and multiply by −0.5.",
    slips={
        "Information can't be negative. Look for a missing minus.": (
            0.5 * np.log(1 - _r**2)
        ),
        "That is in bits. Use the natural log, np.log.": -0.5 * np.log2(1 - _r**2),
        "Use the natural log, np.log, not base 10.": -0.5 * np.log10(1 - _r**2),
        "Square r first.": -0.5 * np.log(1 - _r),
        "That is twice too much. Don't forget the half.": -np.log(1 - _r**2),
    },
    read=lambda function: [function(r) for r in _r],
)

score = Exercise(
    answer=0.12 - (0.02 + 0.16) / 2,
    praise="Most of what breaks could tell us, metres has told us already.",
    hint="Average what breaks shares with the two picks, and take that from 0.12.",
    slips={
        "Subtract the mean of the two overlaps, not their sum.": -0.06,
        "Use both picks so far, not just the latest or largest.": -0.04,
        "It overlaps with metres too. Average the two overlaps.": 0.10,
        "That is the redundancy. Now take it from the relevance.": 0.09,
    },
    tolerance=0.001,
)

next_season = Exercise(
    answer={"kicks_from_hand", "defenders_beaten", "scrum_penalties"},
    praise="The rules of this league haven't changed, yet the list has.",
    hint="Fit MRMR(3) to later_X and later_y, and give its order_.",
    slips={
        "Those are season 1's picks. Use later_X and later_y.": {
            "kicks_from_hand",
            "metres_made",
            "turnovers_conceded",
        },
    },
)

claim = Exercise(
    answer="a",
    praise="Being left out means that it adds little, not that it means little.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "Look at its relevance: it was among the highest of the 27.": "b",
        "mRMR fills as many places as you ask for, even with noise.": "c",
        "mRMR sees only what goes with what. It can't tell what would happen if a "
        "team changed its play.": "d",
    },
)
