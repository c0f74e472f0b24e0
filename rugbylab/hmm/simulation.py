"""Draw states from the chain, and then each stream's values in those states."""

import numpy as np
from numpy.typing import ArrayLike

from rugbylab._core.checks import require_count
from rugbylab.hmm.chain import Chain, compiled_on_first_call, one_chain
from rugbylab.hmm.likelihood import chain_of
from rugbylab.hmm.parameters import Parameters
from rugbylab.hmm.rows import Rows


def simulate_states(
    transitions: ArrayLike,
    n_rows: int,
    initial: ArrayLike | None = None,
    random_state: int | None = 0,
) -> np.ndarray:
    """Draw a path of states, each from the row of the matrix for the one before.

    ``transitions`` and ``initial`` are as in `forward`. ``n_rows`` is the length of the
    path, and ``random_state`` is the seed.

    Examples
    --------
    >>> simulate_states([[0, 1], [1, 0]], 4, initial=[1, 0]).tolist()
    [1, 0, 1, 0]
    """
    require_count(n_rows, "n_rows")
    chain = one_chain(transitions, initial, n_rows, np.shape(transitions)[-1])
    return draw_path(np.random.default_rng(random_state).random(n_rows), chain)


@compiled_on_first_call
def draw_path(uniforms: np.ndarray, chain: Chain) -> np.ndarray:
    """Take the first state at which the probabilities add up past a random number."""
    matrices, which, starts, initial = chain
    path = np.zeros(len(uniforms), np.int64)
    for t in range(len(uniforms)):
        M, total = matrices[which[t]], 0.0
        for j in range(len(initial)):
            path[t] = j
            if starts[t]:
                for i in range(len(initial)):
                    total += initial[i] * M[i, j]
            else:
                total += M[path[t - 1], j]
            if total > uniforms[t]:
                break
    return path


def positions(steps: ArrayLike, angles: ArrayLike) -> np.ndarray:
    """Return x and y after each turn and step, setting off east from (0, 0).

    ``steps`` are in metres, and ``angles`` are in radians, with left turns positive.

    Examples
    --------
    >>> positions([2, 1], [0, np.pi / 2]).round().tolist()
    [[2.0, 0.0], [2.0, 1.0]]
    """
    heading = np.nancumsum(np.asarray(angles, dtype=float))
    directions = np.column_stack([np.cos(heading), np.sin(heading)])
    return np.nancumsum(np.asarray(steps)[:, None] * directions, axis=0)


def draw_rows(
    parameters: Parameters, rows: Rows, random_state: int | None
) -> dict[str, np.ndarray]:
    """Draw a state for each row, and then each stream's value in that state."""
    rng = np.random.default_rng(random_state)
    chains = (chain_of(parameters, block) for block in rows.blocks)
    states = np.concatenate([draw_path(rng.random(len(c.which)), c) for c in chains])
    values = {name: s.sample(states, rng) for name, s in parameters.streams.items()}
    values["state"] = states
    if {"step", "angle"} <= set(values):
        pieces = np.split(np.arange(len(rows)), np.flatnonzero(rows.starts)[1:])
        ends = [positions(values["step"][at], values["angle"][at]) for at in pieces]
        # As in movement(), a row's position is where its step begins.
        values["x"], values["y"] = np.vstack([np.r_[[[0, 0]], e[:-1]] for e in ends]).T
    return values
