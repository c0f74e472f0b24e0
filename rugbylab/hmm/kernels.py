"""The loops over time, which NumPy can't do, compiled by numba and cached on disk.

They check nothing, so call them through `recursions`. In all of them, row t is
entered with the matrix ``G[which[t]]``. Where ``starts[t]`` is true a new chain
begins, and ``initial`` is the state's distribution one step before that row.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any

import numpy as np

# Naming the types compiles each loop once, whatever an array's layout in memory.
GIVEN = "Array({}, {}, 'A', readonly=True)".format
VECTOR, TABLE, STACK = (GIVEN("float64", n) for n in (1, 2, 3))
RESULT = "float64[:, ::1]"  # a table that another loop made
CHAIN = (STACK, GIVEN("int64", 1), GIVEN("boolean", 1), VECTOR)  # G ... initial


def compiled(*arguments: str) -> Callable[[Callable], Callable]:
    """Compile a loop when it is first called, because numba is slow to load."""

    @cache
    def machine_code(loop: Callable) -> Callable:
        from numba import njit

        return njit(f"({', '.join(arguments)})", cache=True, error_model="numpy")(loop)

    def decorate(loop: Callable) -> Callable:
        @wraps(loop)
        def call(*arrays: np.ndarray) -> Any:
            return machine_code(loop)(*arrays)

        return call

    return decorate


@compiled(TABLE, *CHAIN)
def forward_loop(
    densities: np.ndarray,
    G: np.ndarray,
    which: np.ndarray,
    starts: np.ndarray,
    initial: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Predict each row's state from the row before, then update it by Bayes' rule."""
    n_rows, n_states = densities.shape
    predicted, filtered = np.empty(densities.shape), np.empty(densities.shape)
    evidence, before = np.empty(n_rows), np.empty(n_states)
    for t in range(n_rows):
        if starts[t]:
            for i in range(n_states):
                before[i] = initial[i]
        m, total = np.uint64(which[t]), 0.0  # unsigned, so never counted from the end
        for j in range(n_states):
            chance = 0.0
            for i in range(n_states):
                chance += before[i] * G[m, i, j]
            predicted[t, j] = chance
            total += chance * densities[t, j]
        for j in range(n_states):
            before[j] = filtered[t, j] = predicted[t, j] * densities[t, j] / total
        evidence[t] = total
    return predicted, filtered, evidence


