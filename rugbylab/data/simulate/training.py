"""Simulated training load and fitness, with a truth that you choose."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import require_count


def simulate_training(
    n_players: int = 16,
    n_weeks: int = 1,
    *,
    effect: float = 0.0,
    head_start: float = 0.0,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Simulate a squad, with a row for each player in each week.

    The loads are ``distance``, ``sprint`` (both in m) and ``effort`` (AU), and
    ``start_fitness`` and ``end_fitness`` are in km/h. Each player has a usual level
    of each, and his weeks vary a little around it. By default, load and fitness are
    unrelated.

    Parameters
    ----------
    n_players, n_weeks : int
        The size of the squad, and each player's number of rows.
    effect : float
        The fitness gained, in km/h, from one SD more sprinting.
    head_start : float
        From −1 to 1: the correlation between starting fitness and sprinting. It
        makes fit players sprint more, without sprinting making anyone fitter.
    random_state : int or None
        The seed.
    """
    require_count(n_players, "n_players")
    require_count(n_weeks, "n_weeks")
    if not -1 <= head_start <= 1:
        raise ValueError(f"head_start must be from -1 to 1, not {head_start}.")
    rng = np.random.default_rng(random_state)

    def z_scores() -> np.ndarray:
        """Four fifths of the variance is between players, and one fifth by week."""
        usual = np.repeat(rng.normal(size=n_players), n_weeks)
        return np.sqrt(0.8) * usual + np.sqrt(0.2) * rng.normal(size=len(usual))

    def like(other: np.ndarray, r: float) -> np.ndarray:
        return r * other + np.sqrt(1 - r**2) * z_scores()

    start = z_scores()
    sprint = like(start, head_start)
    distance = like(sprint, 0.5)
    effort = like(distance, 0.5)
    gain = 0.2 + effect * sprint + 0.4 * z_scores()
    return pd.DataFrame(
        {
            "player": np.repeat(np.arange(1, n_players + 1), n_weeks),
            "week": np.tile(np.arange(1, n_weeks + 1), n_players),
            "distance": (9500 + 1500 * distance).round(),
            "sprint": (120 + 25 * sprint).clip(0).round(),
            "effort": (2400 + 350 * effort).round(),
            "start_fitness": (18 + start).round(1),
            "end_fitness": (18 + start + gain).round(1),
        }
    )
