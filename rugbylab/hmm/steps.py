"""The steps of a hidden Markov model, in the order of lessons 08 and 09.

M[i, j] is the probability of going from state i to state j in one row. ``densities``
is rows by states: how likely each row's values are in each state.
`likelihood.forward_pass` joins the steps into the likelihood that `HMM.fit` maximises.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, i0e

from rugbylab.hmm.chain import (
    Chain,
    ImpossibleRow,
    compiled_on_first_call,
    require_probabilities,
    takes_a_track,
)
from rugbylab.hmm.statistics import (
    MAX_LOG,
    Statistics,
    gamma_statistics,
    log_density,
    vonmises_statistics,
)


def gamma_density(
    x: ArrayLike | Statistics,
    mean: ArrayLike,
    sd: ArrayLike,
    zero_mass: ArrayLike = 0.0,
    *,
    log: bool = False,
) -> np.ndarray:
    """Return the density of steps or loads, with a column per state if several.

    log f(x) = shape log(rate) − log Γ(shape) + (shape − 1) log x − rate x

    A value of exactly 0 has the probability ``zero_mass``. A missing one gives 1.
    ``log=True`` gives the log of the density.

    ``x`` holds the values. ``mean`` and ``sd`` describe the positive values of each
    state, whose shape is (mean / sd)² and whose rate is mean / sd².

    Examples
    --------
    >>> gamma_density([1.0, 0.0], mean=1, sd=1, zero_mass=0.2).round(3)  # 0.8 / e
    array([0.294, 0.2  ])
    """
    mean, sd = np.asarray(mean, dtype=float), np.asarray(sd, dtype=float)
    shape, rate = (mean / sd) ** 2, mean / sd**2
    least = np.exp(-MAX_LOG)  # keeps both logs finite
    if_zero = np.log(np.maximum(zero_mass, least))
    if_positive = np.log(np.maximum(np.subtract(1, zero_mass), least))
    constant = if_positive + shape * np.log(rate) - gammaln(shape)
    # These multiply the statistics 1, log x, x and "x is 0".
    logs = log_density(x, gamma_statistics, [constant, shape - 1, -rate, if_zero])
    return logs if log else np.exp(logs, out=logs)


def vonmises_density(
    x: ArrayLike | Statistics,
    concentration: ArrayLike,
    mean: ArrayLike = 0.0,
    *,
    log: bool = False,
) -> np.ndarray:
    """Return the density of turning angles, with a column per state if several.

    log f(x) = −log(2π I₀(κ)) + κ cos(x − mean), where κ is the concentration

    ``x`` holds the angles, in radians, and ``mean`` is each state's usual angle. A
    ``concentration`` of 0 makes all turns equally likely. ``log=True`` gives the log of
    the density.

    Examples
    --------
    >>> vonmises_density([0.0], concentration=[0, 4]).round(3)  # 0 is flat: 1 / 2π
    array([[0.159, 0.769]])
    """
    kappa = np.asarray(concentration, dtype=float)
    constant = -np.log(2 * np.pi * i0e(kappa)) - kappa  # i0e is I₀ exp(−κ)
    # These multiply the statistics 1, cos x and sin x.
    coefficients = [constant, kappa * np.cos(mean), kappa * np.sin(mean)]
    logs = log_density(x, vonmises_statistics, coefficients)
    return logs if log else np.exp(logs, out=logs)


def transition_matrix(logits: ArrayLike) -> np.ndarray:
    """Turn logits into probabilities: exp(logit), divided by its row's total.

    Staying put is the reference, so the diagonal's logits are 0, and each other
    logit is the log of the odds of that move against staying. Like the next two
    functions, this also takes a stack of matrices.

    ``logits`` has a row for each state that is left, and a column for each that is
    entered.

    Examples
    --------
    >>> transition_matrix([[0, np.log(1 / 9)], [0, 0]]).round(2).tolist()
    [[0.9, 0.1], [0.5, 0.5]]
    """
    odds = np.clip(np.asarray(logits, dtype=float), -200, 200)  # so exp stays finite
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def dwell_times(matrix: ArrayLike) -> np.ndarray:
    """Return the mean number of steps in a visit to each state: 1 / (1 − M[i, i]).

    ``matrix`` is the transition matrix, M.

    Examples
    --------
    >>> dwell_times([[0.9, 0.1], [0.5, 0.5]]).round(1).tolist()
    [10.0, 2.0]
    """
    M = require_probabilities(matrix)
    with np.errstate(divide="ignore"):  # a state that is never left lasts for ever
        return 1 / (1 - np.diagonal(M, axis1=-2, axis2=-1))


def stationary_distribution(matrix: ArrayLike) -> np.ndarray:
    """Return the long-run share of time in each state: the p for which p M = p.

    Adding a matrix of ones brings in the condition that p sums to 1, which leaves
    the equations p (I − M + 1) = 1.

    ``matrix`` is the transition matrix, M.

    Examples
    --------
    >>> stationary_distribution([[0.9, 0.1], [0.3, 0.7]]).round(2).tolist()
    [0.75, 0.25]
    """
    M = require_probabilities(matrix)
    equations = np.swapaxes(np.eye(M.shape[-1]) - M + 1, -1, -2)
    # Unlike solve, pinv also gives an answer when some states never meet.
    return np.linalg.pinv(equations).sum(axis=-1).clip(0, 1)


class Forward(NamedTuple):
    """The forward algorithm's working, row by row.

    ``predicted`` has each row's state probabilities given the rows before, and
    ``filtered`` has them given that row too. ``evidence`` is how likely each row is,
    given the rows before.
    """

    predicted: np.ndarray  # the state's probabilities, given the rows before
    filtered: np.ndarray  # the same, given this row too
    evidence: np.ndarray  # how likely this row is, given the rows before

    @property
    def log_likelihood(self) -> float:
        """The sum of the logs of the evidence."""
        return float(np.log(self.evidence).sum())


@takes_a_track  # makes the chain from a matrix, so call forward(densities, M)
@compiled_on_first_call
def forward(densities: np.ndarray, chain: Chain) -> Forward:
    """Sum over every path of states, one row at a time: predict, weigh and rescale.

    ``transitions`` is one matrix, or one for entering each row. ``initial`` is the
    state's distribution one step before the first row, as in momentuHMM. It is the
    stationary distribution unless given.

    ``densities`` has a row for each second and a column for each state: how likely that
    second's values are in that state.

    Examples
    --------
    >>> result = forward([[0.6, 0.2]], [[0.9, 0.1], [0.3, 0.7]], initial=[0.5, 0.5])
    >>> result.predicted.round(2).tolist(), result.evidence.round(2).tolist()
    ([[0.6, 0.4]], [0.44])
    """
    matrices, which, starts, initial = chain
    n_rows, n_states = densities.shape
    predicted, filtered = np.empty(densities.shape), np.empty(densities.shape)
    evidence, p = np.empty(n_rows), np.empty(n_states)
    for t in range(n_rows):
        M = matrices[which[t]]
        if starts[t]:  # a new track knows nothing of the last one
            for i in range(n_states):
                p[i] = initial[i]
        total = 0.0
        for j in range(n_states):
            chance = 0.0
            for i in range(n_states):
                chance += p[i] * M[i, j]  # predict
            predicted[t, j] = chance
            total += chance * densities[t, j]  # weigh
        if total < 1e-308:  # 0, or too near it to divide by
            raise ImpossibleRow(t)
        evidence[t], scale = total, 1 / total
        for j in range(n_states):
            p[j] = filtered[t, j] = predicted[t, j] * densities[t, j] * scale  # rescale
    return Forward(predicted, filtered, evidence)


@takes_a_track
@compiled_on_first_call
def viterbi(densities: np.ndarray, chain: Chain) -> np.ndarray:
    """Return the single most likely path of states.

    v[t, j] = densities[t, j] × the largest, over i, of v[t − 1, i] M[i, j]

    ``densities``, ``transitions`` and ``initial`` are as in `forward`.

    Examples
    --------
    One row that leans to state 1 isn't worth two unlikely moves:

    >>> viterbi([[9, 1], [1, 2], [9, 1]], [[0.9, 0.1], [0.1, 0.9]]).tolist()
    [0, 0, 0]
    """
    matrices, which, starts, initial = chain
    n_rows, n_states = densities.shape
    v = np.zeros(densities.shape)  # the score of the best path into each state
    came_from = np.zeros(densities.shape, np.int64)
    path = np.zeros(n_rows, np.int64)
    for t in range(n_rows):
        M = matrices[which[t]]
        for j in range(n_states):
            for i in range(n_states):
                if starts[t]:  # there is no path yet, so predict as `forward` does
                    v[t, j] += initial[i] * M[i, j]
                elif v[t - 1, i] * M[i, j] > v[t, j]:
                    v[t, j], came_from[t, j] = v[t - 1, i] * M[i, j], i
            v[t, j] *= densities[t, j]
            if v[t, j] > v[t, path[t]]:
                path[t] = j  # the winner, if the track ends here
        best = v[t, path[t]]
        if best == 0:
            raise ImpossibleRow(t)
        for j in range(n_states):
            v[t, j] /= best  # or the products would shrink to 0
    for t in range(n_rows - 1, 0, -1):  # read backwards from each track's winner
        if not starts[t]:
            path[t - 1] = came_from[t, path[t]]
    return path


def akaike_weights(aic: ArrayLike) -> np.ndarray:
    """Return exp(−ΔAIC / 2) for each model, as a share of the total.

    ``aic`` holds the AICs of models that were fitted to the same rows.

    Examples
    --------
    >>> akaike_weights([100, 102]).round(3).tolist()
    [0.731, 0.269]
    """
    values = np.asarray(aic, dtype=float)
    support = np.exp(-(values - values.min()) / 2)
    return support / support.sum()
