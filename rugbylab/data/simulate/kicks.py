"""Simulated penalty kicks at goal in rugby union, by kickers of planted skill."""

import numpy as np
import pandas as pd
from scipy.special import expit

from rugbylab._core.checks import require_count

SKILL_SD = 0.3  # in log odds


def planted_log_odds(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return a middling kicker's log odds of a goal, chosen to resemble real kicks."""
    ahead, aside = 100 - x, y - 35
    opening = np.degrees(
        np.arctan2(aside + 2.8, ahead) - np.arctan2(aside - 2.8, ahead)
    )
    return -1.85 - 0.042 * np.hypot(ahead, aside) + 2.1 * np.log(opening)


def simulate_kicks(
    n_kicks: int = 6000,
    n_kickers: int = 120,
    *,
    skill_sd: float = SKILL_SD,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Simulate kicks at goal. A few kickers take most of them, as in real tables.

    Each row has the ``kicker``, the place (``x`` metres from his own try line and ``y``
    from the right-hand touchline) and ``goal``, 1 or 0. His planted ``skill`` is the
    goals per kick that he would add, in the long run, to these kickers' average.

    Parameters
    ----------
    n_kicks, n_kickers : int
        The size of the table. Every kicker has at least one kick.
    skill_sd : float
        The SD of the kickers' log odds of a goal. With 0, they differ only by luck.
    random_state : int or None
        The seed.
    """
    require_count(n_kickers, "n_kickers")
    require_count(n_kicks, "n_kicks", least=n_kickers)
    if not 0 <= skill_sd < np.inf:
        raise ValueError(f"skill_sd must be 0 or more, not {skill_sd}.")
    rng = np.random.default_rng(random_state)
    share = rng.gamma(0.5, size=n_kickers)
    others = rng.choice(n_kickers, n_kicks - n_kickers, p=share / share.sum())
    kicker = rng.permutation(np.r_[np.arange(n_kickers), others])
    x = np.round(45 + 50 * rng.beta(2.5, 2.5, n_kicks))
    y = np.round(2 + 66 * rng.beta(1.5, 1.5, n_kicks))

    log_odds, talent = planted_log_odds(x, y), rng.normal(0, skill_sd, n_kickers)
    goal = rng.random(n_kicks) < expit(log_odds + talent[kicker])
    long_run = expit(log_odds[:500] + talent[:, None]).mean(axis=1)[kicker]
    return pd.DataFrame(
        {
            "kicker": [f"Kicker {number + 1}" for number in kicker],
            "x": x.astype(int),
            "y": y.astype(int),
            "goal": goal.astype(int),
            "skill": (long_run - long_run.mean()).round(3),
        }
    )
