"""Lesson 11: what a hard week, and a home match, do to a player's jump."""

import numpy as np
import pandas as pd

from rugbylab.assignments.answers import Answer
from rugbylab.data import simulate_monitoring
from rugbylab.mixed import MixedModel, centre_within

LIMITS = ["lower", "upper"]


def simulate(rng: np.random.Generator) -> pd.DataFrame:
    return simulate_monitoring(
        n_players=int(rng.integers(16, 25)),
        n_weeks=14,
        within=rng.uniform(-0.9, 0.1),
        between=rng.uniform(0, 1.2),
        slope_sd=0.4,
        home=rng.uniform(-0.5, 2.5),
        random_state=int(rng.integers(2**63)),
    )


def key(squad: pd.DataFrame) -> list[Answer]:
    usual, gap = centre_within(squad["distance"], squad["player"])
    weeks = squad.assign(usual=usual, gap=gap)

    def fit(formula: str) -> pd.DataFrame:
        return MixedModel(f"jump ~ {formula}").fit(weeks).coefficients_

    icc = MixedModel("jump ~ 1 + (1 | player)").fit(squad).icc_["player"]
    full = fit("gap + usual + venue + (gap | player) + (1 | week)")
    one_slope = fit("gap + usual + venue + (1 | player) + (1 | week)")
    no_weeks = fit("gap + usual + venue + (gap | player)")
    between, within = full.loc[["usual", "gap"], "estimate"]
    pooled = fit("distance").loc["distance", "estimate"]
    home = full.loc["venueHome", LIMITS]
    return [
        Answer(icc, {"That is the share within players.": 1 - icc}),
        Answer(
            5 * between,
            {
                "That is for 1 km.": between,
                "That is the slope within a player.": 5 * within,
                "Ordinary regression blends the two slopes.": 5 * pooled,
            },
        ),
        Answer(
            full.loc["gap", LIMITS],
            {
                "Each player needs a slope of his own.": one_slope.loc["gap", LIMITS],
                "That is the slope between players.": full.loc["usual", LIMITS],
            },
        ),
        Answer(
            home,
            {
                "The model must allow for weeks.": no_weeks.loc["venueHome", LIMITS],
                "That is away minus home.": -home,
            },
        ),
    ]
