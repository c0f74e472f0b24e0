"""A score belongs on one row: the last of its set. Spreadsheets often differ."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import row_name

FEWEST_TO_REFUSE = 10
MOST_PLAYS_IN_A_SET = 1_000


def rewards_once(plays: pd.DataFrame, sets: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Return each play's own reward, and notes on any that were out of place.

    In a match where the reward never changes within a set, the column holds each
    set's result, copied to all its plays. Only the last play keeps it.
    """
    R, match = plays["reward"].to_numpy(dtype=float), pd.factorize(plays["match"])[0]
    by_set = pd.Series(R).groupby(sets)
    is_early = (R != 0) & pd.Series(sets).duplicated(keep="last").to_numpy()
    changes = by_set.transform("first").to_numpy() != R
    is_copy = is_early & ~np.isin(match, match[changes])
    R = np.where(is_copy, 0, R)

    notes = []
    if is_copy.any():
        notes.append(
            f"In {len(set(match[is_copy])):,} of the matches, each set's points were "
            "repeated on all its plays. They were counted once, on its last play."
        )
    if (is_mid_set := is_early & ~is_copy).any():
        notes.append(_mid_set_note(plays, is_mid_set, int(np.count_nonzero(R))))
    if (by_set.cumcount()[R != 0] >= MOST_PLAYS_IN_A_SET).any():
        raise ValueError(
            f"A set has more plays than the limit of {MOST_PLAYS_IN_A_SET:,}. Check "
            "that 'possession' changes whenever the ball changes hands."
        )
    return R, notes


def _mid_set_note(plays: pd.DataFrame, is_mid_set: np.ndarray, scores: int) -> str:
    """A few scores in mid-set may be meant. Refuse a table where most are."""
    count, first = is_mid_set.sum(), row_name(plays, int(is_mid_set.argmax()))
    match = str(plays["match"].iloc[is_mid_set.argmax()])
    note = (
        f"Check the rewards: {count:,} of {scores:,} scores are followed by more plays "
        f"in the same set, the first in {first}, in match {match!r}. A score ends a "
        "set, so put each set's plays in order, and start a new 'possession' after "
        "every score."
    )
    if count >= FEWEST_TO_REFUSE and count > scores / 2:
        raise ValueError(
            f"{note} For rewards of your own that come in mid-set, use "
            "discounted_returns and zone_values."
        )
    return note
