"""Do the zones differ in value, and which? One overall test, and then the pairs."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from rugbylab._core.checks import require_at_most
from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import Batch, p_value, seeded_batches
from rugbylab.epv.intervals import BATCH, bootstrap
from rugbylab.epv.tables import require_possessions, set_numbers
from rugbylab.mixed.steps import detectable_effect

FEWEST_SETS = 30  # in a thinner zone, the value is too skewed for a t-test
MOST_ZONES = 1_000
METHOD = (
    "a permutation test of the sum of squares between zones, exchanging whole sets of "
    "equal length within matches (Anderson and ter Braak, 2003), and then t-tests of "
    "pairs with Bonferroni's adjustment (Dunn, 1961)"
)


@dataclass(frozen=True)
class ZoneComparison:
    """The test of whether zones differ, and the gap between each pair.

    Attributes
    ----------
    p_value : float
        The overall test, of all the zones.
    pairs : DataFrame
        For each ``first`` and ``second`` zone, with the surest gap on top: the
        ``difference`` in value, its ``se``, limits that hold for all the pairs at
        once (``lower``, ``upper``), ``p_value``, ``p_adjusted``, and the gap that
        would be ``detectable`` with 80% power.
    unpaired : Index
        The visited zones that are in no pair, having under 30 sets or no interval.
    """

    p_value: float
    pairs: pd.DataFrame
    unpaired: pd.Index

    def findings(self) -> pd.DataFrame:
        """List the pairs that clearly differ. If the overall test fails, none do."""
        return self.pairs[(self.pairs["p_adjusted"] <= 0.05) & (self.p_value <= 0.05)]


def compare_zones(
    plays: pd.DataFrame,
    *,
    n_resamples: int = 1000,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> ZoneComparison:
    """Test whether zones differ in value, from a fitted model's ``plays_``.

    If place didn't matter, any set could have had another's returns. So the overall
    test shuffles those, between sets of equal length in one match (a restricted
    permutation test; Anderson and ter Braak, 2003). Pairs get t-tests from the
    bootstrap of `value_intervals`, with Bonferroni's adjustment (Dunn, 1961).

    ``plays`` is that table. ``n_resamples`` is the number of shuffles, and of
    resamples. ``random_state`` is their seed, and ``n_jobs`` is the number of workers
    that share them.

    Examples
    --------
    >>> from rugbylab.data import simulate_league
    >>> from rugbylab.epv import EPV
    >>> compare_zones(EPV("EPV-9").fit(simulate_league(4, 6)).plays_).p_value < 0.01
    True
    """
    require_possessions(plays, "The test of zones")
    table, resampled = bootstrap(plays, "zone", n_resamples, random_state, n_jobs)
    is_paired = ((table["sets"] >= FEWEST_SETS) & table["se"].notna()).to_numpy()
    require_at_most(is_paired.sum(), MOST_ZONES, "zones to pair", "Use larger zones.")
    covariance = pd.DataFrame(resampled[:, is_paired]).cov().to_numpy()

    sets = set_numbers(plays)
    order = np.argsort(sets, stable=True)
    zone, returns = (
        pd.factorize(plays["zone"])[0][order],
        plays["return"].to_numpy()[order],
    )
    match, sets = pd.factorize(plays["match"])[0][order], sets[order]
    work = partial(_shuffled_shares, returns, zone, sets, match)
    batches = seeded_batches(n_resamples, BATCH, random_state)
    null = np.concatenate(parallel_map(work, batches, n_jobs, "Shuffling sets"))
    return ZoneComparison(
        float(p_value(share_between_zones(returns, zone), null)),
        _pairs(table[is_paired], covariance),
        table.index[~is_paired & (table["visits"] > 0).to_numpy()],
    )


def share_between_zones(returns: np.ndarray, zone: np.ndarray) -> float:
    """Return η²: the share of the returns' sum of squares that lies between zones.

    Examples
    --------
    >>> share_between_zones(np.array([0, 0, 0, 6]), np.array([0, 0, 1, 1]))
    0.3333333333333333
    """
    gaps = returns - returns.mean()
    between = (np.bincount(zone, gaps) ** 2 / np.bincount(zone)).sum()
    return float(between / (gaps @ gaps or 1))


def _shuffled_shares(
    returns: np.ndarray,
    zone: np.ndarray,
    sets: np.ndarray,
    match: np.ndarray,
    batch: Batch,
) -> list[float]:
    """Plays come in order of set. Long sets score more, so only equals may swap."""
    size, seed = batch
    _, start, length = np.unique(sets, return_index=True, return_counts=True)
    strata = pd.factorize(match[start] * (length.max() + 1) + length)[0]
    rank, step = (
        np.argsort(np.argsort(strata))[sets],
        np.arange(len(sets)) - start[sets],
    )
    rng, null = np.random.default_rng(seed), []
    for _ in range(size):
        shuffled = np.argsort(strata + rng.random(len(strata)))  # within each stratum
        null.append(share_between_zones(returns[start[shuffled][rank] + step], zone))
    return null


def _pairs(table: pd.DataFrame, covariance: np.ndarray) -> pd.DataFrame:
    ranked = np.argsort(-table["value"].to_numpy(), stable=True)
    i, j = (ranked[side] for side in np.triu_indices(len(ranked), 1))
    value, matches = table["value"].to_numpy(), table["matches"].to_numpy()
    difference = value[i] - value[j]
    variance = covariance[i, i] + covariance[j, j] - 2 * covariance[i, j]
    se = np.sqrt(np.where(variance > 0, variance, np.nan))
    df = (np.minimum(matches[i], matches[j]) - 1).clip(min=1)
    alpha = 0.05 / max(len(i), 1)
    margin, p = stats.t.isf(alpha / 2, df) * se, 2 * stats.t.sf(difference / se, df)
    columns = {
        "first": table.index[i],
        "second": table.index[j],
        "difference": difference,
        "se": se,
        "lower": difference - margin,
        "upper": difference + margin,
        "p_value": p,
        "p_adjusted": (len(i) * p).clip(max=1),
        "detectable": detectable_effect(se, df, alpha),
    }
    pairs = pd.DataFrame(columns).dropna().set_index(["first", "second"])
    return pairs.sort_values("lower", ascending=False, kind="stable")
