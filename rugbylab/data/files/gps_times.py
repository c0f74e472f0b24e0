"""Turn whatever a GPS export calls time into seconds, days and a time of day."""

import re

import numpy as np
import pandas as pd

from rugbylab._core.questions import Question
from rugbylab.data.files.dates import CLOCK, DATE, read_clock, read_dates
from rugbylab.data.files.gps_cells import as_text, readings, require_form
from rugbylab.data.files.gps_layouts import stated_unit
from rugbylab.data.files.grid import Table
from rugbylab.data.files.numbers import NUMBER, are_numbers, plain_signs, read_numbers
from rugbylab.data.files.text import matches
from rugbylab.data.tracks.times import DAY, HOUR, MINUTE, SECONDS_IN, interval
from rugbylab.data.tracks.tracks import split

EXCEL_1970 = 25_569  # Excel's count of days on 1 January 1970
EXCEL_MOMENT = r"[3-6]\d\D?\d{3}[.,]\d{5,}"  # days since 1900, to the second or better
COMPACT = (
    r"((?:19|20)\d\d)(\d\d)(\d\d)[T_ ]?(\d\d):?(\d\d):?(\d\d)[.,]?(\d*)(Z|[-+].+)?"
)
DAY_NUMBER = r"[3-6]\d{4}(?:[.,]\d+)?|20\d{6}"  # as Excel counts, or 20250315
ISO = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?"
TIME_OF_DAY = r"(?:T|,? +)\d+:.*"  # as it follows a date
DATED = 1e8  # s: a later time than this is counted from 1970


def read_seconds(cells: pd.Series, table: Table, time_unit: str | None) -> pd.Series:
    """Read numbers, clock times, or dates with times, which count from 1970."""
    if cells.empty:
        return pd.Series(dtype=float)
    times = _parse(cells, table) if cells.dtype == object else cells
    if times.dtype.kind == "M":
        local = times.iloc[:1].dt.tz_localize(None).iloc[0]  # by the first row's clock
        times = times - times.iloc[0] + (local - pd.Timestamp("1970"))
    if times.dtype.kind == "m":
        return times.dt.total_seconds()
    numbers = times.astype(float)
    unit = time_unit or stated_unit(cells.name)
    if unit not in SECONDS_IN:
        if _is_hhmmss(numbers.to_numpy()):
            return (
                numbers // 10_000 * HOUR + numbers // 100 % 100 * MINUTE + numbers % 100
            )
        unit = _likely_unit(numbers.to_numpy())
    if unit == "days" and numbers.max() > EXCEL_1970:
        numbers = numbers - EXCEL_1970
    return numbers * SECONDS_IN[unit]


def with_hours(cells: pd.Series, hz: float | None) -> pd.Series:
    """15:04 is minutes and seconds, unless a minute's worth of rows share it."""
    if cells.dtype != object or not _are_all(cells, r"\d\d?:\d\d"):
        return cells
    alike = int((cells != cells.shift()).cumsum().value_counts().max())
    if not hz and alike >= MINUTE:
        slow = round(alike / MINUTE)
        raise Question(
            f"Column {cells.name!r} gives up to {alike} rows one time, such as "
            f"{cells.iloc[0]!r}. What is that?",
            {
                f"Hours and minutes, at {slow} Hz": {"hz": slow},
                "Minutes and seconds": {"hz": min(alike, 1000)},
            },
        )
    return cells + ":00" if hz and alike > hz * MINUTE / 2 else cells


def _parse(cells: pd.Series, table: Table) -> pd.Series:
    if matches(cells.tail(20), COMPACT).mean() > 0.5:  # 20250315T150000500
        cells = cells.str.replace(
            f"^{COMPACT}$", r"\1-\2-\3T\4:\5:\6.\g<7>0\8", regex=True
        )
    forms = {"clock time": CLOCK, "date": DATE, "number": NUMBER}
    form = max(forms, key=lambda name: matches(cells.head(20), forms[name]).sum())
    if form == "number":
        require_form(cells, are_numbers(cells), form, table)
        return read_numbers([cells], table)[0]
    if _are_all(cells, ISO) or _are_all(cells, f"{ISO}Z"):  # five times as quick
        moments = pd.to_datetime(cells, format="ISO8601", errors="coerce")
        require_form(cells, moments.notna().to_numpy(), form, table)
        return moments
    if form == "date" or not _are_all(cells, CLOCK):
        require_form(cells, matches(cells, forms[form]), form, table)
    if form == "clock time":
        return pd.Series(
            (read_clock(cells) * 1e6).round().astype("m8[us]"), cells.index
        )
    # Within one day, it doesn't matter which day it is.
    day, *others = _day_parts(cells).unique()
    day_first = not re.match(r"\d\d?\D(1[3-9]|[23]\d)\D", day)
    return read_dates(cells, table.options.day_first if others else day_first)


