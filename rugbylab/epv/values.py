"""Returns, and what they say a zone is worth."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab._core.checks import (
    refuse_rows,
    require_at_most,
    require_same_rows,
    row_name,
)
from rugbylab.epv.grouping import labels, previous_plays, runs

MOST_PLAYS_IN_A_SET = 1_000
MOST_TOTALS = 30_000_000


def discounted_returns(
    rewards: ArrayLike, discount: float = 1.0, sets: ArrayLike | None = None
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
    R = np.asarray(rewards, dtype=float)
    before = previous_plays(np.zeros(len(R)) if sets is None else np.asarray(sets))
    return pass_back(R, before, discount)


def pass_back(R: np.ndarray, before: np.ndarray, discount: float) -> np.ndarray:
    """Work out the returns, given the row of the play ``before`` each one."""
    if not 0 <= discount <= 1:
        raise ValueError(f"discount must be from 0 to 1, not {discount!r}.")
    # Most rewards are 0, so walk back from the few that aren't, all at once.
    G, at = np.zeros(len(R)), np.flatnonzero(R != 0)
    credit = R[at]
    for _ in range(MOST_PLAYS_IN_A_SET):
        G[at] += credit
        at = before[at]
        at, credit = at[at >= 0], discount * credit[at >= 0]
        if not len(at):
            return G
    raise ValueError(
        f"A set has more plays than the limit of {MOST_PLAYS_IN_A_SET:,}. Check that "
        "'possession' changes whenever the ball changes hands."
    )


def zone_values(returns: ArrayLike, zones: ArrayLike) -> pd.Series:
    """Return each zone's mean return over every visit: its Monte Carlo EPV.

    Examples
    --------
    >>> zone_values([6, 6, 6, 0], ["far", "far", "near", "far"]).to_dict()
    {'far': 4.0, 'near': 6.0}
    """
    require_same_rows(returns=returns, zones=zones)
    zone = pd.Categorical(zones)
    if (zone.codes < 0).any():
        raise ValueError("zones has empty cells. Give every play a zone.")
    names, codes = zone.categories.rename("zone"), zone.codes.astype(np.intp)
    total = np.bincount(codes, np.asarray(returns, dtype=float), len(names))
    visits = np.bincount(codes, minlength=len(names))
    return pd.Series(total / np.where(visits > 0, visits, np.nan), names, name="value")


def totals_by_zone(
    groups: np.ndarray, zones: ArrayLike, amounts: ArrayLike
) -> np.ndarray:
    """Add up amounts, by group (rows, numbered from 0) and by zone (columns)."""
    zone = pd.Categorical(zones)
    shape = (int(groups.max()) + 1, len(zone.categories))
    size = shape[0] * shape[1]
    require_at_most(size, MOST_TOTALS, "totals by zone", "Use fewer zones or matches.")
    cell = np.multiply(groups, shape[1], dtype=np.intp)
    cell += zone.codes
    return np.bincount(cell, np.asarray(amounts, dtype=float), size).reshape(shape)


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
    team, match = labels(plays, ["team", "match"])
    start, length, group = runs([match, team])
    row = pd.factorize(group)[0]
    first = start[np.flatnonzero(np.diff(np.maximum.accumulate(row), prepend=-1))]
    if "date" in plays:
        order = np.argsort(_match_dates(plays["date"], first, start, row), stable=True)
        first, row = first[order], np.argsort(order)[row]
    zones = pd.Categorical(plays["zone"])
    codes, levels = zip(
        *(pd.factorize(cells[first], sort=True) for cells in (team, match)), strict=True
    )
    return pd.DataFrame(
        totals_by_zone(np.repeat(row.astype(np.int32), length), zones, plays["return"]),
        pd.MultiIndex(levels, codes, names=["team", "match"], verify_integrity=False),
        zones.categories.rename("zone"),
        copy=False,
    )


def _match_dates(
    dates: pd.Series, first: np.ndarray, start: np.ndarray, row: np.ndarray
) -> np.ndarray:
    """Return the date, or round number, of each team's match.

    ``first`` is where each begins, and the run from each ``start`` is in match ``row``.
    """
    given, is_number = dates, pd.api.types.is_numeric_dtype(dates)
    if not is_number and dates.dtype.kind != "M":
        # Sorting text, or guessing whether 03/04 is March, would scramble a season.
        dates = pd.to_datetime(dates, format="ISO8601", errors="coerce", utc=True)
    fix = "Correct it, or convert the column with pd.to_datetime"
    refuse_rows(given, dates.isna(), f"is not a date such as 2019-02-01. {fix}")
    when = (
        dates.to_numpy(dtype=float) if is_number else dates.to_numpy("datetime64[us]")
    )
    # Look wherever a run or a date begins. A late kick-off may run past midnight.
    changes = np.flatnonzero(when[1:] != when[:-1]) + 1
    at = np.r_[start, changes]
    its_row = np.r_[row, row[start.searchsorted(changes, "right") - 1]]
    leeway = 0 if is_number else np.timedelta64(1, "D")
    apart = at[abs(when[at] - when[first][its_row]) > leeway]
    if len(apart):
        raise ValueError(
            f"Column 'date', {row_name(dates, int(apart.min()))}: one match has "
            "two dates. Give each match its own label, in every season."
        )
    return when[first]
