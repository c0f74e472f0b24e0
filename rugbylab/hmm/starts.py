"""Look for the highest maximum, by climbing from many starting values.

Models are built up one state at a time, because splitting a state of a good smaller
model is usually the best start for the next.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import spawn_seeds
from rugbylab.hmm.likelihood import Parameters, Rows, log_likelihood
from rugbylab.hmm.optimise import Climber
from rugbylab.hmm.transitions import transition_logits, transition_matrix

SAMPLE_ROWS = 20_000  # starts climb on this many, and are then scored on all rows
STRETCH_ROWS = 100


class Found(NamedTuple):
    """The best start for some number of states."""

    parameters: Parameters
    starts: pd.DataFrame  # how high each start got
    is_surplus: bool  # whether BIC prefers fewer states


def search(
    rows: Rows, n_states: int, n_restarts: int, seed: int | None, n_jobs: int | None
) -> Iterator[Found]:
    """For 1, 2... n_states, yield the best of the starts."""
    rows = rows.without_covariates()
    climber = Climber(_sample(rows), whole=rows)
    ranks = pd.DataFrame(climber.rows.values)
    for name, family in rows.families.items():
        if family.name.startswith("vonmises"):
            ranks[name] = np.cos(ranks[name])  # how straight, whether left or right
    places = ranks.rank(pct=True).ffill().fillna(0.5).to_numpy()

    best = Parameters(climber.pooled, np.zeros((1, 1, 1)), np.zeros(1))
    lowest_bic = np.inf
    for count, child in enumerate(spawn_seeds(seed, n_states), start=1):
        bands = np.minimum(places[:, 0] * count, count - 1).astype(int)
        starts = {"equal bands": from_labels(climber, bands, count)}
        for state in range(count - 1):
            starts[f"split of state {state}"] = best_split(climber, best, state)
        rng = np.random.default_rng(child)
        for number in range(n_restarts if count > 1 else 0):
            labels = _nearest(places, places[rng.integers(len(places), size=count)])
            starts[f"random {number + 1}"] = from_labels(climber, labels, count)
        work = partial(_try, climber)
        ends = parallel_map(work, list(starts.values()), n_jobs, f"{count} states")
        table = pd.DataFrame(
            {
                "log_likelihood": [log_likelihood(end, rows) for end in ends],
                "collapsed": [climber.collapsed(end).any() for end in ends],
            },
            index=pd.Index(starts, name="start"),
        )
        # A collapsed state wins on likelihood and means nothing, so it comes last.
        winner = np.lexsort((-table["log_likelihood"], table["collapsed"]))[0]
        best, height = by_speed(ends[winner]), table["log_likelihood"].iloc[winner]
        bic = -2 * height + np.log(len(rows)) * len(best.vector())
        yield Found(best, table, bic > lowest_bic)
        lowest_bic = min(lowest_bic, bic)


def from_labels(climber: Climber, labels: np.ndarray, n_states: int) -> Parameters:
    """Return the parameters that would fit if these labels were the true states."""
    is_in = np.eye(n_states)[labels]
    statistics = np.hstack([block.statistics for block in climber.rows.blocks])
    # A little of every row goes to every state, so that none starts too narrow.
    totals = statistics @ (0.95 * is_in + 0.05 / n_states)
    return climber.estimate(
        climber.rows.by_stream(totals), is_in[:-1].T @ is_in[1:] + 1
    )


def best_split(climber: Climber, parameters: Parameters, state: int) -> Parameters:
    """Copy a state, nudge the twins apart in several ways, and keep the best way."""
    twins, splits = [state, -1], []
    for name in parameters.streams:  # one twin lower in this stream, and one higher
        splits.append(with_twin(parameters, state))
        stream = splits[-1].streams[name]
        stream.working[0, twins] += stream.spread()[state] * np.array([-0.6, 0.6])
    splits.append(with_twin(parameters, state))  # one twin narrower in every stream
    for stream in splits[-1].streams.values():
        row, side = stream.sharp_end
        stream.working[row, -1] += 2 if side else -1
    settled = [climber.settle(each, 5) for each in splits]
    return max(settled, key=lambda each: log_likelihood(each, climber.rows))


def with_twin(parameters: Parameters, state: int) -> Parameters:
    """Add a copy of a state, which takes half of its arrivals."""
    states = np.append(np.arange(parameters.n_states), state)
    G = transition_matrix(parameters.beta[0])[states][:, states]
    G[:, [state, -1]] /= 2
    streams = parameters.take(states).streams
    return Parameters(streams, transition_logits(G)[None], np.zeros(len(states)))


def by_speed(parameters: Parameters) -> Parameters:
    """Number the states by mean step or, if there are no steps, the first stream."""
    streams = parameters.streams
    stream = streams.get("step", next(iter(streams.values())))
    return parameters.take(np.argsort(stream.level(), kind="stable"))


def _try(climber: Climber, start: Parameters) -> Parameters:
    """Climb far enough to tell one maximum from another."""
    return climber.climb(
        climber.settle(start, 5), max_iter=50, tolerance=0.2
    ).parameters


def _nearest(places: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return ((places[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)


def _sample(rows: Rows) -> Rows:
    """Take short stretches, evenly spread so that every kind of session is there."""
    if len(rows) <= 1.5 * SAMPLE_ROWS:
        return rows
    firsts = np.linspace(0, len(rows) - STRETCH_ROWS, SAMPLE_ROWS // STRETCH_ROWS)
    return rows.take(np.unique(firsts.astype(int)[:, None] + np.arange(STRETCH_ROWS)))
