"""The log-likelihood's exact Hessian, in one pass over the rows (Louis, 1982).

It is the expected Hessian of the complete-data log-likelihood, which we would have if
the states were known, plus the variance of its gradient (the score) over the paths
that the states might have taken. Each part is built as a ``half``, to which its own
transpose is added at the end.
"""

import numpy as np
from scipy.linalg import block_diag

from rugbylab.hmm.chain import Chain, compiled_on_first_call
from rugbylab.hmm.distributions import Distribution
from rugbylab.hmm.likelihood import expected_counts, forward_pass, gradient
from rugbylab.hmm.parameters import Parameters
from rugbylab.hmm.rows import Rows
from rugbylab.hmm.smoothing import backward
from rugbylab.hmm.steps import Forward


def gradient_and_hessian(
    parameters: Parameters, rows: Rows
) -> tuple[np.ndarray, np.ndarray]:
    """Return the log-likelihood's first and second derivatives."""
    counts, initial = expected_counts(parameters, rows), parameters.initial[1:]
    score, streams = gradient(parameters, counts), parameters.streams.items()
    initial_score = score[len(score) - len(initial) :]
    half = block_diag(
        *(_complete_data_hessian(s, counts.totals[name]) / 2 for name, s in streams),
        np.zeros(2 * [parameters.beta[:, 1:].size]),  # the loop adds the moves' part
        np.diag(initial_score) / 2 - np.outer(initial_score, initial),
    )
    weights = {name: _score_weights(s, len(counts.totals[name])) for name, s in streams}
    for block in rows.blocks:
        _, forward, chain = forward_pass(parameters, block)
        smoothed = backward(forward, chain).smoothed
        scores = np.hstack([block.statistics[n].T @ w for n, w in weights.items()])
        design = np.ascontiguousarray(block.design)
        half += path_terms(forward, smoothed, scores, design, chain)
    return score, half + half.T


@compiled_on_first_call
def path_terms(
    forward: Forward,
    smoothed: np.ndarray,
    stream_scores: np.ndarray,
    design: np.ndarray,
    chain: Chain,
) -> np.ndarray:
    """Add up the Hessian's terms that depend on the path of states.

    The complete-data score is a sum over the rows, so its square is a sum of each
    row's score times those before it. ``past[i]`` is the expected score of the rows
    so far, given that the state is i. ``stream_scores`` is rows by the streams'
    parameters. p and q count the parameters as `Parameters.vector` does.
    """
    predicted, filtered, _ = forward
    matrices, which, starts, initial = chain
    (n_rows, n_states), n_terms = filtered.shape, design.shape[1]
    first_move, per_term = stream_scores.shape[1], n_states * (n_states - 1)
    first_initial = first_move + n_terms * per_term
    size = first_initial + n_states - 1
    half = np.zeros((size, size))
    past, now = np.zeros((n_states, size)), np.zeros((n_states, size))
    from_i, mean = np.empty(n_states), np.empty(size)
    for t in range(n_rows):
        M, x = matrices[which[t]], design[which[t]]
        if starts[t]:  # the score so far is that of the initial distribution
            past[:] = 0
            for i in range(n_states):
                for j in range(1, n_states):
                    past[i, first_initial + j - 1] = (i == j) - initial[j]

        # The move into row t. The logit of i → j has the score x (moved − M[i, j]).
        now[:] = 0
        for i in range(n_states):
            before, was_i = initial[i] if starts[t] else filtered[t - 1, i], 0.0
            for j in range(n_states):  # from_i[j]: the chance that j was reached from i
                from_i[j] = before * M[i, j] / max(predicted[t, j], 1e-300)
                was_i += from_i[j] * smoothed[t, j]
            first = first_move + i * (n_states - 1)
            for k in range(n_states - 1):  # j is the kth state other than i
                j = k + (k >= i)
                for r in range(n_terms):
                    past[i, first + k + r * per_term] -= x[r] * M[i, j]
            for k in range(n_states - 1):
                j = k + (k >= i)
                residual = from_i[j] * smoothed[t, j] - was_i * M[i, j]
                for r in range(n_terms):
                    p, score = first + k + r * per_term, x[r] * residual
                    for q in range(size):
                        half[p, q] += score * past[i, q]
                    for s in range(n_terms):
                        half[p, first + k + s * per_term] += score * x[s] / 2
                    now[j, p] += from_i[j] * x[r]
            for j in range(n_states):
                share = from_i[j]
                for q in range(size):
                    now[j, q] += share * past[i, q]

        # Row t's values, which bear only on the parameters of its own state j.
        for j in range(n_states):
            for p in range(j, first_move, n_states):
                score = smoothed[t, j] * stream_scores[t, p]
                for q in range(size):
                    half[p, q] += score * now[j, q]
                half[p, p] += score * stream_scores[t, p] / 2
                now[j, p] += stream_scores[t, p]
        past, now = now, past

        if t + 1 == n_rows or starts[t + 1]:  # a variance, so take off the mean squared
            mean[:] = 0
            for j in range(n_states):
                for q in range(size):
                    mean[q] += smoothed[t, j] * past[j, q]
            for p in range(size):
                for q in range(size):
                    half[p, q] -= mean[p] * mean[q] / 2
    return half


def _score_weights(stream: Distribution, n_statistics: int) -> np.ndarray:
    """A stream's score is linear in its statistics: find what one of each adds."""
    ones = np.eye(n_statistics)[:, :, None].repeat(stream.working.shape[1], axis=2)
    return np.array([np.ravel(stream.gradient(totals)) for totals in ones])


def _complete_data_hessian(stream: Distribution, totals: np.ndarray) -> np.ndarray:
    """Take central differences, in all the states at once since they share nothing."""
    (size, n_states), step = stream.working.shape, 1e-5
    up, down = (
        np.array([type(stream)(stream.working + each).gradient(totals) for each in way])
        for way in np.multiply.outer([step, -step], np.eye(size)[:, :, None])
    )
    changes = np.einsum("abi,ij->aibj", (up - down) / (2 * step), np.eye(n_states))
    return changes.reshape(stream.working.size, -1)
