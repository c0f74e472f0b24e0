"""t-tests and F tests of fixed effects, with Satterthwaite's degrees of freedom.

They follow lmerTest (Kuznetsova, Brockhoff and Christensen, 2017).
"""

from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from rugbylab.mixed.steps import satterthwaite


class Estimates(NamedTuple):
    """The fixed effects, and what is needed to say how well their variance is known."""

    beta: np.ndarray
    covariance: np.ndarray
    slopes: np.ndarray  # how that covariance changes with each variance parameter
    parameters_covariance: np.ndarray
    residual_df: int

    def t_tests(self, L: np.ndarray, level: float = 0.95) -> dict[str, np.ndarray]:
        """Estimate and test each row of weights in L."""
        variance = (L @ self.covariance * L).sum(axis=1)
        slopes = (L @ self.slopes * L).sum(axis=2)
        # The delta method, for the variance ratios and then for the residual variance.
        doubt = (self.parameters_covariance @ slopes * slopes).sum(axis=0).clip(0)
        df = satterthwaite(variance, doubt + 2 * variance**2 / self.residual_df)
        estimate, se = L @ self.beta, np.sqrt(variance)
        margin = stdtrit(df, (1 + level) / 2) * se
        return {
            "estimate": estimate,
            "se": se,
            "df": df,
            "lower": estimate - margin,
            "upper": estimate + margin,
            "p_value": 2 * stdtr(df, -np.abs(estimate / se)),
        }

    def f_test(self, L: np.ndarray) -> dict[str, float]:
        """Test that every row of L gives 0, from as many uncorrelated t-tests."""
        directions = np.linalg.eigh(L @ self.covariance @ L.T)[1]
        tests = self.t_tests(directions.T @ L)
        f, dfs = np.mean((tests["estimate"] / tests["se"]) ** 2), tests["df"]
        df = dfs.min()
        if len(L) > 1 and df > 2:  # match the mean of F (Fai and Cornelius, 1996)
            mean = np.mean(dfs / (dfs - 2))
            df = 2 * mean / (mean - 1)
        return {
            "f": f,
            "numerator_df": len(L),
            "df": df,
            "p_value": fdtrc(len(L), df, f),
        }
