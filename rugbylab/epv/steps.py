"""The equations of lessons 06 and 07, in their order.

`EPV.fit` calls the first three: returns, zone values and match EPV. `ZoneMerger`,
`next_match_divergences` and `team_styles` call the rest.
"""

from collections import defaultdict
from typing import overload

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from scipy.special import rel_entr

from rugbylab._core.checks import Labels, Table, require_same_rows, varies
from rugbylab.epv.shares import (
    as_amounts,
    as_distributions,
    require_points,
    with_zone_names,
)
from rugbylab.epv.tables import team_matches, totals_by_zone, zone_labels


def discounted_returns(
    rewards: ArrayLike, discount: float = 1.0, sets: Labels | None = None
) -> np.ndarray:
    """Return G_t = R_t + γ R_(t+1) + γ² R_(t+2) + ..., up to the end of each set.

    Parameters
    ----------
    rewards : array
        R, the points from each play, in order.
    discount : float
        γ, from 0 to 1: the share of a reward that passes back through each play.
    sets : array, optional
        A label for each play's set. By default the plays are all one set.

    Examples
    --------
    >>> discounted_returns([0, 0, 6], discount=0.5).tolist()
    [1.5, 3.0, 6.0]
    """
    require_same_rows(rewards=rewards, sets=sets)
    if not 0 <= discount <= 1:
        raise ValueError(f"discount must be from 0 to 1, not {discount!r}.")
    R = np.asarray(rewards, dtype=float).tolist()
    set_of = [0] * len(R) if sets is None else pd.factorize(np.array(sets))[0].tolist()

    # Work backwards, since G_t = R_t + γ G_(t+1). After a set's last play, G is 0.
    G = np.zeros(len(R))
    next_return: dict[int, float] = defaultdict(float)
    for t in reversed(range(len(R))):
        G[t] = next_return[set_of[t]] = R[t] + discount * next_return[set_of[t]]
    return G


def zone_values(returns: ArrayLike, zones: Labels) -> pd.Series:
    """Return each zone's mean return over every visit: its Monte Carlo EPV.

    ``returns`` and ``zones`` give each play's return and its zone.

    Examples
    --------
    >>> zone_values([6, 6, 6, 0], ["far", "far", "near", "far"]).to_dict()
    {'far': 4.0, 'near': 6.0}
    """
    require_same_rows(returns=returns, zones=zones)
    zone = zone_labels(zones)
    names = zone.categories.rename("zone")
    total = np.bincount(zone.codes, np.asarray(returns, dtype=float), len(names))
    visits = np.bincount(zone.codes, minlength=len(names))
    # An unvisited zone has no value, which is not the same as a value of 0.
    return pd.Series(total / np.where(visits > 0, visits, np.nan), names, name="value")


def match_epv(plays: pd.DataFrame) -> pd.DataFrame:
    """Sum the returns of each team's visits to each zone in each match.

    ``plays`` needs ``team``, ``match``, ``zone`` and ``return``. The result has a
    row for each team in each match, in order of ``date`` if there is one, and
    otherwise in the order of the table.

    Examples
    --------
    >>> visits = {"zone": ["far", "far", "near"], "return": [6, 6, 6]}
    >>> match_epv(pd.DataFrame({"team": "A", "match": 1, **visits}))
    zone         far  near
    team match
    A    1      12.0   6.0
    """
    row, matches = team_matches(plays)
    zone = zone_labels(plays["zone"])
    totals = totals_by_zone(row, zone, plays["return"])
    return pd.DataFrame(totals, matches, zone.categories.rename("zone"))


def minimal_effects_p(
    difference: float, se: float, smallest_effect: float, df: float
) -> float:
    """Test whether a difference is larger, either way, than the smallest of interest.

    With a smallest effect of 0 this is the usual two-sided t-test.

    ``difference`` is the estimate, ``se`` is its standard error, and ``df`` is that
    error's degrees of freedom. ``smallest_effect`` is in the same units as the
    estimate.

    Examples
    --------
    >>> round(minimal_effects_p(3.0, se=1.0, smallest_effect=1.0, df=1000), 3)
    0.023
    """
    if se == 0:
        return float(abs(difference) <= smallest_effect)
    t = (abs(difference) + np.array([-smallest_effect, smallest_effect])) / se
    return float(stats.t.sf(t, df).sum())


