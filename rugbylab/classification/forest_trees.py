"""The steps of a random forest: bag the rows, grow a tree, vote, shuffle a column.

The two classes are coded +1 and −1 here, so that adding up votes gives the lead.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from rugbylab.parallel import parallel_map
from rugbylab.resampling import Batch, seeded_batches

TREES_PER_BATCH = 50


class Grove(NamedTuple):
    """Some trees. Each array has a row for each tree."""

    trees: list[DecisionTreeRegressor]
    left_out: np.ndarray  # by row of X: was it out of this tree's bag?
    votes: np.ndarray  # by row of X: the tree's vote, or 0 if it was in the bag
    drops: np.ndarray  # by column of X: the accuracy lost by shuffling it


def gini(won: ArrayLike) -> float:
    """Return Gini impurity, 2p(1 − p), where p is the share of rows that are true.

    Examples
    --------
    >>> gini([True, True, True, False])
    0.375
    """
    p = float(np.mean(np.asarray(won))) if np.size(won) else 0.0
    return 2 * p * (1 - p)


def split_impurity(won: ArrayLike, goes_left: ArrayLike) -> float:
    """Return the impurity after a split: each side's, weighted by its share of rows.

    Examples
    --------
    >>> round(split_impurity([0, 0, 1, 0, 1], [True, True, True, True, False]), 2)
    0.3
    """
    won, left = np.asarray(won), np.asarray(goes_left, dtype=bool)
    share = float(left.mean())
    return share * gini(won[left]) + (1 - share) * gini(won[~left])


def draw_bag(groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw whole groups with replacement, and return how often each row was drawn.

    ``groups`` numbers each row's match or player from 0.

    Examples
    --------
    >>> draw_bag(np.array([0, 0, 1, 1, 2, 2]), np.random.default_rng(0))
    array([0, 0, 2, 2, 1, 1])
    """
    n = groups.max() + 1
    return np.bincount(rng.integers(n, size=n), minlength=n)[groups]


def vote(tree: DecisionTreeRegressor, X: np.ndarray) -> np.ndarray:
    """Return each row's vote: the commoner class in its leaf, or 0 if it is level."""
    return np.sign(tree.tree_.value.ravel())[tree.tree_.apply(X)]


def columns_asked(tree: DecisionTreeRegressor) -> np.ndarray:
    """Mark, for each node, the columns that are asked about on the way down to it."""
    nodes = tree.tree_
    each = np.arange(nodes.node_count)
    # A leaf's children are given as −1 and its column as −2, so it marks spare places.
    above = np.zeros(len(each) + 1, dtype=int)
    above[nodes.children_left] = above[nodes.children_right] = each
    asked = np.zeros((len(above), nodes.n_features + 2), dtype=bool)
    asked[each, nodes.feature] = True
    for _ in range(nodes.max_depth.bit_length()):  # look 1, 2, 4... levels further up
        asked |= asked.take(above, axis=0)
        above = above[above]
    return asked[:-1, :-2]


def shuffle_drops(
    tree: DecisionTreeRegressor, X: np.ndarray, y: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """Return the accuracy that a tree loses when each column in turn is reordered."""
    # A shuffle can only move a row that the tree asks about that column on its way
    # down. So copy just those rows, and send them all through the tree at once.
    leaves, votes = tree.tree_.apply(X), np.sign(tree.tree_.value.ravel())
    asked = columns_asked(tree).take(leaves, axis=0)
    rows, columns = np.divmod(np.flatnonzero(asked), X.shape[1])
    copies = X.take(rows, axis=0)
    copies[np.arange(len(rows)), columns] = X[order[rows], columns]
    # This is 2 for a vote that goes from right to wrong, and −2 for the reverse.
    lost = (votes[leaves[rows]] - votes[tree.tree_.apply(copies)]) * y[rows]
    return np.bincount(columns, lost, minlength=X.shape[1]) / (2 * len(X))


def grow(
    X: np.ndarray,
    y: np.ndarray,
    groups: np.ndarray,
    n_trees: int,
    per_split: int,
    importance: bool = True,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> Grove:
    """Grow trees on float32 X. With one seed, a small forest begins a larger one."""

    def batch(task: Batch) -> Grove:
        count, seed = task
        bags, splits, shuffles = map(np.random.default_rng, seed.generate_state(3))
        # On classes of ±1 the variance is twice the Gini impurity, so a regression
        # tree makes the same splits as a classification tree, in half the time.
        state = np.random.RandomState(splits.bit_generator)
        grove = Grove(
            [
                DecisionTreeRegressor(max_features=per_split, random_state=state)
                for _ in range(count)
            ],
            left_out=np.zeros((count, len(X)), dtype=bool),
            votes=np.zeros((count, len(X)), dtype=np.int8),
            drops=np.zeros((count, X.shape[1])),
        )
        with config_context(skip_parameter_validation=True, assume_finite=True):
            for t, tree in enumerate(grove.trees):
                drawn = draw_bag(groups, bags)
                tree.fit(X, y, drawn.astype(float), check_input=False)
                out = grove.left_out[t] = drawn == 0
                unseen = X.compress(out, axis=0)
                grove.votes[t, out] = vote(tree, unseen)
                if importance and len(unseen):
                    order = shuffles.permutation(len(unseen))
                    grove.drops[t] = shuffle_drops(tree, unseen, y[out], order)
        return grove

    tasks = seeded_batches(n_trees, TREES_PER_BATCH, random_state)
    trees, *arrays = zip(*parallel_map(batch, tasks, n_jobs, "Trees"), strict=True)
    return Grove([tree for some in trees for tree in some], *map(np.vstack, arrays))


def accuracy_by_trees(grove: Grove, signs: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return out-of-bag accuracy as trees are added, and which rows end up correct.

    A level vote goes to the first row's class.
    """
    judged = np.logical_or.accumulate(grove.left_out)
    if not judged.any():
        raise ValueError("No row was ever out of the bag. Use more trees.")
    lead = grove.votes.cumsum(axis=0, dtype=np.int16)
    says_positive = lead >= 0 if signs[0] > 0 else lead > 0
    correct = (says_positive == (signs > 0)) & judged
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
