"""Choose a few features that are relevant and don't repeat one another.

CFS follows Adeyemo et al., and mRMR follows Scott et al. (2023).
"""

from rugbylab.selection.association import (
    correlation_matrix,
    cramers_v,
    information_from_correlation,
    pearson,
    somers_d,
)
from rugbylab.selection.bins import (
    cut_points,
    discretise,
    gain_needed,
    information_gain,
)
from rugbylab.selection.cfs import CFS, uncertainties
from rugbylab.selection.information import entropy, symmetrical_uncertainty
from rugbylab.selection.mrmr import MRMR, mrmr_score
from rugbylab.selection.subsets import Search, best_first, locally_predictive, merit

__all__ = [
    "CFS",
    "MRMR",
    "Search",
    "best_first",
    "correlation_matrix",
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
