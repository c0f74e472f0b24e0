"""The log-likelihood's exact Hessian, in one pass over the rows.

It is the Hessian that we would have if the states were known, plus the variance of
that gradient over the paths that the states might have taken (Louis's identity).
"""

import numpy as np
from scipy.linalg import block_diag

from rugbylab.hmm import kernels
from rugbylab.hmm.distributions import Distribution
from rugbylab.hmm.likelihood import (
    Parameters,
    Rows,
    expected_counts,
    gradient,
    passes,
)


def gradient_and_hessian(
    parameters: Parameters, rows: Rows
) -> tuple[np.ndarray, np.ndarray]:
    """Return the log-likelihood's slopes, and how each changes with each parameter."""
    counts, initial = expected_counts(parameters, rows), parameters.initial[1:]
    slope, streams = gradient(parameters, counts), parameters.streams.items()
    excess = slope[len(slope) - len(initial) :]  # chains begun in a state, minus due
    half = block_diag(
        *(_if_states_known(s, counts.totals[name]) / 2 for name, s in streams),
        np.zeros(2 * [parameters.beta[:, 1:].size]),  # the loop adds the moves' part
        np.diag(excess) / 2 - np.outer(excess, initial),
    )
    # A stream's gradient is linear in its statistics: find what one of each adds.
    per_statistic = block_diag(
        *(_per_statistic(s, len(counts.totals[name])) for name, s in streams)
    )
    for block, chain, found in passes(parameters, rows):
        own = block.statistics.T @ per_statistic
        half += kernels.curvature_loop(
            found.predicted, found.filtered, found.smoothed, own, block.design, *chain
        )
    return slope, half + half.T


def _per_statistic(stream: Distribution, n_statistics: int) -> np.ndarray:
    ones = np.eye(n_statistics)[:, :, None].repeat(stream.working.shape[1], axis=2)
    return np.array([np.ravel(stream.gradient(totals)) for totals in ones])


def _if_states_known(stream: Distribution, totals: np.ndarray) -> np.ndarray:
    """Nudge each parameter, in all the states at once since they share none."""
    (size, n_states), nudge = stream.working.shape, 1e-5
    up, down = (
        np.array([type(stream)(stream.working + each).gradient(totals) for each in way])
        for way in np.multiply.outer([nudge, -nudge], np.eye(size)[:, :, None])
    )
    changes = np.einsum("abi,ij->aibj", (up - down) / (2 * nudge), np.eye(n_states))
    return changes.reshape(stream.working.size, -1)
