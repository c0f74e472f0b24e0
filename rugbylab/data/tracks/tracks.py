"""A recording as plain arrays. A DataFrame for each would cost more than its sums."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

Track = dict[str, np.ndarray]


def split(groups: ArrayLike) -> list[np.ndarray]:
    """Return the rows of each group, given each row's group as 0, 1, 2...

    Examples
    --------
    >>> split([1, 0, 1])
    [array([1]), array([0, 2])]
    """
    codes = np.asarray(groups)
    return np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum()[:-1])


def pick(track: Track, rows: np.ndarray | slice) -> Track:
    """Return some rows of a recording."""
    return {name: column[rows] for name, column in track.items()}


def stack(tracks: Sequence[Track]) -> Track:
    """Put recordings end to end."""
    return {name: np.concatenate([x[name] for x in tracks]) for name in tracks[0]}
