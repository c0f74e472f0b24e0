"""Score two-class predictions, and say how sure a score is."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from rugbylab._core.checks import Labels, group_codes, listing, require_same_rows
from rugbylab._core.resampling import exact_limits, jackknife_variance, t_value

# In cross-validation each row helps to train the models that judge the others, so
# their errors move together. With no signal this can double the score's variance.
CROSS_VALIDATION_INFLATION = 2.0


class Confusion(NamedTuple):
    """The four counts: true and false positives, then false and true negatives."""

    tp: int
    fp: int
    fn: int
    tn: int


def confusion(actual: Labels, predicted: Labels, positive: Hashable = 1) -> Confusion:
    """Count the four ways in which a prediction can turn out.

    Examples
    --------
    >>> confusion([1, 1, 1, 0], [1, 0, 0, 0])
    Confusion(tp=1, fp=0, fn=2, tn=1)
    """
    require_same_rows(actual=actual, predicted=predicted)
    actual, predicted = np.asarray(actual), np.asarray(predicted)
    labels = {*actual.tolist(), *predicted.tolist()}
    if len(labels - {positive}) > 1:
        raise ValueError(
            f"The labels are {listing(sorted(labels, key=str))}, and the positive "
            f"class is {positive!r}. Use two labels, and name one as positive."
        )
    is_so, said_so = actual == positive, predicted == positive
    return Confusion(
        tp=int((is_so & said_so).sum()),
        fp=int((~is_so & said_so).sum()),
        fn=int((is_so & ~said_so).sum()),
        tn=int((~is_so & ~said_so).sum()),
    )


def rates(counts: Confusion) -> dict[str, float]:
    """Return accuracy and the four rates. A rate of an absent class is NaN.

    Examples
    --------
    >>> rates(Confusion(tp=45, fp=10, fn=15, tn=30))
    {'accuracy': 0.75, 'tpr': 0.75, 'fpr': 0.25, 'tnr': 0.75, 'fnr': 0.25}
    """
    tp, fp, fn, tn = counts
    return {
        "accuracy": _share(tp + tn, tp + fp + fn + tn),
        "tpr": _share(tp, tp + fn),
        "fpr": _share(fp, fp + tn),
        "tnr": _share(tn, tn + fp),
        "fnr": _share(fn, fn + tp),
    }


def chance_agreement(counts: Confusion) -> float:
    """Return the accuracy expected if the same calls were scattered at random."""
    tp, fp, fn, tn = counts
    return _share((tp + fn) * (tp + fp) + (tn + fp) * (tn + fn), sum(counts) ** 2)


def kappa(counts: Confusion) -> float:
    """Return Cohen's kappa: how far accuracy gets from chance towards perfection.

    Examples
    --------
    >>> round(kappa(Confusion(tp=45, fp=10, fn=15, tn=30)), 3)
    0.49
    """
    observed, chance = rates(counts)["accuracy"], chance_agreement(counts)
    return _share(observed - chance, 1 - chance)


def clopper_pearson(
    correct: float, total: float, level: float = 0.95
) -> tuple[float, float]:
    """Return the exact interval for a proportion of independent trials.

    Examples
    --------
    >>> [round(limit, 2) for limit in clopper_pearson(122, 192)]
    [0.56, 0.7]
    """
    if not (0 <= correct <= total and total > 0 and 0 < level < 1):
        raise ValueError(
            f"Can't give a {level} interval for {correct} out of {total}. The count "
            "must be from 0 to the total, and the level between 0 and 1."
        )
    low, high = exact_limits(correct, total, level)
    return float(low), float(high)


def mean_by_group(
    values: Labels, groups: Labels | None, matches: Labels | None = None
) -> tuple[float, float, int]:
    """Return the mean over rows, its variance, and the number of groups.

    The variance treats groups, not rows, as independent. It is the jackknife's:
    how much the mean moves when each group in turn is left out. Given ``matches``
    too, it is the sum of the two variances, and the number is the smaller one.
    """
    ways = _groupings(values, groups, matches)
    values = pd.Series(values, dtype=float).to_numpy()
    if np.isnan(values).any():
        raise ValueError("Some rows have no result. Leave them out, and count them.")
    n_groups = min(int(units.max(initial=0)) + 1 for units in ways)
    if n_groups < 2:
        raise ValueError("An interval needs at least two groups. Collect more.")
    variance = sum(
        jackknife_variance(np.bincount(units, values), np.bincount(units))
        for units in ways
    )
    return float(values.mean()), float(variance), n_groups


def accuracy_interval(
    correct: Labels,
    groups: Labels | None,
    *,
    matches: Labels | None = None,
    cross_validated: bool = True,
    level: float = 0.95,
) -> tuple[float, float]:
    """Return an interval for accuracy, when the rows of a group are alike.

    It is Korn and Graubard's: Clopper-Pearson on the number of independent rows
    that would be as informative as these.

    Parameters
    ----------
    correct : array of bool
        Whether each row was predicted correctly.
    groups : array or None
        Each row's player or match. None says that rows are independent.
    matches : array, optional
        Each row's match, when ``groups`` are players who share matches.
    cross_validated : bool
        True for out-of-fold or out-of-bag predictions, whose errors are linked.
        False for one model tested on rows that it never saw.

    Examples
    --------
    Ten matches, each right or wrong twice over, are worth no more than ten rows:

    >>> correct, match = np.repeat([1] * 7 + [0] * 3, 2), np.repeat(range(10), 2)
    >>> np.round(accuracy_interval(correct, match, cross_validated=False), 2)
    array([0.3 , 0.95])
    """
    accuracy, variance, n_groups = mean_by_group(correct, groups, matches)
    n, spread = np.size(correct), accuracy * (1 - accuracy)
    design_effect = max(1, n * variance / spread) if spread else 1
    # With hardly any mistakes, little shows how alike a group's rows are, so lean
    # towards the worst case: that each group is worth one row.
    evidence = n_groups * min(accuracy, 1 - accuracy)
    design_effect += max(0, n / n_groups - design_effect) / (1 + evidence**2)
    worth = n / design_effect
    # A variance from few groups is itself uncertain.
    worth *= (t_value(n, level) / t_value(n_groups, level)) ** 2
    if cross_validated:
        worth /= CROSS_VALIDATION_INFLATION
    return clopper_pearson(accuracy * worth, worth, level)


def balanced_accuracy(
    correct: Labels,
    actual: Labels,
    groups: Labels | None,
    level: float = 0.95,
    matches: Labels | None = None,
) -> tuple[float, float, float]:
    """Return the mean of each class's cross-validated accuracy, and its interval.

    Guessing scores a half, however unequal two classes are. The classes' own
    intervals are combined by Newcombe's method: square the margins, and add.
    """
    require_same_rows(correct=correct, actual=actual, groups=groups, matches=matches)
    ways = np.array(_groupings(correct, groups, matches))
    correct, actual, limits = np.asarray(correct, float), np.asarray(actual), []
    for label in pd.unique(actual):
        right, (whose, *when) = correct[actual == label], ways[:, actual == label]
        interval = accuracy_interval(
            right, whose, matches=when[0] if when else None, level=level
        )
        limits.append([right.mean(), *interval])
    each, low, high = np.transpose(limits) / len(limits)
    below, above = np.linalg.norm([each - low, high - each], axis=1)
    return float(each.sum()), float(each.sum() - below), float(each.sum() + above)


def _groupings(
    values: Labels, groups: Labels | None, matches: Labels | None
) -> list[np.ndarray]:
    """Number the rows by group, and by match if those are given."""
    index = pd.Series(values).index
    units = group_codes(groups, index)
    require_same_rows(values=values, groups=groups, matches=matches)
    if matches is None:
        return [units]
    groups_repeat = units.max() + 1 < len(units)  # if not, the matches say it all
    return [units] * int(groups_repeat) + [group_codes(matches, index, "matches")]


def _share(part: float, whole: float) -> float:
    return part / whole if whole else float("nan")