@overload
def reward_distribution(match_epv: np.ndarray) -> pd.Series | np.ndarray: ...
@overload
def reward_distribution(match_epv: Table) -> pd.Series: ...
def reward_distribution(match_epv: Table) -> pd.Series | np.ndarray:
    """Return P_i, zone i's share of the match EPV. Several matches (rows) are pooled.

    A stack of cases, with the shape (cases, matches, zones), gives an array with a
    distribution in each row.

    ``match_epv`` is one or more rows of a fitted model's ``match_epv_``.

    Examples
    --------
    >>> reward_distribution([[12, 0, 6], [0, 8, 14]]).tolist()
    [0.3, 0.2, 0.5]
    """
    amounts = np.atleast_2d(as_amounts(match_epv))
    pooled = amounts.sum(axis=-2)
    total = pooled.sum(axis=-1, keepdims=True)
    require_points(total)
    P = pooled / total
    return with_zone_names(P, match_epv, "share")


@overload
def kl_terms(
    p: np.ndarray, q: np.ndarray, smoothing: float = 0.0
) -> pd.Series | np.ndarray: ...
@overload
def kl_terms(p: Table, q: Table, smoothing: float = 0.0) -> pd.Series: ...
def kl_terms(p: Table, q: Table, smoothing: float = 0.0) -> pd.Series | np.ndarray:
    """Return each zone's term of the divergence, P ln(P / Q).

    ``p``, ``q`` and ``smoothing`` are as in `kl_divergence`.
    """
    P, Q = as_distributions(p, q)
    # rel_entr is P ln(P / Q), taken as 0 where P is 0 and infinite where only Q is.
    terms = rel_entr(P, smooth(Q, smoothing))
    return with_zone_names(terms, p, "term")


@overload
def kl_divergence(
    p: np.ndarray, q: np.ndarray, smoothing: float = 0.0
) -> float | np.ndarray: ...
@overload
def kl_divergence(p: Table, q: Table, smoothing: float = 0.0) -> float: ...
def kl_divergence(p: Table, q: Table, smoothing: float = 0.0) -> float | np.ndarray:
    """Return KL = Σ P ln(P / Q), in nats: how badly q forecast p.

    A zone where p is 0 adds nothing. One where only q is 0 makes it infinite.

    Parameters
    ----------
    p, q : arrays or Series
        What happened, and the forecast. Each adds up to 1. Two Series are matched
        by their labels. Two stacks of cases, each an array with a distribution in
        every row, give a divergence for each row.
    smoothing : float
        The fraction of q to spread evenly over the zones first.

    Examples
    --------
    >>> round(kl_divergence([0.5, 0.5], [0.25, 0.75]), 3)
    0.144
    """
    terms = np.asarray(kl_terms(p, q, smoothing))  # P ln(P / Q), zone by zone
    # Rounding error can leave the sum for two equal distributions a hair below 0.
    kl = terms.sum(axis=-1).clip(min=0)
    return kl if kl.ndim else float(kl)


def smooth(q: np.ndarray, smoothing: float) -> np.ndarray:
    """Return (1 − a) Q + a / k: a fraction a of Q, spread evenly over the k zones.

    ``q`` is the forecast, Q, and ``smoothing`` is the fraction, a.

    Examples
    --------
    >>> smooth(np.array([1.0, 0.0]), 0.1).round(2).tolist()
    [0.95, 0.05]
    """
    if not 0 <= smoothing <= 1:
        raise ValueError(f"smoothing must be from 0 to 1, not {smoothing!r}.")
    return (1 - smoothing) * q + smoothing / q.shape[-1]


def additive_smoothing(match_epv: np.ndarray) -> np.ndarray:
    """Return Q_i = (match EPV in zone i + 1) / (total + k): Laplace's add-one rule.

    Each of the k zones gets one more point, so the forecast never says "never", and
    the more points it rests on, the less it is changed. Each row is one forecast.

    ``match_epv`` has each zone's total over the previous matches.

    Examples
    --------
    >>> additive_smoothing(np.array([18.0, 0.0])).tolist()
    [0.95, 0.05]
    """
    padded = as_amounts(match_epv) + 1
    return padded / padded.sum(axis=-1, keepdims=True)


def z_scores(shares: np.ndarray) -> np.ndarray:
    """Return z = (share − teams' mean) / sample SD, by team (row) and zone (column).

    It is NaN in a zone where all teams are the same.

    Examples
    --------
    >>> z_scores(np.array([[0.25], [0.5], [0.75]])).tolist()
    [[-1.0], [0.0], [1.0]]
    """
    sd = np.where(varies(shares), shares.std(axis=0, ddof=1), np.nan)
    return (shares - shares.mean(axis=0)) / sd
