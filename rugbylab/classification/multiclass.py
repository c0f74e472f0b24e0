"""Score predictions of any number of classes, none of which is the positive one."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from rugbylab._core.checks import Labels, group_labels, listing, require_same_rows

AUC_AVERAGE = "the unweighted mean of each class's AUC against the rest"


def confusion_matrix(actual: Labels, predicted: Labels) -> pd.DataFrame:
    """Count the rows by their ``actual`` class (down) and ``predicted`` one (across).

    Examples
    --------
    >>> confusion_matrix(list("AABC"), list("ABBB")).to_numpy().tolist()
    [[1, 1, 0], [0, 1, 0], [0, 1, 0]]
    """
    require_same_rows(actual=actual, predicted=predicted)
    rows = pd.Series(actual).index
    both = (
        group_labels(actual, rows, "actual"),
        group_labels(predicted, rows, "predicted"),
    )
    codes, classes = pd.factorize(np.concatenate(both), sort=True)
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, tuple(np.split(codes, 2)), 1)
    return pd.DataFrame(
        counts, pd.Index(classes, name="actual"), pd.Index(classes, name="predicted")
    )


def recalls(matrix: pd.DataFrame) -> pd.Series:
    """Return the share of each class that was named rightly, from a `confusion_matrix`.

    ``matrix`` has the actual classes down its side. The recalls' mean is the balanced
    accuracy. With two classes they are the true negative and true positive rates.

    Examples
    --------
    >>> recalls(confusion_matrix(list("AABC"), list("ABBB"))).to_dict()
    {'A': 0.5, 'B': 1.0, 'C': 0.0}
    """
    return (np.diag(matrix) / matrix.sum(axis=1)).rename("recall")


def macro_auc(actual: Labels, scores: pd.DataFrame) -> float:
    """Return the mean of each class's AUC against the rest. Every class counts alike.

    ``scores`` has a column for each class in ``actual``, under its name. This is
    scikit-learn's ``multi_class="ovr", average="macro"``. Guessing scores 0.5, however
    many classes there are.
    """
    require_same_rows(actual=actual, scores=scores)
    actual = np.asarray(actual)
    if set(actual.tolist()) != set(scores.columns):
        raise ValueError(
            f"The rows' classes are {listing(pd.unique(actual))}, but the scores are "
            f"for {listing(scores.columns)}. An AUC needs rows and scores of each."
        )
    return float(np.mean([roc_auc_score(actual == k, scores[k]) for k in scores]))
