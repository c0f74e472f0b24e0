"""A model's parameters, and the single vector in which an optimiser moves them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from rugbylab.hmm import steps
from rugbylab.hmm.distributions import Distribution


@dataclass(frozen=True)
class Parameters:
    """Everything that is estimated."""

    streams: dict[str, Distribution]
    beta: np.ndarray  # terms by states by states: the logits of the moves
    initial_logits: np.ndarray  # against state 0

    @property
    def n_states(self) -> int:
        return len(self.initial_logits)

    @property
    def initial(self) -> np.ndarray:
        return steps.transition_matrix(self.initial_logits)

    def matrices(self, design: np.ndarray) -> np.ndarray:
        """Return a transition matrix for each row of a design matrix."""
        # With the rows side by side in memory, NumPy sums over the states much faster.
        logits = self.beta.reshape(len(self.beta), -1).T @ design.T
        shape = (len(design), self.n_states, self.n_states)
        return steps.transition_matrix(logits.T.reshape(shape))

    def vector(self) -> np.ndarray:
        """Return the free parameters in one row, as an optimiser wants them."""
        working = (stream.working for stream in self.streams.values())
        return pack(working, self.beta, self.initial_logits - self.initial_logits[0])

    def at(self, vector: np.ndarray) -> Self:
        """Undo `vector`."""
        streams, used = {}, 0
        for name, stream in self.streams.items():
            working = vector[used : used + stream.working.size]
            streams[name] = type(stream)(working.reshape(stream.working.shape))
            used += working.size
        beta, end = np.zeros(self.beta.shape), len(vector) - self.n_states + 1
        beta[:, off_diagonal(self.n_states)] = vector[used:end].reshape(len(beta), -1)
        return type(self)(streams, beta, np.append(0, vector[end:]))

    def take(self, states: np.ndarray) -> Self:
        """Return the parameters with the states in another order."""
        streams = {
            name: type(stream)(stream.working[:, states])
            for name, stream in self.streams.items()
        }
        beta = self.beta[:, states][:, :, states]
        return type(self)(streams, beta, self.initial_logits[states])

    def speed_order(self) -> np.ndarray:
        """Sort the states by mean step or, without steps, by the first stream."""
        stream = self.streams.get("step", next(iter(self.streams.values())))
        return np.argsort(stream.sort_key(), kind="stable")

    def by_speed(self) -> Self:
        return self.take(self.speed_order())


@cache
def off_diagonal(n_states: int) -> np.ndarray:
    """Mark the moves from one state to another."""
    return ~np.eye(n_states, dtype=bool)


def pack(
    streams: Iterable[ArrayLike], beta: np.ndarray, initial: np.ndarray
) -> np.ndarray:
    """Join arrays shaped like the parameters, leaving out the reference entries."""
    moves = beta[:, off_diagonal(len(initial))]
    return np.concatenate([*map(np.ravel, streams), moves.ravel(), initial[1:]])
