"""Bring a load column, however it was recorded, to a total that only rises."""

import numpy as np

from rugbylab._core.questions import Question


def is_cumulative(load: np.ndarray, name: str, moved: bool) -> bool:
    """A running total hardly ever falls. A reading per fix falls half of the time."""
    load = load[~np.isnan(load)]
    changes = np.diff(load)
    falls, rises = (changes < 0).sum(), (changes > 0).sum()
    if falls + rises < 5:  # all but constant, which a moving player's total is not
        return not moved or not load[:1].any()
    if 0.1 < falls / (falls + rises) < 0.25:
        raise Question(
            f"Column {name!r} could be a running total or the load of each fix. Which "
            "is it?",
            {
                "A running total": {"cumulative_load": True},
                "The load of each fix": {"cumulative_load": False},
            },
        )
    return bool(falls <= 0.1 * (falls + rises))


def without_resets(total: np.ndarray) -> np.ndarray:
    """Carry a running total on where the unit started it again. Gaps stay empty.

    Examples
    --------
    >>> without_resets(np.array([5.0, 6.0, 0.5, 1.5])).tolist()
    [5.0, 6.0, 6.5, 7.5]
    """
    is_known = ~np.isnan(total)
    known = total[is_known]
    before = np.concatenate([known[:1], known[:-1]])
    restarts = known < before / 2
    carried = total.copy()
    # Any smaller fall is rounding, and the total waits until it is made good.
    carried[is_known] = np.maximum.accumulate(known + np.cumsum(before * restarts))
    return carried
