"""How well do a team's previous matches forecast where its next points come from?"""

from collections.abc import Hashable, Iterable
from itertools import product

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from rugbylab._core.checks import require_at_most, require_count, require_known
from rugbylab.epv.shares import team_numbers
from rugbylab.epv.steps import additive_smoothing, kl_divergence, reward_distribution

MOST_TERMS = 2_000_000_000
METHOD = "Kullback and Leibler's (1951) divergence from the forecast, with {}"
ADD_ONE = "additive (Laplace) smoothing of one point a zone (Manning et al., 2008)"


def next_match_divergences(
    match_epv: pd.DataFrame,
    previous: int | Iterable[int] = range(1, 11),
    *,
    smoothing: float | None = None,
    other_teams: bool = False,
    protocol: str = "fair",
) -> pd.DataFrame:
    """Compare each match (P) with the ``previous`` matches before it, pooled (Q).

    Parameters
    ----------
    match_epv : DataFrame
        A fitted model's ``match_epv_``, whose rows are in the order of play.
    smoothing : float, optional
        A fixed fraction of Q to spread evenly, as in `kl_divergence`, in place of
        what the protocol does.
    other_teams : bool
        Scout the wrong team on purpose: take Q from each other team in turn. A
        team has shown a style only as far as its own matches beat this baseline,
        though one that scores a lot also gains from having more to go on.
    protocol : "fair" or "paper"
        The fair way gives Q Laplace's `additive_smoothing`, so every divergence is
        finite. The paper doesn't smooth.

    Returns
    -------
    DataFrame
        A row for each comparison: ``previous``, ``team``, ``match``, the team
        ``scouted`` and the ``kl``. That is NaN where P or Q had no points at all.
    """
    require_known([protocol], ["fair", "paper"], "protocol")
    adds_one = protocol == "fair" and smoothing is None
    team, names = team_numbers(match_epv)
    lengths = _as_list(previous)
    if other_teams and len(names) < 2:
        raise ValueError("A baseline needs other teams' plays, and there is one team.")
    size = match_epv.size * len(lengths) * (len(names) if other_teams else 1)
    require_at_most(size, MOST_TERMS, "terms to work out", "Use fewer zones or teams.")
    totals = match_epv.to_numpy(dtype=float)
    matches = match_epv.index.get_level_values("match")
    P, time = _pooled_distributions(totals, 1), pd.factorize(matches)[0]

    found = []
    for k, scouted in product(lengths, range(len(names))):
        history, rows, played = _comparisons(team == scouted, time, other_teams)
        rows, played = rows[played >= k], played[played >= k]
        if len(rows):
            Q = _pooled_distributions(totals[history], k, adds_one)
            p, q = P[rows], Q[played - k]
            scored = ~np.isnan(p[:, 0] + q[:, 0])
            kl = np.full(len(rows), np.nan)
            kl[scored] = kl_divergence(p[scored], q[scored], smoothing or 0.0)
            found.append(np.broadcast_arrays(k, rows, scouted, kl))
    if not found:
        raise ValueError(
            f"No match has {min(lengths, default=1)} others before it to compare with. "
            "Give more matches, or a smaller number for previous."
        )
    ks, rows, scouts, kl = (np.concatenate(part) for part in zip(*found, strict=True))
    table = pd.DataFrame(
        {
            "previous": ks,
            "team": names[team[rows]],
            "match": matches[rows],
            "scouted": names[scouts],
            "kl": kl,
        }
    )
    table.attrs["notes"] = _left_out_notes(table["kl"])
    fixed = f"{100 * smoothing:g}% of it spread evenly" if smoothing else "no smoothing"
    table.attrs["method"] = METHOD.format(ADD_ONE if adds_one else fixed)
    return table


def _as_list(previous: int | Iterable[int]) -> list[int]:
    lengths = sorted(set(previous)) if isinstance(previous, Iterable) else [previous]
    for k in lengths:
        require_count(k, "previous")
    return lengths


def _comparisons(
    is_scouted: np.ndarray, time: np.ndarray, other_teams: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the scouted team's rows in order, and the rows that they forecast.

    The third array says how many of the first had been played before each of those.
    """
    history = np.flatnonzero(is_scouted)
    if not other_teams:
        return history, history, np.arange(len(history))
    history, rows = history[np.argsort(time[history])], np.flatnonzero(~is_scouted)
    return history, rows, np.searchsorted(time[history], time[rows])


def _pooled_distributions(
    totals: np.ndarray, k: int, adds_one: bool = False
) -> np.ndarray:
    """Return the distribution of each k matches in a row, or NaN if none had points."""
    windows = sliding_window_view(totals, k, axis=0).mT  # cases by matches by zones
    scored = windows.any(axis=(1, 2))
    shares = np.full((len(windows), totals.shape[1]), np.nan)
    if adds_one:
        shares[scored] = additive_smoothing(windows[scored].sum(axis=1))
    else:
        shares[scored] = reward_distribution(windows[scored])
    return shares


def _left_out_notes(kl: pd.Series) -> list[str]:
    count = kl.isna().sum()
    note = f"Comparisons left out because a side had no points: {count:,}."
    return [note] if count else []


def reproducibility(
    match_epv: pd.DataFrame,
    previous: int | Iterable[int] = range(1, 11),
    *,
    smoothing: float | None = None,
    other_teams: bool = False,
    team: Hashable | None = None,
    protocol: str = "fair",
) -> pd.DataFrame:
    """Summarise `next_match_divergences`, for each number of previous matches.

    ``kl`` is the mean divergence. Forecasts get Laplace's additive smoothing (Manning
    et al., 2008), so that all of them count. ``protocol="paper"`` gives the paper's
    Table 2 and Figure 3 instead: ``finite`` is the percentage of unsmoothed
    divergences that are finite, and ``kl`` is the mean of only those.

    Both are found for each team, and then given as the mean and SD over teams.
    ``compared`` counts comparisons, and ``left_out`` those that couldn't be made
    because a side had no points.
    Name a ``team`` to summarise the forecasts of its matches only.

    ``match_epv``, ``previous``, ``smoothing`` and ``other_teams`` are as in
    `next_match_divergences`.
    """
    lengths = _as_list(previous)
    each = next_match_divergences(
        match_epv,
        lengths,
        smoothing=smoothing,
        other_teams=other_teams,
        protocol=protocol,
    )
    if team is not None:
        require_known([team], team_numbers(match_epv)[1], "team")
        each = each[each["team"] == team]
    kl, is_finite = each["kl"], np.isfinite(each["kl"])
    figures = pd.DataFrame(
        {"finite": (100.0 * is_finite).where(kl.notna()), "kl": kl.where(is_finite)}
    )
    by_team = figures.groupby([each["previous"], each["team"]]).mean()
    league, counts = by_team.groupby("previous"), kl.groupby(each["previous"])
    table = league.mean().join(league.std().add_suffix("_sd"))
    compared, tried = counts.count(), counts.size()
    table = table.reindex(lengths, columns=["finite", "finite_sd", "kl", "kl_sd"])
    table["compared"] = compared.reindex(lengths, fill_value=0)
    table["left_out"] = (tried - compared).reindex(lengths, fill_value=0)
    table.attrs = {"notes": _left_out_notes(kl), "method": each.attrs["method"]}
    return table
