"""A fitted model's tables of intervals: its parameters, and its long-run shares."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import logit

from rugbylab.hmm._intervals.covariance import Covariance, delta_method, log_odds_limits
from rugbylab.hmm.covariates import Covariate, in_own_units
from rugbylab.hmm.parameters import Parameters, off_diagonal, pack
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
    if not symmetric:  # a symmetric interval is too low for a rare event
        is_share = index.isin(["zero_mass"], "parameter")
        z, upper = table.loc[is_share, ["estimate", "upper"]].to_numpy().T
        table.loc[is_share, ["lower", "upper"]] = np.c_[log_odds_limits(z, upper - z)]
    # Whatever is worked out from an unknown parameter is unknown too.
    is_boundary = _at_boundary(terms, parameters, covariances["rows"].matrix)
    unknown = np.isnan(
        values(parameters.at(np.where(is_boundary, np.nan, parameters.vector())))
    )
    table.loc[unknown, ["se", "lower", "upper"]] = np.nan
    table.loc[unknown, "by"] = "boundary"
    return table.sort_index()


def stationary_log_odds(design: np.ndarray, parameters: Parameters) -> np.ndarray:
    """Return rows by states. Bands that are made on this scale stay between 0 and 1."""
    shares = stationary_distribution(parameters.matrices(design))
    return logit(shares.clip(1e-12, 1 - 1e-12))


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
