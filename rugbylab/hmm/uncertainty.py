"""How far the estimates can be trusted: their covariance, and the delta method.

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
from scipy.special import expit, logit

from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import t_value
from rugbylab.hmm.curvature import gradient_and_hessian
from rugbylab.hmm.likelihood import Parameters, Rows, expected_counts, rough_errors
from rugbylab.hmm.optimise import Climber

NUDGE = 1e-4  # of a standard error


class Spread(NamedTuple):
    """The covariance of the working parameters, from so many independent units.

    Units of unequal size count as (Σ size)² / Σ size² equal ones.
    """

    covariance: np.ndarray
    n_units: float | None  # None for rows, of which there are as good as endlessly many


def covariances(
    parameters: Parameters,
    rows: Rows,
    groups: Mapping[str, np.ndarray],
    n_jobs: int | None = None,
) -> dict[str, Spread]:
    """Return the covariance by "rows", and by each set of group numbers.

    A parameter that stopped at one of the fit's limits is held there, with no variance.
    """
    enough = {name: numbers for name, numbers in groups.items() if numbers.any()}
    labels = pd.DataFrame({"rows": np.zeros(len(rows), int), **enough})
    # Slopes and Hessians add up, so each player in each session is worked out once.
    cells = list(labels.groupby(list(labels), sort=False).indices.values())
    work = partial(_derivatives, parameters)
    parts = parallel_map(work, [rows.take(cell) for cell in cells], n_jobs, "Errors")
    slopes, hessians = map(np.array, zip(*parts, strict=True))
    slope, hessian = slopes.sum(axis=0), hessians.sum(axis=0)
    if labels.diff()[~rows.starts].any(axis=None):  # the cells have cut some chains
        slope, hessian = gradient_and_hessian(parameters, rows)

    is_free = ~np.isclose(parameters.vector(), Climber(rows).limits(parameters)).any(0)
    unit = np.diag(rough_errors(parameters, expected_counts(parameters, rows)))
    unit = unit[:, is_free]
    sizes, directions = np.linalg.eigh(unit.T @ hessian @ unit)
    # A flat direction, such as a move that never happens, gets a huge variance.
    root = unit @ directions / np.sqrt(np.maximum(np.abs(sizes), 1e-6))
    spreads = {"rows": Spread(root @ root.T, None)}

    owners = labels.iloc[[cell[0] for cell in cells]]
    for name in labels.columns[1:]:
        shifts = np.array(
            [
                _shift_without(root, slope - slopes[own].sum(0), hessians[own].sum(0))
                for own in owners.groupby(name).indices.values()
            ]
        )
        covariance = shifts.T @ shifts * (1 - 1 / len(shifts))
        weights = np.bincount(labels[name]) / len(rows)
        spreads[name] = Spread(covariance, float(1 / (weights @ weights)))
    return spreads


def _derivatives(parameters: Parameters, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    return gradient_and_hessian(parameters, replace(rows))  # a copy frees its blocks


def _shift_without(
    root: np.ndarray, others_slope: np.ndarray, own_hessian: np.ndarray
) -> np.ndarray:
    """Take one Newton step towards the fit without a group: a quick jackknife."""
    # In each of these directions, the group holds this share of the information.
    shares, turn = np.linalg.eigh(-root.T @ own_hessian @ root)
    directions = root @ turn
    left = np.maximum(1 - shares, 0.05)  # a group may be the only one of its kind
    return directions @ (others_slope @ directions / left)


def delta_method(
    quantity: Callable[[Parameters], np.ndarray],
    parameters: Parameters,
    spreads: Mapping[str, Spread],
    level: float = 0.95,
) -> pd.DataFrame:
    """Return any function of the parameters, with its standard error and interval."""
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, not {level!r}.")
    vector, estimate = parameters.vector(), quantity(parameters).ravel()
    steps = NUDGE * np.sqrt(np.diag(spreads["rows"].covariance)).clip(1e-6, 1)
    changes = [
        quantity(parameters.at(vector + step)) - quantity(parameters.at(vector - step))
        for step in np.diag(steps)
    ]
    slopes = np.reshape(changes, (len(vector), -1)) / (2 * steps[:, None])
    variances = np.array(
        [(each.covariance @ slopes * slopes).sum(axis=0) for each in spreads.values()]
    )
    t = t_value(
        np.array([[each.n_units or np.inf] for each in spreads.values()]), level
    )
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


def log_odds_limits(
    share: np.ndarray, reach: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Turn share ± reach into limits between 0 and 1, even about the log odds."""
    with np.errstate(divide="ignore", invalid="ignore"):  # 0 and 1 have none
        centre, margin = logit(share), reach / (share * (1 - share))
        return expit(centre - margin), expit(centre + margin)


def _combined(squares: np.ndarray) -> np.ndarray:
    """To the rows' own square, add whatever each grouping has beyond it."""
    beyond = np.maximum(squares[1:] - squares[0], 0).sum(axis=0)
    return np.sqrt(np.maximum(squares[0] + beyond, 0))
