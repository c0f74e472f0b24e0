"""Simulated weekly load and jump height, with a truth that you choose."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import require_count

MEAN_DISTANCE, USUAL_SD, GAP_SD = 22.0, 3.0, 2.5  # km
MEAN_JUMP, PLAYER_SD, WEEK_SD, NOISE_SD = 38.0, 2.5, 1.0, 2.0  # cm


def simulate_monitoring(
    n_players: int = 25,
    n_weeks: int = 20,
    *,
    within: float = -0.4,
    between: float = 0.8,
    slope_sd: float = 0.25,
    home: float = 0.0,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Simulate a squad's season, with a row for each player in each week.

    Each ``week`` ends with a match, whose ``venue`` is Home and Away by turns.
    ``distance`` is the week's running, in km, and ``jump`` is the jump height after the
    match, in cm. A player's usual distance is the mean of his rows.

    An average player runs 22 km, and jumps 38 cm after an away match. Besides the
    effects below, each player has a level of his own (SD 2.5 cm), so has each week
    (SD 1 cm), and each jump has noise (SD 2 cm).

    Parameters
    ----------
    n_players, n_weeks : int
        The size of the squad, and the length of the season.
    within : float
        The change in a player's jump, in cm, for each km more than he usually runs.
    between : float
        How much higher a player jumps, in cm, if his usual distance is 1 km more.
    slope_sd : float
        How much players' own slopes vary about ``within``, as an SD.
    home : float
        How much higher everyone jumps, in cm, after a home match.
    random_state : int or None
        The seed.

    Examples
    --------
    >>> simulate_monitoring(n_players=12, n_weeks=8).shape
    (96, 5)
    """
    require_count(n_players, "n_players")
    require_count(n_weeks, "n_weeks")
    if not slope_sd >= 0:
        raise ValueError(f"slope_sd must be 0 or more, not {slope_sd}.")
    rng = np.random.default_rng(random_state)
    # A row for each player, and a column for each week.
    each_player, each_jump = (n_players, 1), (n_players, n_weeks)
    habit = rng.normal(MEAN_DISTANCE, USUAL_SD, each_player)
    distance = rng.normal(habit, GAP_SD, each_jump).clip(0).round(1)
    usual = distance.mean(axis=1, keepdims=True)
    at_home = np.arange(n_weeks) % 2 == 0
    jump = (
        MEAN_JUMP
        + between * (usual - MEAN_DISTANCE)
        + rng.normal(within, slope_sd, each_player) * (distance - usual)
        + home * at_home
        + rng.normal(0, PLAYER_SD, each_player)
        + rng.normal(0, WEEK_SD, n_weeks)
        + rng.normal(0, NOISE_SD, each_jump)
    )
    return pd.DataFrame(
        {
            "player": np.repeat(np.arange(1, n_players + 1), n_weeks),
            "week": np.tile(np.arange(1, n_weeks + 1), n_players),
            "venue": np.tile(np.where(at_home, "Home", "Away"), n_players),
            "distance": distance.ravel(),
            "jump": jump.ravel().round(1),
        }
    )
