"""Run a model over a table's tracks: their states, and their pseudo-residuals."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import gammaincinv, ndtri

from rugbylab._core.columns import Columns
from rugbylab._core.notes import warn_and_note
from rugbylab.hmm.chain import Chain
from rugbylab.hmm.covariates import Values, design_matrix, require_covariates
from rugbylab.hmm.distributions import Gamma, GammaWithZeros, VonMises
from rugbylab.hmm.likelihood import chain_of, forward_pass, scaled_densities
from rugbylab.hmm.parameters import Parameters
from rugbylab.hmm.rows import Block, Rows
from rugbylab.hmm.storage import Saved
from rugbylab.hmm.tracks import Tracks


def read(
    model: Saved, movement: pd.DataFrame, fixed: Values, columns: Columns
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
            values[name] = _without_zeros(name, values[name], stream, tracks.notes)
    families = {name: type(stream) for name, stream in streams.items()}
    design = design_matrix(model.covariates, tracks.covariates(names, fixed))
    return tracks, Rows(values, families, design, tracks.starts)


def _without_zeros(
    name: str, values: np.ndarray, stream: Gamma, notes: list[str]
) -> np.ndarray:
    """A gamma with no zero mass can't give 0, so read 0 as the least that it does."""
    if not (count := np.count_nonzero(values == 0)):
        return values
    mean, shape = np.exp(stream.working)
    least = max((gammaincinv(shape, 0.01) * mean / shape).min(), 1e-300)
    warn_and_note(
        notes,
        f"{count:,} values of {name!r} are 0, and the model has no zero mass. They are "
        f"read as {least:.2g}, the 1st percentile of its lowest state.",
    )
    return np.where(values == 0, least, values)


def decode(
    recursion: Callable[[np.ndarray, Chain], np.ndarray],
    parameters: Parameters,
    rows: Rows,
) -> np.ndarray:
    """Run `viterbi` or `smooth` over every block, and join the results."""

    def run(block: Block) -> np.ndarray:
        densities = scaled_densities(parameters, block)[0]
        return recursion(densities, chain_of(parameters, block))

    return np.concatenate(rows.each_block(run))


def pseudo_residuals(
    parameters: Parameters, rows: Rows, random_state: int | None
) -> np.ndarray:
    """Return rows by streams: where each value fell in its forecast, as a z-score.

    The forecast mixes the states' distributions by their probabilities given the
    earlier rows. Residuals stop at about ±8, where the arithmetic runs out. An exact
    about-turn has none, because it is both the lowest angle and the highest.
    """
    forwards = (forward_pass(parameters, block)[1] for block in rows.blocks)
    predicted = np.vstack([forward.predicted for forward in forwards])
    rng, columns = np.random.default_rng(random_state), []
    for name, stream in parameters.streams.items():
        cdf = (predicted * stream.cdf(rows.values[name])).sum(axis=1)
        if isinstance(stream, GammaWithZeros):
            # All zeros tie, so spread them at random over the share that they fill.
            is_zero = rows.values[name] == 0
            cdf[is_zero] *= rng.random(is_zero.sum())
        if isinstance(stream, VonMises):
            cdf[np.abs(np.abs(rows.values[name]) - np.pi) < 1e-4] = np.nan
        columns.append(cdf)
    return ndtri(np.column_stack(columns).clip(1e-15, 1 - 1e-15))
