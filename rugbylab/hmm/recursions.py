"""Forward, smoothing, Viterbi and simulation, for one unbroken track.

``densities`` is rows by states: how likely each row's values are in each state.
``transitions`` is one matrix, or one for entering each row. ``initial`` is the
state's distribution one step before the first row, as in momentuHMM, so the first
row is predicted by ``initial @ transitions``. It is the stationary distribution
unless given. `HMM` runs the same loops over many tracks.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rugbylab._core.checks import require_count
from rugbylab.hmm import kernels
from rugbylab.hmm.transitions import (
    initial_distribution,
    require_probabilities,
)


class Chain(NamedTuple):
    """How the states move, in the form that the loops of `kernels` take."""

    G: np.ndarray
    which: np.ndarray
    starts: np.ndarray
    initial: np.ndarray


class Forward(NamedTuple):
    """The forward algorithm's working, row by row."""

    predicted: np.ndarray  # the state's probabilities, given the rows before
    filtered: np.ndarray  # the same, given this row too
    evidence: np.ndarray  # how likely this row is, given the rows before

    @property
    def log_likelihood(self) -> float:
        return float(np.log(self.evidence).sum())


def forward(
    densities: ArrayLike, transitions: ArrayLike, initial: ArrayLike | None = None
) -> Forward:
    """Sum over every path of states, one row at a time.

    predicted = the last filtered @ transitions
    evidence  = sum(predicted × densities)
    filtered  = predicted × densities / evidence

    Examples
    --------
    >>> result = forward([[0.6, 0.2]], [[0.9, 0.1], [0.3, 0.7]], initial=[0.5, 0.5])
    >>> result.predicted.round(2).tolist(), result.evidence.round(2).tolist()
    ([[0.6, 0.4]], [0.44])
    """
    table = _densities(densities)
    chain = _chain(transitions, initial, *table.shape)
    result = Forward(*kernels.forward_loop(table, *chain))
    if not (result.evidence > 0).all():
        raise ValueError(
            f"Row {np.argmin(result.evidence > 0)} is impossible: its density is 0 in "
            "every state that can be reached. Widen a state, or allow more moves."
        )
    return result


def smooth(
    densities: ArrayLike, transitions: ArrayLike, initial: ArrayLike | None = None
) -> np.ndarray:
    """Return each row's state probabilities given the whole track, later rows too.

    Examples
    --------
    >>> smooth([[1, 1], [0, 1]], [[0.9, 0.1], [0.1, 0.9]]).round(2).tolist()
    [[0.1, 0.9], [0.0, 1.0]]
    """
    predicted, filtered, _ = forward(densities, transitions, initial)
    chain = _chain(transitions, initial, *filtered.shape)
    return kernels.backward_loop(predicted, filtered, *chain, np.zeros_like(chain.G))[0]


def viterbi(
    densities: ArrayLike, transitions: ArrayLike, initial: ArrayLike | None = None
) -> np.ndarray:
    """Return the single most likely path of states.

    Examples
    --------
    One row that leans to state 1 isn't worth two unlikely moves:

    >>> viterbi([[9, 1], [1, 2], [9, 1]], [[0.9, 0.1], [0.1, 0.9]]).tolist()
    [0, 0, 0]
    """
    shape = forward(densities, transitions, initial).filtered.shape  # checks the rows
    chain = _chain(transitions, initial, *shape)
    return kernels.viterbi_loop(_densities(densities), *chain)


def simulate_states(
    transitions: ArrayLike,
    n_rows: int,
    initial: ArrayLike | None = None,
    random_state: int | None = 0,
) -> np.ndarray:
    """Draw a path of states, each from the row of the matrix for the one before.

    Examples
    --------
    >>> simulate_states([[0, 1], [1, 0]], 4, initial=[1, 0]).tolist()
    [1, 0, 1, 0]
    """
    require_count(n_rows, "n_rows")
    chain = _chain(transitions, initial, n_rows, np.shape(transitions)[-1])
    uniforms = np.random.default_rng(random_state).random(n_rows)
    return kernels.simulate_loop(uniforms, *chain)


def positions(steps: ArrayLike, angles: ArrayLike) -> np.ndarray:
    """Return x and y after each turn and step, setting off east from (0, 0).

    Examples
    --------
    >>> positions([2, 1], [0, np.pi / 2]).round().tolist()
    [[2.0, 0.0], [2.0, 1.0]]
    """
    heading = np.nancumsum(np.asarray(angles, dtype=float))
    directions = np.column_stack([np.cos(heading), np.sin(heading)])
    return np.nancumsum(np.asarray(steps)[:, None] * directions, axis=0)


def _densities(values: ArrayLike) -> np.ndarray:
    table = np.asarray(values, dtype=float)
    if (
        table.ndim != 2
        or not table.size
        or not (np.isfinite(table) & (table >= 0)).all()
    ):
        raise ValueError(
            "densities must be a table of rows by states, with nothing negative or "
            "empty. They are not logs, and a missing value has a density of 1."
        )
    return table


def _chain(
    transitions: ArrayLike, initial: ArrayLike | None, n_rows: int, n_states: int
) -> Chain:
    G = require_probabilities(transitions, "Each row of a transition matrix")
    if G.shape not in [(n_states, n_states), (n_rows, n_states, n_states)]:
        raise ValueError(
            f"transitions has shape {G.shape}. Give one {n_states} by {n_states} "
            f"matrix, or one for each of the {n_rows} rows."
        )
    G, rows = G.reshape(-1, n_states, n_states), np.arange(n_rows, dtype=np.int64)
    return Chain(G, rows % len(G), rows == 0, initial_distribution(initial, G[0]))
