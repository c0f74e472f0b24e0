"""From a movement table to a fit, with an account of anything that went wrong."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Self

import numpy as np
import pandas as pd

from rugbylab._core.checks import as_list, listing, require_at_most, require_count
from rugbylab._core.columns import Columns
from rugbylab.hmm.covariates import (
    MOST_TERMS,
    Covariate,
    describe,
    design_matrix,
    require_separable,
)
from rugbylab.hmm.distributions import GammaWithZeros
from rugbylab.hmm.likelihood import Parameters, Rows, expected_counts
from rugbylab.hmm.optimise import Climber, Fit, coarse_streams
from rugbylab.hmm.starts import Found, by_speed
from rugbylab.hmm.storage import Record
from rugbylab.hmm.tracks import LABELS, USUAL_STREAMS, Tracks, recording_numbers

MOST_STATES = 20
MOST_PARAMETERS = 2_000
NEARLY_EMPTY_SHARE, NEARLY_EMPTY_ROWS = 0.005, 10


class Training:
    """A checked table, ready to be fitted."""

    def __init__(
        self,
        movement: pd.DataFrame,
        n_states: int,
        streams: Mapping[str, str] | None,
        covariates: Sequence[str],
        columns: Columns,
    ) -> None:
        require_count(n_states, "n_states")
        require_at_most(n_states, MOST_STATES, "states", "Use fewer.")
        if streams is not None and not (isinstance(streams, Mapping) and streams):
            raise ValueError(f"streams must be a dict, such as {USUAL_STREAMS}.")
        chosen = dict(streams or USUAL_STREAMS)
        names = as_list(covariates or [])
        if both := [name for name in names if name in chosen]:
            raise ValueError(
                f"{listing(both)} is both a stream and a covariate, so it would "
                "predict itself. Choose one."
            )
        tracks = Tracks(movement, [*chosen, *names], columns)
        self.interval, self.n_tracks = tracks.interval, int(tracks.track[-1]) + 1
        self.notes = []
        if (
            streams is None
            and not tracks.table.get("load", pd.Series()).fillna(0).any()
        ):
            del chosen["load"]
            self.notes.append("No load was recorded, so it is not a stream.")
        families = tracks.streams_to_fit(chosen)
        values = {name: tracks.stream(name, chosen[name]) for name in chosen}

        table, filled = tracks.covariates(names, {})
        self.covariates = [describe(table[name]) for name in table]
        n_terms = sum(len(covariate.terms) for covariate in self.covariates)
        require_at_most(n_terms, MOST_TERMS, "terms", "Use fewer covariates or levels.")
        per_state = sum(len(family.parameters) for family in families.values())
        size = n_states * (per_state + (n_states - 1) * (n_terms + 1) + 1) - 1
        require_at_most(
            size, MOST_PARAMETERS, "parameters", "Use fewer states or terms."
        )
        if len(table) <= size:
            raise ValueError(
                f"{len(table)} rows can't support {size} parameters. Use more data, or "
                "fewer states."
            )
        design = design_matrix(self.covariates, table)
        require_separable(design, self.covariates)
        self.rows = Rows(values, families, design, tracks.starts)
        self.groups = _groups(tracks)
        self.lone_levels = _lone_levels(self.covariates, table, self.groups)
        self.notes += [
            f"{count:,} empty cells of {name!r} took their track's last value."
            for name, count in filled.items()
        ]
        self.notes += [
            f"{name!r} is rounded to {unit:.3g}, so it says little about the states, "
            "and none was allowed to be narrower than that rounding."
            for name, (_, unit) in coarse_streams(self.rows).items()
        ]

    def without_covariates(self) -> Self:
        plain = copy(self)
        plain.rows, plain.covariates = self.rows.without_covariates(), []
        plain.lone_levels = []
        return plain

    def climb(self, start: Parameters, max_iter: int) -> Fit:
        """Climb on all the rows, and number the states by speed."""
        fit = Climber(self.rows).climb(start, max_iter)
        ordered = by_speed(fit.parameters)
        return fit._replace(
            parameters=ordered, counts=expected_counts(ordered, self.rows)
        )


def _groups(tracks: Tracks) -> dict[str, np.ndarray]:
    """Number the players and sessions. An unlabelled recording is its own group."""
    table = tracks.table.reindex(columns=LABELS)
    groups: dict[str, np.ndarray] = {}
    for label in LABELS:
        # Many exports name no player, but each file is still one player's.
        has_files = label == "player" and "recording" in tracks.table
        if has_files or table[label].notna().any():
            numbers = pd.factorize(table[label])[0]
            unlabelled = -1 - recording_numbers(tracks.table)
            numbers = pd.factorize(np.where(numbers < 0, unlabelled, numbers))[0]
            if not any(np.array_equal(numbers, other) for other in groups.values()):
                groups[label] = numbers
    return groups


def _lone_levels(
    covariates: Sequence[Covariate], table: pd.DataFrame, groups: dict[str, np.ndarray]
) -> list[str]:
    """Find levels, such as a position, that are only a name for one player."""
    problems = []
    for name in (each.name for each in covariates if each.levels):
        if name in LABELS:
            continue
        for unit, numbers in groups.items():
            seen = pd.DataFrame({"level": table[name].to_numpy(), "unit": numbers})
            seen = seen.drop_duplicates()
            alone = seen["level"].drop_duplicates(keep=False)
            if seen["unit"].is_unique and len(alone):
                problems.append(
                    f"In {name!r}, {listing(alone)} rests on one {unit}. Its effect "
                    f"and intervals describe that {unit}, and no others of the kind."
                )
    return problems


def adapt(
    start: Parameters, covariates: Sequence[Covariate], training: Training
) -> Parameters:
    """Carry another model's parameters over. A new covariate starts with no effect."""
    families, streams = training.rows.families, {}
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
    for term, (centre, scale) in _standardising(training.covariates).items():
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


def record_of(fit: Fit, training: Training, found: Found | None) -> Record:
    """Write down how a fit went, with a sentence for each problem."""
    n_rows, notes = len(training.rows), list(training.notes)
    problems = list(training.lone_levels)
    visits = fit.counts.moves[0].sum(axis=0)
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
    for state in np.flatnonzero(Climber(training.rows).collapsed(fit.parameters)):
        problems.append(
            f"State {state} has collapsed onto a single value, which inflates the "
            "likelihood. Look for repeated or rounded values, or use fewer states."
        )
    if found and found.is_surplus:
        problems.append(
            f"The data doesn't support {len(visits)} states: BIC prefers fewer. State "
            f"{visits.argmin()} is the emptiest, with {visits.min() / n_rows:.1%} of "
            "the rows."
        )
    if found and 0 < (count := found.starts["collapsed"].sum()) < len(found.starts):
        notes.append(
            f"Starts set aside because a state collapsed onto one value: {count}."
        )
    return Record(
        fit.counts.log_likelihood,
        fit.converged,
        fit.n_iter,
        n_rows,
        training.n_tracks,
        training.interval,
        (visits / n_rows).tolist(),
        problems,
        notes,
        found.starts.reset_index().to_numpy().tolist() if found else [],
    )
