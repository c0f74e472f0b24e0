"""Turn whatever a GPS export calls time into seconds."""

import re

import numpy as np
import pandas as pd

from rugbylab.data.files.dates import CLOCK, DATE, read_clock, read_dates
from rugbylab.data.files.grid import Table
from rugbylab.data.files.numbers import NUMBER, are_numbers, read_numbers
from rugbylab.data.files.text import cell_error, matches
from rugbylab.data.tracks.times import SECONDS_IN, interval


def read_seconds(
    cells: pd.Series, table: Table, day_first: bool | None, time_unit: str | None
) -> pd.Series:
    """Read a column of numbers, clock times, or dates with times."""
    if cells.empty:
        return pd.Series(dtype=float)
    times = _parse(cells, table, day_first) if cells.dtype == object else cells
    if times.dtype.kind == "M":
        times = times - times.min().normalize()
    if times.dtype.kind == "m":
        return times.dt.total_seconds()
    return times * SECONDS_IN[time_unit or _unit(times.to_numpy(float), cells.name)]


def _parse(cells: pd.Series, table: Table, day_first: bool | None) -> pd.Series:
    forms = {"clock time": CLOCK, "date": DATE, "number": NUMBER}
    form = max(forms, key=lambda name: matches(cells.head(20), forms[name]).sum())
    fits = are_numbers(cells) if form == "number" else matches(cells, forms[form])
    if not fits.all():
        raise cell_error(cells, ~fits, f"is not a {form}. Correct it or empty it.")
    if form == "clock time":
        return pd.Series(pd.to_timedelta(read_clock(cells), unit="s"), cells.index)
    if form == "date":
        # Within one day, it doesn't matter which day it is.
        day, *others = cells.str.replace(r"[T ]\d+:.*", "", regex=True).unique()
        if not others and day_first is None:
            day_first = not re.match(r"\d\d?\D(1[3-9]|[23]\d)\D", day)
        return read_dates(cells, day_first)
    return read_numbers([cells], table)[0]


def _unit(numbers: np.ndarray, name: str) -> str:
    """No unit samples so fast or so slowly that seconds could be taken for days."""
    if stated := re.search(r"[(\[ _](ms|cs|s|min)[)\]]?$", name.lower()):
        return stated[1]
    if np.median(numbers) > 1e12:  # milliseconds since 1970
        return "ms"
    return "days" if 0 < interval(numbers) < 1e-4 else "s"
