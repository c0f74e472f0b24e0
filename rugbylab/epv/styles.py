"""Where does a team get more of its value than the others do, beyond chance?"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from rugbylab.data.checks import require_at_most, require_count
from rugbylab.epv.scouting import team_labels
from rugbylab.parallel import parallel_map
from rugbylab.resampling import adjusted_p_values, spawn_seeds

BATCH = 100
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
    matches out afresh, each one whole. If the teams are alike, the chance that any
    zone of any team is marked is at most 5%.
    """
    require_count(n_permutations, "n_permutations")
    everyone = team_labels(match_epv)[1]
    scoring = match_epv[match_epv.sum(axis=1) > 0]
    team, names = team_labels(scoring)
    if len(names) < 3:
        raise ValueError(
            "Z-scores compare a team with a league, so they need at least 3 teams that "
            f"scored, not {len(names)}."
        )
    size = n_permutations * len(names) * scoring.shape[1]
    require_at_most(size, MOST_SHUFFLED_SHARES, "shuffled shares", "Use fewer zones.")
    totals = np.ascontiguousarray(scoring)

    seeds = spawn_seeds(random_state, -(-n_permutations // BATCH))
    work = partial(_shuffled_gaps, totals, team)
    null = np.vstack(parallel_map(work, seeds, n_jobs, "Shuffling teams"))
    real = _pool(totals, team[None])
    p = adjusted_p_values(_gaps(real)[0], null[:n_permutations])

    shares = pd.DataFrame(
        real[0] / real[0].sum(axis=1)[:, None], names, scoring.columns
    )
    spread = shares.std()
    return Styles(
        shares=shares,
        z=(shares - shares.mean()) / spread.where(spread > 1e-12),
        p_adjusted=pd.DataFrame(p.reshape(shares.shape), names, scoring.columns),
        n_scoreless=len(match_epv) - len(scoring),
        left_out=list(everyone.difference(names)),
    )


def _pool(totals: np.ndarray, deals: np.ndarray) -> np.ndarray:
    """For each way to deal the matches to the teams, add up every team's matches."""
    (n_deals, n_rows), n_teams = deals.shape, deals.max() + 1
    owner = (deals + n_teams * np.arange(n_deals)[:, None]).T.ravel()
    starts = n_deals * np.arange(n_rows + 1)
    pooled = sparse.csc_array((np.ones(len(owner)), owner, starts)) @ totals
    return pooled.reshape(n_deals, n_teams, -1)


def _gaps(pooled: np.ndarray) -> np.ndarray:
    """How far each team's total in each zone is from what the league's shares give.

    Roots even out the noise. Without them, flukes in a thin zone would drown the
    rest, and a team that seldom scores would seem to have a style.
    """
    league = pooled[0].sum(axis=0) / pooled[0].sum()
    expected = pooled.sum(axis=2, keepdims=True) * league
    return np.abs(np.sqrt(pooled) - np.sqrt(expected)).reshape(len(pooled), -1)


def _shuffled_gaps(
    totals: np.ndarray, team: np.ndarray, seed: np.random.SeedSequence
) -> np.ndarray:
    deals = np.random.default_rng(seed).permuted(np.tile(team, (BATCH, 1)), axis=1)
    return _gaps(_pool(totals, deals))
