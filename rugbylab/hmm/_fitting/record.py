"""An account of how a fit went, with a sentence for anything that went wrong."""

import numpy as np

from rugbylab.hmm._fitting.data import FitData
from rugbylab.hmm._fitting.optimiser import Fit, Optimiser
from rugbylab.hmm._fitting.starts import BestStart
from rugbylab.hmm.storage import Record

NEARLY_EMPTY_SHARE, NEARLY_EMPTY_ROWS = 0.005, 10


def record_of(fit: Fit, data: FitData, best: BestStart | None) -> Record:
    """Return what a model remembers of its fit. ``best`` is None for a given start."""
    n_rows, notes = len(data.rows), list(data.notes)
    problems = list(data.lone_levels)
    order = fit.parameters.speed_order()  # as the model will number its states
    visits = fit.counts.moves[0].sum(axis=0)[order]
    if not fit.converged:
        problems.append(
            f"The fit has not converged after {fit.n_iter} iterations, so don't rely "
            "on it. Raise max_iter, or use fewer states."
        )
    least = max(NEARLY_EMPTY_ROWS, NEARLY_EMPTY_SHARE * n_rows)
    for state in np.flatnonzero(visits < least):
        problems.append(
            f"State {state} is nearly empty, with {visits[state]:,.0f} of {n_rows:,} "
            "rows. Look for faulty values, or use fewer states."
        )
    for state in np.flatnonzero(Optimiser(data.rows).collapsed(fit.parameters)[order]):
        problems.append(
            f"State {state} has collapsed onto a single value, which inflates the "
            "likelihood. Look for repeated or rounded values, or use fewer states."
        )
    if best and best.bic_prefers_fewer:
        problems.append(
            f"The data doesn't support {len(visits)} states: BIC prefers fewer. State "
            f"{visits.argmin()} is the emptiest, with {visits.min() / n_rows:.1%} of "
            "the rows."
        )
    if best and 0 < (count := best.starts["collapsed"].sum()) < len(best.starts):
        notes.append(
            f"Starts set aside because a state collapsed onto one value: {count}."
        )
    return Record(
        fit.counts.log_likelihood,
        fit.converged,
        fit.n_iter,
        n_rows,
        data.n_tracks,
        data.interval,
        (visits / n_rows).tolist(),
        problems,
        notes,
        best.starts.reset_index().to_numpy().tolist() if best else [],
    )
