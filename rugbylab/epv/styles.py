"""Where does a team get more of its value than the others do, beyond chance?"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing, require_at_most, require_count
from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import (
    Batch,
    adjusted_p_values,
    seeded_batches,
    shuffled_within,
)
from rugbylab.epv.shares import team_numbers
from rugbylab.epv.steps import reward_distribution, z_scores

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
    def notes_(self) -> list[str]:
        """What was left out, in sentences."""
        notes = []
        if self.n_scoreless:
            notes.append(f"Scoreless matches left out: {self.n_scoreless:,}.")
        if self.left_out:
            notes.append(f"Teams that never scored: {listing(self.left_out, 30)}.")
        return notes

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

    ``match_epv`` is a fitted model's ``match_epv_``. A shuffle moves whole matches
    between teams, and only within strata of a similar total: a low-scoring match's
    shares vary more, and a weak team has more such matches. If the teams attack
    alike, the chance that any zone of any team is marked is about 5%. The statistic
    is Freeman and Tukey's (1950) residual, adjusted by Westfall and Young's (1993)
    max-T.

    Each stratum spans a doubling of the total, and one is centred on the median.
    ``n_permutations`` is the number of shuffles. ``random_state`` is their seed, and
    ``n_jobs`` is the number of workers that share them.
    """
    require_count(n_permutations, "n_permutations")
    team, everyone = team_numbers(match_epv)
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
    work = partial(_shuffled_residuals, totals, team)
    null = np.vstack(parallel_map(work, batches, n_jobs, "Shuffling teams"))
    pooled = _team_totals(totals, team[None])
    p = adjusted_p_values(_residuals(pooled)[0], null)

    shares = reward_distribution(pooled[0, :, None])  # each team is a case of one row
    return Styles(
        shares=pd.DataFrame(shares, names, zones),
        z=pd.DataFrame(z_scores(shares), names, zones),
        p_adjusted=pd.DataFrame(p.reshape(shares.shape), names, zones),
        n_scoreless=len(match_epv) - len(scoring),
        left_out=list(np.delete(everyone, present)),
    )


def _team_totals(totals: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Add up each team's matches, for each row of team labels.

    The result has the shape (shuffles, teams, zones).
    """
    teams = range(labels.max() + 1)
    return np.stack([(labels == team) @ totals for team in teams], axis=1)


def _residuals(observed: np.ndarray) -> np.ndarray:
    """Return |√observed − √expected| for every team and zone, a row for each shuffle.

    The expected total is the team's own, split by the league's shares. Square roots
    stabilise the variance. Without them, flukes in a seldom-used zone would drown
    the rest, and a team that seldom scores would seem to have a style.
    """
    league = np.asarray(reward_distribution(observed[0]))  # the same in every shuffle
    expected = observed.sum(axis=2, keepdims=True) * league
    return np.abs(np.sqrt(observed) - np.sqrt(expected)).reshape(len(observed), -1)


def _shuffled_residuals(
    totals: np.ndarray, team: np.ndarray, batch: Batch
) -> np.ndarray:
    """Shuffle the team labels within strata that each span a doubling of points."""
    size, seed = batch
    points = totals.sum(axis=1)
    strata = np.round(np.log2(points / np.median(points)))
    orders = shuffled_within(strata, size, np.random.default_rng(seed))
    return _residuals(_team_totals(totals, team[orders]))
