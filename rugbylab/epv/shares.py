"""Checks on match EPV, and on the shares that are made from it."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import Table, listing, require_same_rows


def as_amounts(match_epv: Table) -> np.ndarray:
    """Return match EPV as an array. Refuse any that can't be turned into shares."""
    if np.ndim(match_epv) not in (1, 3):  # a table, whose rows may be labelled Series
        match_epv = pd.DataFrame(match_epv).to_numpy(dtype=float)
    amounts = np.asarray(match_epv, dtype=float)
    if not (np.isfinite(amounts) & (amounts >= 0)).all():
        raise ValueError(
            "Match EPV has a negative or empty entry, so it has no shares. Use rewards "
            "of 0 or more, and horizon='possession'."
        )
    return amounts


def require_points(total: np.ndarray) -> None:
    """Refuse to divide by a total of 0."""
    if (total == 0).any():
        raise ValueError(
            "Nothing was scored, so there is no reward distribution. Leave this match "
            "out, or pool it with others."
        )


def team_numbers(match_epv: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
    """Check a table of match EPV. Return each row's team as a number, and the names."""
    is_table = isinstance(match_epv, pd.DataFrame)
    if not is_table or list(match_epv.index.names) != ["team", "match"]:
        raise ValueError("Give a fitted model's match_epv_, or some of its rows.")
    as_amounts(match_epv)
    team, names = pd.factorize(match_epv.index.get_level_values("team"), sort=True)
    return team, names.rename("team")


def with_zone_names(
    values: np.ndarray, given: Table, name: str
) -> pd.Series | np.ndarray:
    """Label one case's values with the zones given. A stack stays as it is."""
    if values.ndim > 1:
        return values
    zones = (
        pd.Series(given).index if np.ndim(given) == 1 else pd.DataFrame(given).columns
    )
    return pd.Series(values, zones, name=name)


def as_distributions(p: Table, q: Table) -> tuple[np.ndarray, np.ndarray]:
    """Return two distributions, or two stacks of them, with their zones lined up."""
    if isinstance(p, pd.Series) and isinstance(q, pd.Series):
        q = _in_the_order_of(p, q)
    # A DataFrame is no stack: its labels would be ignored.
    are_stacks = all(isinstance(x, np.ndarray) and x.ndim == 2 for x in (p, q))
    P, Q = _distribution(p, "p", are_stacks), _distribution(q, "q", are_stacks)
    if P.shape[-1] != Q.shape[-1]:
        raise ValueError(
            f"p has {P.shape[-1]} zones and q has {Q.shape[-1]}. Use one layout."
        )
    require_same_rows(p=P, q=Q)
    return P, Q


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


def _distribution(given: Table, name: str, is_stack: bool) -> np.ndarray:
    if np.ndim(given) != 1 and not is_stack:
        raise ValueError(f"{name} must be one list of shares, with one for each zone.")
    shares = np.asarray(given, dtype=float)
    if not (shares >= 0).all():
        is_bad = ~np.atleast_2d(shares >= 0).all(axis=0)
        zones = np.flatnonzero(is_bad) if is_stack else pd.Series(given).index[is_bad]
        raise ValueError(
            f"{name} has a negative or empty entry for {listing(zones)}. Shares must "
            "be 0 or more."
        )
    totals = np.atleast_1d(shares.sum(axis=-1))
    if len(wrong := totals[abs(totals - 1) > 1e-6]):
        raise ValueError(
            f"{name} adds up to {wrong[0]:.7g}, not 1. Divide it by its total, as "
            "reward_distribution does."
        )
    return shares
