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
from rugbylab.hmm._fitting.optimiser import Optimiser
from rugbylab.hmm._intervals.hessian import gradient_and_hessian
from rugbylab.hmm.likelihood import complete_data_errors, expected_counts
from rugbylab.hmm.parameters import Parameters
from rugbylab.hmm.rows import Rows

STEP_SIZE = 1e-4  # for central differences, as a share of a standard error


class Covariance(NamedTuple):
    """The covariance of the working parameters, from so many independent units.

    Units of unequal size count as (Σ size)² / Σ size² equal ones.
    """

    matrix: np.ndarray
    n_units: float | None  # None for rows, of which there are as good as endlessly many


def estimate_covariances(
    parameters: Parameters,
    rows: Rows,
    groups: Mapping[str, np.ndarray],
    n_jobs: int | None = None,
) -> dict[str, Covariance]:
    """Return the covariance by "rows", and by each set of group numbers.

    A parameter that stopped at one of the fit's bounds is held there, with no variance.
    """
    enough = {name: numbers for name, numbers in groups.items() if numbers.any()}
    labels = pd.DataFrame({"rows": np.zeros(len(rows), int), **enough})
    # Gradients and Hessians add up, so each player in each session is worked out once.
    cells = list(labels.groupby(list(labels), sort=False).indices.values())
    work = partial(_derivatives, parameters)
    parts = parallel_map(work, [rows.take(cell) for cell in cells], n_jobs, "Errors")
    scores, hessians = map(np.array, zip(*parts, strict=True))
    score, hessian = scores.sum(axis=0), hessians.sum(axis=0)
    if labels.diff()[~rows.starts].any(axis=None):  # the cells have cut some chains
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

    owners = labels.iloc[[cell[0] for cell in cells]]
    for name in labels.columns[1:]:
        shifts = np.array(
            [
                _shift_without(root, score - scores[own].sum(0), hessians[own].sum(0))
                for own in owners.groupby(name).indices.values()
            ]
        )
        covariance = shifts.T @ shifts * (1 - 1 / len(shifts))
        weights = np.bincount(labels[name]) / len(rows)
        covariances[name] = Covariance(covariance, float(1 / (weights @ weights)))
    return covariances


def _derivatives(parameters: Parameters, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    return gradient_and_hessian(parameters, replace(rows))  # a copy frees its blocks


def _shift_without(
    root: np.ndarray, others_score: np.ndarray, own_hessian: np.ndarray
) -> np.ndarray:
    """Take one Newton step towards the fit without a group: the one-step jackknife."""
    # In each of these directions, the group holds this share of the information.
    shares, rotation = np.linalg.eigh(-root.T @ own_hessian @ root)
    directions = root @ rotation
    left = np.maximum(1 - shares, 0.05)  # a group may be the only one of its kind
    return directions @ (others_score @ directions / left)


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
    variances = np.array(
        [(each.matrix @ slopes * slopes).sum(axis=0) for each in covariances.values()]
    )
    t = t_value(
        np.array([[each.n_units or np.inf] for each in covariances.values()]), level
    )
    margin = _combined(t**2 * variances)
    return pd.DataFrame(
        {
            "estimate": estimate,
            "se": _combined(variances),
            "lower": estimate - margin,
            "upper": estimate + margin,
            "by": np.array(list(covariances))[(t**2 * variances).argmax(axis=0)],
        }
    )


def log_odds_limits(
    share: np.ndarray, margin: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Turn share ± margin into limits between 0 and 1, even about the log odds."""
    with np.errstate(divide="ignore", invalid="ignore"):  # 0 and 1 have none
        centre, margin = logit(share), margin / (share * (1 - share))
        return expit(centre - margin), expit(centre + margin)


def _combined(squares: np.ndarray) -> np.ndarray:
    """To the rows' own square, add whatever each grouping has beyond it."""
    beyond = np.maximum(squares[1:] - squares[0], 0).sum(axis=0)
    return np.sqrt(np.maximum(squares[0] + beyond, 0))
