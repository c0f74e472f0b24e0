"""The log-likelihood of many tracks, and its exact gradient.

If the states were known, the likelihood would depend only on a few counts: each
state's totals, and the moves between states. The gradient of the real likelihood is
the gradient of that complete-data one, with expected counts in their place (Fisher's
identity). One pass forward and one back give those counts.
"""

from collections.abc import Sequence
from functools import partial, reduce
from operator import iadd
from typing import NamedTuple

import numpy as np

from rugbylab.hmm import steps
from rugbylab.hmm.chain import Chain, compiled_on_first_call
from rugbylab.hmm.parameters import Parameters, pack
from rugbylab.hmm.rows import Block, Rows
from rugbylab.hmm.smoothing import backward
from rugbylab.hmm.statistics import Statistics


def forward_pass(
    parameters: Parameters, block: Block
) -> tuple[float, steps.Forward, Chain]:
    """Return a block's log-likelihood, and the working and the chain behind it."""
    densities, log_divisor = scaled_densities(parameters, block)
    chain = chain_of(parameters, block)
    forward = steps.forward(densities, chain)
    return forward.log_likelihood + log_divisor, forward, chain


def scaled_densities(parameters: Parameters, block: Block) -> tuple[np.ndarray, float]:
    """Return rows by states, and the log of all that they were divided by."""
    by_stream = (
        stream.density(Statistics(block.statistics[name]), log=True)
        for name, stream in parameters.streams.items()
    )
    logs = reduce(iadd, by_stream)  # given the state, the streams' densities multiply
    return exp_scaled(logs)


@compiled_on_first_call
def exp_scaled(logs: np.ndarray) -> tuple[np.ndarray, float]:
    """Undo the logs in place, dividing each row by its largest density.

    Even an absurd value then leaves one of them at 1, where all would round to 0.
    """
    (n_rows, n_states), log_divisor = logs.shape, 0.0
    for t in range(n_rows):
        largest = logs[t, 0]
        for j in range(1, n_states):
            largest = max(largest, logs[t, j])
        for j in range(n_states):  # exp is the slowest part of a fit, so spare one
            logs[t, j] = 1.0 if logs[t, j] == largest else np.exp(logs[t, j] - largest)
        log_divisor += largest
    return logs, log_divisor


def chain_of(parameters: Parameters, block: Block) -> Chain:
    """Return the chain that the parameters give, at a block's covariates."""
    matrices = np.ascontiguousarray(parameters.matrices(block.design))
    return Chain(matrices, block.which, block.starts, parameters.initial)


def log_likelihood(parameters: Parameters, rows: Rows) -> float:
    """Return the log-likelihood alone, which needs only the forward pass."""
    return log_likelihoods([parameters], rows)[0]


def log_likelihoods(models: Sequence[Parameters], rows: Rows) -> list[float]:
    """Score several models, while each block is at hand."""
    parts = rows.each_block(lambda block: [forward_pass(m, block)[0] for m in models])
    return [sum(own) for own in zip(*parts, strict=True)]


class Counts(NamedTuple):
    """What the rows say about the hidden states, under given parameters."""

    log_likelihood: float
    totals: dict[str, np.ndarray]  # statistics by states, for each stream
    moves: np.ndarray  # terms by states by states: the moves, times each term
    predicted_moves: np.ndarray  # the same, were departures shared out by M alone
    initial: np.ndarray  # chains that began in each state


def expected_counts(parameters: Parameters, rows: Rows) -> Counts:
    """Run forward and back over each block, and add up the counts: EM's E step."""
    parts = rows.each_block(partial(_block_counts, parameters))
    return Counts(
        sum(part.log_likelihood for part in parts),
        {n: np.sum([part.totals[n] for part in parts], axis=0) for n in rows.families},
        np.sum([part.moves for part in parts], axis=0),
        np.sum([part.predicted_moves for part in parts], axis=0),
        np.sum([part.initial for part in parts], axis=0),
    )


def _block_counts(parameters: Parameters, block: Block) -> Counts:
    log_likelihood, forward, chain = forward_pass(parameters, block)
    smoothed, moves, initial = backward(forward, chain)
    departures = np.einsum("mij->mi", moves)
    predicted = np.einsum("mi,mij->mij", departures, chain.matrices)
    shape = parameters.beta.shape
    return Counts(
        log_likelihood,
        {name: table @ smoothed for name, table in block.statistics.items()},
        (block.design.T @ moves.reshape(len(moves), -1)).reshape(shape),
        (block.design.T @ predicted.reshape(len(moves), -1)).reshape(shape),
        initial,
    )


def gradient(parameters: Parameters, counts: Counts) -> np.ndarray:
    """Return the log-likelihood's derivative in each working parameter.

    For a logit it is a count minus its prediction, as in any multinomial regression.
    """
    return pack(
        (s.gradient(counts.totals[name]) for name, s in parameters.streams.items()),
        counts.moves - counts.predicted_moves,
        counts.initial - counts.initial.sum() * parameters.initial,
    )


def complete_data_errors(parameters: Parameters, counts: Counts) -> np.ndarray:
    """Return roughly each parameter's standard error, were the states known.

    In these units the likelihood is about equally curved in every direction.
    """
    # A state with under one row is given one, so that every answer is finite.
    streams = (
        stream.information(np.maximum(counts.totals[name], 1))
        for name, stream in parameters.streams.items()
    )
    moves = (counts.moves[0] + counts.predicted_moves[0]) / 2 + 0.01
    initial = (counts.initial + counts.initial.sum() * parameters.initial) / 2 + 0.01
    information = pack(streams, np.broadcast_to(moves, counts.moves.shape), initial)
    return 1 / np.sqrt(information)
