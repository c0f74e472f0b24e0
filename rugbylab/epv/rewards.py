"""A score belongs on one row: the last of its set. Spreadsheets often differ."""

import warnings

import numpy as np
import pandas as pd

from rugbylab._core.checks import row_name

FEWEST_TO_REFUSE = 10


def rewards_once(plays: pd.DataFrame, before: np.ndarray) -> np.ndarray:
    """Return each play's own reward, given the row of the play ``before`` it.

    In a match where the reward never changes within a set, the column holds each
    set's result, copied to all its plays. Only the last play keeps it.
    """
    R = plays["reward"].to_numpy(dtype=float)
    is_followed = np.zeros(len(R) + 1, dtype=bool)
    is_followed[before] = True  # a set's first play marks the spare place at the end
    is_early = is_followed[:-1] & (R != 0)
    if not is_early.any():
        return R

    match = pd.factorize(plays["match"])[0]
    changes = (before >= 0) & (R[before] != R)
    is_copy = is_early & ~np.isin(match, match[changes])
    if is_copy.any():
        warnings.warn(
            f"In {len(set(match[is_copy])):,} of the matches, each set's points were "
            "repeated on all its plays. They were counted once, on its last play.",
            stacklevel=3,
        )
    R = np.where(is_copy, 0, R)
    _check_early_scores(plays, is_early & ~is_copy, int(np.count_nonzero(R)))
    return R


def _check_early_scores(plays: pd.DataFrame, is_early: np.ndarray, scores: int) -> None:
    """A few scores in mid-set may be meant. Most of them means a muddled table."""
    if not (count := is_early.sum()):
        return
    message = (
        f"Check the rewards: {count:,} of {scores:,} scores are followed by more plays "
        f"in the same set, the first in {row_name(plays, int(is_early.argmax()))}. A "
        "score ends a set, so put each set's plays in order, and start a new "
        "'possession' after every score."
    )
    if count >= FEWEST_TO_REFUSE and count > scores / 2:
        raise ValueError(
            f"{message} For rewards of your own that come in mid-set, use "
            "discounted_returns and zone_values."
        )
    warnings.warn(message, stacklevel=4)
