"""Exercises for lesson 07."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rugbylab.data import simulate_league
from rugbylab.epv import kl_divergence
from rugbylab.lessons.exercise import Exercise

pooled = Exercise(
    answer=[0.3, 0.3, 0.4],
    praise="The high-scoring match has four times the say: it has more to tell.",
    hint="Add the two matches zone by zone, then divide each sum by the grand total.",
    slips={
        "That averages the two matches' shares. Add the match EPVs first.": (
            [0.45, 0.225, 0.325]
        ),
        "Those are the sums. Divide them by their total.": [60, 60, 80],
        "Give proportions that add up to 1, not percentages.": [30, 30, 40],
    },
)

_P, _Q = np.array([0.9, 0.1]), np.array([0.5, 0.5])

by_hand = Exercise(
    answer=kl_divergence(_P, _Q),
    praise="One term is +0.529 and the other is −0.161.",
    hint="Work out P × ln(P / Q) for each of the two zones, and add them.",
    slips={
        "You have swapped P and Q. P is what happened.": kl_divergence(_Q, _P),
        "That uses log to base 10. Use ln, which is np.log.": (
            kl_divergence(_P, _Q) / np.log(10)
        ),
        "Those are the two terms. Now add them up.": [0.529, -0.161],
        "That is the first zone's term. Add the second, which is negative.": 0.529,
        "Keep the minus sign on the second term.": 0.690,
        "Multiply each logarithm by its P before adding.": np.log(_P / _Q).sum(),
    },
)

_p, _q = np.array([0.6, 0.4, 0.0]), np.array([0.2, 0.3, 0.5])


def _quietly(function: Callable) -> object:
    with np.errstate(all="ignore"):  # a student's ln(0) is a slip, with its own hint
        return function(_p.copy(), _q.copy())


kl_function = Exercise(
    answer=kl_divergence(_p, _q),
    praise="Apart from checking its input, that is all that kl_divergence does.",
    hint="Keep the zones where p > 0, then add up p * np.log(p / q).",
    slips={
        "A zone where p is 0 gave 0 × ln(0), which is NaN. Leave it out.": np.nan,
        "You have swapped p and q.": np.inf,
        "That is in bits. Use np.log for nats.": kl_divergence(_p, _q) / np.log(2),
        "Those are the terms. Now add them up.": [0.659, 0.115],
        "Leave out the zone where p is 0, and add up the rest.": [0.659, 0.115, np.nan],
    },
    read=_quietly,
)

z_score = Exercise(
    answer=1.5,
    praise="It is past the paper's +1, and yet someone has to come top of four.",
    hint="Take the mean of all four shares from 0.22, and divide by their sample SD.",
    slips={
        "That uses the population SD. Divide by n − 1, as ddof=1 does.": 3**0.5,
        "That is the gap from the mean. Divide it by the SD.": 0.09,
        "The team is above the mean, so its z-score is positive.": -1.5,
    },
)


def mystery_season() -> pd.DataFrame:
    """Simulate a season in which just one team has a style."""
    return simulate_league(styles={"Team K": "left"}, random_state=3)


def _teams(answer: Any) -> Any:
    """A table of findings stands for the teams in it."""
    return answer.index.unique("team") if isinstance(answer, pd.DataFrame) else answer


styled = Exercise(
    answer="Team K",
    praise="It leans to its left, which mirrored zones could not have shown.",
    hint="Fit EPV(lanes), give its match_epv_ to team_styles, and call findings().",
    slips={
        **{
            f"{team} had a style in the lesson's season. Fit to mystery.": team
            for team in ["Team D", "Team F", "Team I"]
        },
        "Those are the lesson's three. Fit to mystery, in place of season.": [
            "Team D",
            "Team F",
            "Team I",
        ],
        'Give the name in full, as in "Team A".': "K",
    },
    read=_teams,
)

claim = Exercise(
    answer="c",
    praise="A divergence means something only beside another on the same zones.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "Fewer zones give a lower KL whoever is playing. One zone would give 0.": "a",
        "One play in one new zone is enough for infinity.": "b",
        "A third of z-scores pass ±1 when all the teams are identical.": "d",
    },
)


def lab_season() -> pd.DataFrame:
    """Simulate a league in which only Team E has a style: it plays centrally."""
    return simulate_league(8, 18, styles={"Team E": "central"}, random_state=37)


def _size(table: Any) -> list[int]:
    """Count the rows and zones of match EPV, or of a fitted model's."""
    return list(getattr(table, "match_epv_", table).shape)


def _mean_kl(result: Any) -> Any:
    """Take the number, or the table or row that holds it."""
    if isinstance(result, pd.DataFrame) and 6 in result.index:
        result = result.loc[6]
    has_it = isinstance(result, pd.DataFrame | pd.Series) and "kl" in result
    return result["kl"] if has_it else result


def _zones(answer: Any) -> Any:
    """One team's findings stand for the zones in them."""
    return answer.index if isinstance(answer, pd.DataFrame) else answer


lab_1_table = Exercise(
    answer=[144, 10],
    praise="It has a row for each of 8 teams in each of 18 rounds, and ten zones.",
    hint="Fit epv.EPV(lanes) to league, and take its match_epv_.",
    slips={
        "That is the lesson's season. Fit to league.": [360, 10],
        "That has only one team, and the baseline needs them all.": [18, 10],
        "That is EPV-19. Use lanes.": [144, 19],
        "That is the default layout, EPV-77. Use lanes.": [144, 77],
        "That has one number for each zone. Take match_epv_, not values_.": [10],
    },
    read=_size,
)

lab_2_own = Exercise(
    answer=0.155,
    praise="Is that good? It means nothing until you have the baseline.",
    hint="Call epv.reproducibility on your table, with previous=6 and the "
    "team. Give the figure under kl.",
    slips={
        'That is the mean over all the teams. Add team="Team E".': 0.325,
        "That is the percentage that are finite. Give the figure under kl.": 100,
    },
    read=_mean_kl,
)

lab_3_baseline = Exercise(
    answer=0.228,
    praise="Team E's own matches forecast it better, 0.155 against 0.228. That hints "
    "at a style, which the shuffle can test.",
    hint="Repeat step 2, and add other_teams=True. Give the figure under kl.",
    slips={
        "That still watches Team E itself. Add other_teams=True.": 0.155,
        'That is the mean over all the teams. Keep team="Team E".': 0.343,
    },
    read=_mean_kl,
)

lab_4_zones = Exercise(
    answer={3},
    praise="That is the middle lane, and the simulation did tell Team E to play "
    "centrally. So zone 8 is really favoured too, but 18 matches can't show it.",
    hint="Give your table to epv.team_styles, and look in findings() for Team E's "
    "zones with a positive z.",
    slips={
        "Zone 8 has a large z-score, but does it beat the shuffles?": {3, 8},
        "Zone 8 doesn't beat the shuffles. Look for a red zone with a star.": {8},
        "All those beat the shuffles, but which has a positive z?": {1, 3, 6},
        "Team E gets less than the league from those. Look for a positive z.": {1, 6},
    },
    read=_zones,
)
