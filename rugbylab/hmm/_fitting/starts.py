"""Starting values: many of them, to find the highest maximum, or another model's.

Models are built up one state at a time, because splitting a state of a good smaller
model is usually the best start for the next.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from rugbylab._core.resampling import spawn_seeds
from rugbylab.hmm._fitting.data import FitData
from rugbylab.hmm._fitting.optimiser import ROUGH_TOLERANCE, Optimiser
from rugbylab.hmm.chain import transition_logits
from rugbylab.hmm.covariates import Covariate
from rugbylab.hmm.distributions import GammaWithZeros
from rugbylab.hmm.likelihood import log_likelihood, log_likelihoods
from rugbylab.hmm.parameters import Parameters
from rugbylab.hmm.rows import Rows
from rugbylab.hmm.steps import transition_matrix
from rugbylab.hmm.threads import in_threads

SAMPLE_ROWS = 20_000  # starts are fitted to this many, and then scored on all rows
STRETCH_ROWS = 100
EM_STEPS = 5


class BestStart(NamedTuple):
    """The best start for some number of states."""

    parameters: Parameters
    starts: pd.DataFrame  # the log-likelihood that each start reached
    bic_prefers_fewer: bool


def best_starts(
    rows: Rows, n_states: int, n_restarts: int, seed: int | None
) -> list[BestStart]:
    """Return the best of the starts for 1, 2... n_states, without covariates."""
    rows = rows.without_covariates()
    # The threads share the starts here, so each start has only one.
    optimiser = Optimiser(replace(_sample(rows), n_jobs=1), whole=rows)
    ranks = _percentile_ranks(optimiser.rows)
    best = Parameters(optimiser.pooled, np.zeros((1, 1, 1)), np.zeros(1))
    found, lowest_bic = [], np.inf
    for count, child in enumerate(spawn_seeds(seed, n_states), start=1):
        bands = np.minimum(ranks[:, 0] * count, count - 1).astype(int)
        starts = {"equal bands": from_labels(optimiser, bands, count)}
        split = partial(best_split, optimiser, best)
        for state, start in enumerate(in_threads(split, range(count - 1), rows.n_jobs)):
            starts[f"split of state {state}"] = start
        rng = np.random.default_rng(child)
        for number in range(n_restarts if count > 1 else 0):
            labels = _nearest(ranks, ranks[rng.integers(len(ranks), size=count)])
            starts[f"random {number + 1}"] = from_labels(optimiser, labels, count)
        work = partial(_short_fit, optimiser)
        ends = in_threads(work, list(starts.values()), rows.n_jobs, f"{count} states")
        table = pd.DataFrame(
            {
                "log_likelihood": log_likelihoods(ends, rows),
                "collapsed": [optimiser.collapsed(end).any() for end in ends],
            },
            index=pd.Index(starts, name="start"),
        )
        # A collapsed state wins on likelihood and means nothing, so it comes last.
        winner = np.lexsort((-table["log_likelihood"], table["collapsed"]))[0]
        best = ends[winner].by_speed()
        deviance = -2 * table["log_likelihood"].iloc[winner]
        bic = deviance + np.log(len(rows)) * len(best.vector())
        found.append(BestStart(best, table, bic > lowest_bic))
        lowest_bic = min(lowest_bic, bic)
    return found


def from_labels(optimiser: Optimiser, labels: np.ndarray, n_states: int) -> Parameters:
    """Return the parameters that would fit if these labels were the true states."""
    rows, is_in = optimiser.rows, np.eye(n_states)[labels]
    # A little of every row goes to every state, so that none starts too narrow.
    weights = 0.95 * is_in + 0.05 / n_states
    totals = {
        name: np.hstack([block.statistics[name] for block in rows.blocks]) @ weights
        for name in rows.families
    }
    return optimiser.m_step(totals, is_in[:-1].T @ is_in[1:] + 1)


def best_split(optimiser: Optimiser, parameters: Parameters, state: int) -> Parameters:
    """Copy a state, move the pair apart in several ways, and keep the best way."""
    pair, splits = [state, -1], []
    for name in parameters.streams:  # one lower in this stream, and one higher
        splits.append(with_copy(parameters, state))
        stream = splits[-1].streams[name]
        stream.working[0, pair] += stream.working_sd()[state] * np.array([-0.6, 0.6])
    splits.append(with_copy(parameters, state))  # the copy narrower in every stream
    for stream in splits[-1].streams.values():
        row, side = stream.narrow_bound
        stream.working[row, -1] += 2 if side else -1
    improved = [optimiser.em(each, EM_STEPS) for each in splits]
    return max(improved, key=lambda each: log_likelihood(each, optimiser.rows))


def with_copy(parameters: Parameters, state: int) -> Parameters:
    """Add a copy of a state, which takes half of its arrivals."""
    states = np.append(np.arange(parameters.n_states), state)
    M = transition_matrix(parameters.beta[0])[states][:, states]
    M[:, [state, -1]] /= 2
    streams = parameters.take(states).streams
    return Parameters(streams, transition_logits(M)[None], np.zeros(len(states)))


def warm_start(
    start: Parameters, covariates: Sequence[Covariate], data: FitData
) -> Parameters:
    """Carry another model's parameters over. A new covariate starts with no effect."""
    families, streams = data.rows.families, {}
    theirs = {name: stream.name for name, stream in start.streams.items()}
    ours = {name: family.name for name, family in families.items()}
    if theirs != ours:
        raise ValueError(f"start has the streams {theirs}, and this model {ours}.")
    for name, family in families.items():
        working = start.streams[name].working[: len(family.parameters)]
        if family is GammaWithZeros and len(working) == 2:
            working = np.vstack([working, np.full(start.n_states, -3.0)])  # about 5%
        streams[name] = family(working)

    # The two models may have standardised a term differently.
    known, slopes = _standardising(covariates), []
    old_slopes, intercept = dict(zip(known, start.beta[1:], strict=True)), start.beta[0]
    for term, (centre, scale) in _standardising(data.covariates).items():
        old_centre, old_scale = known.get(term, (centre, scale))
        per_unit = old_slopes.get(term, 0 * intercept) / old_scale
        intercept = intercept + per_unit * (centre - old_centre)
        slopes.append(per_unit * scale)
    return Parameters(streams, np.array([intercept, *slopes]), start.initial_logits)


