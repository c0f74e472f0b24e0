"""Leave one variable out (LOVO): how much inertia goes with each predictor?"""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab.plsca.steps import inertia

Families = Mapping[Hashable, Sequence[Hashable]]


def leave_one_out(R: pd.DataFrame, families: Families | None = None) -> pd.DataFrame:
    """Return the ``inertia`` without each column of R, and its ``decrease``.

    Parameters
    ----------
    R : DataFrame
        The cross-product matrix, with a column for each predictor.
    families : dict of lists, optional
        Leave out each of these named sets of columns, in place of each column.

    Examples
    --------
    >>> leave_one_out(pd.DataFrame({"sprint": [4.0], "jog": [3.0]}))
            inertia  decrease
    sprint      3.0       2.0
    jog         4.0       1.0
    """
    R = pd.DataFrame(R)
    families = families or each_alone(R.columns)
    without = inertia_without(R.to_numpy(dtype=float), positions(families, R.columns))
    # Removing a column can't add inertia, so anything below 0 is rounding error.
    decrease = np.maximum(inertia(R) - without, 0)
    return pd.DataFrame({"inertia": without, "decrease": decrease}, list(families))


def inertia_without(R: np.ndarray, omissions: Sequence[Sequence[int]]) -> np.ndarray:
    """Return the inertia of R, or of a stack of Rs, without each set of columns.

    The singular values of R are the square roots of the eigenvalues of R Rᵀ, and
    removing columns C from R subtracts C Cᵀ from that small matrix. So a single
    product serves every omission, however many predictors there are. With more
    outcomes than predictors, Rᵀ R is smaller, and loses C's rows and columns.

    Examples
    --------
    >>> inertia_without(np.array([[1.0, 3.0, 4.0]]), [[0], [1, 2]]).tolist()
    [5.0, 1.0]
    """
    if R.shape[-2] < R.shape[-1]:
        whole = R @ R.mT
        remaining = np.stack([whole - R[..., c] @ R[..., c].mT for c in omissions])
    else:
        whole = R.mT @ R
        remaining = np.stack([whole] * len(omissions))
        for rest, c in zip(remaining, omissions, strict=True):
            rest[..., c, :] = rest[..., :, c] = 0
    eigenvalues = np.moveaxis(np.linalg.eigvalsh(remaining), 0, -2)
    # A square root would magnify the rounding error in an eigenvalue that is really 0.
    rounding_error = 1e-14 * np.linalg.trace(whole)[..., None, None]
    return np.sqrt(np.where(eigenvalues > rounding_error, eigenvalues, 0)).sum(axis=-1)


def each_alone(columns: pd.Index) -> Families:
    """Make each column a family of one."""
    return {column: [column] for column in columns}


def positions(families: Families, columns: pd.Index) -> list[list[int]]:
    """Find where each family's members are among the columns."""
    place = {column: position for position, column in enumerate(columns)}
    for family, members in families.items():
        if isinstance(members, str):
            raise ValueError(f"Give family {family!r} as a list: [{members!r}].")
        unknown = [member for member in members if member not in place]
        if unknown:
            raise ValueError(
                f"Family {family!r} names {listing(unknown)}, which X does not have. "
                f"Choose from {listing(columns, most=20)}."
            )
    return [sorted({place[m] for m in members}) for members in families.values()]
