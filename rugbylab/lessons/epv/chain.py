"""A made-up pitch of three zones, whose true values are known."""

from bisect import bisect_left

import numpy as np
import pandas as pd

ZONES = ["back", "middle", "front"]
# From each zone (row), the chance that the next play is in each zone (column).
MOVES = np.array([[0.5, 0.3, 0.0], [0.0, 0.4, 0.3], [0.0, 0.0, 0.4]])
TRY_CHANCE = np.array([0.0, 0.0, 0.3])
TRY = 6


def play_sets(n_sets: int, seed: int = 0) -> pd.DataFrame:
    """Simulate sets that start at the back, as a plays table with a zone column."""
    rng, rows = np.random.default_rng(seed), []
    # One draw settles a play: it goes on to a zone, or scores, or loses the ball.
    limits = np.column_stack([MOVES, TRY_CHANCE]).cumsum(axis=1).tolist()
    for possession in range(1, n_sets + 1):
        zone = 0
        while zone < len(ZONES):
            outcome = bisect_left(limits[zone], rng.random())
            rows.append((possession, zone, TRY * (outcome == len(ZONES))))
            zone = outcome
    plays = pd.DataFrame(rows, columns=["possession", "zone", "reward"])
    zones = pd.Categorical.from_codes(plays["zone"], ZONES)
    return plays.assign(zone=zones, match=1, team="Team A")
