"""Turn whatever a GPS export calls time into seconds."""

import re

import numpy as np

from rugbylab.data.reading.cells import Cells
from rugbylab.data.reading.dates import CLOCK, DATE, read_clock, read_dates
from rugbylab.data.reading.numbers import NUMBER, are_numbers, read_numbers
from rugbylab.data.reading.sheets import Table

HOUR, DAY = 3_600, 86_400
SECONDS_IN = {"ms": 0.001, "cs": 0.01, "s": 1, "min": 60, "days": DAY}
SHORTEST_INTERVAL, LONGEST_INTERVAL = 0.004, 5.0  # seconds between fixes


def read_seconds(
    cells: Cells, table: Table, day_first: bool | None, time_unit: str | None
) -> np.ndarray:
    """Read a column of numbers, clock times, or dates with times."""
    if not len(cells):
        return np.empty(0)
    forms = {"clock time": CLOCK, "date": DATE, "number": NUMBER}
    top = cells.where(np.arange(len(cells)) < 20)
    form = max(forms, key=lambda name: top.matches(forms[name]).sum())
    fits = are_numbers(cells) if form == "number" else cells.matches(forms[form])
    if not fits.all():
        raise cells.error(~fits, f"is not a {form}. Correct it or empty it.")
    if form == "clock time":
        return read_clock(cells.text)
    if form == "date":
        # Within one day, it doesn't matter which day it is.
        day, *others = cells.replaced(r"[T ]\d+:.*", "").distinct.to_pylist()
        if not others and day_first is None:
            day_first = not re.match(r"\d\d?\D(1[3-9]|[23]\d)\D", day)
        dates = read_dates(cells, day_first)
        return (dates - dates.min().normalize()).total_seconds().to_numpy()
    (numbers,) = read_numbers([cells], table)
    return numbers * SECONDS_IN[time_unit or _unit(numbers, cells.name)]


def _unit(numbers: np.ndarray, name: str) -> str:
    """No unit samples so fast or so slowly that seconds could be taken for days."""
    if stated := re.search(r"[(\[ _](ms|cs|s|min)[)\]]?$", name.lower()):
        return stated[1]
    if np.median(numbers) > 1e12:  # milliseconds since 1970
        return "ms"
    return "days" if 0 < interval(numbers) < 1e-4 else "s"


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
