"""How many players does a PLSCA need?"""

from dataclasses import dataclass

import numpy as np

from rugbylab._core.checks import require_at_most, require_count
from rugbylab._core.resampling import p_value, shuffled_within, spawn_seeds
from rugbylab.plsca.blocks import FEWEST_ROWS
from rugbylab.plsca.permutation import shuffled_products
from rugbylab.plsca.steps import inertia

N_SHUFFLES = 199
MOST_PLAYERS, MOST_LOADS, MOST_OUTCOMES = 2_000, 200, 10


@dataclass(frozen=True)
class Association:
    """A plan for `PLSCA`, with one row for each player. Give it to ``players_needed``.

    Parameters
    ----------
    r : float
        The smallest correlation worth finding, between each outcome and the load that
        matters. If several loads matter, it is the correlation with their mean.
    n_loads, n_outcomes : int
        How many columns each block has.
    n_linked : int
        How many of the loads matter.
    overlap : float
        The correlation between any two loads. The more they overlap, the more the other
        loads share in the link. 0 gives the most cautious plan.
    n_squads : int
        How many squads are simulated. With 500, the power's SE is about 2 points.
    random_state : int or None
        The seed.

    Examples
    --------
    >>> from rugbylab.mixed import players_needed
    >>> players_needed(Association(r=0.7, n_loads=12, n_squads=100))
    25
    """

    r: float
    n_loads: int = 12
    n_outcomes: int = 1
    n_linked: int = 1
    overlap: float = 0.5
    n_squads: int = 500
    random_state: int | None = 0

    def __post_init__(self) -> None:
        for name in ["n_loads", "n_outcomes", "n_linked", "n_squads"]:
            require_count(getattr(self, name), name)
        require_at_most(self.n_loads, MOST_LOADS, "loads", "Plan for fewer.")
        require_at_most(self.n_outcomes, MOST_OUTCOMES, "outcomes", "Plan for fewer.")
        require_at_most(self.n_linked, self.n_loads, "linked loads", "Raise n_loads.")
        if not -1 <= self.r <= 1:
            raise ValueError(f"r must be from -1 to 1, such as 0.5, not {self.r!r}.")
        if not 0 <= self.overlap <= 1:
            raise ValueError(f"overlap must be from 0 to 1, not {self.overlap!r}.")

    def power(self, n_players: int) -> float:
        """Return the share of simulated squads whose ``p_value_`` is 0.05 or less.

        ``n_players`` is the size of each squad.
        """
        require_count(n_players, "n_players", least=FEWEST_ROWS)
        require_at_most(n_players, MOST_PLAYERS, "players", "Plan for fewer.")
        rng = np.random.default_rng(self.random_state)
        orders = shuffled_within(np.zeros(n_players), N_SHUFFLES, rng)
        found = []
        for seed in spawn_seeds(self.random_state, self.n_squads):
            Zx, Zy = self._squad(n_players, np.random.default_rng(seed))
            null = inertia(shuffled_products(Zx, Zy, orders))
            found.append(p_value(inertia(Zy.T @ Zx), null) <= 0.05)
        return float(np.mean(found))

    def _squad(self, n_players: int, rng: np.random.Generator) -> list[np.ndarray]:
        """Simulate both blocks, as z-scores.

        A larger squad keeps the players of a smaller one, so power rises smoothly.
        """
        draws = rng.normal(size=(n_players, 1 + self.n_loads + self.n_outcomes))
        shared, own, noise = np.split(draws, [1, 1 + self.n_loads], axis=1)
        X = np.sqrt(self.overlap) * shared + np.sqrt(1 - self.overlap) * own
        blend = X[:, : self.n_linked].mean(axis=1, keepdims=True)
        blend /= np.sqrt(self.overlap + (1 - self.overlap) / self.n_linked)
        Y = self.r * blend + np.sqrt(1 - self.r**2) * noise
        return [(b - b.mean(axis=0)) / b.std(axis=0, ddof=1) for b in (X, Y)]
