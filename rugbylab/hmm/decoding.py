"""Run given parameters over many tracks: states, residuals and simulated rows."""

import numpy as np
from scipy.special import ndtri

from rugbylab.hmm import kernels
from rugbylab.hmm.distributions import GammaWithZeros, VonMises
from rugbylab.hmm.likelihood import Parameters, Rows, densities_and_chains


def best_path(parameters: Parameters, rows: Rows) -> np.ndarray:
    """Return the Viterbi path through every track."""
    blocks = densities_and_chains(parameters, rows)
    return np.concatenate([kernels.viterbi_loop(d, *chain) for d, chain, _ in blocks])


def state_probabilities(parameters: Parameters, rows: Rows) -> np.ndarray:
    """Return rows by states, given everything in each row's track."""
    parts = []
    for densities, chain, _ in densities_and_chains(parameters, rows):
        predicted, filtered, _ = kernels.forward_loop(densities, *chain)
        moves = np.zeros_like(chain.G)
        parts.append(kernels.backward_loop(predicted, filtered, *chain, moves)[0])
    return np.vstack(parts)


def pseudo_residuals(
    parameters: Parameters, rows: Rows, random_state: int | None
) -> np.ndarray:
    """Return rows by streams: where each value fell in its forecast, as a z-score.

    The forecast mixes the states' distributions by their probabilities given the
    earlier rows. Residuals stop at about ±8, where the arithmetic runs out. An exact
    about-turn has none, because it is both the lowest angle and the highest.
    """
    blocks = densities_and_chains(parameters, rows)
    predicted = np.vstack(
        [kernels.forward_loop(d, *chain)[0] for d, chain, _ in blocks]
    )
    rng, places = np.random.default_rng(random_state), []
    for name, stream in parameters.streams.items():
        place = (predicted * stream.cdf(rows.values[name])).sum(axis=1)
        if isinstance(stream, GammaWithZeros):
            # All zeros tie, so spread them at random over the share that they fill.
            is_zero = rows.values[name] == 0
            place[is_zero] *= rng.random(is_zero.sum())
        if isinstance(stream, VonMises):
            place[np.abs(np.abs(rows.values[name]) - np.pi) < 1e-4] = np.nan
        places.append(place)
    return ndtri(np.column_stack(places).clip(1e-15, 1 - 1e-15))


def draw(
    parameters: Parameters, rows: Rows, random_state: int | None
) -> dict[str, np.ndarray]:
    """Draw a state for each row, and then each stream's value in that state."""
    rng = np.random.default_rng(random_state)
    states = np.concatenate(
        [
            kernels.simulate_loop(
                rng.random(len(block.starts)), *block.chain(parameters)
            )
            for block in rows.blocks
        ]
    )
    values = {name: s.sample(states, rng) for name, s in parameters.streams.items()}
    return values | {"state": states}
