"""The covariance of the estimates, and the intervals that follow from it.

The inverse Hessian is right only if every player moves by one and the same model. The
jackknife asks how far the estimates would move without each player, or each session.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from rugbylab.hmm._fitting.optimiser import Optimiser
from rugbylab.hmm._intervals.hessian import gradient_and_hessian
from rugbylab.hmm._intervals.jackknife import (
    fixed_notes,
    is_sampled,
    method_of,
    two_way,
)
from rugbylab.hmm.likelihood import complete_data_errors, expected_counts
from rugbylab.hmm.parameters import Parameters
from rugbylab.hmm.rows import Rows
from rugbylab.hmm.threads import in_threads
from rugbylab.hmm.tracks import LABELS

STEP_SIZE = 1e-4  # for central differences, as a share of a standard error
NEARLY_ALL = 0.95  # of the information, past which a Newton step divides by about 0


class Covariance(NamedTuple):
    """The covariance of the working parameters, from so many independent units."""

    matrix: np.ndarray
    n_units: int | None  # None for rows, of which there are as good as endlessly many


def estimate_covariances(
    parameters: Parameters, rows: Rows, groups: Mapping[str, np.ndarray]
) -> dict[str, Covariance]:
    """Return the covariance by "rows", by each grouping, and by their "recording".

    A parameter that stopped at one of the fit's bounds is held there, with no variance.
    """
    enough = {name: numbers for name, numbers in groups.items() if numbers.any()}
    is_first = np.zeros(len(rows), dtype=bool)  # of a run of one player in one session
    is_first[0] = True
    for numbers in enough.values():
        is_first[1:] |= numbers[1:] != numbers[:-1]
    firsts = np.flatnonzero(is_first)
    ends = np.append(firsts[1:], len(rows))
    labels = pd.DataFrame({"rows": 0 * firsts} | {n: enough[n][firsts] for n in enough})

    def derivatives(runs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        own = rows.take(np.concatenate(list(map(np.arange, firsts[runs], ends[runs]))))
        return gradient_and_hessian(parameters, replace(own, n_jobs=1))

    # Gradients and Hessians add up, so each player in each session is worked out once.
    cells = list(labels.groupby(list(labels), sort=False).indices.values())
    parts = in_threads(derivatives, cells, rows.n_jobs, "Errors")
    rows = replace(rows, keeps_statistics=False)
    scores, hessians = map(np.array, zip(*parts, strict=True))
    score, hessian = scores.sum(axis=0), hessians.sum(axis=0)
    if not rows.starts[firsts].all():  # the cells have cut some chains
        score, hessian = gradient_and_hessian(parameters, rows)

    is_free = ~np.isclose(parameters.vector(), Optimiser(rows).bounds(parameters)).any(
        0
    )
    scale = np.diag(complete_data_errors(parameters, expected_counts(parameters, rows)))
    scale = scale[:, is_free]
    eigenvalues, directions = np.linalg.eigh(scale.T @ hessian @ scale)
    # A flat direction, such as a move that never happens, gets a huge variance.
    root = scale @ directions / np.sqrt(np.maximum(np.abs(eigenvalues), 1e-6))
    covariances = {"rows": Covariance(root @ root.T, None)}

    owners = labels.iloc[[cell[0] for cell in cells], 1:]
    if len(enough) > 1:
        owners = owners.assign(recording=range(len(cells)))
    for name in owners:
        members = owners.groupby(name).indices.values()
        others = [score - scores[own].sum(axis=0) for own in members]
        own_hessians = [hessians[own].sum(axis=0) for own in members]
        covariances[name] = _jackknife(root, others, own_hessians)
    return covariances


def _jackknife(
    root: np.ndarray, others_scores: list[np.ndarray], own_hessians: list[np.ndarray]
) -> Covariance:
    """Return (G − 1) / G × Σ shift shiftᵀ, with one Newton step for each of G refits.

    What one group alone tells us, such as the effect of a position that only he plays,
    can't be refitted without him. It keeps the Hessian's variance.
    """
    shifts, kept = [], []
    for score, hessian in zip(others_scores, own_hessians, strict=True):
        # In each of these directions, the group holds this share of the information.
        shares, rotation = np.linalg.eigh(-root.T @ hessian @ root)
        directions, is_lone = root @ rotation, shares > NEARLY_ALL
        left = np.where(is_lone, np.inf, 1 - shares)
        shifts.append(directions @ (score @ directions / left))
        kept.append(directions[:, is_lone].T)
    rows = np.vstack([np.sqrt(1 - 1 / len(shifts)) * np.array(shifts), *kept])
    return Covariance(rows.T @ rows, len(shifts))


def delta_method(
    quantity: Callable[[Parameters], np.ndarray],
    parameters: Parameters,
    covariances: Mapping[str, Covariance],
    level: float = 0.95,
) -> pd.DataFrame:
    """Return any function of the parameters, with its standard error and interval."""
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, not {level!r}.")
    vector, estimate = parameters.vector(), quantity(parameters).ravel()
    steps = STEP_SIZE * np.sqrt(np.diag(covariances["rows"].matrix)).clip(1e-6, 1)
    changes = [
        quantity(parameters.at(vector + step)) - quantity(parameters.at(vector - step))
        for step in np.diag(steps)
    ]
    slopes = np.reshape(changes, (len(vector), -1)) / (2 * steps[:, None])
    variances = {
        name: (each.matrix @ slopes * slopes).sum(axis=0).clip(0)
        for name, each in covariances.items()
    }
    variance, df, by = _clustered(variances, covariances)
    se = np.sqrt(variance)
    margin = stdtrit(df, (1 + level) / 2) * se
    table = pd.DataFrame({"estimate": estimate, "se": se})
    table = table.assign(lower=estimate - margin, upper=estimate + margin, by=by, df=df)
    table.attrs = _about(covariances)
    return table


def _about(covariances: Mapping[str, Covariance]) -> dict[str, str | list[str]]:
    """Return a result's ``attrs``: its method, and what it doesn't reach beyond."""
    counts = _counts(covariances)
    if not counts:
        note = "The results are for these tracks alone, and not for other players."
        return {"method": "the inverse Hessian, as in momentuHMM", "notes": [note]}
    sampled = list(compress(counts, is_sampled(list(counts.values()))))
    fixed = {unit: count for unit, count in counts.items() if unit not in sampled}
    return {"method": method_of(sampled), "notes": fixed_notes(fixed)}


def _counts(covariances: Mapping[str, Covariance]) -> dict[str, int]:
    return {n: covariances[n].n_units or 0 for n in LABELS if n in covariances}


def _clustered(
    variances: Mapping[str, np.ndarray], covariances: Mapping[str, Covariance]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the variances to use, their degrees of freedom, and their main source."""
    if not (units := list(_counts(covariances))):
        size = len(variances["rows"])
        return variances["rows"], np.full(size, np.inf), np.full(size, "rows")
    names = [*units, "recording" if len(units) > 1 else units[0]]
    stack = np.array([variances[name] for name in names])
    counts = np.array([[covariances[name].n_units] for name in names])
    main = (stack[:-1] * is_sampled(counts[:-1])).argmax(axis=0)
    return *two_way(stack, counts), np.array(units)[main]
