"""One tree: the impurity of a split, and the loops that grow the tree and walk it.

numba compiles these. It keeps a whole file's machine code until that file changes,
so the impurity stands here, beside the loops that call it.
"""

from collections.abc import Callable

import numpy as np
from numba.cpython.unsafe import numbers
from numba.cpython.unsafe import tuple as tuples

from rugbylab._core.compiled import compiled, inner

# A tree is an array of nodes. A row goes to node `left` if its value in `column` is at
# most `threshold`, and otherwise to the node after that. A leaf has only a `vote`.
NODE = np.dtype(
    [("column", "i4"), ("threshold", "f4"), ("left", "i4"), ("vote", "i4")], align=True
)
LEAF = -1  # in place of a column
NO_VOTE = -1  # in place of a class, where a leaf's commonest classes are level
Counts = np.ndarray | tuple[int, ...]  # the number of rows of each class

# Two of numba's own instructions: a number's lowest bit, and a tuple with one change.
trailing_zeros: Callable = numbers.trailing_zeros
with_item: Callable = tuples.tuple_setitem


@inner
def impurity(counts: Counts) -> float:
    """Return Gini impurity, 1 − Σ p², where p is each class's share of the rows.

    ``counts`` has each class's number of rows. With two classes, it is 2p(1 − p).

    Examples
    --------
    >>> float(impurity(np.array([3, 1])))
    0.375
    """
    n = squares = 0.0
    for k in range(len(counts)):
        n += counts[k]
        squares += counts[k] * counts[k]
    return 1 - squares / (n * n) if n else 0.0


@inner
def weighted_impurity(left: Counts, right: Counts) -> float:
    """Return each side's impurity, weighted by its share of the rows."""
    n_left = n_right = 0.0
    for k in range(len(left)):
        n_left += left[k]
        n_right += right[k]
    return (n_left * impurity(left) + n_right * impurity(right)) / (n_left + n_right)


