"""Partial least squares correlation analysis (PLSCA), leaving one variable out.

After Weaving, Jones, Ireton, Whitehead, Till and Beggs (2019), PLoS ONE 14(2),
e0211776. Throughout, X holds the predictors and Y the outcomes.
"""

from rugbylab.plsca.correlation import Correlations, correlations
from rugbylab.plsca.effects import adjusted_effects
from rugbylab.plsca.estimator import PLSCA
from rugbylab.plsca.lovo import leave_one_out
from rugbylab.plsca.permutation import PermutationTest, permutation_test
from rugbylab.plsca.planning import Association
from rugbylab.plsca.regression import Regression, regress, vif
from rugbylab.plsca.steps import (
    Decomposition,
    cross_product,
    decompose,
    inertia,
    inertia_without,
    latent_scores,
    standardise,
)

__all__ = [
    "PLSCA",
    "Association",
    "Correlations",
    "Decomposition",
    "PermutationTest",
    "Regression",
    "adjusted_effects",
    "correlations",
    "cross_product",
    "decompose",
    "inertia",
    "inertia_without",
    "latent_scores",
    "leave_one_out",
    "permutation_test",
    "regress",
    "standardise",
    "vif",
]
