"""Exercises for lesson 00."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from rugbylab.data import load
from rugbylab.lessons.exercise import Exercise

_squad = load("training_load")
_gain = _squad["end_fitness"] - _squad["start_fitness"]
_sprint = _squad["SZ4"]
_by_start = _gain.groupby(_squad["start_fitness"])

score = Exercise(
    answer=4 * 4 + 3 * 2 + 1,
    praise="You have written and run your first Python.",
    hint="Multiply with * and add with +. The table above has the points.",
    slips={
        "That is union's scoring. In league a try is 4 and a drop goal 1.": 29,
        "Don't forget the drop goal.": 22,
    },
)

select = Exercise(
    answer=_sprint.mean(),
    praise="That is over six whole weeks: real sprinting is rare.",
    hint='Pick the column with squad["SZ4"], then add .mean(), brackets included.',
    slips={
        "That is the whole column. Add .mean() to get one number.": _sprint,
        "That is the total. Use .mean().": _sprint.sum(),
        "That is the total distance. Sprinting is SZ4.": _squad["TD"].mean(),
        "That is SZ3. Sprinting is SZ4.": _squad["SZ3"].mean(),
    },
    tolerance=0.51,
)


def _players(answer: Any) -> Any:
    """A table stands for its players; anything else is compared as it is."""
    return answer.index if isinstance(answer, pd.DataFrame) else answer


filter_rows = Exercise(
    answer=_squad.index[_squad["start_fitness"] >= 19],
    praise="Four players started at 19 km/h or faster.",
    hint="Put a condition inside the brackets: squad[squad[...] >= ...].",
    slips={
        "You left out those on exactly 19. Use >= for 'or more'.": (
            _squad.index[_squad["start_fitness"] > 19]
        ),
        "Those are only the players on exactly 19. Use >= for 'or more'.": (
            _squad.index[_squad["start_fitness"] == 19]
        ),
        "That filters on end_fitness. Use start_fitness.": (
            _squad.index[_squad["end_fitness"] >= 19]
        ),
        "That is the True or False column. Now put it inside squad[...].": (
            _squad["start_fitness"] >= 19
        ),
    },
    read=_players,
)


def _gains(answer: Any) -> Any:
    """A table of several means stands for its column of gains."""
    return answer["gain"] if isinstance(answer, pd.DataFrame) else answer


group = Exercise(
    answer=_by_start.mean(),
    praise="Those who started fittest gained least. Lesson 05 has to allow for that.",
    hint='The pattern is table.groupby("what to split by")["what to average"].mean().',
    slips={
        "Those are totals. Use .mean().": _by_start.sum(),
        "That is everyone's mean. Split the squad with groupby first.": _gain.mean(),
        "That averages end_fitness. Average the gain.": (
            _squad.groupby("start_fitness")["end_fitness"].mean()
        ),
    },
    read=_gains,
    tolerance=0.051,  # the lesson rounds its own means to one decimal place
)

# Not the column that the class has been using, so a function must use its input.
_effort = _squad["sRPE"]
_deviation = _effort - _effort.mean()
_z = _deviation / _effort.std()


def _try_on_effort(function: Callable) -> Any:
    """Take the right z-scores to one decimal place, as the lesson rounds its means."""
    z = function(_effort.copy())
    return _z if isinstance(z, pd.Series) and z.equals(_z.round(1)) else z


z_score = Exercise(
    answer=_z,
    praise="It works on any column, in any unit.",
    hint="Take column.mean() from the column, then divide it all by column.std().",
    slips={
        "That is the population SD, which np.std gives. Use column.std(), which "
        "divides by n − 1.": _deviation / _effort.std(ddof=0),
        "Python divides before it subtracts. Put brackets round the subtraction.": (
            _effort - _effort.mean() / _effort.std()
        ),
        "Those are right so far. Leave off .head(3), to return every row.": _z.head(3),
        "Halfway there. Now divide by the standard deviation.": _deviation,
        "The signs are backwards. Take the mean from the value.": -_z,
    },
    read=_try_on_effort,
)

_r = _sprint.corr(_squad["end_fitness"])

correlate = Exercise(
    answer=_r,
    praise="The paper prints 0.738. You have just reproduced a published result.",
    hint='Follow the pattern squad["one"].corr(squad["other"]).',
    slips={
        "That is with start_fitness.": _sprint.corr(_squad["start_fitness"]),
        "That is with the gain. Use end_fitness.": _sprint.corr(_gain),
        "The squad has 16 players, not 12, so divide by 16 − 1.": _r * 15 / 11,
        "That is r squared. Give r itself.": _r**2,
    },
)


def _drawn(ax: Axes) -> list[float]:
    """Sum up a scatter plot: its mean x, its mean y, and whether both have units."""
    if not ax.collections:
        raise ValueError("that figure has no dots")
    points = pd.DataFrame(ax.collections[-1].get_offsets())
    has_units = "(m" in ax.get_xlabel().lower() and "km" in ax.get_ylabel().lower()
    return [*points.mean(), has_units]


_centre = [_sprint.mean(), _squad["end_fitness"].mean()]

draw = Exercise(
    answer=[*_centre, True],
    praise="A reader could understand that figure without asking you.",
    hint='Use squad.plot.scatter with x="SZ4" and y="end_fitness".',
    slips={
        'The points are right. Now label both axes, with "(m)" and "(km/h)".': (
            [*_centre, False]
        ),
        "The axes are swapped. SZ4 goes across, as x.": [*_centre[::-1], False],
        "The labels are right, but x and y are swapped.": [*_centre[::-1], True],
    },
    read=_drawn,
)
