"""Leave one variable out (LOVO): how much inertia goes with each predictor?"""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab.plsca.steps import inertia, inertia_without

Families = Mapping[Hashable, Sequence[Hashable]]

AT_ONCE = 16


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


def inertia_without_each(
    R: np.ndarray, omissions: Sequence[Sequence[int]]
) -> np.ndarray:
    """Return `inertia_without`, in a time that suits hundreds of predictors too.

    Omissions are taken a few at a time. The columns that those leave alone are swapped
    for a small square, from their QR decomposition, which changes no singular value.
    """
    if R.shape[-1] <= 2 * AT_ONCE:
        return inertia_without(R, omissions)
    found = []
    for start in range(0, len(omissions), AT_ONCE):
        some = omissions[start : start + AT_ONCE]
        touched = sorted({column for columns in some for column in columns})
        others = np.delete(R, touched, axis=-1)
        square = np.asarray(np.linalg.qr(others.mT, mode="r")).mT
        narrow = np.concatenate([R[..., touched], square], axis=-1)
        found.append(
            inertia_without(
                narrow, [np.searchsorted(touched, c).tolist() for c in some]
            )
        )
    return np.concatenate(found, axis=-1)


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
