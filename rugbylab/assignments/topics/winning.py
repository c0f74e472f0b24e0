"""Lessons 03 and 04 (Scott et al.): which indicators go with winning."""

import numpy as np
import pandas as pd

from rugbylab import classification, selection
from rugbylab.assignments.answers import Answer
from rugbylab.data import simulate_matches

INDICATORS = [
    "kicks_from_hand",
    "metres_made",
    "clean_breaks",
    "offloads",
    "missed_tackles",
    "turnovers_conceded",
    "lineouts_lost",
    "scrum_penalties",
    "breakdown_penalties",
]
GOOD_FOR_YOU = np.array([1, 1, 1, 1, -1, -1, -1, -1, -1])
N_MATCHES = 120  # in each season
FOREST_LUCK = 0.045  # how far another seed can move the accuracy


def simulate(rng: np.random.Generator) -> pd.DataFrame:
    """Take the library's matches, and let three other indicators decide them."""
    seed = int(rng.integers(2**63))
    league = simulate_matches(N_MATCHES, N_MATCHES, random_state=seed)
    figures = league[INDICATORS].to_numpy()
    lead = figures[::2] - figures[1::2]  # a match's two rows are together
    weights = GOOD_FOR_YOU * rng.permutation([1, 1, 1, 0, 0, 0, 0, 0, 0])
    luck = rng.normal(0, rng.uniform(0.2, 1.8), len(lead))
    margin = np.outer(6 * (lead / lead.std(axis=0) @ weights + luck), [1, -1])
    points = rng.poisson(16, (len(lead), 1)) + np.ceil(margin.clip(0)).astype(int)
    result = np.where(margin > 0, "win", "loss")
    league = league.assign(result=result.ravel(), points=points.ravel())
    return league[["season", "match", "team", "result", "points", *INDICATORS]]


def key(league: pd.DataFrame) -> list[Answer] | None:
    relative, first = classification.to_relative(league), league["season"] == 1
    X, y = relative.loc[first, INDICATORS], league.loc[first, "result"]
    own = league.loc[first, INDICATORS]

    def picks(table: pd.DataFrame) -> list[str]:
        return selection.MRMR(3).fit(table, y).order_

    def accuracy(table: pd.DataFrame) -> float:
        forest = classification.Forest(importance=False)
        forest.fit(table.loc[first, INDICATORS], y, groups=league.loc[first, "match"])
        return forest.score(table.loc[~first, INDICATORS], league.loc[~first, "result"])

    if set(picks(X)) == set(picks(own)):
        return None  # the check on slips would refuse it, but only after the forests
    won, kicks = y == "win", X["kicks_from_hand"]
    effects = classification.match_effects(
        classification.prepare_matches(league[first], INDICATORS)
    )
    interval = effects.loc["kicks_from_hand", ["lower", "upper"]]
    isolated = "That uses each team's own figures. Subtract the opponent's."
    return [
        Answer(
            selection.somers_d(kicks, won),
            {
                isolated: selection.somers_d(own["kicks_from_hand"], won),
                "That is Pearson's correlation.": selection.pearson(kicks, won),
            },
        ),
        Answer(picks(X), {isolated: picks(own)}),
        Answer(
            accuracy(relative),
            {
                isolated: accuracy(league),
                "Either the forest saw the points, or it was tested on season 1.": 1.0,
            },
            tolerance=FOREST_LUCK,
        ),
        Answer(interval, {"That is losers minus winners.": -interval}),
    ]
