"""The loops over time, which NumPy can't do, compiled by numba and cached on disk.

They check nothing, so call them through `recursions`. In all of them, row t is
entered with the matrix ``G[which[t]]``. Where ``starts[t]`` is true a new chain
begins, and ``initial`` is the state's distribution one step before that row.
"""

import numpy as np
from numba import boolean, float64, int64, njit, types

# Naming the types compiles each loop once, whatever an array's layout in memory.
VECTOR, TABLE, STACK = (types.Array(float64, n, "A", readonly=True) for n in (1, 2, 3))
INDEXES, FLAGS = (types.Array(kind, 1, "A", readonly=True) for kind in (int64, boolean))
RESULT = float64[:, ::1]  # a table that forward_loop made
CHAIN = (STACK, INDEXES, FLAGS, VECTOR)  # G, which, starts, initial


@njit((TABLE, *CHAIN), cache=True, error_model="numpy")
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


@njit((RESULT, RESULT, *CHAIN, float64[:, :, :]), cache=True, error_model="numpy")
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


@njit((TABLE, *CHAIN), cache=True, error_model="numpy")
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


@njit((VECTOR, *CHAIN), cache=True)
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
