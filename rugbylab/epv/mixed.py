"""A mixed model with crossed random effects for team and fixture.

A team's row meets only one fixture, so the fixtures can be averaged out first.
What remains has one equation for each team and each fixed effect, which is why a
season takes milliseconds. The results are those of lme4's and statsmodels' REML.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import optimize


@dataclass(frozen=True)
class MixedFit:
    """Each level's mean, their covariance, the three variances and −2 × REML."""

    means: pd.Series
    covariance: np.ndarray
    variances: dict[str, float]
    reml_criterion: float

    def contrast(self, weights: ArrayLike) -> tuple[float, float]:
        """Return a weighted sum of the means, and its standard error."""
        w = np.asarray(weights, dtype=float)
        return float(w @ self.means.to_numpy()), float(np.sqrt(w @ self.covariance @ w))


def crossed_model(
    value: ArrayLike, level: ArrayLike, team: ArrayLike, fixture: ArrayLike
) -> MixedFit:
    """Fit value = the level's mean + a team's effect + a fixture's effect + noise.

    In R this is ``lmer(value ~ 0 + level + (1 | team) + (1 | fixture))``.
    """
    X, T = pd.get_dummies(np.asarray(level)), pd.get_dummies(np.asarray(team))
    y, in_fixture = np.asarray(value, float), pd.factorize(np.asarray(fixture))[0]
    n_teams, df = T.shape[1], len(y) - X.shape[1]
    level_means = y @ X.to_numpy() / X.sum().to_numpy()
    y = y - X.to_numpy() @ level_means  # small numbers keep the sums of squares exact
    if not (np.abs(y) > 1e-12 * np.abs(level_means).max()).any():
        nothing = dict.fromkeys(["team", "fixture", "residual"], 0.0)
        exact = np.zeros((X.shape[1],) * 2)
        return MixedFit(pd.Series(level_means, X.columns), exact, nothing, -np.inf)

    table = np.column_stack([T, X, y])
    sums = pd.DataFrame(table).groupby(in_fixture).sum().to_numpy()
    sizes, products = np.bincount(in_fixture), table.T @ table
    teams = np.arange(n_teams)

    def factor(ratios: np.ndarray) -> tuple[np.ndarray, float]:
        """The ratios are the team's and the fixture's variance over the residual's."""
        shrunk = sums * (ratios[1] / (1 + ratios[1] * sizes))[:, None]
        A = products - shrunk.T @ sums
        A[:n_teams] *= np.sqrt(ratios[0])
        A[:, :n_teams] *= np.sqrt(ratios[0])
        A[teams, teams] += 1
        L = np.linalg.cholesky(A)  # its last corner is the root of the residual SS
        log_det = (
            np.log1p(ratios[1] * sizes).sum() + 2 * np.log(L.diagonal()[:-1]).sum()
        )
        return L, log_det + df * (1 + np.log(2 * np.pi * L[-1, -1] ** 2 / df))

    best = optimize.minimize(
        lambda ratios: factor(ratios)[1],
        x0=[0.1, 0.1],
        method="L-BFGS-B",
        jac="3-point",
        bounds=[(0, 1e6)] * 2,
        options={"ftol": 1e-12},
    )
    L, criterion = factor(best.x)
    residual = L[-1, -1] ** 2 / df
    inverse = np.linalg.inv(L[n_teams:-1, n_teams:-1])
    variances = residual * np.r_[best.x, 1]
    return MixedFit(
        means=pd.Series(level_means + L[-1, n_teams:-1] @ inverse, X.columns),
        covariance=residual * inverse.T @ inverse,
        variances=dict(zip(["team", "fixture", "residual"], variances, strict=True)),
        reml_criterion=float(criterion),
    )
