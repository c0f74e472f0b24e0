"""Exercises for lesson 05."""

import numpy as np

from rugbylab.data import simulate_training
from rugbylab.lessons.exercise import Exercise

inflation = Exercise(
    answer=1 / (1 - 0.98**2),
    praise="That is well past 10, from only two predictors.",
    hint="Square r to get R², take it from 1, then divide 1 by the result.",
    slips={
        "You used r itself. The formula needs R², which here is r squared.": 50,
        "That is 1 − R². One step to go: divide 1 by it.": 1 - 0.98**2,
    },
    tolerance=0.3,
)

# Made-up blocks of three and two columns, so that a transposed answer can't pass.
_Zx = np.array([[-1.0, 0, 1], [0, 1, -1], [1, -1, 0]])
_Zy = np.array([[-1.0, 1], [1, 0], [0, -1]])
_R = _Zy.T @ _Zx
_SINGULAR_VALUES = np.linalg.svd(_R, compute_uv=False)

cross_product = Exercise(
    answer=-1.5,
    praise="It is negative: in this squad, those who jogged more finished less fit.",
    hint="Multiply each player's jog z-score by his end z-score, and add all five.",
    slips={
        "That is the correlation. The cross-product isn't divided by n − 1.": -0.375,
        "Check your signs: a negative times a positive is negative.": 1.5,
        "That is jog with start. Use the end column.": 1.0,
        "That is sprint with end. Use the jog column.": 3.75,
    },
)

inertia_function = Exercise(
    answer=_SINGULAR_VALUES.sum(),
    praise="Those few lines are the heart of PLSCA.",
    hint="Make R with Zy.T @ Zx, then add up the middle result of np.linalg.svd.",
    slips={
        "That is only the first singular value. Add them all.": _SINGULAR_VALUES[0],
        "Those are the singular values. Now add them up.": _SINGULAR_VALUES,
        "Add the singular values without squaring them.": (_SINGULAR_VALUES**2).sum(),
        "Don't divide R by n − 1: the paper doesn't.": _SINGULAR_VALUES.sum() / 2,
        "That adds the entries of R. Add its singular values.": _R.sum(),
    },
    read=lambda function: function(_Zx.copy(), _Zy.copy()),
)

p_value = Exercise(
    answer=0.07,
    praise="With 199 shuffles, the smallest possible p would be 1 in 200, never 0.",
    hint="Count the shuffles at or above the real inertia, then use (b + 1) / (N + 1).",
    slips={
        "Count the real data too: add 1 above and below the line.": 13 / 199,
        "The two shuffles that tie with the real inertia count too.": 12 / 200,
        "The ties count, and so does the real data: add 1 above and below.": 11 / 199,
        "Add 1 below the line as well.": 14 / 199,
        "Add 1 above the line as well.": 13 / 200,
        "Give a proportion, not a percentage.": 7,
    },
    tolerance=0.0001,
)

league = Exercise(
    answer="clean_breaks",
    praise="Without clean breaks the inertia falls from 18.638 to 11.786, as printed.",
    hint="Fit PLSCA, look at lovo_, and give one column name in quotation marks.",
    slips={
        "That leaves the most inertia behind. Look for the largest decrease.": (
            "missed_tackles"
        ),
        "That comes second. Compare the decreases again.": "tackle_busts",
        "That is an outcome. Put the three match statistics first, as X.": (
            "league_points"
        ),
    },
)

claim = Exercise(
    answer="c",
    praise="It says what was seen, in whom, and claims no cause.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "Nobody was assigned to sprint more, so this can't show what it would do.": "a",
        "A small decrease isn't proof of no effect. Total distance has near twins, "
        "and every player ran a long way.": "b",
        "A p-value is the chance of data this striking if there were no link. It is "
        "not the chance that there is no link.": "d",
    },
)

_club = simulate_training(n_players=30, n_weeks=4, effect=0.8, random_state=26)
_sprinting = _club.groupby("player")["sprint"]

lab_1_players = Exercise(
    answer=_sprinting.mean(),
    praise="Thirty rows, for thirty independent players.",
    hint='Follow the pattern club.groupby("what to split by").mean().',
    slips={
        "That still has a row for each week. Group by player.": _club["sprint"],
        "Those are totals, and a total of fitness tests means nothing. Use .mean().": (
            _sprinting.sum()
        ),
        "That has a row for each week. Group by player.": (
            _club.groupby("week")["sprint"].mean()
        ),
    },
    read=lambda table: table["sprint"],
    tolerance=0.51,
)

lab_2_fit = Exercise(
    answer=[3, 2, 26.011],
    praise="The two blocks share an inertia of 26.0.",
    hint="Give plsca.PLSCA().fit(loads, tests) two blocks from your table of players.",
    slips={"The blocks are swapped. The loads go first.": [2, 3, 26.011]},
    read=lambda model: [*model.cross_product_.T.shape, model.inertia_],
    tolerance=0.3,
)

lab_3_load = Exercise(
    answer="sprint",
    praise="That is the effect that the simulation planted.",
    hint="Look at your model's lovo_, and give a column's name in quotation marks.",
    slips={
        "That comes second, as it goes with sprinting. Compare again.": "distance",
        "That leaves the most inertia behind. Look for the largest decrease.": "effort",
    },
)

lab_4_chance = Exercise(
    answer=0.0115,
    praise="Chance is an unlikely explanation, even for the best of three.",
    hint="Section 6 found this for the best of twelve. Which result did it print?",
    slips={
        "That tests all three loads together. You need best_p_value_.": 0.0224,
        "That treats sprinting as if it had been chosen in advance.": 0.0046,
    },
    tolerance=0.004,
)
