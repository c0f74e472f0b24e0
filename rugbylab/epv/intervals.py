"""Intervals for zone values. Whole matches are resampled, not plays."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rugbylab._core.checks import require_at_most, require_count
from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import (
    Batch,
    exact_limits,
    seeded_batches,
    t_value,
)
from rugbylab.epv.steps import zone_values
from rugbylab.epv.tables import SET, group_numbers, totals_by_zone

BATCH = 100
FEWEST_MATCHES = 5
MOST_RESAMPLED_VALUES = 20_000_000


def value_intervals(
    plays: pd.DataFrame,
    by: str = "zone",
    *,
    n_resamples: int = 1000,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Return the ``value`` of each zone, with its standard error and 95% interval.

    ``plays`` is a fitted model's ``plays_``, and ``by`` may be any of its columns,
    such as ``"tackle"``. ``se`` is the SD of the value when whole matches are drawn
    with replacement. It is 0 in a thin zone where nobody happened to score, so
    ``lower`` and ``upper`` come from `bounded_interval`, which allows for that.
    """
    require_count(n_resamples, "n_resamples", least=BATCH)
    if by not in plays or plays[by].isna().any():
        raise ValueError(f"Values by {by!r} need that column, with no empty cells.")
    match, matches = pd.factorize(plays["match"])
    if len(matches) < FEWEST_MATCHES:
        raise ValueError(
            f"Intervals need at least {FEWEST_MATCHES} matches, not {len(matches)}."
        )
    zone, returns = plays[by].astype("category"), plays["return"]
    size = n_resamples * max(len(zone.cat.categories), len(matches))
    require_at_most(size, MOST_RESAMPLED_VALUES, "draws", "Use fewer resamples.")
    totals = totals_by_zone(match, zone, returns)
    visits = totals_by_zone(match, zone, np.ones(len(plays)))

    batches = seeded_batches(n_resamples, BATCH, random_state)
    work = partial(_resampled_values, totals, visits)
    resampled = np.vstack(parallel_map(work, batches, n_jobs, "Resampling matches"))
    table = zone_values(returns, zone).to_frame().rename_axis(by)
    table["se"] = pd.DataFrame(resampled, columns=table.index).std()

    in_set = pd.DataFrame({"set": group_numbers(plays, SET), "zone": zone.array})
    sets = in_set.drop_duplicates()["zone"].value_counts(sort=False).to_numpy()
    # A resample's spread is itself a guess, the rougher the fewer matches there are.
    widen = t_value(len(matches)) / ndtri(0.975)
    widen *= np.sqrt(len(matches) / (len(matches) - 1))
    span = (min(returns.min(), 0), returns.max())
    lower, upper = bounded_interval(table["value"], widen * table["se"], sets, span)
    return table.assign(
        lower=lower, upper=upper, visits=visits.sum(axis=0).astype(int), sets=sets
    )


def _resampled_values(
    totals: np.ndarray, visits: np.ndarray, batch: Batch
) -> np.ndarray:
    n, (size, seed) = len(totals), batch
    times_drawn = np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), size)
    drawn_visits = times_drawn @ visits
    return times_drawn @ totals / np.where(drawn_visits > 0, drawn_visits, np.nan)


def bounded_interval(
    value: pd.Series, se: pd.Series, sets: np.ndarray, span: tuple[float, float]
) -> tuple[np.ndarray, np.ndarray]:
    """Return a 95% interval for a mean of returns that all lie within ``span``.

    The value is treated as a proportion p of the span. Its standard error is that
    of n = p(1 − p) / se² independent tries, though never more tries than there
    were sets, and n goes into the Clopper-Pearson interval for a proportion.
    """
    least, width = span[0], span[1] - span[0]
    if width == 0:
        raise ValueError("Every return is the same, so there is no interval to find.")
    p = ((value - least) / width).clip(0, 1)
    n = np.fmin(p * (1 - p) / (se.where(se > 1e-12) / width) ** 2, sets)
    lower, upper = exact_limits(n * p, n)
    return least + width * lower, least + width * upper
