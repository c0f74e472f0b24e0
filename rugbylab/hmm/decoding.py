"""Run given parameters over many tracks: states, residuals and simulated rows."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaincinv, ndtri

from rugbylab._core.columns import Columns
from rugbylab.hmm import kernels
from rugbylab.hmm.covariates import design_matrix, require_covariates
from rugbylab.hmm.distributions import Gamma, GammaWithZeros, VonMises
from rugbylab.hmm.likelihood import Parameters, Rows, densities_and_chains, passes
from rugbylab.hmm.recursions import positions
from rugbylab.hmm.storage import Saved
from rugbylab.hmm.tracks import Tracks


def read(
    model: Saved,
    movement: pd.DataFrame,
    fixed: Mapping[str, Any],
    columns: Columns,
) -> tuple[Tracks, Rows]:
    """Check a table against a model, and put it in the form that the model reads."""
    require_covariates(fixed, model.covariates)
    streams, names = model.parameters.streams, [each.name for each in model.covariates]
    tracks = Tracks(movement, [*streams, *names], columns)
    fitted = model.record and model.record.interval
    if fitted and not np.isclose(tracks.interval or fitted, fitted, rtol=0.05):
        raise ValueError(
            f"The rows are {tracks.interval:g} s apart, but the model was fitted to "
            f"rows {fitted:g} s apart. Make both tables at one rate."
        )
    values = {name: tracks.stream(name, each.name) for name, each in streams.items()}
    for name, stream in streams.items():
        if type(stream) is Gamma:
            values[name] = _without_zeros(name, values[name], stream)
    families = {name: type(stream) for name, stream in streams.items()}
    design = design_matrix(model.covariates, tracks.covariates(names, fixed)[0])
    return tracks, Rows(values, families, design, tracks.starts)


def _without_zeros(name: str, values: np.ndarray, stream: Gamma) -> np.ndarray:
    """A gamma with no zero mass can't give 0, so read 0 as the least that it does."""
    if not (count := np.count_nonzero(values == 0)):
        return values
    mean, shape = np.exp(stream.working)
    least = max((gammaincinv(shape, 0.01) * mean / shape).min(), 1e-300)
    warnings.warn(
        f"{count:,} values of {name!r} are 0, and the model has no zero mass. They are "
        f"read as {least:.2g}, the 1st percentile of its lowest state.",
        stacklevel=5,
    )
    return np.where(values == 0, least, values)


def best_path(parameters: Parameters, rows: Rows) -> np.ndarray:
    """Return the Viterbi path through every track."""
    blocks = densities_and_chains(parameters, rows)
    return np.concatenate([kernels.viterbi_loop(d, *chain) for d, chain, _ in blocks])


def state_probabilities(parameters: Parameters, rows: Rows) -> np.ndarray:
    """Return rows by states, given everything in each row's track."""
    return np.vstack([found.smoothed for *_, found in passes(parameters, rows)])


def pseudo_residuals(
    parameters: Parameters, rows: Rows, random_state: int | None
) -> np.ndarray:
    """Return rows by streams: where each value fell in its forecast, as a z-score.

    The forecast mixes the states' distributions by their probabilities given the
    earlier rows. Residuals stop at about ±8, where the arithmetic runs out. An exact
    about-turn has none, because it is both the lowest angle and the highest.
    """
    predicted = np.vstack([found.predicted for *_, found in passes(parameters, rows)])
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
    values["state"] = states
    if {"step", "angle"} <= set(values):
        pieces = np.split(np.arange(len(rows)), np.flatnonzero(rows.starts)[1:])
        ends = [positions(values["step"][at], values["angle"][at]) for at in pieces]
        # As in movement(), a row's position is where its step begins.
        values["x"], values["y"] = np.vstack([np.r_[[[0, 0]], e[:-1]] for e in ends]).T
    return values
