"""The simulated league of lesson 04's lab."""

import numpy as np
import pandas as pd

# Each indicator's mean count for a team in a match.
MEANS = {
    "kicks_from_hand": 24,
    "clean_breaks": 5,
    "offloads": 9,
    "missed_tackles": 20,
    "lineouts_lost": 3,
    "penalties_conceded": 11,
    "turnovers_conceded": 13,
}
# Points of winning margin for each one more than the opponent. Nothing else counts.
PLANTED = {"lineouts_lost": -4.0, "penalties_conceded": -2.0}
# The stronger a team is, the more it offloads, though offloads are worth no points.
STRENGTH = np.linspace(-1, 1, 10)


def simulate_second_division(random_state: int = 3) -> pd.DataFrame:
    """Simulate two seasons in which ten teams meet twice, with two rows a match."""
    rng = np.random.default_rng(random_state)
    fixtures = np.argwhere(~np.eye(len(STRENGTH), dtype=bool))
    teams = np.vstack([rng.permutation(fixtures), rng.permutation(fixtures)])
    means = MEANS | {"offloads": MEANS["offloads"] + 7 * STRENGTH[teams]}
    counts = {name: rng.poisson(mean, teams.shape) for name, mean in means.items()}
    edge = 9 * STRENGTH[teams] + rng.normal(0, 2, teams.shape)
    edge += sum(points * counts[name] for name, points in PLANTED.items())
    margin = edge - edge[:, ::-1]
    scores = rng.poisson(16, (len(teams), 1)) + np.ceil(margin.clip(0)).astype(int)
    columns = {
        "season": np.repeat([1, 2], 2 * len(fixtures)),
        "match": np.repeat(np.arange(len(teams)) + 1, 2),
        "team": np.array([f"Club {letter}" for letter in "FCJAHDBIEG"])[teams],
        "result": np.where(margin > 0, "win", "loss"),
        **counts,
        "points": scores,
    }
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()})
