"""A fitted model's tables of intervals: its parameters, and its long-run shares."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import logit

from rugbylab.hmm._intervals.covariance import Covariance, delta_method
from rugbylab.hmm._intervals.jackknife import log_odds_limits
from rugbylab.hmm.covariates import Covariate, in_own_units
from rugbylab.hmm.parameters import Parameters, off_diagonal, pack
from rugbylab.hmm.statistics import MAX_LOG
from rugbylab.hmm.steps import stationary_distribution

# A log or logit with this standard error rests on a tenth of one event. It is on its
# way to infinity, and only the optimiser's tolerance stopped it.
BOUNDARY_SE = 3


def parameter_intervals(
    terms: Sequence[Covariate],
    parameters: Parameters,
    covariances: Mapping[str, Covariance],
    index: pd.MultiIndex,
    level: float,
    symmetric: bool,
) -> pd.DataFrame:
    """Return each estimate in the user's units, and its interval if it has one."""
    values = partial(_values, terms)
    table = delta_method(values, parameters, covariances, level).set_axis(index)
    if not symmetric:
        table[["lower", "upper"]] = _possible_limits(table, parameters)
    # Whatever is worked out from an unknown parameter is unknown too.
    is_boundary = _at_boundary(terms, parameters, covariances["rows"].matrix)
    unknown = np.isnan(
        values(parameters.at(np.where(is_boundary, np.nan, parameters.vector())))
    )
    table.loc[unknown, ["se", "lower", "upper", "df"]] = np.nan
    table.loc[unknown, "by"] = "boundary"
    return table.sort_index()


def stationary_log_odds(design: np.ndarray, parameters: Parameters) -> np.ndarray:
    """Return rows by states. Bands that are made on this scale stay between 0 and 1."""
    shares = stationary_distribution(parameters.matrices(design))
    return logit(shares.clip(1e-12, 1 - 1e-12))


def _possible_limits(table: pd.DataFrame, parameters: Parameters) -> np.ndarray:
    """Make limits even about the log of a size, and about the log odds of a share."""
    estimate, margin = (
        table["estimate"].to_numpy(),
        table.eval("upper - estimate").to_numpy(),
    )
    margins = np.array([-margin, margin])
    limits = estimate + margins
    for row, (stream, name, _) in enumerate(table.index):
        if stream not in parameters.streams:  # a logit can be anything
            continue
        family, x, reach = (
            parameters.streams[stream].name,
            estimate[row],
            margins[:, row],
        )
        if name == "zero_mass":
            limits[:, row] = log_odds_limits(x, reach[1])
        elif name != "mean" or family == "gamma":
            limits[:, row] = x * np.exp((reach / x).clip(-MAX_LOG, MAX_LOG))
        elif family != "normal":  # a direction, which is at most half a turn away
            limits[:, row] = x + reach.clip(-np.pi, np.pi)
    return limits.T


def _values(terms: Sequence[Covariate], parameters: Parameters) -> np.ndarray:
    natural = np.vstack([stream.natural() for stream in parameters.streams.values()])
    beta = in_own_units(parameters.beta, terms)
    return np.append(natural, beta[:, off_diagonal(parameters.n_states)])


def _at_boundary(
    terms: Sequence[Covariate], parameters: Parameters, covariance: np.ndarray
) -> np.ndarray:
    """Mark the working parameters that stopped at a bound, or tend to infinity."""
    # The scale is 1, except for a normal mean and for a level's standardised dummy.
    streams = [np.ones(stream.working.shape) for stream in parameters.streams.values()]
    for scale, stream in zip(streams, parameters.streams.values(), strict=True):
        scale[0] = stream.working_sd() if stream.name == "normal" else 1
    per_term = [1, *(s if each.levels else 1 for each in terms for s in each.scale)]
    beta = np.multiply.outer(per_term, np.ones(parameters.beta.shape[1:]))
    se = np.sqrt(np.diag(covariance)) / pack(streams, beta, beta[0, 0])
    return (se == 0) | (se > BOUNDARY_SE)
