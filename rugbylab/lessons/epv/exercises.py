"""Exercises for lesson 06."""

from typing import Any

import pandas as pd

from rugbylab.data import load, simulate_league
from rugbylab.epv import EPV
from rugbylab.lessons.exercise import Exercise

first_return = Exercise(
    answer=4 * 0.9**3,
    praise="The try is three plays later, so it is discounted three times.",
    hint="Count the steps from play 1 to play 4, and multiply by 0.9 once for each.",
    slips={
        "That discounts four times. A play's own reward isn't discounted.": 4 * 0.9**4,
        "That discounts once. Do it once for each step back.": 4 * 0.9,
        "The try was unconverted, so its reward is 4.": 6 * 0.9**3,
        "That is the return of play 4, or of any play without a discount.": 4,
    },
)

middle_value = Exercise(
    answer=(3 * 6 + 4) / 6,
    praise="Six visits, each counted once, whether or not its set scored.",
    hint="Add the returns of all the plays in the middle, and divide by their number.",
    slips={
        "That counts each set once. Count every visit.": 10 / 3,
        "The plays that led to nothing are visits too.": 22 / 4,
        "That is the total. Divide by the number of visits.": 22,
        "That averages the rewards. Average the returns.": 0,
    },
)

returns_function = Exercise(
    answer=[2.5, 3, 2, 4],
    praise="Working backwards means that each return needs only the one after it.",
    hint="Add the play's own reward to discount times the next play's return.",
    slips={
        "You have left out the discount.": [7, 6, 4, 4],
        "Discount what comes later, but not the play's own reward.": [1.5, 2, 2, 4],
        "Use the next play's return, not just its reward.": [2, 2, 2, 4],
        "Add the play's own reward too.": [0.5, 1, 2, 4],
    },
    read=lambda function: function([1.0, 2.0, 0.0, 4.0], 0.5),
)

back_value = Exercise(
    answer=1.2,
    praise="Nobody scores from the back. All of its value comes from where it leads.",
    hint="Write V = 0.5 × V + 0.4 × 1.5, and bring both Vs to one side.",
    slips={
        "The ball may also stay at the back, and try again from there.": 0.6,
        "That is its value before the change.": 0.9,
        "From the back the ball moves to the middle, worth 1.5, not the front.": 2.4,
    },
)


def _at_the_posts(answer: Any) -> Any:
    """Take the number, or the lesson's table of places and their values."""
    if isinstance(answer, pd.DataFrame):
        return answer.query("x == 95 and y == 34")["value"]
    return answer


under_the_posts = Exercise(
    answer=2.567,
    praise="EPV-77 gave 3.15. This zone reaches back to 80 m, so its peak is blurred.",
    hint='Fit epv.EPV("EPV-19") to the season, and predict at x = 95, y = 34. '
    "Give that one number.",
    slips={
        "That is the value from EPV-77. Fit a new model, with EPV-19.": 3.149,
        "That is the value from EPV-308. Use EPV-19.": 3.609,
    },
    read=_at_the_posts,
)

tackles = Exercise(
    answer=0.8,
    praise="Same place, same team, and far less to hope for.",
    hint="Fit EPV-9, call values_by_tackle(), and look at the row for zone 5.",
    slips={
        "That is the value on the first tackle. Take the sixth from it.": 1.068,
        "Subtract the other way round: the first tackle is worth more.": -0.8,
        "That is the value of the zone over all tackles.": 0.737,
    },
    tolerance=0.011,
)

claim = Exercise(
    answer="b",
    praise="It is an average over many plays, and it claims no more than that.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "A value is in points. It isn't a chance, and most sets score nothing.": "a",
        "Teams weren't sent to the middle at random, and the defence would adapt. A "
        "value describes what happened.": "c",
        "An unvisited zone has no value at all, which is not the same as 0.": "d",
    },
)


def lab_season() -> pd.DataFrame:
    """Simulate a league in which Team A carries furthest, and Team H least far."""
    return simulate_league(n_teams=8, n_rounds=14, inequality=0.2, random_state=17)


def _values(fit: Any) -> Any:
    """Take a fitted model, or its values. Too many zones are known by their count."""
    if isinstance(fit, EPV) and not hasattr(fit, "values_"):
        return "not fitted"
    values = fit if pd.api.types.is_list_like(fit) else fit.values_
    values = values["value"] if isinstance(values, pd.DataFrame) else values
    return values if len(values) == 3 else len(values)


def _ends(interval: Any) -> Any:
    """Take the two ends, a zone's row of intervals, or the whole table."""
    if isinstance(interval, pd.DataFrame):
        interval = interval.iloc[-1]
    if isinstance(interval, pd.Series) and "lower" in interval:
        return interval[["lower", "upper"]]
    return interval


lab_1_plays = Exercise(
    answer=2212,
    praise="Those are Team H's plays, from 14 matches.",
    hint='Keep the rows of league in which the "team" column equals "Team H".',
    slips={
        "That is the whole league. Keep only Team H's rows.": 18381,
        "Those are Team A's plays. Start with Team H.": 2481,
        "Those come from the lesson's season. Take them from league.": (
            (load("league_season")["team"] == "Team H").sum()
        ),
        'No rows matched. Write "Team H" exactly, with its capitals.': 0,
        "Keep the plays that didn't score too: they count as visits.": 47,
    },
    read=lambda plays: len(plays["team"]),
)

lab_2_fit = Exercise(
    answer=[0.265, 0.676, 2.0],
    praise="The ball is worth far more in the last 20 m. But how sure are we?",
    hint="Make a grid with the edges -10, 50, 80 and 100, and one column. Give it to "
    "epv.EPV, and fit that to your plays.",
    slips={
        "Those are the whole league's values. Fit to Team H's plays.": [
            0.508,
            1.155,
            2.468,
        ],
        "Those are Team A's values. Start with Team H.": [0.872, 1.6, 2.795],
        "That is the default layout, EPV-77. Give EPV your own zones.": 77,
        "That has four zones, as in section 5. Make a new grid of three.": 4,
        "That model hasn't seen any plays yet. Add .fit(our_plays).": "not fitted",
        "Three zones need four edges: -10, 50, 80 and 100.": 2,
    },
    read=_values,
    tolerance=0.02,
)

lab_3_interval = Exercise(
    answer=[1.39, 2.61],
    praise="Fourteen matches leave more than a point of doubt.",
    hint="Call your model's intervals(), and give lower and upper for zone 3.",
    slips={
        "That is too narrow: it counts each play as separate evidence. Resample "
        "whole matches, as intervals() does.": [1.68, 2.32],
        "That is the value itself. Give the two ends of its interval.": 2.0,
        "That is Team A's interval from section 5. Use your own model.": [2.22, 3.03],
        "That is zone 2. The last 20 m is zone 3.": [0.33, 1.02],
    },
    read=_ends,
    tolerance=0.2,  # wide enough for any bootstrap of whole matches
)

lab_4_compare = Exercise(
    answer={1, 2},
    praise="The simulation gave Team H shorter carries everywhere, even in zone 3. "
    "Intervals that overlap don't show that two teams are equal.",
    hint="Find the zones where Team A's lower end is above Team H's upper end, and "
    "give their numbers in a list.",
    slips={
        "Team A's value is higher in all three, but do the intervals overlap?": {
            1,
            2,
            3,
        },
        "The intervals overlap in zone 3. Look for those with a gap between.": {3},
        "That is one of them. Look again at zone 2.": {1},
        "That is one of them. Look again at zone 1.": {2},
    },
)
