"""Score two-class predictions, and say how sure a score is."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    Labels,
    group_codes,
    listing,
    require_count,
    require_same_rows,
)
from rugbylab._core.resampling import exact_limits, jackknife_variance, t_value


class Confusion(NamedTuple):
    """The four counts: true and false positives, then false and true negatives.

    ``tp`` and ``tn`` count the rows that were rightly called positive and negative.
    ``fp`` and ``fn`` count those that were wrongly called so.
    """

    tp: int
    fp: int
    fn: int
    tn: int


def confusion(actual: Labels, predicted: Labels, positive: Hashable = 1) -> Confusion:
    """Count the four ways in which a prediction can turn out.

    ``actual`` and ``predicted`` give each row's true and predicted class. ``positive``
    names the class that is being looked for.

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
            f"class is {positive!r}. Use two labels, and name one as positive. "
            "For three or more, use confusion_matrix."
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

    ``counts`` is the result of `confusion`.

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
    """Return the accuracy expected if the same calls were scattered at random.

    ``counts`` is the result of `confusion`.
    """
    tp, fp, fn, tn = counts
    return _share((tp + fn) * (tp + fp) + (tn + fp) * (tn + fn), sum(counts) ** 2)


def kappa(counts: Confusion) -> float:
    """Return Cohen's kappa: how far accuracy gets from chance towards perfection.

    ``counts`` is the result of `confusion`.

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

    ``correct`` of the ``total`` trials were right. ``level`` is the interval's
    confidence level.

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


def overlap_factor(n_folds: int, n_repeats: int = 1) -> float:
    """Return how many times larger a cross-validated score's variance is than it looks.

    If one fold's score has variance s², the mean of k folds looks to have s² / k.
    But their models learnt from much the same rows. Nadeau and Bengio (2003) make it
    (1 / J + n_test / n_train) s², where J counts the folds of every dealing
    (Bouckaert and Frank, 2004).

    ``n_folds`` is k, and ``n_repeats`` is how many times the folds were dealt.

    Examples
    --------
    >>> round(overlap_factor(10), 2)  # (1/10 + 1/9) / (1/10)
    2.11
    """
    require_count(n_folds, "n_folds", least=2)
    corrected = 1 / (n_folds * n_repeats) + 1 / (n_folds - 1)
    return corrected / (1 / n_folds)


def effective_rows(accuracy: float, variance: float, n_rows: int) -> float:
    """Return how many independent rows would give this variance, up to ``n_rows``.

    Examples
    --------
    >>> effective_rows(0.5, variance=0.01, n_rows=100)
    25.0
    """
    spread = accuracy * (1 - accuracy)
    return min(n_rows, spread / variance) if spread > 0 and variance > 0 else n_rows


def wilson_interval(accuracy: float, n: float, t: float) -> tuple[float, float]:
    """Return the true accuracies that are within t of their own standard errors.

    That is Wilson's (1927) interval, which stays between 0 and 1.

    Examples
    --------
    >>> [round(limit, 2) for limit in wilson_interval(0.9, n=20, t=1.96)]
    [0.7, 0.97]
    """
    middle = accuracy + t**2 / (2 * n)
    margin = t * np.sqrt(accuracy * (1 - accuracy) / n + t**2 / (4 * n**2))
    low, high = np.array([middle - margin, middle + margin]) / (1 + t**2 / n)
    return float(np.clip(low, 0, accuracy)), float(np.clip(high, accuracy, 1))


def mean_by_group(
    values: Labels, groups: Labels | None, matches: Labels | None = None
) -> tuple[float, float, int]:
    """Return the mean over rows, its variance, and the number of groups.

    The variance treats groups, not rows, as independent. It is the jackknife's:
    how much the mean moves when each group in turn is left out. Given ``matches``
    too, it is that by group, plus that by match, minus that by the two together
    (Cameron, Gelbach and Miller, 2011), and the number is the smaller one.
    """
    ways = _groupings(values, groups, matches)
    values = pd.Series(values, dtype=float).to_numpy()
    if np.isnan(values).any():
        raise ValueError("Some rows have no result. Leave them out, and count them.")
    n_groups = min(int(units.max(initial=0)) + 1 for units in ways)
    if n_groups < 2:
        raise ValueError("An interval needs at least two groups. Collect more.")

    def by(units: np.ndarray) -> float:
        return float(jackknife_variance(np.bincount(units, values), np.bincount(units)))

    variance = sum(map(by, ways))
    if len(ways) == 2:
        by_both = by(np.unique(ways, axis=1, return_inverse=True)[1].ravel())
        variance = max(variance - by_both, by_both)  # no part of it can be negative
    return float(values.mean()), variance, n_groups


def accuracy_interval(
    correct: Labels,
    groups: Labels | None,
    *,
    matches: Labels | None = None,
    cross_validated: bool = True,
    n_folds: int = 10,
    level: float = 0.95,
) -> tuple[float, float]:
    """Return an interval for accuracy, when the rows of a group are alike.

    It is Korn and Graubard's (1998): Clopper-Pearson on the number of independent
    rows that would be as informative as these.

    Parameters
    ----------
    correct : array of bool
        Whether each row was predicted correctly.
    groups : array or None
        Each row's player or match. None says that rows are independent.
    matches : array, optional
        Each row's match, when ``groups`` are players who share matches.
    cross_validated : bool
        False is for one model, tested on rows that it never saw. True is for
        out-of-fold or out-of-bag predictions, whose errors are linked. It applies
        Nadeau and Bengio's (2003) correction, `overlap_factor`: with ten folds, the
        variance is 2.11 times as large.
    n_folds : int
        How many folds there were. It matters little, so leave it for out-of-bag rows.
    level : float
        The interval's confidence level.

    Examples
    --------
    Ten matches, each right or wrong twice over, are worth no more than ten rows:

    >>> correct, match = np.repeat([1] * 7 + [0] * 3, 2), np.repeat(range(10), 2)
    >>> np.round(accuracy_interval(correct, match, cross_validated=False), 2)
    array([0.3 , 0.95])
    """
    require_count(n_folds, "n_folds", least=2)
    accuracy, variance, n_groups = mean_by_group(correct, groups, matches)
    n_rows = np.size(correct)
    n = effective_rows(accuracy, variance, n_rows)
    # A variance from few groups is itself uncertain.
    n *= (t_value(n_rows, level) / t_value(n_groups, level)) ** 2
    if cross_validated:
        n /= overlap_factor(n_folds)
    return clopper_pearson(accuracy * n, n, level)


def balanced_accuracy(
    correct: Labels,
    actual: Labels,
    groups: Labels | None,
    level: float = 0.95,
    matches: Labels | None = None,
) -> tuple[float, float, float]:
    """Return the mean of each class's cross-validated accuracy, and its interval.

    Guessing scores 1 / k, however unequal the k classes are. The classes' own
    intervals are combined by Newcombe's (1998) method: square the margins, and add.

    ``actual`` is each row's true class. ``correct``, ``groups``, ``level`` and
    ``matches`` are as for `accuracy_interval`.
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
