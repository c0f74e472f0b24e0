"""The steps of a random forest, in lesson 04's order: split, bag, grow, vote, shuffle.

Classes are numbered from 0. The loops inside one tree are in `tree`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import Batch, seeded_batches
from rugbylab.classification.forest.tree import (
    NO_VOTE,
    grow_tree,
    impurity,
    shuffle_drops,
    vote,
    weighted_impurity,
)

TREES_PER_BATCH = 100


class Ensemble(NamedTuple):
    """Some trees, and their out-of-bag results. Each array has a row for each tree."""

    trees: list[np.ndarray]
    left_out: np.ndarray  # by row of X: was it out of this tree's bag?
    votes: np.ndarray  # by row of X: the tree's vote, or NO_VOTE if it was in the bag
    drops: np.ndarray  # by column of X: the accuracy lost by shuffling it


def gini(won: ArrayLike) -> float:
    """Return the Gini impurity of some labels: 2p(1 − p), if a share p are true.

    ``won`` has a label for each row, such as True for a win.

    Examples
    --------
    >>> gini([True, True, True, False])
    0.375
    """
    return float(impurity(np.unique(won, return_counts=True)[1]))


def split_impurity(won: ArrayLike, goes_left: ArrayLike) -> float:
    """Return the impurity after a split: each side's, weighted by its share of rows.

    ``won`` has each row's label, and ``goes_left`` is True for the rows on one side.

    Examples
    --------
    >>> round(split_impurity([0, 0, 1, 0, 1], [True, True, True, True, False]), 2)
    0.3
    """
    y, left = np.unique(won, return_inverse=True)[1], np.asarray(goes_left, dtype=bool)
    return float(weighted_impurity(np.bincount(y, left), np.bincount(y, ~left)))


def draw_bag(
    groups: np.ndarray, rng: np.random.Generator, n_bags: int | None = None
) -> np.ndarray:
    """Draw whole groups with replacement, and return how often each row was drawn.

    ``groups`` numbers each row's match or player from 0. With ``n_bags``, the result
    has a row for each bag.

    ``rng`` is the NumPy generator that makes the draws.

    Examples
    --------
    >>> draw_bag(np.array([0, 0, 1, 1, 2, 2]), np.random.default_rng(0))
    array([0, 0, 2, 2, 1, 1])
    """
    n = groups.max() + 1
    draws = rng.integers(n, size=(n_bags or 1, n))
    times_drawn = np.array([np.bincount(drawn, minlength=n) for drawn in draws])
    bags = times_drawn.take(groups, axis=1)
    return bags if n_bags else bags[0]


def grow(
    X: np.ndarray,
    y: np.ndarray,
    groups: np.ndarray,
    n_trees: int,
    per_split: int,
    importance: bool = True,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Ensemble:
    """Grow trees on float32 X. With one seed, a small forest begins a larger one."""
    ranks, levels = rank_columns(X)
    y, classes = y.astype(np.uint8), tuple(range(y.max() + 1))

    def batch(task: Batch) -> Ensemble:
        count, seed = task
        draws, splits, shuffles = map(np.random.default_rng, seed.generate_state(3))
        bags, seeds = draw_bag(groups, draws, count), splits.integers(2**32, size=count)
        trees, left_out = [], bags == 0
        votes = np.empty((count, len(X)), dtype=np.int8)
        drops = np.zeros((count, X.shape[1]))
        for t, tree_seed in enumerate(seeds.tolist()):
            tree = grow_tree(ranks, levels, y, classes, bags[t], per_split, tree_seed)
            (unseen,) = left_out[t].nonzero()
            votes[t] = vote(tree, X, unseen)
            if importance:
                shuffles.shuffle(donors := unseen.copy())
                drops[t] = shuffle_drops(tree, X, y, unseen, donors)
            trees.append(tree)
        return Ensemble(trees, left_out, votes, drops)

    tasks = seeded_batches(n_trees, TREES_PER_BATCH, random_state)
    trees, *arrays = zip(*parallel_map(batch, tasks, n_jobs, "Trees"), strict=True)
    return Ensemble([tree for some in trees for tree in some], *map(np.vstack, arrays))


def rank_columns(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each value's rank in its column, and each column's different values.

    A split depends only on the order of the values, so every tree can share these.
    """
    found = [np.unique(column, return_inverse=True) for column in X.T]
    levels = np.zeros((len(found), max(len(values) for values, _ in found)), X.dtype)
    for j, (values, _) in enumerate(found):
        levels[j, : len(values)] = values
    return np.array([ranks for _, ranks in found], dtype=np.uint32), levels


def count_votes(trees: list[np.ndarray], X: np.ndarray, n_classes: int) -> np.ndarray:
    """Return each row's number of votes for each class."""
    rows, counts = np.arange(len(X)), np.zeros((len(X), n_classes + 1))
    for tree in trees:
        counts[rows, vote(tree, X, rows)] += 1
    return counts[:, :NO_VOTE]


def vote_shares(counts: np.ndarray, n_trees: ArrayLike) -> np.ndarray:
    """Return each class's share of the votes. A tree with no vote is shared evenly."""
    n = np.maximum(n_trees, 1)[..., None]
    return (counts + (n - counts.sum(axis=-1, keepdims=True)) / counts.shape[-1]) / n


def accuracy_by_trees(forest: Ensemble, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return out-of-bag accuracy as trees are added, and which rows end up correct.

    A level vote goes to the class with the lowest number.
    """
    if not forest.left_out.any():
        raise ValueError("No row was ever out of the bag. Use more trees.")
    n_trees, n_classes = len(forest.trees), int(y.max()) + 1
    first_out = np.where(
        forest.left_out.any(axis=0), forest.left_out.argmax(axis=0), n_trees
    )
    judged = correct = np.arange(n_trees)[:, None] >= first_out
    is_right = (forest.votes == y.astype(np.int8)).astype(np.int16)
    for offset in range(1, n_classes):
        rival = ((y + offset) % n_classes).astype(np.int8)
        lead = (is_right - (forest.votes == rival)).cumsum(axis=0, dtype=np.int16)
        correct = correct & (lead >= (rival < y))
    n_judged = judged.sum(axis=1)
    return correct.sum(axis=1) / np.where(n_judged, n_judged, np.nan), correct[-1]


def mean_decrease(drops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's mean drop over the trees, and z = mean / (SD / √trees).

    Examples
    --------
    >>> mean_decrease(np.array([[0.3], [0.1], [0.3], [0.1]]))
    (array([0.2]), array([4.]))
    """
    mean, error = drops.mean(axis=0), drops.std(axis=0) / np.sqrt(len(drops))
    return mean, mean / np.where(error > 1e-12, error, np.inf)
