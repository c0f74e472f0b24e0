"""Standard errors and 95% intervals, by the delta method.

The inverse Hessian is right if every player moves by one and the same model. Real
players differ, and so do sessions, and then a million rows from six players are
nearer to six observations than to a million. So the errors are also worked out from
how far the estimates would move without each player, and without each session, and
the widest interval is the one reported.
"""

from collections.abc import Callable, Mapping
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


class Spread(NamedTuple):
    """The covariance of the working parameters, from ``count`` independent units."""

    covariance: np.ndarray
    count: int | None  # None for rows, of which there are as good as infinitely many


def covariances(
    parameters: Parameters,
    rows: Rows,
    groups: Mapping[str, np.ndarray],
    n_jobs: int | None = None,
) -> dict[str, Spread]:
    """Return the covariance by "rows", and by each set of group numbers."""
    counts, vector = expected_counts(parameters, rows), parameters.vector()
    unit, here = rough_errors(parameters, counts), gradient(parameters, counts)

    def slope(nudge: np.ndarray, rows: Rows = rows) -> np.ndarray:
        moved = parameters.at(vector + nudge)
        return gradient(moved, expected_counts(moved, rows))

    # The Hessian is how the exact gradient changes as each parameter is nudged.
    nudged = parallel_map(slope, list(np.diag(1e-4 * unit)), n_jobs, "Standard errors")
    curvature = (here - np.array(nudged)) * unit / 1e-4
    sizes, directions = np.linalg.eigh((curvature + curvature.T) / 2)
    # A flat direction, such as a move that never happens, gets a huge variance.
    root = unit[:, None] * directions / np.sqrt(np.maximum(np.abs(sizes), 1e-6))
    inverse = root @ root.T

    spreads = {"rows": Spread(inverse, None)}
    for name, labels in groups.items():
        members = list(pd.Series(labels).groupby(labels).indices.values())
        if len(members) < FEWEST_GROUPS:
            continue
        # One Newton step towards the fit without each group: a quick jackknife.
        pulls = np.array([slope(0 * vector, rows.take(each)) for each in members])
        shares = np.array([len(each) / len(rows) for each in members])
        shifts = (pulls - shares[:, None] * here) @ inverse / (1 - shares[:, None])
        covariance = shifts.T @ shifts * (len(members) - 1) / len(members)
        spreads[name] = Spread(covariance, len(members))
    return spreads


def delta_method(
    quantity: Callable[[Parameters], np.ndarray],
    parameters: Parameters,
    spreads: Mapping[str, Spread],
) -> pd.DataFrame:
    """Return any function of the parameters, with the widest of its 95% intervals."""
    vector, estimate = parameters.vector(), quantity(parameters).ravel()
    steps = 1e-4 * np.sqrt(np.diag(spreads["rows"].covariance)).clip(max=1)
    changes = [
        quantity(parameters.at(vector + nudge))
        - quantity(parameters.at(vector - nudge))
        for nudge in np.diag(steps)
    ]
    slopes = np.reshape(changes, (len(vector), -1)) / (2 * steps[:, None])
    variances = [
        ((each.covariance @ slopes) * slopes).sum(0) for each in spreads.values()
    ]
    errors = np.sqrt(np.maximum(variances, 0))
    t = np.array(
        [stdtrit((each.count or np.inf) - 1, 0.975) for each in spreads.values()]
    )
    widest = (t[:, None] * errors).argmax(axis=0)
    se = errors[widest, np.arange(len(estimate))]
    return pd.DataFrame(
        {
            "estimate": estimate,
            "se": se,
            "lower": estimate - t[widest] * se,
            "upper": estimate + t[widest] * se,
            "by": np.array(list(spreads))[widest],
        }
    )
