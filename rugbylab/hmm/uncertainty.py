"""Standard errors and 95% intervals, by the delta method.

The inverse Hessian is right if every player moves by one and the same model. Real
players differ, and so do sessions, and then a million rows from six players are
nearer to six observations than to a million. So the intervals are widened by how
far the estimates would move without each player, and without each session.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from rugbylab.hmm.likelihood import (
    Parameters,
    Rows,
    expected_counts,
    gradient,
    rough_errors,
)
from rugbylab.parallel import parallel_map

FEWEST_GROUPS = 3
NUDGE = 1e-4  # of a standard error


class Spread(NamedTuple):
    """The covariance of the working parameters, from so many independent units."""

    covariance: np.ndarray
    n_units: int | None  # None for rows, of which there are as good as endlessly many


def covariances(
    parameters: Parameters,
    rows: Rows,
    groups: Mapping[str, np.ndarray],
    n_jobs: int | None = None,
) -> dict[str, Spread]:
    """Return the covariance by "rows", and by each set of group numbers."""
    unit = rough_errors(parameters, expected_counts(parameters, rows))
    slope, curvature = _slope_and_curvature(parameters, unit, rows, n_jobs)
    sizes, directions = np.linalg.eigh(curvature)
    # A flat direction, such as a move that never happens, gets a huge variance.
    root = directions / np.sqrt(np.maximum(np.abs(sizes), 1e-6))
    spreads = {"rows": Spread(np.outer(unit, unit) * (root @ root.T), None)}

    for name, labels in groups.items():
        members = pd.Series(labels).groupby(labels).indices.values()
        if (count := len(members)) >= FEWEST_GROUPS:
            work = partial(_shift_without, parameters, unit, slope, root)
            parts = [rows.take(each) for each in members]
            shifts = np.array(parallel_map(work, parts, n_jobs, f"Errors by {name}"))
            spreads[name] = Spread(shifts.T @ shifts * (count - 1) / count, count)
    return spreads


def _slope_and_curvature(
    parameters: Parameters, unit: np.ndarray, rows: Rows, n_jobs: int | None = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Minus the Hessian is how the exact gradient falls as each parameter is nudged."""
    nudges = NUDGE * np.vstack([0 * unit, np.diag(unit)])
    points = [parameters.at(parameters.vector() + nudge) for nudge in nudges]
    slopes = unit * parallel_map(partial(_slope, rows), points, n_jobs, "Errors")
    curvature = (slopes[0] - slopes[1:]) / NUDGE
    return slopes[0], (curvature + curvature.T) / 2


def _slope(rows: Rows, parameters: Parameters) -> np.ndarray:
    return gradient(parameters, expected_counts(parameters, rows))


def _shift_without(
    parameters: Parameters,
    unit: np.ndarray,
    slope: np.ndarray,
    root: np.ndarray,
    group: Rows,
) -> np.ndarray:
    """Take one Newton step towards the fit without a group: a quick jackknife."""
    group = replace(group)  # a copy, whose blocks are freed on return
    own_slope, own_curvature = _slope_and_curvature(parameters, unit, group)
    # In each of these directions, the group holds this share of the information.
    shares, turn = np.linalg.eigh(root.T @ own_curvature @ root)
    directions = root @ turn
    left = np.maximum(1 - shares, 0.05)  # a group may be the only one of its kind
    return unit * (directions @ ((slope - own_slope) @ directions / left))


def delta_method(
    quantity: Callable[[Parameters], np.ndarray],
    parameters: Parameters,
    spreads: Mapping[str, Spread],
    level: float = 0.95,
) -> pd.DataFrame:
    """Return any function of the parameters, with its standard error and interval."""
    vector, estimate = parameters.vector(), quantity(parameters).ravel()
    steps = NUDGE * np.sqrt(np.diag(spreads["rows"].covariance)).clip(max=1)
    changes = [
        quantity(parameters.at(vector + step)) - quantity(parameters.at(vector - step))
        for step in np.diag(steps)
    ]
    slopes = np.reshape(changes, (len(vector), -1)) / (2 * steps[:, None])
    variances = np.array(
        [(each.covariance @ slopes * slopes).sum(axis=0) for each in spreads.values()]
    )
    freedom = np.array([[(each.n_units or np.inf) - 1] for each in spreads.values()])
    t = stdtrit(freedom, (1 + level) / 2)
    reach = _combined(t**2 * variances)
    return pd.DataFrame(
        {
            "estimate": estimate,
            "se": _combined(variances),
            "lower": estimate - reach,
            "upper": estimate + reach,
            "by": np.array(list(spreads))[(t**2 * variances).argmax(axis=0)],
        }
    )


def _combined(squares: np.ndarray) -> np.ndarray:
    """To the rows' own square, add whatever each grouping has beyond it."""
    beyond = np.maximum(squares[1:] - squares[0], 0).sum(axis=0)
    return np.sqrt(np.maximum(squares[0] + beyond, 0))
