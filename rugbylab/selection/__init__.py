"""Choose a few features that are relevant and don't repeat one another.

CFS follows Adeyemo et al., and mRMR follows Scott et al. (2023).
"""

from rugbylab.selection.cfs.cuts import cut_points
from rugbylab.selection.cfs.estimator import CFS, uncertainties
from rugbylab.selection.cfs.search import Search, best_first, locally_predictive
from rugbylab.selection.cfs.steps import (
    discretise,
    entropy,
    gain_needed,
    information_gain,
    merit,
    symmetrical_uncertainty,
)
from rugbylab.selection.mrmr.estimator import MRMR
from rugbylab.selection.mrmr.steps import (
    correlation_matrix,
    correlation_ratio,
    cramers_v,
    information_from_correlation,
    mrmr_score,
    pearson,
    somers_d,
)

__all__ = [
    "CFS",
    "MRMR",
    "Search",
    "best_first",
    "correlation_matrix",
    "correlation_ratio",
    "cramers_v",
    "cut_points",
    "discretise",
    "entropy",
    "gain_needed",
    "information_from_correlation",
    "information_gain",
    "locally_predictive",
    "merit",
    "mrmr_score",
    "pearson",
    "somers_d",
    "symmetrical_uncertainty",
    "uncertainties",
]