@compiled(RESULT, RESULT, *CHAIN, "float64[:, :, :]")
def backward_loop(
    predicted: np.ndarray,
    filtered: np.ndarray,
    G: np.ndarray,
    which: np.ndarray,
    starts: np.ndarray,
    initial: np.ndarray,
    moves: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Go back through the rows, correcting each with what came after it.

    Adds the expected number of each move to ``moves``, which is shaped like G.
    Returns the state probabilities, and how many chains began in each state.
    """
    n_rows, n_states = filtered.shape
    smoothed, began = np.empty(filtered.shape), np.zeros(n_states)
    now, surprise = filtered[-1].copy(), np.empty(n_states)
    for t in range(n_rows - 1, -1, -1):
        m, row, previous = np.uint64(which[t]), np.uint64(t), np.uint64(max(t - 1, 0))
        is_first = starts[row]
        for j in range(n_states):
            smoothed[row, j] = now[j]
            surprise[j] = now[j] / max(predicted[row, j], 1e-300)
        for i in range(n_states):
            before, total = initial[i] if is_first else filtered[previous, i], 0.0
            for j in range(n_states):
                move = before * G[m, i, j] * surprise[j]
                moves[m, i, j] += move
                total += move
            now[i] = total
        if is_first:  # the row before ends another chain, and nothing comes after it
            for i in range(n_states):
                began[i] += now[i]
                now[i] = filtered[previous, i]
    return smoothed, began


@compiled(RESULT, RESULT, RESULT, RESULT, TABLE, *CHAIN)
def curvature_loop(
    predicted: np.ndarray,
    filtered: np.ndarray,
    smoothed: np.ndarray,
    own: np.ndarray,
    design: np.ndarray,
    G: np.ndarray,
    which: np.ndarray,
    starts: np.ndarray,
    initial: np.ndarray,
) -> np.ndarray:
    """Add up the Hessian's terms that depend on the path of states: see `curvature`.

    Were the states known, each row would add its own slope to the gradient.
    ``past[i]`` is the expected total of those so far, given that the state is i, and
    each new slope is multiplied by it. ``own`` has each row's slopes in the streams'
    parameters. p and q count the parameters as `Parameters.vector` does.
    """
    (n_rows, n_states), n_terms = filtered.shape, design.shape[1]
    first_move, per_term = own.shape[1], n_states * (n_states - 1)
    first_initial = first_move + n_terms * per_term
    size = first_initial + n_states - 1
    half = np.zeros((size, size))  # of the answer, which is half + half.T
    past, now = np.zeros((n_states, size)), np.zeros((n_states, size))
    came_from, total = np.empty(n_states), np.empty(size)
    for t in range(n_rows):
        m = which[t]
        if starts[t]:
            past[:] = 0
            for i in range(n_states):
                for j in range(1, n_states):
                    past[i, first_initial + j - 1] = (i == j) - initial[j]
        now[:] = 0
        for i in range(n_states):  # the slope of a move's logit is made minus due
            before, leaving = initial[i] if starts[t] else filtered[t - 1, i], 0.0
            for j in range(n_states):
                came_from[j] = before * G[m, i, j] / max(predicted[t, j], 1e-300)
                leaving += came_from[j] * smoothed[t, j]
            row = first_move + i * (n_states - 1)
            for k in range(n_states - 1):  # the kth state other than i
                for r in range(n_terms):
                    due = G[m, i, k + (k >= i)]
                    past[i, row + k + r * per_term] -= design[m, r] * due
            for k in range(n_states - 1):
                j = k + (k >= i)
                excess = came_from[j] * smoothed[t, j] - leaving * G[m, i, j]
                for r in range(n_terms):
                    p, slope = row + k + r * per_term, design[m, r] * excess
                    for q in range(size):
                        half[p, q] += slope * past[i, q]
                    for s in range(n_terms):
                        half[p, row + k + s * per_term] += slope * design[m, s] / 2
                    now[j, p] += came_from[j] * design[m, r]
            for j in range(n_states):
                share = came_from[j]
                for q in range(size):
                    now[j, q] += share * past[i, q]
        for j in range(n_states):
            for p in range(j, first_move, n_states):  # the streams' parameters in j
                slope = smoothed[t, j] * own[t, p]
                for q in range(size):
                    half[p, q] += slope * now[j, q]
                half[p, p] += slope * own[t, p] / 2
                now[j, p] += own[t, p]
        past, now = now, past
        if t + 1 == n_rows or starts[t + 1]:  # a variance, so take off the mean squared
            total[:] = 0
            for j in range(n_states):
                for q in range(size):
                    total[q] += smoothed[t, j] * past[j, q]
            for p in range(size):
                for q in range(size):
                    half[p, q] -= total[p] * total[q] / 2
    return half


@compiled(TABLE, *CHAIN)
def viterbi_loop(
    densities: np.ndarray,
    G: np.ndarray,
    which: np.ndarray,
    starts: np.ndarray,
    initial: np.ndarray,
) -> np.ndarray:
    """Keep only the best path into each state, then trace the winner back."""
    n_rows, n_states = densities.shape
    best = np.zeros(densities.shape)
    came_from = np.zeros(densities.shape, np.int64)
    path = np.zeros(n_rows, np.int64)
    for t in range(n_rows):
        for j in range(n_states):
            for i in range(n_states):
                if starts[t]:
                    best[t, j] += initial[i] * G[which[t], i, j]
                elif best[t - 1, i] * G[which[t], i, j] > best[t, j]:
                    best[t, j] = best[t - 1, i] * G[which[t], i, j]
                    came_from[t, j] = i
            best[t, j] *= densities[t, j]
            if best[t, j] > best[t, path[t]]:
                path[t] = j
        top = best[t, path[t]]
        for j in range(n_states):
            best[t, j] /= top  # or the products would shrink to 0
    for t in range(n_rows - 1, 0, -1):
        if not starts[t]:
            path[t - 1] = came_from[t, path[t]]
    return path


@compiled(VECTOR, *CHAIN)
def simulate_loop(
    uniforms: np.ndarray,
    G: np.ndarray,
    which: np.ndarray,
    starts: np.ndarray,
    initial: np.ndarray,
) -> np.ndarray:
    """Take the first state at which the probabilities add up past a random number."""
    path = np.zeros(len(uniforms), np.int64)
    for t in range(len(uniforms)):
        total = 0.0
        for j in range(len(initial)):
            path[t] = j
            if starts[t]:
                for i in range(len(initial)):
                    total += initial[i] * G[which[t], i, j]
            else:
                total += G[which[t], path[t - 1], j]
            if total > uniforms[t]:
                break
    return path
