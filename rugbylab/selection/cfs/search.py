"""Best-first search for the subset of features with the highest merit.

Features go by position. ``relevance[j]`` is feature j's correlation with the
class, and ``redundancy(j)`` gives its correlation with every feature.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from rugbylab.selection.cfs.steps import merit

Redundancy = Callable[[int], np.ndarray]

# WEKA's settings.
PATIENCE = 5  # steps in a row without a new best, and the length of the queue
SMALLEST_IMPROVEMENT = 1e-5


class Search(NamedTuple):
    """The best subset, its merit, how many subsets were scored, and each step.

    A row of ``trace`` has the ``parent`` that was grown, the best feature to add
    to it (``added``), that child's ``merit``, the ``best_merit`` so far, and the
    running count ``n_subsets``.

    ``subset`` gives the best features by position, in the order in which they joined.
    """

    subset: tuple[int, ...]
    merit: float
    n_subsets: int
    trace: pd.DataFrame


def merits_of_children(
    parent: Collection[int], relevance: np.ndarray, redundancy: Redundancy
) -> np.ndarray:
    """Return the merit of a subset with each feature added: −inf for its members."""
    members, k = list(parent), len(parent) + 1
    overlap = sum(map(redundancy, members), np.zeros(len(relevance)))
    # Each pair of members is in the overlap twice, and each member with itself.
    among_members = (overlap[members].sum() - len(members)) / 2
    r_cf = (relevance[members].sum() + relevance) / k
    r_ff = (among_members + overlap) / max(1, k * (k - 1) / 2)
    merits = merit(k, r_cf, r_ff)
    merits[members] = -np.inf
    return merits


def best_first(relevance: np.ndarray, redundancy: Redundancy) -> Search:
    """Grow the most promising subset by one feature at a time, with backtracking.

    ``relevance`` has each feature's correlation with the class, and ``redundancy(j)``
    gives feature j's correlation with every feature. `uncertainties` makes both.

    Examples
    --------
    Features 0 and 1 are nearly twins, so the weaker feature 2 is the better partner:

    >>> r_ff = np.array([[1, 0.9, 0.1], [0.9, 1, 0.3], [0.1, 0.3, 1]])
    >>> best_first(np.array([0.5, 0.45, 0.4]), lambda j: r_ff[j]).subset
    (0, 2)
    """
    best: tuple[int, ...] = ()
    queue = [(0.0, best)]
    grown: list[set[int]] = []
    steps = []
    best_merit, stale, n_subsets = 0.0, 0, 0
    while queue and stale < PATIENCE:
        parent = queue.pop(0)[1]
        merits = merits_of_children(parent, relevance, redundancy)
        n_subsets += _count_new_children(set(parent), grown, len(relevance))
        grown.append(set(parent))

        stale += 1
        for j in np.flatnonzero(merits > best_merit).tolist():
            if merits[j] > best_merit + SMALLEST_IMPROVEMENT:
                best, best_merit, stale = (*parent, j), float(merits[j]), 0

        top = np.argsort(-merits, kind="stable")[:PATIENCE].tolist()
        children = [(merits[j], (*parent, j)) for j in top if j not in parent]
        queue = sorted(queue + children, key=lambda item: -item[0])[:PATIENCE]
        if children:
            steps.append((parent, top[0], merits[top[0]], best_merit, n_subsets))
    columns = ["parent", "added", "merit", "best_merit", "n_subsets"]
    trace = pd.DataFrame(steps, pd.RangeIndex(1, len(steps) + 1, name="step"), columns)
    return Search(best, best_merit, n_subsets, trace)


def locally_predictive(
    subset: Collection[int], relevance: np.ndarray, redundancy: Redundancy
) -> list[int]:
    """List the features to add after the search, most relevant first.

    One joins if it is at least as close to the class as to any feature chosen.

    ``subset`` has the positions of those that the search chose. ``relevance`` and
    ``redundancy`` are as for `best_first`.
    """
    closest = np.max([np.zeros(len(relevance)), *map(redundancy, subset)], axis=0)
    added = []
    for j in np.argsort(-relevance, kind="stable").tolist():
        if j not in subset and relevance[j] > 0 and relevance[j] >= closest[j]:
            added.append(j)
            closest = np.maximum(closest, redundancy(j))
    return added


def _count_new_children(parent: set[int], grown: list[set[int]], n: int) -> int:
    """Two parents share a child if they differ by one swap."""
    swaps = [other - parent for other in grown if len(other) == len(parent)]
    if set() in swaps:
        return 0
    return n - len(parent) - len({min(swap) for swap in swaps if len(swap) == 1})
