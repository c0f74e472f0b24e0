"""The simulated forwards of lesson 08's lab."""

import numpy as np
import pandas as pd

from rugbylab import hmm

# Unlike in the lesson, contact is slower than walking, so it comes out as state 0.
ACTIVITIES = np.array(["contact", "walk", "jog", "run"])
STATES = {
    "step": {"mean": [0.7, 1.2, 2.6, 4.8], "sd": [0.5, 0.5, 0.7, 1.0]},
    "angle": {"concentration": [0.3, 1.5, 5, 15]},
    "load": {"mean": [0.32, 0.09, 0.2, 0.45], "sd": [0.18, 0.05, 0.08, 0.13]},
}
# Each player's chance of going into contact from any other state, in one second.
INTO_CONTACT = {"F1": 0.03, "F2": 0.05, "F3": 0.11, "F4": 0.015}


def simulate_forwards() -> pd.DataFrame:
    """Simulate 15 minutes of four forwards. ``activity`` is the planted state."""
    tracks = []
    for number, (player, chance) in enumerate(INTO_CONTACT.items(), start=1):
        M = np.array(
            [
                [0.80, 0.12, 0.06, 0.02],
                [chance, 0.92 - chance, 0.06, 0.02],
                [chance, 0.10, 0.84 - chance, 0.06],
                [chance, 0.04, 0.16, 0.80 - chance],
            ]
        )
        track = hmm.HMM.from_parameters(STATES, M).simulate(900, random_state=number)
        activity = ACTIVITIES[track["state"]]
        tracks.append(track.assign(track=number, player=player, activity=activity))
    columns = ["track", "player", "time", "step", "angle", "load", "activity"]
    return pd.concat(tracks, ignore_index=True)[columns]
