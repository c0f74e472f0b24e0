"""The paper's mixed model, with team and fixture crossed. `rugbylab.mixed` fits it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab.mixed.reml import Design
from rugbylab.mixed.terms import FEWEST_LEVELS, random_term


@dataclass(frozen=True)
class MixedFit:
    """Each level's mean, their covariance, the three variances and −2 × REML.

    ``means`` has a mean for each level, and ``covariance`` is their covariance matrix.
    ``variances`` are those of the team, the fixture and the residual.
    ``reml_criterion`` is −2 times the restricted log-likelihood.
    """

    means: pd.Series
    covariance: np.ndarray
    variances: dict[str, float]
    reml_criterion: float

    def contrast(self, weights: ArrayLike) -> tuple[float, float]:
        """Return a weighted sum of the means, and its standard error.

        ``weights`` has a number for each level.
        """
        w = np.asarray(weights, dtype=float)
        return float(w @ self.means.to_numpy()), float(np.sqrt(w @ self.covariance @ w))


def crossed_model(
    value: ArrayLike, level: ArrayLike, team: ArrayLike, fixture: ArrayLike
) -> MixedFit:
    """Fit value = the level's mean + a team's effect + a fixture's effect + noise.

    This is ``MixedModel("value ~ 0 + level + (1 | team) + (1 | fixture)")``.

    Each argument has an item for each row. ``value`` is the number to explain, and
    ``level`` is the strip of the pitch. ``team`` and ``fixture`` say whose row it is,
    and from which match.
    """
    y, X = np.asarray(value, dtype=float), pd.get_dummies(np.asarray(level))
    variances = dict.fromkeys(["team", "fixture", "residual"], 0.0)
    by_level = pd.Series(y).groupby(np.asarray(level))
    if np.allclose(y, by_level.transform("mean"), rtol=1e-10, atol=0):  # no noise
        return MixedFit(by_level.mean(), np.zeros(X.shape[1:] * 2), variances, -np.inf)
    design = intercepts_design(X, team=team, fixture=fixture)
    fit = design.fit(y)
    variances["residual"] = fit.residual_variance
    for term, variance in zip(design.terms, fit.row_variances, strict=True):
        variances[term.group] = variance
    means = pd.Series(fit.fixed.beta, X.columns)
    return MixedFit(means, fit.fixed.covariance, variances, fit.criterion)


def intercepts_design(X: pd.DataFrame, **groupings: ArrayLike) -> Design:
    """Add a random intercept for each grouping whose variance can be estimated.

    If only one side of each fixture was coded, say, its effect is part of the noise.
    """
    groups = pd.DataFrame({name: np.asarray(g) for name, g in groupings.items()})
    usable = groups.columns[groups.nunique().between(FEWEST_LEVELS, len(X) - 1)]
    return Design(X, [random_term(name, groups[name]) for name in usable])