@compiled
def grow_tree(
    ranks: np.ndarray,
    levels: np.ndarray,
    y: np.ndarray,
    classes: tuple[int, ...],
    bag: np.ndarray,
    per_split: int,
    seed: int,
) -> np.ndarray:
    """Split each node by the best cut of a few random columns, until all are pure.

    ``levels[j]`` has column j's different values in order, and ``ranks[j]`` has each
    row's place among them. ``bag`` says how often each row was drawn. ``classes`` is
    a tuple, such as (0, 1), because numba then knows how long the inner loops are.
    """
    np.random.seed(seed)  # noqa: NPY002 (numba's own generator, not NumPy's)
    n_columns, n_ranks = levels.shape
    rows, columns = np.nonzero(bag)[0].astype(np.uint32), np.arange(n_columns)
    nodes = np.zeros(2 * len(rows), NODE)
    spans = np.zeros((len(nodes), 2), np.int64)  # node i has rows[first:last]
    by_rank = np.zeros((n_ranks, len(classes)), np.int64)
    seen = np.zeros(n_ranks // 64 + 1, np.int64)
    counts = np.zeros(len(classes), np.int64)
    spans[0, 1], i, n_nodes = len(rows), 0, 1
    while i < n_nodes:
        node, first, last = nodes[i], spans[i, 0], spans[i, 1]
        here = rows[first:last]
        counts[:] = 0
        for row in here:
            counts[y[row]] += bag[row]
        node.column, node.vote = LEAF, _commonest(counts)
        lowest, below, above = np.inf, 0, 0
        for tried in range(n_columns if impurity(counts) > 0 else 0):
            if lowest == 0 or (tried >= per_split and node.column != LEAF):
                break  # more are tried only while none of them varies
            drawn = tried + int(np.random.random() * (n_columns - tried))  # noqa: NPY002
            columns[tried], columns[drawn] = columns[drawn], columns[tried]
            j = columns[tried]
            for row in here:  # counting the classes at each rank saves sorting the rows
                rank = ranks[j, row]
                by_rank[rank, y[row]] += bag[row]
                seen[rank >> 6] |= 1 << (rank & 63)
            score, low, high = _best_cut(by_rank, seen, counts, classes)
            if score < lowest:
                lowest, node.column, below, above = score, j, low, high
        if node.column != LEAF:
            low, high = levels[node.column, below], levels[node.column, above]
            node.threshold, node.left = low / 2 + high / 2, n_nodes
            if node.threshold == high:  # so close that no number lies between them
                node.threshold = low
            middle = first + _partition(here, ranks[node.column], below)
            spans[n_nodes, 0], spans[n_nodes, 1] = first, middle
            spans[n_nodes + 1, 0], spans[n_nodes + 1, 1] = middle, last
            n_nodes += 2
        i += 1
    return nodes[:n_nodes].copy()


@inner
def _best_cut(
    by_rank: np.ndarray,
    seen: np.ndarray,
    counts: np.ndarray,
    classes: tuple[int, ...],
) -> tuple[float, int, int]:
    """Move one rank at a time from right to left, and find the lowest impurity.

    Returns that, and the ranks on either side of its cut. ``seen`` has a bit for each
    rank that the node has, 64 to a number. It and ``by_rank`` are left empty.
    """
    left = right = classes  # as tuples, these counts stay in the processor's registers
    for k in range(len(classes)):
        left, right = with_item(left, k, 0), with_item(right, k, counts[k])
    lowest, below, above, previous = np.inf, 0, 0, -1
    for word in range(len(seen)):
        bits, seen[word] = seen[word], 0
        while bits:
            rank = 64 * word + trailing_zeros(bits)
            bits &= bits - 1  # clears the lowest bit
            score = weighted_impurity(left, right)
            if score < lowest and previous >= 0:
                lowest, below, above = score, previous, rank
            for k in range(len(classes)):
                left = with_item(left, k, left[k] + by_rank[rank, k])
                right = with_item(right, k, right[k] - by_rank[rank, k])
                by_rank[rank, k] = 0
            previous = rank
    return lowest, below, above


@inner
def _partition(rows: np.ndarray, ranks: np.ndarray, cut: int) -> int:
    """Put first the rows that go left, and return how many they are."""
    n_left = 0
    for i in range(len(rows)):
        rows[i], rows[n_left] = rows[n_left], rows[i]
        n_left += ranks[rows[n_left]] <= cut
    return n_left


@inner
def _commonest(counts: np.ndarray) -> int:
    most, winner = 0.0, NO_VOTE
    for k in range(len(counts)):
        if counts[k] >= most:
            most, winner = counts[k], k if counts[k] > most else NO_VOTE
    return winner


@compiled
def vote(tree: np.ndarray, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Walk these rows down the tree. Each gets its leaf's class, and others no vote."""
    votes = np.full(len(X), NO_VOTE, np.int8)
    for row in rows:
        votes[row] = _leaf(tree, 0, X, row, row, LEAF).vote
    return votes


@compiled
def shuffle_drops(
    tree: np.ndarray, X: np.ndarray, y: np.ndarray, rows: np.ndarray, donors: np.ndarray
) -> np.ndarray:
    """Return the accuracy lost on these rows when each column in turn is shuffled.

    In a shuffle, each row takes its donor's value. It is walked again only from
    the first node at which that value turns it the other way.
    """
    lost, turned = np.zeros(X.shape[1]), np.full(X.shape[1], -1)
    turns, guess = np.empty(len(tree), np.int64), 1 / (y.max() + 1)
    for i in range(len(rows)):
        row, donor, at, n_turns = rows[i], donors[i], 0, 0
        while tree[at].column != LEAF:
            j, threshold = tree[at].column, tree[at].threshold
            turns[n_turns] = at
            n_turns += (X[row, j] > threshold) != (X[donor, j] > threshold)
            at = tree[at].left + (X[row, j] > threshold)
        before = guess if tree[at].vote == NO_VOTE else tree[at].vote == y[row]
        for turn in range(n_turns):
            j = tree[turns[turn]].column
            if turned[j] != row:
                turned[j], new = row, _leaf(tree, turns[turn], X, row, donor, j).vote
                lost[j] += before - (guess if new == NO_VOTE else new == y[row])
    return lost / max(len(rows), 1)


@inner
def _leaf(
    tree: np.ndarray, start: int, X: np.ndarray, row: int, donor: int, shuffled: int
) -> np.record:
    """Walk a row down from a node, with the donor's value in the shuffled column."""
    node = tree[start]
    while node.column != LEAF:
        value = X[donor if node.column == shuffled else row, node.column]
        node = tree[node.left + (value > node.threshold)]
    return node
