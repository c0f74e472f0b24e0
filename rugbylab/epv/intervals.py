"""Intervals for zone values. Whole matches are resampled, not plays."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from rugbylab._core.checks import as_list, require_at_most, require_count
from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import Batch, seeded_batches, t_value
from rugbylab.epv.steps import zone_values
from rugbylab.epv.tables import set_numbers, totals_by_zone

BATCH = 100
FEWEST_MATCHES = 5
MOST_RESAMPLED_VALUES = 20_000_000
METHOD = (
    "a bootstrap of whole matches (Rao and Wu, 1988), with Student's t for the "
    "effective number of matches (Carter, Schnepel and Steigerwald, 2017)"
)


def value_intervals(
    plays: pd.DataFrame,
    by: str | Sequence[str] = "zone",
    *,
    n_resamples: int = 1000,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Return the ``value`` of each zone, with its standard error and 95% interval.

    ``plays`` is a fitted model's ``plays_``, and ``by`` may be any of its columns,
    such as ``"tackle"``, or a list of them. The interval is value ± t × ``se``, where
    ``se`` is the SD of the value when whole matches are drawn with replacement (Rao
    and Wu, 1988). A zone that was seen in one match, or whose returns never varied,
    has no interval.

    Each resample draws n − 1 of the n matches. t is for the effective number of
    matches, (Σ visits)² / Σ visits², less one. The limits stop at the largest return,
    and at 0 in a zone with no negative return.

    ``n_resamples`` is the number of resamples, at least 100. ``random_state`` is their
    seed, and ``n_jobs`` is the number of workers that share them.
    """
    table, _ = bootstrap(plays, by, n_resamples, random_state, n_jobs)
    margin = t_value(table.pop("matches")) * table["se"]
    # No limit lies above the largest return, or below 0 unless a return there did.
    lower = np.maximum(table["value"] - margin, table.pop("least").clip(upper=0))
    upper = np.minimum(table["value"] + margin, max(plays["return"].max(), 0))
    table.insert(2, "lower", lower)
    table.insert(3, "upper", upper)
    table.attrs["method"] = METHOD
    return table


def bootstrap(
    plays: pd.DataFrame,
    by: str | Sequence[str],
    n_resamples: int,
    random_state: int | None,
    n_jobs: int | None,
) -> tuple[pd.DataFrame, np.ndarray]:
    """Return a table with a row for each zone, and their values in each resample."""
    require_count(n_resamples, "n_resamples", least=BATCH)
    zone, labels = _groups(plays, as_list(by))
    match, matches = pd.factorize(plays["match"])
    if len(matches) < FEWEST_MATCHES:
        raise ValueError(
            f"Intervals need at least {FEWEST_MATCHES} matches, not {len(matches)}."
        )
    size = n_resamples * max(len(labels), len(matches))
    require_at_most(size, MOST_RESAMPLED_VALUES, "draws", "Use fewer resamples.")
    returns = plays["return"].to_numpy()
    totals = totals_by_zone(match, zone, returns)
    visits = totals_by_zone(match, zone, np.ones(len(plays)))

    batches = seeded_batches(n_resamples, BATCH, random_state)
    work = partial(_resampled_values, totals, visits)
    resampled = np.vstack(parallel_map(work, batches, n_jobs, "Resampling matches"))
    se = pd.DataFrame(resampled).std()
    in_set = pd.DataFrame({"set": set_numbers(plays), "zone": zone})
    columns = {
        "value": zone_values(returns, zone),
        "se": se.where(se > 1e-12 * np.abs(returns).max()),
        "visits": visits.sum(axis=0).astype(int),
        "sets": in_set.drop_duplicates()["zone"].value_counts(sort=False),
        "matches": effective_matches(visits),
        "least": pd.Series(returns).groupby(zone, observed=False).min(),
    }
    table = pd.DataFrame({name: np.asarray(c) for name, c in columns.items()}, labels)
    return table, resampled


def effective_matches(visits: np.ndarray) -> np.ndarray:
    """Return (Σ n)² / Σ n², from each match's (rows) visits n to each zone (columns).

    It is the number of matches if all have as many visits, and fewer if a few have
    most of them (Carter, Schnepel and Steigerwald, 2017).

    Examples
    --------
    >>> effective_matches(np.array([[2, 9], [2, 3], [2, 0]])).tolist()
    [3.0, 1.6]
    """
    return visits.sum(axis=0) ** 2 / np.square(visits).sum(axis=0).clip(min=1)


def _groups(plays: pd.DataFrame, by: list[str]) -> tuple[pd.Categorical, pd.Index]:
    """Return each play's group, and their names. Several columns are crossed."""
    for name in by or [""]:
        if name not in plays or plays[name].isna().any():
            raise ValueError(
                f"Values by {name!r} need that column, with no empty cells."
            )
    if len(by) == 1:
        zone = pd.Categorical(plays[by[0]])
        return zone, zone.categories.rename(by[0])
    groups = plays.groupby([plays[name] for name in by], observed=True)
    return pd.Categorical(groups.ngroup()), groups.size().index


def _resampled_values(
    totals: np.ndarray, visits: np.ndarray, batch: Batch
) -> np.ndarray:
    """Draw n − 1 of the n matches, for the reason that a variance divides by n − 1."""
    n, (size, seed) = len(totals), batch
    drawn = np.random.default_rng(seed).multinomial(n - 1, np.full(n, 1 / n), size)
    drawn_visits = drawn @ visits
    return drawn @ totals / np.where(drawn_visits > 0, drawn_visits, np.nan)