def _standardising(covariates: Sequence[Covariate]) -> dict[str, tuple[float, float]]:
    return {
        term: (centre, scale)
        for each in covariates
        for term, centre, scale in zip(each.terms, each.centre, each.scale, strict=True)
    }


def _short_fit(optimiser: Optimiser, start: Parameters) -> Parameters:
    """Go far enough to tell one maximum from another."""
    start = optimiser.em(start, EM_STEPS)
    return optimiser.maximise(start, max_iter=50, tolerance=ROUGH_TOLERANCE).parameters


def _percentile_ranks(rows: Rows) -> np.ndarray:
    """Return rows by streams, each from 0 to 1, so that streams count alike."""
    values = pd.DataFrame(rows.values)
    for name, family in rows.families.items():
        if family.name.startswith("vonmises"):
            values[name] = np.cos(values[name])  # how straight, whether left or right
    return values.rank(pct=True).ffill().fillna(0.5).to_numpy()


def _nearest(ranks: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return ((ranks[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)


def _sample(rows: Rows) -> Rows:
    """Take short stretches, evenly spread so that every kind of session is there."""
    if len(rows) <= 1.5 * SAMPLE_ROWS:
        return rows
    firsts = np.linspace(0, len(rows) - STRETCH_ROWS, SAMPLE_ROWS // STRETCH_ROWS)
    return rows.take(np.unique(firsts.astype(int)[:, None] + np.arange(STRETCH_ROWS)))
