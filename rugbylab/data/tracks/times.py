"""The rate of a recording's fixes, and clocks that go back to zero."""

import numpy as np

HOUR, DAY = 3_600, 86_400
SECONDS_IN = {"ms": 0.001, "cs": 0.01, "s": 1, "min": 60, "days": DAY}
SHORTEST_INTERVAL, LONGEST_INTERVAL = 0.004, 5.0  # seconds between fixes


def interval(time: np.ndarray) -> float:
    """Return the usual time from one fix to the next, or 0 if time stands still."""
    ticks = np.diff(np.unique(time))
    return float(np.median(ticks)) if len(ticks) else 0.0


def unwrapped(time: np.ndarray) -> np.ndarray:
    """Count on where one recording's clock goes back to zero.

    Examples
    --------
    >>> unwrapped(np.array([86_399.0, 0.0, 1.0])).tolist()
    [86399.0, 86400.0, 86401.0]
    """
    if time.max() <= DAY and np.ptp(time) > 20 * HOUR:  # midnight
        return np.where(time < DAY / 2, time + DAY, time)
    # Excel saves 15:59:59.9 as 59:59.9, and the next fix as 00:00.0.
    on_the_hour = np.diff(time, prepend=time[0]) < 2 - HOUR
    return time + HOUR * np.cumsum(on_the_hour) if time.max() <= HOUR else time


def require_likely_rate(time: np.ndarray, name: str) -> None:
    """Refuse times that no GPS unit would give, which are probably in another unit."""
    usual = interval(time)
    if not SHORTEST_INTERVAL <= usual <= LONGEST_INTERVAL:
        raise ValueError(
            f"Column {name!r} puts the fixes {usual:g} s apart. Give its unit with "
            f"time_unit=, one of {list(SECONDS_IN)}, or name another column with "
            "columns={'time': 'your name'}."
        )
