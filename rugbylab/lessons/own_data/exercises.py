"""Exercises for lesson 10."""

import pandas as pd

from rugbylab.lessons.exercise import Exercise

method = Exercise(
    answer="plsca",
    praise="Many overlapping predictors and few players: that is what it is for.",
    hint='Give one of "classifiers", "forest", "plsca", "epv" or "hmm".',
    slips={
        "Classifiers sort rows into two groups, and a time is a number.": "classifiers",
        "Our forest predicts a win or a loss, and 20 rows are too few.": "forest",
        "EPV needs the place of each play on the pitch.": "epv",
        "An HMM needs raw GPS, second by second, not totals.": "hmm",
    },
)

tidy_rows = Exercise(
    answer=30 * 6,
    praise="One row for each player in each week, with a column for each measure.",
    hint="One row is one player in one week.",
    slips={
        "That is the wide sheet. Each player now has a row for each week.": 30,
        "The three measures are variables, so they stay side by side.": 30 * 6 * 3,
        "That is the number of measurement columns in the wide sheet.": 6 * 3,
    },
)

# Both limits are in the column, so that < and <= give different answers.
_SPRINTS = pd.Series([0.0, 350, -20, 1500, 4200, None, 9000])

range_check = Exercise(
    answer=[-20, 4200, 9000],
    praise="Run that on every column, with limits that you chose before looking.",
    hint="Filter with column[(column < low) | (column > high)].",
    slips={
        "Those are too high. Look for values that are too low as well.": [4200, 9000],
        "That one is too low. Look for values that are too high as well.": [-20],
        "Those are the good values. Return the others.": [0, 350, 1500],
        "A value on a limit is allowed: use < and >.": [0, -20, 1500, 4200, 9000],
        "An empty cell isn't out of range. Use < and >, joined with |.": (
            [-20, 4200, float("nan"), 9000]
        ),
        "That says which rows. Put it inside column[...].": [0, 0, 1, 0, 1, 0, 1],
        "No value is both too low and too high. Join the two with |, for or.": [],
    },
    read=lambda function: function(_SPRINTS.copy(), 0, 1500),
)

empty_cells = Exercise(
    answer="b",
    praise="The hardest matches are missing, so the rest look too easy. Report it.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "That would be so if units came off by luck. When do they come off?": "a",
        "The matches that are left are the ones with fewer collisions.": "c",
        "Filling with the mean leaves the mean just where it was.": "d",
    },
)

worth = Exercise(
    answer=360 / (1 + 19 * 0.5),
    praise="The 360 rows are worth fewer than two for each player.",
    hint="There are 18 × 20 rows, and m is 20. Divide by 1 + (m − 1) × ρ.",
    slips={
        "m is the number of rows for each player, which is 20.": 360 / (1 + 17 * 0.5),
        "Use m − 1, not m.": 360 / (1 + 20 * 0.5),
        "That is the design effect. Divide the number of rows by it.": 1 + 19 * 0.5,
        "n is the number of rows, which is 18 × 20.": 18 / (1 + 19 * 0.5),
    },
    tolerance=0.6,
)

privacy = Exercise(
    answer="d",
    praise="Learn online with simulated data. Analyse the real file where it is safe.",
    hint='Give one letter in quotation marks, such as "a".',
    slips={
        "Anyone who knows the squad can pick out its one 19-year-old hooker.": "a",
        "The file has still been sent to somebody else's computer.": "b",
        "A notebook keeps its outputs, and table.head() shows five real rows.": "c",
    },
)
