"""Lesson 05 (Weaving et al.): which load goes with fitness, and with getting fitter."""

import numpy as np
import pandas as pd

from rugbylab import plsca
from rugbylab.assignments.answers import Answer
from rugbylab.data import simulate_training

LOADS = {
    "distance": (9500, 1500),
    "sprint": (120, 25),
    "effort": (2400, 350),
}  # mean, SD
TESTS = ["start_fitness", "end_fitness"]
N_PLAYERS = 30
TYPICAL_ERROR = 0.3  # km/h


def simulate(rng: np.random.Generator) -> pd.DataFrame:
    squad = simulate_training(
        N_PLAYERS,
        n_weeks=6,
        effect=rng.choice([0.0, 0.4]),
        head_start=rng.uniform(0.1, 0.6),
        random_state=int(rng.integers(2**63)),
    )
    # The simulator's load that matters is sprinting. Here it can be any of the three.
    mean, sd = np.array(list(LOADS.values())).T
    z = (squad[[*LOADS]].to_numpy() - mean) / sd
    squad[[*LOADS]] = (mean + sd * rng.permutation(z, axis=1)).round().astype(int)
    # Each player takes each test once.
    noise = rng.normal(0, TYPICAL_ERROR, (N_PLAYERS, len(TESTS)))
    scores = squad.groupby("player")[TESTS].mean() + noise
    squad[TESTS] = scores.round(1).loc[squad["player"]].to_numpy()
    return squad


def key(squad: pd.DataFrame) -> list[Answer] | None:
    players = squad.groupby("player").mean()
    X, Y = players[[*LOADS]], players[TESTS]
    model = plsca.PLSCA().fit(X, Y)
    best, p = model.lovo_["decrease"].idxmax(), model.best_p_value_
    if best != model.best_variable_ or p > 0.3:
        return None
    alone = plsca.PLSCA().fit(X[[best]], Y).p_value_
    by_week = plsca.standardise(squad[TESTS]).T @ plsca.standardise(squad[[*LOADS]])

    def interval(typical_error: float | None) -> pd.Series:
        three = X["sprint"] / 10, Y["end_fitness"], Y["start_fitness"]
        effects = plsca.adjusted_effects(*three, typical_error=typical_error)
        return effects.loc["sprint", ["lower", "upper"]]

    return [
        Answer(
            model.inertia_,
            {"Six weeks of one player aren't six players.": plsca.inertia(by_week)},
        ),
        Answer(
            best,
            {"That has the smallest decrease.": model.lovo_["decrease"].idxmin()},
        ),
        Answer(
            p,
            {"That treats the load as if it had been chosen in advance.": alone},
            tolerance=4 * np.sqrt(2 * p * (1 - p) / model.n_permutations),  # 4 SEs
        ),
        Answer(
            interval(TYPICAL_ERROR),
            {
                "That takes the first test to be exact.": interval(0),
                "That doesn't use the typical error.": interval(None),
                "That is for 1 m.": interval(TYPICAL_ERROR) / 10,
            },
        ),
    ]
