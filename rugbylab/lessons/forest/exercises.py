"""Exercises for lesson 04."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rugbylab.classification import Forest, to_relative
from rugbylab.lessons.exercise import Exercise
from rugbylab.lessons.forest import lab

split = Exercise(
    answer=3 / 7,
    praise="That is barely below 0.490, so the cut at −2.5 is far better.",
    hint="Find 2p(1 − p) for each side, then weight them by 1/7 and 6/7.",
    slips={
        "Weight each side by its share of the rows, not equally.": 0.25,
        "That is the left side alone. Weight it by its 6 rows of 7.": 0.5,
        "The formula is 2p(1 − p). You have left out the 2.": 1.5 / 7,
        "That is the fall in impurity. Give what is left.": 24 / 49 - 3 / 7,
    },
)

left_out = Exercise(
    answer=0.75**4,
    praise="With more matches it creeps up towards 0.368, but never passes it.",
    hint="One draw misses it with a chance of 3/4. All four draws must miss.",
    slips={
        "That is the chance of being in the bag. Take it from 1.": 1 - 0.75**4,
        "That is for one draw. There are four.": 0.75,
        "That is the limit for very many matches. Work it out for four.": 0.368,
        "Give a proportion, not a percentage.": 100 * 0.75**4,
    },
)

votes = Exercise(
    answer=1 / 3,
    praise="The honest verdict is a loss, though all five trees together say win.",
    hint="Count only the trees that did not have this match in their bag.",
    slips={
        "Trees that learnt from this match don't get a vote on it.": 3 / 5,
        "Those are the trees that did have it in their bag. Use the others.": 1,
        "That is the share for a loss. Give the share for a win.": 2 / 3,
        "Divide by the number of trees that may vote, not by all five.": 1 / 5,
    },
)

# B = 5 and C = 2, among 12 rows.
_FIRST = np.repeat([True, True, False, False], [4, 5, 2, 1])
_SECOND = np.repeat([True, False, True, False], [4, 5, 2, 1])


def _compare_two_models(function: Callable[..., Any]) -> Any:
    """Call a student's function. NumPy's advice on its usual errors would mislead."""
    try:
        return function(pd.Series(_FIRST, copy=True), pd.Series(_SECOND, copy=True))
    except (TypeError, ValueError) as error:
        if "boolean subtract" in str(error):
            return "not counted"
        if "truth value" in str(error):
            return "words for signs"
        raise


mcnemar = Exercise(
    answer=9 / 7,
    praise="Rows on which the models agree never come into it.",
    hint="B is (one & ~other).sum(). Find C in the same way, then use the formula.",
    slips={
        "Square B − C before you divide.": 3 / 7,
        "B and C count only the rows on which the two models disagree.": 9 / 15,
        "Divide by B + C, not by the number of rows.": 9 / 12,
        "That has a continuity correction, which the paper's formula doesn't.": 4 / 7,
        "B and C are counts. Add up each one's Trues with .sum(), then subtract.": (
            "not counted"
        ),
        "For whole columns, write & in place of 'and', and ~ in place of 'not'.": (
            "words for signs"
        ),
    },
    read=_compare_two_models,
)

ceiling = Exercise(
    answer=19,
    praise="So the printed 24.60 must be a slip.",
    hint="B − C is fixed by the two totals. Make B + C as small as it can be.",
    slips={
        "That is (B − C)². Now divide by the smallest possible B + C.": 361,
        "B and C aren't the totals, but rows that only one got right.": 361 / 173,
        "That is the smallest value, from the largest C. Try C = 0.": 361 / 39,
    },
    tolerance=0.05,
)

claim = Exercise(
    answer="d",
    praise="It gives the unseen accuracy, and claims only a description.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "The indicators aren't known until the final whistle.": "a",
        "That claims a cause. Teams may kick more because they are winning.": "b",
        "That z grows with the number of trees, even for noise. It is not a test.": "c",
    },
)

_league = lab.simulate_second_division()
_own = _league["lineouts_lost"]
_relative = to_relative(_league)["lineouts_lost"]
_in_season_1 = _league["season"] == 1


def _wrong_columns(names: Any) -> str | None:
    """Name what is amiss with a choice of indicators, if anything is."""
    names = set(names)
    if "points" in names:
        return "the score"
    if "metres_made" in names:
        return "another league"
    if names - set(lab.MEANS):
        return "labels"
    return "too few" if names != set(lab.MEANS) else None


def _one_indicator(table: pd.DataFrame) -> Any:
    if not isinstance(table, pd.DataFrame):
        return "not a table"
    return _wrong_columns(table.columns) or table["lineouts_lost"].sort_index()


_COLUMN_SLIPS = {
    "Points give the result away. Leave that column out.": "the score",
    "That is the lesson's league. Start from division.": "another league",
    "Season, match, team and result are labels. Keep only the indicators.": "labels",
    "Keep all seven indicators, from kicks_from_hand to turnovers_conceded.": "too few",
}

lab_1_table = Exercise(
    answer=_relative[_in_season_1],
    praise="That is 90 matches, with season 2 locked away for the exam.",
    hint="Use to_relative, then pick the rows and the columns as in section 1.",
    slips={
        "Those are each team's own figures. Use to_relative first.": _own[_in_season_1],
        "That has both seasons. Keep season 2 back for the exam.": _relative,
        "That is season 2, the exam. Learn from season 1.": _relative[~_in_season_1],
        "Use to_relative first, and then keep only season 1.": _own,
        **_COLUMN_SLIPS,
    },
    read=_one_indicator,
)


def _state_of(forest: Forest) -> str:
    """Say that a forest is sound, or name what is amiss with it."""
    if not isinstance(forest, Forest):
        return "not a forest"
    if not hasattr(forest, "oob_"):
        return "not fitted"
    if fault := _wrong_columns(forest.feature_names_in_):
        return fault
    if forest.n_trees < 100:
        return "few trees"
    if not forest.oob_.index.sort_values().equals(_league.index[_in_season_1]):
        return "other rows"
    # A match's two rows are left out by the same trees only if they share a bag.
    by_match = forest.oob_["trees"].groupby(_league["match"])
    return "sound" if by_match.nunique().max() == 1 else "no groups"


lab_2_forest = Exercise(
    answer="sound",
    praise="Each match's two rows went into the bags together.",
    hint="Fit a Forest as in section 3, and give the forest itself.",
    slips={
        "That forest hasn't seen any data yet. Add .fit(...).": "not fitted",
        "Accuracy is still rising with so few trees. Use at least 100.": "few trees",
        "Fit it to all of season 1, and nothing else.": "other rows",
        "Give each row's match as groups, so that its two rows stay together.": (
            "no groups"
        ),
        **_COLUMN_SLIPS,
    },
    read=_state_of,
)

lab_3_exam = Exercise(
    answer=0.861,
    praise="It names about six results in seven, in a season that it never saw.",
    hint="Give your forest's score the relative indicators and results of season 2.",
    slips={
        "Those are the rows that it learnt from. Score it on season 2.": 1.0,
        "That looks like the out-of-bag accuracy. Score it on season 2.": 0.795,
        "That includes season 1, which it learnt from. Use only season 2.": 0.93,
        "It learnt from relative figures, so it needs season 2's relative ones.": 0.55,
    },
    tolerance=0.029,
)

lab_4_indicators = Exercise(
    answer=set(lab.PLANTED),
    praise="We planted those two. Offloading is only a habit of the strong teams.",
    hint="Test a Forest as in section 5, and list the names with p_adjusted <= 0.05.",
    slips={
        "Offloading may be just a habit of the strong teams. Give fit the teams, and "
        "read p_adjusted.": {*lab.PLANTED, "offloads"},
        "That is one of them. Use at least 99 shuffles, and list all that pass.": {
            "lineouts_lost"
        },
        "That is the lesson's league. Test your own table.": {"kicks_from_hand"},
    },
    read=lambda names: names.index if isinstance(names, pd.DataFrame) else names,
)
