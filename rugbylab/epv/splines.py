"""A smooth surface by penalised least squares: Eilers and Marx's (1996) P-splines.

The value at a place is B β, where B holds the heights there of many overlapping bumps.
The weights β make Σ (return − B β)² + βᵀ P β least, and P penalises their roughness.
"""

from itertools import product

import numpy as np
import pandas as pd
from sklearn.preprocessing import SplineTransformer

from rugbylab.epv.tables import LENGTH
from rugbylab.epv.zones import BACK

# Value climbs ever more steeply towards the try line, so the knots close up there.
X_KNOTS = np.array([BACK, 10, 30, 50, 65, 76, 84, 90, 95, LENGTH], dtype=float)
N_Y_KNOTS = 5
N_ALONG, N_ACROSS = len(X_KNOTS) + 2, N_Y_KNOTS + 2  # cubic splines
# Across the pitch, a stronger penalty would hide a real lead of the middle over a wing.
STRENGTHS = list(product([0.1, 1.0, 10.0, 100.0, 1e4], [0.1, 1.0, 10.0]))
N_FOLDS = 5


def bumps(places: pd.DataFrame, width: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the heights at each place (rows) of the splines along and across."""
    along, across = (
        SplineTransformer(knots=knots[:, None]).fit_transform(
            np.r_[knots[:2], places[name]][:, None]  # it can't be fitted to one place
        )[2:]
        for name, knots in [("x", X_KNOTS), ("y", np.linspace(0, width, N_Y_KNOTS))]
    )
    return along, across


def basis(along: np.ndarray, across: np.ndarray) -> np.ndarray:
    """Return B: at each place, each spline along the pitch times each one across it."""
    return (along[:, :, None] * across[:, None, :]).reshape(len(along), -1)


def penalty(along: float, across: float) -> np.ndarray:
    """Return P, which penalises bends along the pitch and any slope across it.

    So with little to go on, the surface climbs steadily, and is level from side to
    side.
    """
    bends, slopes = np.diff(np.eye(N_ALONG), 2), np.diff(np.eye(N_ACROSS))
    P = along * np.kron(bends @ bends.T, np.eye(N_ACROSS))
    P += across * np.kron(np.eye(N_ALONG), slopes @ slopes.T)
    # A trace of a penalty on the climb too keeps it defined if all plays share one x.
    climbs = np.diff(np.eye(N_ALONG))
    return P + 1e-4 * np.kron(climbs @ climbs.T, np.eye(N_ACROSS))


def sums_by_match(
    plays: pd.DataFrame, match: np.ndarray, width: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return BᵀB and BᵀG for each match. Any set of matches can be fitted from them."""
    (along, across), G = bumps(plays, width), plays["return"].to_numpy()
    BtB, BtG = [], []
    for _, rows in sorted(pd.Series(match).groupby(match).indices.items()):
        B = basis(along[rows], across[rows])
        BtB.append(B.T @ B)
        BtG.append(B.T @ G[rows, None])
    return np.array(BtB), np.array(BtG)


def weights_without(BtB: np.ndarray, BtG: np.ndarray, P: np.ndarray) -> np.ndarray:
    """Return β = (BᵀB + P)⁻¹ BᵀG, with each match or fold left out in turn."""
    return np.linalg.solve(BtB.sum(axis=0) - BtB + P, BtG.sum(axis=0) - BtG)


def best_strengths(BtB: np.ndarray, BtG: np.ndarray) -> tuple[float, float]:
    """Choose the penalty along and across that best predicts matches left out."""
    folds = range(min(N_FOLDS, len(BtB)))
    BtB, BtG = (
        np.array([s[k::N_FOLDS].sum(axis=0) for k in folds]) for s in (BtB, BtG)
    )

    def error(strengths: tuple[float, float]) -> float:
        """Σ (G − B β)², less Σ G², which is the same for all."""
        beta = weights_without(BtB, BtG, penalty(*strengths))
        return float((beta.mT @ (BtB @ beta - 2 * BtG)).sum())

    return min(STRENGTHS, key=error)


def fit_weights(BtB: np.ndarray, BtG: np.ndarray, P: np.ndarray) -> np.ndarray:
    """Return β = (BᵀB + P)⁻¹ BᵀG, from all the matches."""
    return np.linalg.solve(BtB.sum(axis=0) + P, BtG.sum(axis=0))[:, 0]


def heights(along: np.ndarray, across: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return B β, the value at each place, without building B."""
    return (along @ weights.reshape(N_ALONG, N_ACROSS) * across).sum(axis=1)


def covariance(
    BtB: np.ndarray, BtG: np.ndarray, P: np.ndarray, G: np.ndarray
) -> np.ndarray:
    """Return β's covariance: a jackknife by match, plus the bias that P may cause.

    The second part, σ² H⁻¹ P H⁻¹ with H = BᵀB + P, is what makes Wahba's (1983)
    intervals wider than those that allow for noise alone.
    """
    without = weights_without(BtB, BtG, P)[:, :, 0]
    noise = (len(without) - 1) * np.cov(without.T, ddof=0)
    beta, gram = fit_weights(BtB, BtG, P), BtB.sum(axis=0)
    squares = G @ G - 2 * beta @ BtG.sum(axis=0)[:, 0] + beta @ gram @ beta
    inverse = np.linalg.inv(gram + P)
    return noise + squares / len(G) * inverse @ P @ inverse
