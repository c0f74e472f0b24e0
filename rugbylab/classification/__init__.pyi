from .comparison.classifiers import six_classifiers
from .comparison.effects import cohens_d, effect_sizes
from .comparison.estimator import Comparison, compare
from .folds import assign_folds
from .forest.estimator import Forest, partial_dependence
from .forest.steps import draw_bag, gini, split_impurity
from .forest.tree import impurity
from .forest.tuning import TunedForest
from .multiclass import confusion_matrix, macro_auc, recalls
from .outcomes.analysis import MatchAnalysis, analyse_matches
from .outcomes.effects import match_effects
from .outcomes.matches import (
    from_club_sheet,
    prepare_matches,
    to_relative,
)
from .outcomes.significance import (
    McNemar,
    mcnemar,
    sign_flip_test,
)
from .steps import (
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
