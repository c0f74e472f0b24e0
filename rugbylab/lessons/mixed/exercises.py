"""Exercises for lesson 11."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rugbylab import mixed
from rugbylab.data import load, simulate_monitoring
from rugbylab.lessons.exercise import Exercise


def _centred(table: pd.DataFrame, by: str = "player") -> pd.DataFrame:
    usual, gap = mixed.centre_within(table["distance"], table[by])
    return table.assign(usual=usual, gap=gap)


def _parts(model: mixed.MixedModel) -> set[str]:
    """Name a fitted model's outcome and terms, in whatever order they were written."""
    fixed = model.coefficients_.index.drop("(Intercept)", errors="ignore")
    random = model.variances_.drop("Residual").index
    return {
        f"outcome {model.formula.partition('~')[0]}",
        *fixed,
        *(
            f"{term} by {group}".replace("(Intercept)", "level")
            for group, term in random
        ),
    }


icc = Exercise(
    answer=9 / 17,
    praise="About half of the variance lies between players.",
    hint="Take within / m from the variance of the means. Then divide that by the sum "
    "of itself and the variance within.",
    slips={
        "The means still hold some noise. Take within / m from 11 first.": 11 / 19,
        "That is the variance between players. Now find its share of the total.": 9,
        "That is the share within players. The ICC is the share between.": 8 / 17,
        "Divide by between + within, not by within alone.": 9 / 8,
        "A mean of 4 tests holds a quarter of the noise: take off 8 / 4.": 3 / 11,
        "The total is between + within, with all 8 of the variance within.": 9 / 11,
    },
)

# A gap of 5 from 2 tests, with variances of 9 between and 4 within.
shrink_function = Exercise(
    answer=5 * 9 / (9 + 4 / 2),
    praise="That is how a mixed model estimates every player.",
    hint="Work out w = between / (between + within / m), and return w times the gap.",
    slips={
        "That is w, the share to keep. Multiply it by the gap.": 9 / 11,
        "The 3 was for our four players. Use m.": 5 * 9 / (9 + 4 / 3),
        "That is the four players' w. Work it out inside your function.": 5 * 12 / 14,
        "That is right for one test only. Divide within by m.": 5 * 9 / 13,
        "That is the part to throw away. Put between on top.": 5 * 2 / 11,
        "Only within is divided by m, not the whole sum.": 5 * 9 / (13 / 2),
        "Put brackets round everything below the line.": 5 * (1 + 4 / 2),
        "Only within is divided by m. Put within / m inside the brackets.": 5
        * 9
        / 13
        / 2,
        "Put brackets round all of between + within / m.": 5 + 4 / 2,
    },
    read=lambda function: function(5.0, 2, 9.0, 4.0),
)

hard_week = Exercise(
    answer=5 * -0.39,
    praise="About 2 cm lower, which is as large as the noise in one test.",
    hint="Find the estimate that describes a player against his own usual week. It is "
    "in cm for each km.",
    slips={
        "That uses usual, which compares different players. Use gap.": 5 * 0.98,
        "His jump falls, so the change is negative.": 5 * 0.39,
        "That is for 1 km. He ran 5 km more than usual.": -0.39,
        "The gap is what he ran beyond his usual 20 km, not all 25.": 25 * -0.39,
        "That is the ordinary regression, which mixes two slopes. Use gap.": 5 * 0.32,
    },
    tolerance=0.06,
)


def _fit_to_made_up_matches(formula: str) -> set[str]:
    table = simulate_monitoring(n_players=8, n_weeks=6)
    table = pd.DataFrame(
        {
            "metres": table["jump"],
            "position": np.where(table["player"] % 2, "Back", "Forward"),
            "player": table["player"],
            "match": table["week"],
        }
    )
    return _parts(mixed.MixedModel(formula).fit(table))


_POSITION = {"outcome metres", "positionForward"}
_CROSSED = {"level by player", "level by match"}

formula = Exercise(
    answer=_POSITION | _CROSSED,
    praise="Position is the question, and players and matches are what repeats.",
    hint='Follow "outcome ~ predictor + (1 | group) + (1 | group)", quotes and all.',
    slips={
        "Teammates share each match too. Add a bracket for it.": (
            _POSITION | {"level by player"}
        ),
        "Each player appears many times. Add a bracket for that.": (
            _POSITION | {"level by match"}
        ),
        "That is an ordinary regression. Add a bracket for each thing that repeats.": (
            _POSITION
        ),
        "The brackets are right. Now add position, outside them.": (
            {"outcome metres"} | _CROSSED
        ),
        "Outside a bracket, match is treated as a number. Write (1 | match).": (
            _POSITION | {"level by player", "match"}
        ),
        "Outside brackets, these are treated as numbers. Write (1 | player).": (
            _POSITION | {"player", "match"}
        ),
    },
    read=_fit_to_made_up_matches,
)

