"""Reward distributions, and the Kullback-Leibler divergence between two of them."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from rugbylab._core.checks import listing


def reward_distribution(match_epv: Any) -> pd.Series:
    """Return each zone's share of the match EPV. Several matches (rows) are pooled.

    Examples
    --------
    >>> reward_distribution([[12, 0, 6], [0, 8, 14]]).tolist()
    [0.3, 0.2, 0.5]
    """
    is_one = np.ndim(match_epv) == 1
    table = pd.Series(match_epv).to_frame().T if is_one else pd.DataFrame(match_epv)
    require_no_negatives(table)
    pooled = table.sum()
    if pooled.sum() == 0:
        raise ValueError(
            "Nothing was scored, so there is no reward distribution. Leave this match "
            "out, or pool it with others."
        )
    return (pooled / pooled.sum()).rename("share")


def require_no_negatives(match_epv: pd.DataFrame) -> None:
    """Refuse match EPV that can't be turned into shares."""
    amounts = match_epv.to_numpy(dtype=float)
    if not (np.isfinite(amounts) & (amounts >= 0)).all():
        raise ValueError(
            "Match EPV has a negative or empty entry, so it has no shares. Use rewards "
            "of 0 or more."
        )


def smooth(q: np.ndarray, smoothing: float) -> np.ndarray:
    """Take a fraction of q and spread it evenly over the zones.

    Examples
    --------
    >>> smooth(np.array([1.0, 0.0]), 0.1).round(2).tolist()
    [0.95, 0.05]
    """
    if not 0 <= smoothing <= 1:
        raise ValueError(f"smoothing must be from 0 to 1, not {smoothing!r}.")
    return (1 - smoothing) * q + smoothing / q.shape[-1]


def kl_terms(p: Any, q: Any, smoothing: float = 0.0) -> pd.Series:
    """Return each zone's term of the divergence, p ln(p / q). See `kl_divergence`."""
    return pd.Series(_terms(p, q, smoothing), pd.Series(p).index, name="term")


def kl_divergence(p: Any, q: Any, smoothing: float = 0.0) -> float:
    """Return KL = Σ p ln(p / q), in nats: how badly q forecast p.

    A zone where p is 0 adds nothing. One where only q is 0 makes it infinite.

    Parameters
    ----------
    p, q : arrays or Series
        What happened, and the forecast. Each adds up to 1. Two Series are matched
        by their labels.
    smoothing : float
        The fraction of q to spread evenly over the zones first.

    Examples
    --------
    >>> round(kl_divergence([0.5, 0.5], [0.25, 0.75]), 3)
    0.144
    """
    # Rounding error can leave the sum for two equal distributions a hair below 0.
    return max(0.0, float(_terms(p, q, smoothing).sum()))


def _terms(p: Any, q: Any, smoothing: float) -> np.ndarray:
    if isinstance(p, pd.Series) and isinstance(q, pd.Series):
        q = _in_the_order_of(p, q)
    p, q = _distribution(p, "p"), _distribution(q, "q")
    if len(p) != len(q):
        raise ValueError(f"p has {len(p)} zones and q has {len(q)}. Use one layout.")
    return rel_entr(p, smooth(q, smoothing))


def _in_the_order_of(p: pd.Series, q: pd.Series) -> pd.Series:
    if p.index.equals(q.index):
        return q
    repeated = [*p.index[p.index.duplicated()], *q.index[q.index.duplicated()]]
    if odd := repeated or list(p.index.symmetric_difference(q.index, sort=False)):
        raise ValueError(
            f"p and q must list the same zones, once each. Check {listing(odd)}: "
            "a zone that wasn't used needs a share of 0."
        )
    return q.reindex(p.index)


def _distribution(given: Any, name: str) -> np.ndarray:
    if np.ndim(given) != 1:
        raise ValueError(f"{name} must be one list of shares, with one for each zone.")
    shares = np.asarray(given, dtype=float)
    if not (shares >= 0).all():
        zones = pd.Series(given).index[~(shares >= 0)]
        raise ValueError(
            f"{name} has a negative or empty entry for {listing(zones)}. Shares must "
            "be 0 or more."
        )
    if abs(shares.sum() - 1) > 1e-6:
        raise ValueError(
            f"{name} adds up to {shares.sum():.7g}, not 1. Divide it by its total, as "
            "reward_distribution does."
        )
    return shares
