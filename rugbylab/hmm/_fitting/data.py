"""Check a movement table against a model's settings, before any fitting starts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    as_list,
    listing,
    require_at_most,
    require_count,
    varies,
)
from rugbylab._core.columns import Columns
from rugbylab.hmm._fitting.optimiser import coarse_streams
from rugbylab.hmm._intervals.jackknife import is_sampled
from rugbylab.hmm.covariates import (
    MOST_TERMS,
    Covariate,
    describe,
    design_matrix,
    require_separable,
)
from rugbylab.hmm.distributions import Distribution, family_of
from rugbylab.hmm.rows import Rows
from rugbylab.hmm.tracks import LABELS, Tracks, unit_labels

MOST_STATES = 20
MOST_PARAMETERS = 2_000
USUAL_STREAMS = {"step": "gamma", "angle": "vonmises", "load": "gamma"}


class FitData(NamedTuple):
    """A checked table, ready to be fitted."""

    rows: Rows
    covariates: list[Covariate]
    groups: dict[str, np.ndarray]  # each row's player and session, as numbers
    n_tracks: int
    interval: float | None
    notes: list[str]
    lone_levels: list[str]  # a sentence for each level that only one group has


def prepare(
    movement: pd.DataFrame,
    n_states: int,
    streams: Mapping[str, str] | None,
    covariates: Sequence[str],
    columns: Columns,
) -> FitData:
    """Read the streams and the covariates. Refuse what can't be fitted."""
    require_count(n_states, "n_states")
    require_at_most(n_states, MOST_STATES, "states", "Use fewer.")
    if streams is not None and not (isinstance(streams, Mapping) and streams):
        raise ValueError(f"streams must be a dict, such as {USUAL_STREAMS}.")
    chosen = dict(streams or USUAL_STREAMS)
    names = cast(list[str], as_list(covariates or []))
    if both := [name for name in names if name in chosen]:
        raise ValueError(
            f"{listing(both)} is both a stream and a covariate, so it would "
            "predict itself. Choose one."
        )
    tracks = Tracks(movement, [*chosen, *names], columns)
    notes = tracks.notes
    if streams is None and not tracks.table.get("load", pd.Series()).fillna(0).any():
        del chosen["load"]
        notes.append("No load was recorded, so it is not a stream.")

    groups = _groups(tracks.table)
    values = {name: tracks.stream(name, chosen[name]) for name in chosen}
    families = {n: _family(n, chosen[n], values[n], tracks) for n in chosen}
    table = tracks.covariates(names, {})
    described = [describe(table[name]) for name in table]
    _require_enough_rows(len(table), n_states, families, described)
    design = design_matrix(described, table)
    require_separable(design, described)

    rows = Rows(values, families, design, tracks.starts)
    notes += [
        f"{name!r} is rounded to {unit:.3g}, so it says little about the states, "
        "and none was allowed to be narrower than that rounding."
        for name, (_, unit) in coarse_streams(rows).items()
    ]
    n_tracks, lone = int(tracks.track[-1]) + 1, _lone_levels(described, table, groups)
    return FitData(rows, described, groups, n_tracks, tracks.interval, notes, lone)


def with_fixed_sessions(data: FitData) -> FitData:
    """Give each session its own logits, where there are too few to sample.

    A covariate then gets no credit for how the sessions differ. If the covariates
    already tell the sessions apart, the data is returned as it is.
    """
    counts = [data.groups.get(name, np.zeros(1)).max() + 1 for name in LABELS]
    if counts[1] == 1 or is_sampled(counts)[1]:
        return data
    sessions = pd.Series(data.groups["session"], dtype="category", name="(session)")
    covariates = [*data.covariates, describe(sessions)]
    dummies = design_matrix(covariates[-1:], sessions.to_frame())[:, 1:]
    design = np.c_[data.rows.design, dummies]
    try:
        require_separable(design, covariates)
    except ValueError:
        return data
    return data._replace(rows=replace(data.rows, design=design), covariates=covariates)


def _family(
    name: str, kind: str, values: np.ndarray, tracks: Tracks
) -> type[Distribution]:
    """Choose a stream's distribution. Refuse a stream with nothing to fit."""
    family = family_of(kind, has_zeros=bool((values == 0).any()))
    usable = values[values > 0 if kind == "gamma" else ~np.isnan(values)]
    if name == "step" and not len(usable):
        raise ValueError(
            "Every 'step' is 0 or missing: the unit never moved in "
            f"{listing(tracks.table['track'].unique())}. Fit other tracks."
        )
    if not varies(usable):
        raise ValueError(
            f"The stream {name!r} is empty or never varies. Leave it out, using "
            "streams=."
        )
    return family


def _require_enough_rows(
    n_rows: int,
    n_states: int,
    families: Mapping[str, type[Distribution]],
    covariates: Sequence[Covariate],
) -> None:
    n_terms = sum(len(covariate.terms) for covariate in covariates)
    require_at_most(n_terms, MOST_TERMS, "terms", "Use fewer covariates or levels.")
    per_state = sum(len(family.parameters) for family in families.values())
    size = n_states * (per_state + (n_states - 1) * (n_terms + 1) + 1) - 1
    require_at_most(size, MOST_PARAMETERS, "parameters", "Use fewer states or terms.")
    if n_rows <= size:
        raise ValueError(
            f"{n_rows} rows can't support {size} parameters. Use more data, or "
            "fewer states."
        )


def _groups(table: pd.DataFrame) -> dict[str, np.ndarray]:
    """Number the players and the sessions, if the table says anything about them."""
    groups: dict[str, np.ndarray] = {}
    for name in LABELS:
        # Many exports name no player, but each file is still one player's.
        has_files = name == "player" and "recording" in table
        if has_files or (name in table and table[name].notna().any()):
            numbers = pd.factorize(unit_labels(table, name), sort=True)[0]
            is_few = numbers.max() < 30_000  # and then they need less memory
            others = (pd.factorize(other)[0] for other in groups.values())
            if not any(np.array_equal(pd.factorize(numbers)[0], o) for o in others):
                groups[name] = numbers.astype(np.int16 if is_few else np.int64)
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