_trial = mixed.TwoSquads(
    d=0.8, n_matches=3, player_share=0.6, match_share=0.1, shared_matches=True
)
_each = mixed.players_needed(_trial, power=0.9)

players = Exercise(
    answer=2 * _each,
    praise="Even a large effect needs about two squads.",
    hint="Copy the plan above, change d and n_matches, and give players_needed "
    "power=0.9. Count both groups.",
    slips={
        "That is for each group. How many is that in all?": _each,
        "That has 80% power. Give players_needed power=0.9.": (
            2 * mixed.players_needed(_trial)
        ),
        "That is one group, with 80% power. Ask for power=0.9, and count both.": (
            mixed.players_needed(_trial)
        ),
        "That is with five tests each. Change n_matches too.": (
            2 * mixed.players_needed(replace(_trial, n_matches=5), power=0.9)
        ),
    },
)

_club = _centred(simulate_monitoring(18, 14, within=-0.6, home=1.0, random_state=5))
_squad = _centred(load("monitoring"))
_SPLIT = ["usual", "gap"]


def _icc(table: pd.DataFrame, formula: str = "jump ~ 1 + (1 | player)") -> float:
    return mixed.MixedModel(formula).fit(table).icc_.iloc[0]


lab_1_icc = Exercise(
    answer=_icc(_club),
    praise="A player's rows are much alike, so they can't be treated as independent.",
    hint='Fit "jump ~ 1 + (1 | player)" to club, and look at its icc_.',
    slips={
        "That is the lesson's squad. Fit the model to club.": _icc(_squad),
        "That is the share within players. Give the share between.": 1 - _icc(_club),
        "That is the ICC of distance. The outcome is jump.": (
            _icc(_club, "distance ~ 1 + (1 | player)")
        ),
    },
)

lab_2_centre = Exercise(
    answer=_club[_SPLIT],
    praise="Each row's usual and gap add up to its distance.",
    hint="Give centre_within the club's distance and player columns. Then add both "
    "results to club with .assign, as usual and gap.",
    slips={
        "The two are swapped: centre_within gives usual first.": _club[_SPLIT[::-1]],
        "That centres on each week's mean. Group by player.": (
            _centred(_club, by="week")[_SPLIT]
        ),
        "Those are the lesson's usual and gap. Centre the club's own distance.": (
            _squad[_SPLIT].head(len(_club))
        ),
        "You added the columns to squad. Add them to club.": (
            _club[_SPLIT].reindex(_squad.index)
        ),
        "That splits the jump. Split the distance.": (
            _centred(_club.assign(distance=_club["jump"]))[_SPLIT]
        ),
        "That is the lesson's squad. Use club.": _squad[_SPLIT],
    },
    read=lambda table: table[_SPLIT],
    tolerance=0.051,
)

_WHOLE = {"outcome jump", "gap", "usual", "venueHome", "gap by player"}
_WHOLE |= {"level by player", "level by week", f"{len(_club)} rows"}

lab_3_fit = Exercise(
    answer=_WHOLE,
    praise="Read its summary from the top: the counts, the SDs, then the slopes.",
    hint="Start from section 5's formula, add venue, and fit it to your table from "
    "step 2. Give the fitted model itself.",
    slips={
        "The coach asked about the venue too. Add it.": _WHOLE - {"venueHome"},
        "Everyone shares each week's match. Add (1 | week).": _WHOLE
        - {"level by week"},
        "Let each player have his own slope: (gap | player).": _WHOLE
        - {"gap by player"},
        "Add usual, for the slope between players.": _WHOLE - {"usual"},
        "Two things are missing: a slope for each player, and a level for each week.": (
            _WHOLE - {"gap by player", "level by week"}
        ),
        "That is section 5's model. Add venue, and fit it to your own table.": (
            _WHOLE - {f"{len(_club)} rows", "venueHome"} | {"500 rows"}
        ),
        "That is the lesson's squad. Fit it to your table from step 2.": (
            _WHOLE - {f"{len(_club)} rows"} | {"500 rows"}
        ),
    },
    read=lambda model: _parts(model) | {f"{len(model.fitted_)} rows"},
)

_FORMULA = "jump ~ gap + usual + venue + (gap | player)"
_right, _no_week = (
    mixed.MixedModel(each).fit(_club).coefficients_[["lower", "upper"]]
    for each in (f"{_FORMULA} + (1 | week)", _FORMULA)
)

lab_4_venue = Exercise(
    answer=_right.loc["venueHome"],
    praise="It holds 0, and also the 1 cm that was planted. Fourteen matches can't "
    "settle this, which isn't the same as finding no effect.",
    hint="Give lower and upper, as a list, from the venueHome row of coefficients_.",
    slips={
        "That is too narrow: its model has no (1 | week).": _no_week.loc["venueHome"],
        "That is the interval for gap. Find the venueHome row.": _right.loc["gap"],
        "Put the lower end first.": _right.loc["venueHome"].iloc[::-1],
    },
    tolerance=0.011,
)
