"""Tell classes apart, and score the result on players or matches not yet seen.

`compare` follows Adeyemo et al., and `analyse_matches` follows Scott et al. (2023).
"""

from rugbylab.classification.comparison.classifiers import six_classifiers
from rugbylab.classification.comparison.effects import cohens_d, effect_sizes
from rugbylab.classification.comparison.estimator import Comparison, compare
from rugbylab.classification.folds import assign_folds
from rugbylab.classification.forest.estimator import Forest, partial_dependence
from rugbylab.classification.forest.steps import draw_bag, gini, split_impurity
from rugbylab.classification.forest.tree import impurity
from rugbylab.classification.forest.tuning import TunedForest
from rugbylab.classification.multiclass import confusion_matrix, macro_auc, recalls
from rugbylab.classification.outcomes.analysis import MatchAnalysis, analyse_matches
from rugbylab.classification.outcomes.effects import match_effects
from rugbylab.classification.outcomes.matches import (
    from_club_sheet,
    prepare_matches,
    to_relative,
)
from rugbylab.classification.outcomes.significance import (
    McNemar,
    mcnemar,
    sign_flip_test,
)
from rugbylab.classification.steps import (
    Confusion,
    accuracy_interval,
    balanced_accuracy,
    chance_agreement,
    clopper_pearson,
    confusion,
    kappa,
    overlap_factor,
    rates,
)

__all__ = [
    "Comparison",
    "Confusion",
    "Forest",
    "MatchAnalysis",
    "McNemar",
    "TunedForest",
    "accuracy_interval",
    "analyse_matches",
    "assign_folds",
    "balanced_accuracy",
    "chance_agreement",
    "clopper_pearson",
    "cohens_d",
    "compare",
    "confusion",
    "confusion_matrix",
    "draw_bag",
    "effect_sizes",
    "from_club_sheet",
    "gini",
    "impurity",
    "kappa",
    "macro_auc",
    "match_effects",
    "mcnemar",
    "overlap_factor",
    "partial_dependence",
    "prepare_matches",
    "rates",
    "recalls",
    "sign_flip_test",
    "six_classifiers",
    "split_impurity",
    "to_relative",
]
