"""The backward pass, which corrects each row's state with the rows after it."""

from typing import NamedTuple

import numpy as np

from rugbylab.hmm import steps
from rugbylab.hmm.chain import Chain, compiled_on_first_call, takes_a_track


class Backward(NamedTuple):
    """What the whole of each track says about its states."""

    smoothed: np.ndarray  # rows by states
    moves: np.ndarray  # the expected number of each move, under each matrix
    initial: np.ndarray  # the expected number of chains that began in each state


@takes_a_track
def smooth(densities: np.ndarray, chain: Chain) -> np.ndarray:
    """Return each row's state probabilities given the whole track, later rows too.

    ``densities``, ``transitions`` and ``initial`` are as in `forward`.

    Examples
    --------
    >>> smooth([[1, 1], [0, 1]], [[0.9, 0.1], [0.1, 0.9]]).round(2).tolist()
    [[0.1, 0.9], [0.0, 1.0]]
    """
    return backward(steps.forward(densities, chain), chain).smoothed


@compiled_on_first_call
def backward(forward: steps.Forward, chain: Chain) -> Backward:
    """Find the probability of each move i → j into row t, from the last row back.

    move = filtered[t − 1, i] M[i, j] smoothed[t, j] / predicted[t, j]
    smoothed[t − 1, i] = the sum of those over j
    """
    predicted, filtered, _ = forward
    matrices, which, starts, initial = chain
    n_rows, n_states = filtered.shape
    smoothed, moves = np.empty(filtered.shape), np.zeros(matrices.shape)
    began, p, ratio = np.zeros(n_states), filtered[-1].copy(), np.empty(n_states)
    for row in range(n_rows - 1, -1, -1):
        # Unsigned numbers spare numba from asking if they count from the end.
        m, t, previous = which[row], np.uint64(row), np.uint64(max(row - 1, 0))
        is_first = starts[t]
        for j in range(n_states):  # dividing 1, not p, lets the division start early
            smoothed[t, j] = p[j]
            ratio[j] = p[j] * (1 / max(predicted[t, j], 1e-300))
        for i in range(n_states):
            before = initial[i] if is_first else filtered[previous, i]
            total = 0.0
            for j in range(n_states):
                move = before * matrices[m, i, j] * ratio[j]
                moves[m, i, j] += move
                total += move
            p[i] = total
        if is_first:  # the row before ends another chain, and nothing comes after it
            for i in range(n_states):
                began[i] += p[i]
                p[i] = filtered[previous, i]
    return Backward(smoothed, moves, began)