def _are_all(cells: pd.Series, pattern: str) -> bool:
    """One match for a whole column is quicker than one for each cell."""
    lines = "\n".join([*cells.tolist(), ""])
    fits = re.fullmatch(f"(?:{pattern}\n)*+", lines, re.ASCII)
    return bool(fits) and lines.count("\n") == len(cells)


def _day_parts(cells: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(cells)
    days = distinct.str.replace(TIME_OF_DAY, "", regex=True)
    return pd.Series(days[codes], cells.index, object, cells.name)


def _is_hhmmss(numbers: np.ndarray) -> bool:
    """A receiver's own clock goes from 150059.9 to 150100.0."""
    ticks = np.diff(numbers) % 4_000  # an hour skips forty minutes too
    fits = (numbers < 240_000) & (numbers % 100 < 60) & (numbers % 10_000 < 6_000)
    return bool(fits.all() and ((ticks > 40) & (ticks <= 41)).any())


def _likely_unit(numbers: np.ndarray) -> str:
    """No unit samples so fast or so slowly that seconds could be taken for days."""
    for unit in ["ns", "us", "ms"]:
        if np.quantile(numbers, 0.99) * SECONDS_IN[unit] > 1e9:  # since 1970
            return unit
    return "days" if 0 < interval(numbers) < 1e-4 else "s"


def read_days(table: Table, names: dict[str, str], time: pd.Series) -> pd.Series | None:
    """Give each row its day since 1970, if the file says and there are several."""
    if time.max() > DATED:
        days = time // DAY
        return days if days.min() < days.max() else None
    for name in filter(None, map(names.get, ["date", "clock"])):
        last = as_text(table.cells[name].tail(20))
        if name == names.get("date") and matches(last, DAY_NUMBER).any():
            days = as_text(readings(table, name))
            days = days.str.replace(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", regex=True)
        elif matches(last, DATE).any():
            days = _day_parts(as_text(readings(table, name)))
        else:
            continue
        if days.nunique() > 1:
            days = read_seconds(days, table, "days") // DAY
            return days if days.min() < days.max() else None
    return None


def read_clocks(
    table: Table, names: dict[str, str], fixes: pd.DataFrame, own_time: pd.Series
) -> np.ndarray:
    """Give each fix its time of day. ``fixes`` has the file's own row numbers.

    A clock may have whole seconds only, so read it once and count on from there. If
    it has whole minutes, the moments at which it changes give the seconds.
    """
    column = table.cells[names["clock"]].loc[fixes.index]
    is_time = names["clock"] == names.get("time")
    is_dated = is_time and own_time.max() > DATED
    forms = f"{CLOCK}|{DATE}|{COMPACT}" + ("" if is_time else f"|{EXCEL_MOMENT}")
    cells, time = column.to_numpy(), fixes["time"].to_numpy()
    clock = np.full(len(fixes), np.nan)
    for rows in split(fixes["track"].factorize()[0]):
        changes = rows[np.r_[True, cells[rows][1:] != cells[rows][:-1]]]
        in_minutes = len(rows) * interval(time[rows]) > 10 * len(changes)
        stamps = plain_signs(
            as_text(column.iloc[changes if in_minutes else changes[:1]])
        )
        if is_dated:
            seconds = own_time[stamps.index]
        else:
            if in_minutes:  # so 15:04 is not minutes and seconds
                stamps = stamps.str.replace(r"^(\d+:\d\d)$", r"\1:00", regex=True)
            seconds = read_seconds(stamps[matches(stamps, forms)], table, "days")
        if len(seconds):
            starts = (seconds - fixes["time"].loc[seconds.index]).to_numpy()
            later = (starts - starts[0]) % DAY
            start = starts[0] + later[later < MINUTE].max()
            clock[rows] = (start % DAY + time[rows]).round(3) % DAY
    return clock
