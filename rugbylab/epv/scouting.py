"""How well do a team's previous matches forecast where its next points come from?"""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import rel_entr

from rugbylab._core.checks import require_at_most, require_count, require_known
from rugbylab.epv.divergence import require_no_negatives, smooth

MOST_TERMS = 2_000_000_000


def team_labels(match_epv: pd.DataFrame) -> tuple[np.ndarray, pd.Index]:
    """Check a table of match EPV. Return each row's team as a number, and the names."""
    is_table = isinstance(match_epv, pd.DataFrame)
    if not is_table or list(match_epv.index.names) != ["team", "match"]:
        raise ValueError("Give a fitted model's match_epv_, or some of its rows.")
    require_no_negatives(match_epv)
    team, names = pd.factorize(match_epv.index.get_level_values("team"), sort=True)
    return team, names.rename("team")


def next_match_divergences(
    match_epv: pd.DataFrame,
    previous: int | Iterable[int] = range(1, 11),
    *,
    smoothing: float = 0.0,
    other_teams: bool = False,
) -> pd.DataFrame:
    """Compare each match (P) with the ``previous`` matches before it, pooled (Q).

    Parameters
    ----------
    match_epv : DataFrame
        A fitted model's ``match_epv_``, whose rows are in the order of play.
    smoothing : float
        As in `kl_divergence`.
    other_teams : bool
        Scout the wrong team on purpose: take Q from each other team in turn. A
        team has shown a style only as far as its own matches beat this baseline,
        though one that scores a lot also gains from having more to go on.

    Returns
    -------
    DataFrame
        A row for each comparison: ``previous``, ``team``, ``match``, the team
        ``scouted`` and the ``kl``. That is NaN where P or Q had no points at all.
    """
    team, names = team_labels(match_epv)
    lengths = _as_list(previous)
    if other_teams and len(names) < 2:
        raise ValueError("A baseline needs other teams' plays, and there is one team.")
    size = match_epv.size * len(lengths) * (len(names) if other_teams else 1)
    require_at_most(size, MOST_TERMS, "terms to work out", "Use fewer zones or teams.")
    totals, matches = match_epv.to_numpy(), match_epv.index.get_level_values("match")
    P, turn = _shares(totals), pd.factorize(matches)[0]

    found = []
    for k in lengths:
        require_count(k, "previous")
        for scouted in range(len(names)):
            history = np.flatnonzero(team == scouted)
            if other_teams:  # each match is set against what had been played by then
                history = history[np.argsort(turn[history])]
                rows = np.flatnonzero(team != scouted)
                played = np.searchsorted(turn[history], turn[rows])
            else:
                rows, played = history, np.arange(len(history))
            rows, played = rows[played >= k], played[played >= k]
            if len(rows):
                pooled = sliding_window_view(totals[history], k, axis=0).sum(axis=-1)
                Q = smooth(_shares(pooled), smoothing)[played - k]
                kl = rel_entr(P[rows], Q).sum(axis=1).clip(min=0)
                found.append(np.broadcast_arrays(k, rows, scouted, kl))
    if not found:
        raise ValueError(
            f"No match has {min(lengths, default=1)} others before it to compare with. "
            "Give more matches, or a smaller number for previous."
        )
    ks, rows, scouts, kl = (np.concatenate(part) for part in zip(*found, strict=True))
    return pd.DataFrame(
        {
            "previous": ks,
            "team": names[team[rows]],
            "match": matches[rows],
            "scouted": names[scouts],
            "kl": kl,
        }
    )


def _as_list(previous: int | Iterable[int]) -> list[int]:
    return sorted(set(previous)) if isinstance(previous, Iterable) else [previous]


def _shares(totals: np.ndarray) -> np.ndarray:
    """Turn each row into its reward distribution, or NaN if it has no points."""
    points = totals.sum(axis=1, keepdims=True)
    return totals / np.where(points > 0, points, np.nan)


def reproducibility(
    match_epv: pd.DataFrame,
    previous: int | Iterable[int] = range(1, 11),
    *,
    smoothing: float = 0.0,
    other_teams: bool = False,
    team: Hashable | None = None,
) -> pd.DataFrame:
    """Summarise `next_match_divergences`, as in the paper's Table 2 and Figure 3.

    For each number of previous matches, ``finite`` is the percentage of divergences
    that are finite, and ``kl`` is the mean of those. Both are found for each team,
    and then given as the mean and SD over teams. ``compared`` counts comparisons,
    and ``left_out`` those that couldn't be made because a side had no points.
    Name a ``team`` to summarise the forecasts of its matches only.
    """
    lengths = _as_list(previous)
    each = next_match_divergences(
        match_epv, lengths, smoothing=smoothing, other_teams=other_teams
    )
    if team is not None:
        require_known([team], team_labels(match_epv)[1], "team")
        each = each[each["team"] == team]
    kl, is_finite = each["kl"], np.isfinite(each["kl"])
    figures = pd.DataFrame(
        {"finite": (100.0 * is_finite).where(kl.notna()), "kl": kl.where(is_finite)}
    )
    by_team = figures.groupby([each["previous"], each["team"]]).mean()
    league, counts = by_team.groupby("previous"), kl.groupby(each["previous"])
    table = league.mean().join(league.std().add_suffix("_sd"))
    compared, tried = counts.count(), counts.size()
    return table.reindex(
        lengths, columns=["finite", "finite_sd", "kl", "kl_sd"]
    ).assign(
        compared=compared.reindex(lengths, fill_value=0),
        left_out=(tried - compared).reindex(lengths, fill_value=0),
    )
