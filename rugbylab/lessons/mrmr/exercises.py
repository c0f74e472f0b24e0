"""Exercises for lesson 03."""

from typing import Any

import numpy as np
import pandas as pd

from rugbylab.classification import to_relative
from rugbylab.data import simulate_matches
from rugbylab.lessons.exercise import Exercise
from rugbylab.selection import MRMR, somers_d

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
    hint="List the six pairs of a winner and a loser, and see who has more in each.",
    slips={
        "Check the sign. A pair is concordant if the winner has more.": 4 / 6,
        "Ties count for neither side, but they are still among the pairs.": -1,
        "A tie isn't concordant. It counts for neither side.": -2 / 6,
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
    praise="That is less than 0.06, so penalties goes in. Most of what breaks could "
    "tell us, metres has told us already.",
    hint="Average what breaks shares with the two picks, and take that from 0.12.",
    slips={
        "Subtract the mean of the two overlaps, not their sum.": -0.06,
        "Use both picks so far, not just the latest or largest.": -0.04,
        "It overlaps with metres too. Average the two overlaps.": 0.10,
        "Put brackets round the two overlaps, before you divide.": 0.18,
        "That is the redundancy. Now take it from the relevance.": 0.09,
    },
    tolerance=0.001,
)


def _names(answer: Any) -> Any:
    """A fitted selector stands for its picks, and a table of numbers for its labels."""
    if isinstance(answer, pd.Series | pd.DataFrame):
        return answer if np.asarray(answer).dtype == object else answer.index
    return getattr(answer, "order_", answer)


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
    read=_names,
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

_reports = simulate_matches(120, 120, random_state=33)
_differences = to_relative(_reports)


def _kicks(table: pd.DataFrame) -> pd.Series:
    """Look at season 1 only, as a student may take the seasons one at a time."""
    return table["kicks_from_hand"].sort_index().head(240)


def _fit(table: pd.DataFrame, season: int, n_features: int = 5) -> MRMR:
    rows = table[table["season"] == season]
    return MRMR(n_features).fit(rows.loc[:, "carries":"home"], rows["result"])


_first = _fit(_differences, 1)
_five, _next_five = set(_first.order_), set(_fit(_differences, 2).order_)
_lasting = _five & _next_five
_year_1 = _differences[_differences["season"] == 1]
_signs = _year_1.loc[:, "carries":"home"].apply(somers_d, y=_year_1["result"] == "win")

lab_1_relative = Exercise(
    answer=_kicks(_differences),
    praise="Each match is now a row and its mirror image.",
    hint="Give reports to the function that section 2 used, and keep the whole table.",
    slips={
        "Those are still each team's own figures. Use to_relative.": _kicks(_reports),
        "The signs are backwards. It is own minus opponent's.": -_kicks(_differences),
        "Subtract the opponent's figure, not the match's average.": (
            _kicks(_differences) / 2
        ),
    },
    read=_kicks,
)

lab_2_pick = Exercise(
    answer=_five,
    praise="mRMR would fill five places whatever the data, so now test them.",
    hint="Filter your relative table to season 1, and fit selection.MRMR(5) to its "
    "indicators and its result. The lesson's X and y belong to another league.",
    slips={
        "Those are the five most relevant, with no charge for redundancy. Give "
        "order_.": set(_first.relevance_.nlargest(5).index),
        "Those come from isolated data. Use your relative table.": (
            set(_fit(_reports, 1).order_)
        ),
        # Season 2 alone gives the same five as both seasons together.
        "You have used season 2's rows. Keep those back, to test the list.": _next_five,
        "That is seven, which is the default. Ask for MRMR(5).": (
            set(_fit(_differences, 1, 7).order_)
        ),
    },
    read=_names,
)

lab_3_repeat = Exercise(
    answer=_lasting,
    praise="All four were planted, and the two that came and went were not. Metres "
    "was planted too, but it overlaps with clean breaks, which kept it out.",
    hint="Fit MRMR(5) to season 2 of your relative table. Then set(a) & set(b) keeps "
    "the names that are in both lists.",
    slips={
        "That is season 1's whole list. Did you fit the same season twice?": _five,
        "That is season 2's whole list. Keep the names that are in both.": _next_five,
        "Those are in either list. Use & to keep those in both.": _five | _next_five,
    },
    read=_names,
)

lab_4_direction = Exercise(
    answer={"turnovers_conceded", "scrum_penalties"},
    praise="Winners concede fewer of those, and have more kicks and clean breaks.",
    hint="Find each one's Somers' Dxy with winning, as the lesson did for relevance, "
    "and list those that are negative.",
    slips={
        "Winners have more of those. Look for a negative Dxy with winning.": {
            "kicks_from_hand",
            "clean_breaks",
        },
        "That is all four. Keep those with a negative Dxy.": _lasting,
        "Those come from all 27. Look only at the indicators that lasted.": (
            set(_signs.index[_signs < 0])
        ),
    },
    read=_names,
)
