"""From two blocks of columns to their inertia, one equation at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab._core.checks import (
    numeric_table,
    require_complete,
    require_same_rows,
    varying_columns,
)


class Decomposition(NamedTuple):
    """The three parts of R = U S Vᵀ, with dimensions numbered from 1."""

    y_saliences: pd.DataFrame
    """U: each outcome's weight in each dimension."""
    singular_values: pd.Series
    """The diagonal of S: how much the blocks share in each dimension."""
    x_saliences: pd.DataFrame
    """V: each predictor's weight in each dimension."""


def standardise(block: pd.DataFrame | ArrayLike) -> pd.DataFrame:
    """Turn each column into z-scores: z = (x − mean) / SD, with the sample SD.

    A constant or empty column has no z-scores. It is left out, with a warning.

    ``block`` is a table of predictors or of outcomes, with a row for each player.

    Examples
    --------
    >>> standardise(pd.DataFrame({"sprint": [300, 500, 700]}))["sprint"].tolist()
    [-1.0, 0.0, 1.0]
    """
    table = varying_columns(numeric_table(block), "X", notes=[])
    require_complete(table)
    x = table.to_numpy()
    z = (x - x.mean(axis=0)) / x.std(axis=0, ddof=1)
    return pd.DataFrame(z, table.index, table.columns)


def cross_product(Zx: pd.DataFrame, Zy: pd.DataFrame) -> pd.DataFrame:
    """Return R = Zyᵀ Zx: a row for each outcome and a column for each predictor.

    As in the paper, R is not divided by n − 1, so each entry is n − 1 times a
    Pearson correlation.

    ``Zx`` and ``Zy`` are the predictors and the outcomes, from `standardise`.

    Examples
    --------
    >>> Zx = pd.DataFrame({"sprint": [-1, 0, 1], "jog": [0, 1, -1]})
    >>> cross_product(Zx, pd.DataFrame({"fitness": [-1, 0, 1]}))
             sprint  jog
    fitness       2   -1
    """
    require_same_rows(Zx=Zx, Zy=Zy)
    return Zy.T @ Zx


def decompose(R: pd.DataFrame | ArrayLike) -> Decomposition:
    """Split R by singular value decomposition (SVD): R = U S Vᵀ.

    Examples
    --------
    >>> parts = decompose([[3.0, 4.0]])
    >>> parts.singular_values.tolist(), parts.x_saliences[1].round(1).tolist()
    ([5.0], [0.6, 0.8])
    """
    R = pd.DataFrame(R)
    U, S, V_transposed = np.linalg.svd(R, full_matrices=False)
    # Flipping a column of both U and V changes nothing, and computers differ in
    # which they return. Settle it: the predictor with the most weight is positive.
    V = V_transposed.T
    sign = np.sign(V[np.abs(V).argmax(axis=0), range(len(S))])
    dimensions = pd.RangeIndex(1, len(S) + 1, name="dimension")
    return Decomposition(
        pd.DataFrame(U * sign, index=R.index, columns=dimensions),
        pd.Series(S, index=dimensions, name="singular_value"),
        pd.DataFrame(V * sign, index=R.columns, columns=dimensions),
    )


def latent_scores(Z: pd.DataFrame, saliences: pd.DataFrame) -> pd.DataFrame:
    """Blend each row's z-scores with the saliences as weights: Zx V, or Zy U.

    ``Z`` is one standardised block, and ``saliences`` its weights from `decompose`.

    Examples
    --------
    >>> Z = pd.DataFrame({"sprint": [1.0], "jog": [0.5]})
    >>> latent_scores(Z, pd.DataFrame({1: {"sprint": 0.6, "jog": 0.8}}))[1].tolist()
    [1.0]
    """
    return Z @ saliences


def inertia(R: pd.DataFrame | ArrayLike) -> np.ndarray:
    """Add up the singular values of R, or of each R in a stack of them.

    Examples
    --------
    >>> float(inertia([[3.0, 0.0], [0.0, -2.0]]))
    5.0
    """
    return np.linalg.svd(np.asarray(R), compute_uv=False).sum(axis=-1)


def inertia_without(R: np.ndarray, omissions: Sequence[Sequence[int]]) -> np.ndarray:
    """Return the inertia of R, or of a stack of Rs, without each set of columns.

    ``omissions`` lists those sets, with each column given by its position.

    Examples
    --------
    >>> inertia_without(np.array([[1.0, 3.0, 4.0]]), [[0], [1, 2]]).tolist()
    [5.0, 1.0]
    """
    remaining = (np.delete(R, list(columns), axis=-1) for columns in omissions)
    return np.stack([inertia(rest) for rest in remaining], axis=-1)
