"""Lessons 08 and 09 (Watson et al.): contact, and the drill most like a match."""

import numpy as np
import pandas as pd

from rugbylab import hmm
from rugbylab.assignments.answers import Answer

SESSIONS = ["Match", "Arm wrestle", "Edge defence", "Kick pressure", "Pole game"]
PLAYERS = ["F1", "F2", "F3", "F4"]
SECONDS = 150  # of each player in each session
FIT_LUCK = 0.004  # how far other starts can move a mean step, a chance or a share


def simulate(rng: np.random.Generator) -> pd.DataFrame:
    """The states are contact, walk, jog and run. Either of the first two is slowest."""
    slow = rng.permutation([rng.uniform(0.5, 0.9), rng.uniform(1.1, 1.5)])
    states = {
        "step": {"mean": [*slow, 2.7, 4.8], "sd": [0.45, 0.45, 0.6, 0.9]},
        "angle": {"concentration": [0.3, 1.5, 5, 15]},
        "load": {"mean": [0.35, 0.07, 0.18, 0.45], "sd": [0.14, 0.035, 0.06, 0.12]},
    }
    stay, tables = rng.uniform(0.7, 0.92), []
    for number, session in enumerate(SESSIONS):
        # Each session draws players towards its own blend of the states.
        moves = (1 - np.eye(4)) * rng.dirichlet([3] * 4)
        M = stay * np.eye(4) + (1 - stay) * moves / moves.sum(axis=1, keepdims=True)
        table = hmm.HMM.from_parameters(states, M).simulate(
            SECONDS, len(PLAYERS), random_state=int(rng.integers(2**63))
        )
        player = pd.factorize(table["track"])[0]
        track = number * len(PLAYERS) + player + 1
        names = np.array(PLAYERS)[player]
        tables.append(table.assign(track=track, player=names, session=session))
    squad = pd.concat(tables, ignore_index=True).round(3)
    squad[["step", "load"]] = squad[["step", "load"]].clip(lower=0.001)
    return squad[["track", "player", "session", "time", "step", "angle", "load"]]


def key(squad: pd.DataFrame) -> list[Answer] | None:
    model = hmm.HMM(n_states=4).fit(squad)
    walk, contact = model.states_["load", "mean"][[0, 1]].sort_values().index
    steps, M = model.states_["step", "mean"], model.transition_matrix().to_numpy()
    states = model.predict(squad)
    shares = pd.crosstab(squad["session"], states, normalize="index")
    match = shares.loc["Match"]
    distance = shares.drop("Match").apply(hmm.profile_distance, axis=1, second=match)
    closest, runner_up = distance.nsmallest(2)
    if model.problems_ or runner_up - closest < 0.02:
        return None
    walking = "That is walking. Contact is as slow, but has a high load."
    return [
        Answer(steps[contact], {walking: steps[walk]}, FIT_LUCK),
        Answer(
            M[contact, contact],
            {"That is the chance of leaving.": 1 - M[contact, contact]},
            FIT_LUCK,
        ),
        Answer(
            match[contact],
            {
                walking: match[walk],
                "That is for all the sessions together.": (states == contact).mean(),
            },
            FIT_LUCK,
        ),
        Answer(distance.idxmin(), {"That is the least like it.": distance.idxmax()}),
    ]
