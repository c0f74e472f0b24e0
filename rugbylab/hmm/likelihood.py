"""The log-likelihood of many tracks, and its exact gradient.

If the states were known, the likelihood would depend only on a few counts: each
state's totals, and the moves between states. The gradient of the real likelihood is
the gradient of that simple one, with expected counts in their place (Fisher's
identity). One pass forward and one back give those counts.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab.hmm import kernels
from rugbylab.hmm.distributions import Distribution
from rugbylab.hmm.recursions import Chain
from rugbylab.hmm.transitions import transition_matrix, transitions_at

BLOCK_ROWS = 20_000  # few enough for the working to stay in the processor's cache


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
        return transition_matrix(self.initial_logits)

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


def off_diagonal(n_states: int) -> np.ndarray:
    """Mark the moves from one state to another."""
    return ~np.eye(n_states, dtype=bool)


def pack(
    streams: Iterable[ArrayLike], beta: np.ndarray, initial: np.ndarray
) -> np.ndarray:
    """Join arrays shaped like the parameters, leaving out the reference entries."""
    moves = beta[:, off_diagonal(len(initial))]
    return np.concatenate([*map(np.ravel, streams), moves.ravel(), initial[1:]])


class Block(NamedTuple):
    """Some whole stretches. Rows with the same covariates share one matrix."""

    statistics: np.ndarray  # statistics by rows
    design: np.ndarray  # the distinct rows of the design matrix
    which: np.ndarray  # each row's place among those
    starts: np.ndarray

    def chain(self, parameters: Parameters) -> Chain:
        G = transitions_at(self.design, parameters.beta)
        return Chain(G, self.which, self.starts, parameters.initial)


@dataclass(frozen=True)
class Rows:
    """The data, in the form that the likelihood reads."""

    values: Mapping[str, np.ndarray]
    families: Mapping[str, type[Distribution]]
    design: np.ndarray
    starts: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: np.ndarray) -> "Rows":
        """Return some of the rows. A new chain starts wherever rows were skipped."""
        values = {name: values[rows] for name, values in self.values.items()}
        starts = self.starts[rows] | (np.diff(rows, prepend=-2) != 1)
        return Rows(values, self.families, self.design[rows], starts)

    def without_covariates(self) -> "Rows":
        if self.design.shape[1] == 1:
            return self
        return Rows(self.values, self.families, self.design[:, :1], self.starts)

    @cached_property
    def blocks(self) -> list[Block]:
        firsts = np.flatnonzero(self.starts)
        cuts = firsts[np.diff(firsts // BLOCK_ROWS, prepend=-1) > 0]
        return [self._block(slice(*ends)) for ends in pairwise([*cuts, len(self)])]

    def _block(self, rows: slice) -> Block:
        statistics = [
            family.statistics(self.values[name][rows])
            for name, family in self.families.items()
        ]
        design = self.design[rows]
        which = np.zeros(len(design), dtype=np.int64)
        for term in design.T[1:]:
            which = pd.factorize(which * len(term) + pd.factorize(term)[0])[0]
        firsts = np.unique(which, return_index=True)[1]
        return Block(np.vstack(statistics), design[firsts], which, self.starts[rows])

    @cached_property
    def _stream_of_statistic(self) -> np.ndarray:
        sizes = [len(each.statistics(np.ones(1))) for each in self.families.values()]
        return np.repeat(list(self.families), sizes)

    def by_stream(self, totals: np.ndarray) -> dict[str, np.ndarray]:
        """Share out an array of statistics by states among the streams."""
        return {
            name: totals[self._stream_of_statistic == name] for name in self.families
        }


class Pass(NamedTuple):
    """The working of one pass through a block, forward and then back."""

    log_likelihood: float
    predicted: np.ndarray
    filtered: np.ndarray
    smoothed: np.ndarray
    moves: np.ndarray  # expected, for each of the block's matrices
    began: np.ndarray


class Counts(NamedTuple):
    """What the rows say about the hidden states, under given parameters."""

    log_likelihood: float
    totals: dict[str, np.ndarray]  # statistics by states, for each stream
    moves: np.ndarray  # terms by states by states: moves made, times each term
    due: np.ndarray  # the same for the moves that the transition matrices predict
    began: np.ndarray  # chains that began in each state


def densities_and_chains(
    parameters: Parameters, rows: Rows
) -> Iterator[tuple[np.ndarray, Chain, float]]:
    """For each block, yield its densities, its chain and the log of a factor.

    Each row's densities are divided by the largest, so that even an absurd value
    leaves one of them at 1. The factor is the product of those divisors.
    """
    coefficients = np.vstack([s.coefficients() for s in parameters.streams.values()])
    for block in rows.blocks:
        logs = coefficients.T @ block.statistics  # streams are independent: logs add
        largest = logs.max(axis=0)
        logs -= largest
        yield np.exp(logs, out=logs).T, block.chain(parameters), largest.sum()


def log_likelihood(parameters: Parameters, rows: Rows) -> float:
    """Return the log-likelihood alone, which needs only the forward pass."""
    return float(
        sum(
            np.log(kernels.forward_loop(densities, *chain)[2]).sum() + log_factor
            for densities, chain, log_factor in densities_and_chains(parameters, rows)
        )
    )


def passes(parameters: Parameters, rows: Rows) -> Iterator[tuple[Block, Chain, Pass]]:
    """Run forward and back over each block."""
    for block, (densities, chain, log_factor) in zip(
        rows.blocks, densities_and_chains(parameters, rows), strict=True
    ):
        predicted, filtered, evidence = kernels.forward_loop(densities, *chain)
        moves = np.zeros_like(chain.G)
        smoothed, began = kernels.backward_loop(predicted, filtered, *chain, moves)
        total = np.log(evidence).sum() + log_factor
        yield block, chain, Pass(total, predicted, filtered, smoothed, moves, began)


def expected_counts(parameters: Parameters, rows: Rows) -> Counts:
    """Add up the counts of every block."""
    parts = []
    for block, chain, (total, *_, smoothed, moves, began) in passes(parameters, rows):
        due = moves.sum(axis=2, keepdims=True) * chain.G
        by_term = [block.design.T @ m.reshape(len(m), -1) for m in (moves, due)]
        parts.append((total, block.statistics @ smoothed, *by_term, began))
    sums = (np.sum(part, axis=0) for part in zip(*parts, strict=True))
    total, totals, moves, due, began = sums
    shape = parameters.beta.shape
    return Counts(
        float(total),
        rows.by_stream(totals),
        moves.reshape(shape),
        due.reshape(shape),
        began,
    )


def gradient(parameters: Parameters, counts: Counts) -> np.ndarray:
    """Return the log-likelihood's slope. For a logit, it is made minus due."""
    return pack(
        (s.gradient(counts.totals[name]) for name, s in parameters.streams.items()),
        counts.moves - counts.due,
        counts.began - counts.began.sum() * parameters.initial,
    )


def rough_errors(parameters: Parameters, counts: Counts) -> np.ndarray:
    """Return roughly each parameter's standard error, were the states known.

    In these units the likelihood is about equally curved in every direction.
    """
    # A state with under one row is given one, so that every answer is finite.
    information = pack(
        (
            stream.information(np.maximum(counts.totals[name], 1))
            for name, stream in parameters.streams.items()
        ),
        np.broadcast_to(counts.moves[0] + counts.due[0], counts.moves.shape) / 2 + 0.01,
        (counts.began + counts.began.sum() * parameters.initial) / 2 + 0.01,
    )
    return 1 / np.sqrt(information)
