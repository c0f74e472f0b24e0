"""The Markov chain: from logits to a transition matrix, and what the matrix implies.

Entry [i, j] of a transition matrix is the probability of going from state i to
state j in one step. Every function here also takes a stack of matrices.
"""

import numpy as np
from numpy.typing import ArrayLike

from rugbylab.hmm.distributions.base import TINY


def transition_matrix(logits: ArrayLike) -> np.ndarray:
    """Turn logits into probabilities: exp(logit), divided by its row's total.

    Staying put is the reference, so the diagonal's logits are 0, and each other
    logit is the log of the odds of that move against staying.

    Examples
    --------
    >>> transition_matrix([[0, np.log(1 / 9)], [0, 0]]).round(2).tolist()
    [[0.9, 0.1], [0.5, 0.5]]
    """
    odds = np.clip(np.asarray(logits, dtype=float), -200, 200)  # so exp stays finite
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds


def transition_logits(matrix: ArrayLike) -> np.ndarray:
    """Undo `transition_matrix`. A probability of 0 is read as a tiny one.

    Examples
    --------
    >>> transition_logits([[0.9, 0.1], [0.5, 0.5]]).round(2).tolist()
    [[0.0, -2.2], [0.0, 0.0]]
    """
    logs = np.log(np.maximum(matrix, TINY))
    return logs - np.diagonal(logs, axis1=-2, axis2=-1)[..., None]


def transitions_at(design: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """Return a matrix for each row of covariates, from logits that are linear in them.

    ``design`` is rows by terms, the first being 1. ``beta`` is terms by states by
    states, with zeros on each diagonal.
    """
    # With the rows side by side in memory, NumPy sums over the states much faster.
    logits = beta.reshape(len(beta), -1).T @ design.T
    return transition_matrix(logits.T.reshape(len(design), *beta.shape[1:]))


def stationary_distribution(matrix: ArrayLike) -> np.ndarray:
    """Return the long-run share of time in each state: the p for which p G = p.

    Adding a matrix of ones brings in the condition that p sums to 1, which leaves
    the equations p (I − G + 1) = 1.

    Examples
    --------
    >>> stationary_distribution([[0.9, 0.1], [0.3, 0.7]]).round(2).tolist()
    [0.75, 0.25]
    """
    G = require_probabilities(matrix, "Each row of a transition matrix")
    equations = np.swapaxes(np.eye(G.shape[-1]) - G + 1, -1, -2)
    # Unlike solve, pinv also gives an answer when some states never meet.
    return np.linalg.pinv(equations).sum(axis=-1).clip(0, 1)


def initial_distribution(initial: ArrayLike | None, G: np.ndarray) -> np.ndarray:
    """Check where a chain begins. Unless given, that is its stationary distribution."""
    given = stationary_distribution(G) if initial is None else initial
    first = require_probabilities(given, "initial")
    if first.shape != (len(G),):
        raise ValueError(f"initial needs a probability for each of {len(G)} states.")
    return first


def dwell_times(matrix: ArrayLike) -> np.ndarray:
    """Return the mean number of steps in a visit to each state: 1 / (1 − G[i, i]).

    Examples
    --------
    >>> dwell_times([[0.9, 0.1], [0.5, 0.5]]).round(1).tolist()
    [10.0, 2.0]
    """
    G = require_probabilities(matrix, "Each row of a transition matrix")
    with np.errstate(divide="ignore"):  # a state that is never left lasts for ever
        return 1 / (1 - np.diagonal(G, axis1=-2, axis2=-1))


def require_probabilities(values: ArrayLike, what: str) -> np.ndarray:
    """Return the values as an array. Refuse rows that aren't probabilities."""
    p = np.asarray(values, dtype=float)
    if not (p.min() >= 0 and np.abs(p.sum(axis=-1) - 1).max() < 1e-6):
        raise ValueError(
            f"{what} must sum to 1, with nothing negative or missing. Divide it by "
            "its total."
        )
    return p
