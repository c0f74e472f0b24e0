"""The rate of a recording's fixes, and clocks that go back to zero."""

import numpy as np
import pandas as pd

from rugbylab._core.questions import Arguments

MINUTE, HOUR, DAY = 60, 3_600, 86_400
SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 0.001, "cs": 0.01, "s": 1}
SECONDS_IN |= {"min": MINUTE, "h": HOUR, "days": DAY}
SHORTEST_INTERVAL, LONGEST_INTERVAL = 0.004, 5.0  # seconds between fixes
MAX_GAP = 10.0  # s: a watch that saves its battery may wait this long between fixes


def as_rates(*rates: float) -> dict[str, Arguments]:
    """Offer each rate as the answer to a question."""
    return {f"The unit records at {hz:g} Hz": {"hz": hz} for hz in rates}


RATES = as_rates(1, 5, 10, 15, 18, 20, 25, 100)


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


def clock_changes(time: np.ndarray) -> np.ndarray:
    """Return the seconds that summer time has added to a local clock, at each fix.

    The clocks change by exactly an hour, on the hour, in the small hours.

    Examples
    --------
    >>> clock_changes(np.array([3_599.0, 7_200.0, 7_201.0])).tolist()
    [0, 3600, 3600]
    """
    ticks = np.diff(time, prepend=time[0])
    jump = HOUR * np.sign(ticks).astype(int)
    hour, past = np.divmod(time % DAY, HOUR)
    is_change = (abs(ticks) > HOUR / 2) & (hour >= 1) & (hour <= 4)
    is_change &= (past <= ticks - jump) & (ticks - jump <= MINUTE)
    return np.cumsum(jump * is_change)


def session_dates(day: pd.Series, time: pd.Series) -> pd.Series:
    """Date each row by its session, which may run on past midnight."""
    spans = time.groupby(day).agg(["min", "max"])
    start, end = spans["min"], spans["max"].shift()
    by_the_clock = start % DAY + DAY - end % DAY <= HOUR
    # A count of seconds runs on through midnight. A clock would be a day ahead.
    by_the_count = (abs(start - end) <= MAX_GAP) & (start > start.shift())
    days = spans.index.to_series()
    runs_on = (days.diff() == 1) & (by_the_clock | by_the_count)
    began = pd.to_datetime(days.mask(runs_on).ffill(), unit="D")
    return day.map(began.dt.strftime("%Y-%m-%d")).ffill().bfill()


def spread_within_ticks(time: np.ndarray, hz: float | None = None) -> np.ndarray:
    """Space out the fixes that share a stamp, if the clock is too coarse for them."""
    if np.diff(time).all() or (tick := interval(time)) < 0.5:
        return time
    _, firsts, counts = np.unique(time, return_index=True, return_counts=True)
    place, count = np.arange(len(time)) - firsts.repeat(counts), counts.repeat(counts)
    usual = hz * tick if hz else np.median(count)
    if usual == 1:
        return time
    # The recording starts part of the way through its first tick.
    place = place + (time == time[0]) * np.maximum(usual - count, 0)
    spread = time + tick * place / np.maximum(count, usual)
    return (spread - spread.min() + time[0]).round(3)
