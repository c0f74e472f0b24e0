"""Zone values by algebra, as if where the ball is were all that mattered."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab._core.checks import require_at_most
from rugbylab.epv.tables import require_possessions, set_numbers

MOST_STATES = 2_000


def transition_matrix(plays: pd.DataFrame) -> pd.DataFrame:
    """Return the share of plays in each zone (row) that lead to each zone (column).

    What a row lacks of 1 is the chance that the set ends there. ``plays`` is a
    fitted model's ``plays_``. Zones that nobody visited are not listed.
    """
    require_possessions(plays, "The transition matrix")
    zone, names = pd.factorize(plays["zone"], sort=True)
    n, names = len(names), pd.Index(list(names), name="zone")
    require_at_most(n, MOST_STATES, "zones", "Use larger zones.")
    next_zone = pd.Series(zone).groupby(set_numbers(plays)).shift(-1).dropna()
    counts = np.zeros((n, n))
    np.add.at(counts, (zone[next_zone.index], next_zone.astype(int)), 1)
    shares = counts / np.bincount(zone)[:, None]
    return pd.DataFrame(shares, names, names.rename("next zone"))


def solve_values(
    transitions: ArrayLike, rewards: ArrayLike, discount: float = 1.0
) -> np.ndarray:
    """Solve V = R̄ + γ M V: a zone is worth its own reward plus where it leads.

    Parameters
    ----------
    transitions : array of shape (zones, zones)
        The transition matrix, M.
    rewards : array of shape (zones,)
        The mean reward of one play in each zone, R̄.
    discount : float
        γ, from 0 to 1: the share of a reward that passes back through each play.

    Examples
    --------
    >>> solve_values([[0.5, 0.25], [0, 0.5]], rewards=[0, 1]).tolist()
    [1.0, 2.0]
    """
    moves, rewards = np.asarray(transitions, float), np.asarray(rewards, float)
    if (moves < 0).any() or (moves.sum(axis=1) > 1 + 1e-9).any():
        raise ValueError(
            "Each row of transitions must be chances that add up to at most 1."
        )
    return np.linalg.solve(np.eye(len(moves)) - discount * moves, rewards)
