"""Where does a team get more of its value than the others do, beyond chance?"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from rugbylab._core.checks import require_at_most, require_count
from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import Batch, adjusted_p_values, seeded_batches
from rugbylab.epv.scouting import team_labels

BATCH = 250
MOST_SHUFFLED_SHARES = 20_000_000


@dataclass(frozen=True)
class Styles:
    """Tables with a row for each team and a column for each zone.

    Attributes
    ----------
    shares : DataFrame
        Each team's reward distribution over all its matches.
    z : DataFrame
        The share less the teams' mean, over their sample SD (the paper's Figure 5).
        It is NaN in a zone where all teams are the same.
    p_adjusted : DataFrame
        The p-value, allowing for every team and zone in the table.
    n_scoreless : int
        The matches left out because the team didn't score.
    left_out : list
        The teams that never scored.
    """

    shares: pd.DataFrame
    z: pd.DataFrame
    p_adjusted: pd.DataFrame
    n_scoreless: int
    left_out: list

    @property
    def marked(self) -> pd.DataFrame:
        """True where a share is further from the league's than chance explains."""
        return self.p_adjusted <= 0.05

    def findings(self) -> pd.DataFrame:
        """List the marked zones, with the team's share beside the league's."""
        league = 0 * self.shares + self.shares.mean()
        parts = {"share": self.shares, "league": league, "z": self.z}
        parts["p_adjusted"] = self.p_adjusted
        table = pd.DataFrame({name: part.stack() for name, part in parts.items()})
        return table[self.marked.stack()]


def team_styles(
    match_epv: pd.DataFrame,
    n_permutations: int = 999,
    *,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Styles:
    """Find each team's z-scores by zone, and test them by shuffling team labels.

    ``match_epv`` is a fitted model's ``match_epv_``. A shuffle deals the teams'
    matches out afresh, each one whole, and swaps only those of a similar total: a
    low-scoring match is lumpier, and a weak team has more of them. If the teams
    attack alike, the chance that any zone of any team is marked is about 5%.
    """
    require_count(n_permutations, "n_permutations")
    team, everyone = team_labels(match_epv)
    totals = match_epv.to_numpy(dtype=float)
    points = totals.sum(axis=1)
    scoring = np.argsort(points, stable=True)[np.count_nonzero(points == 0) :]
    present, team = np.unique(team[scoring], return_inverse=True)
    totals, names, zones = totals[scoring], everyone[present], match_epv.columns
    if len(names) < 3:
        raise ValueError(
            "Z-scores compare a team with a league, so they need at least 3 teams that "
            f"scored, not {len(names)}."
        )
    size = n_permutations * len(names) * len(zones)
    require_at_most(size, MOST_SHUFFLED_SHARES, "shuffled shares", "Use fewer zones.")

    batches = seeded_batches(n_permutations, BATCH, random_state)
    work = partial(_shuffled_gaps, totals, team)
    null = np.vstack(parallel_map(work, batches, n_jobs, "Shuffling teams"))
    real = _pool(totals, team[None])
    p = adjusted_p_values(_gaps(real)[0], null)

    shares = real[0] / real[0].sum(axis=1, keepdims=True)
    spread = shares.std(axis=0, ddof=1)
    z = (shares - shares.mean(axis=0)) / np.where(spread > 1e-12, spread, np.nan)
    return Styles(
        shares=pd.DataFrame(shares, names, zones),
        z=pd.DataFrame(z, names, zones),
        p_adjusted=pd.DataFrame(p.reshape(shares.shape), names, zones),
        n_scoreless=len(match_epv) - len(scoring),
        left_out=list(np.delete(everyone, present)),
    )


def _pool(totals: np.ndarray, deals: np.ndarray) -> np.ndarray:
    """For each way to deal the matches to the teams, add up every team's matches."""
    (n_deals, n_rows), n_teams = deals.shape, deals.max() + 1
    # A table of 0s and 1s that says which team, in which deal, gets each match.
    owner = np.add(deals.T, n_teams * np.arange(n_deals), order="C").ravel()
    starts, shape = n_deals * np.arange(n_rows + 1), (n_deals * n_teams, n_rows)
    gets = sparse.csc_array((np.ones(len(owner)), owner, starts), shape=shape)
    return (gets @ totals).reshape(n_deals, n_teams, -1)


def _gaps(pooled: np.ndarray) -> np.ndarray:
    """How far each team's total in each zone is from what the league's shares give.

    Roots even out the noise. Without them, flukes in a thin zone would drown the
    rest, and a team that seldom scores would seem to have a style.
    """
    league = pooled[0].sum(axis=0) / pooled[0].sum()
    root_expected = np.sqrt(np.einsum("dtz->dt", pooled))[..., None] * np.sqrt(league)
    gaps = np.sqrt(pooled)
    gaps -= root_expected
    return np.abs(gaps, out=gaps).reshape(len(pooled), -1)


def _shuffled_gaps(totals: np.ndarray, team: np.ndarray, batch: Batch) -> np.ndarray:
    """The matches come lowest-scoring first, and swap within a doubling of points."""
    size, seed = batch
    points = totals.sum(axis=1)
    doublings = np.round(np.log2(points / np.median(points)))
    deals, rng = np.tile(team, (size, 1)), np.random.default_rng(seed)
    for band in np.split(deals, np.flatnonzero(np.diff(doublings)) + 1, axis=1):
        rng.permuted(band, axis=1, out=band)
    return _gaps(_pool(totals, deals))
