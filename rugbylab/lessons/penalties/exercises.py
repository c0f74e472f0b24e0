"""The exercises of lesson 12."""

from typing import Any

import pandas as pd

from rugbylab.data import simulate_kicks, simulate_union
from rugbylab.lessons.exercise import Exercise

next_score = Exercise(
    answer=[-3, 3, 3, 0, 0],
    praise="Red's goal counts against Blue, and the last two plays lead to nothing.",
    hint="For each play, look ahead to the first score. Whose was it? Give five "
    "numbers in square brackets.",
    slips={
        "Blue had the ball in play 1, and the next score was Red's.": [3, 3, 3, 0, 0],
        "That stops when Blue lose the ball. Keep looking ahead.": [0, 3, 3, 0, 0],
        "Those are the rewards. Earlier plays share the next score.": [0, 0, 3, 0, 0],
        "Look forwards only. The goal is behind plays 4 and 5.": [-3, 3, 3, 3, -3],
        "The signs are swapped. A team's own score is positive.": [3, -3, -3, 0, 0],
    },
)

clearance = Exercise(
    answer=0.5,
    praise="We gave the ball away and are still half a point better off.",
    hint="Take the value afterwards, for us, and subtract the value before.",
    slips={
        "The 0.3 is the opponents' value. To us it is −0.3.": 1.1,
        "Subtract the other way: after minus before.": -0.5,
        "That is the value afterwards. Now subtract the −0.8.": -0.3,
        "Subtracting −0.8 is the same as adding 0.8.": -1.1,
        "The opponents now have the ball, and that counts against us.": 0.8,
    },
)

posts_function = Exercise(
    answer=[2.2, 0.2],
    praise="Each outcome's value, times its chance, added up.",
    hint="Multiply 3 by the chance of a goal, and after_miss by the chance of a miss. "
    "Then add the two.",
    slips={
        "A miss isn't worth 0, because play goes on. Use after_miss.": [1.8, 0.9],
        "after_miss happens only if he misses, with the chance 1 - p.": [2.8, -0.1],
        "The chances are swapped. p goes with the 3 points.": [1.8, 1.8],
        "Add the second part: after_miss has its own sign.": [1.4, 1.6],
    },
    read=lambda function: [function(0.6, 1.0), function(0.3, -1.0)],
)

shrink = Exercise(
    answer=1.875,
    praise="Four kicks earn him only a sixteenth of his raw figure.",
    hint="Multiply the raw 30 by n / (n + k).",
    slips={
        "Divide by n + k: his own kicks count too.": 2.0,
        "That is what he loses. He keeps n / (n + k).": 28.125,
        "That is the share that he keeps. Multiply it by 30.": 0.0625,
    },
    tolerance=0.03,
)

claim = Exercise(
    answer="c",
    praise="The interval rules out a big gap either way, and doesn't pick a winner.",
    hint="Give one letter, in quotation marks. Which values does the interval allow?",
    slips={
        "The interval includes values above 0, so the posts may be better.": "a",
        "The interval allows a gap of 0.6. Not knowing isn't the same as equal.": "b",
        "The interval is for the mean of many penalties. One can bring 7, or −7.": "d",
    },
)

break_even = Exercise(
    answer=0.6,
    praise="A kicker who lands more than 60% from here should be given the tee.",
    hint="Put 2.0 for the corner and 0.5 for the miss into the equation above.",
    slips={
        "That takes a miss to be worth 0. Subtract 0.5 above and below.": 2 / 3,
        "Subtract the 0.5 from the 3 too.": 0.5,
        "Subtract the 0.5 from the 2.0 too.": 0.8,
    },
)


def lab_data() -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return the lab's simulated phases and kicks, and its three penalties."""
    kicks = simulate_kicks(1200, 15, skill_sd=0.4, random_state=12)
    places = pd.DataFrame({"x": [55, 62, 85], "y": [35, 10, 8]}, index=list("ABC"))
    return simulate_union(60, random_state=12), kicks.drop(columns="skill"), places


def _sizes(model: Any) -> Any:
    if not hasattr(model, "lineouts_"):
        return "not fitted"
    return [model.lineouts_["n"].sum(), len(model.goal_chance_.kicks_)]


lab_1_fit = Exercise(
    answer=[1981, 1200],
    praise="Your model now has the chance of a goal, and the value of a lineout.",
    hint="Fit epv.PenaltyChoice() to club_phases and club_kicks, in that order.",
    slips={
        "That model hasn't been fitted. Add .fit(club_phases, club_kicks).": "not "
        "fitted",
        "That is the class's data. Use club_phases and club_kicks.": [4465, 6000],
    },
    read=_sizes,
)

lab_2_difference = Exercise(
    answer=[0.728, 0.011, -1.635],
    praise="Those are posts minus corner. Now read their intervals.",
    hint='Compare at places, with gain=10, and take the "difference" column.',
    slips={"That assumes the usual 20 m. Pass gain=10.": [0.004, -0.9, -1.635]},
    tolerance=0.011,
)

lab_3_calls = Exercise(
    answer=["posts", "too close", "corner"],
    praise="Only an interval that leaves out 0 gives a clear call.",
    hint='Give three of "posts", "corner" and "too close", for A, B and C in order.',
    slips={
        "Look at the intervals, and not only at the signs.": [
            "posts",
            "posts",
            "corner",
        ],
        "Those calls are for a kick that gains 20 m.": [
            "too close",
            "too close",
            "corner",
        ],
    },
)

lab_4_kicker = Exercise(
    answer="Kicker 5",
    praise="His 312 kicks are enough to be sure. He also has the most planted skill.",
    hint="Give shrunken_means each goal minus its chance. Find the kicker whose whole "
    'interval is above 0, and write his name like "Kicker 1".',
    slips={
        "His rating is the highest, but does his interval leave out 0?": "Kicker 3",
        "He is top of the raw table, after a single kick.": "Kicker 6",
        "He is clearly worse than average.": "Kicker 14",
    },
)
