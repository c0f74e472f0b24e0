"""Read dates and clock times, never guessing between 1 February and 2 January."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rugbylab.data.reading.cells import Cells

MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]*\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
YEAR = r"(?:\d{4}|\d\d)"
CALENDAR = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        rf"\d\d?[-/.]\d\d?[-/.]{YEAR}",
        rf"{DAY}[-/ ]?{MONTH}[-/, ]*{YEAR}",
        rf"{MONTH} {DAY},? {YEAR}",
    ]
)
CLOCK = r"\d+(?::[0-5]?\d){1,2}(?:[.,]\d+)?" + "[ \u202f]?(?:[AaPp][Mm])?"
WEEKDAY = r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DATE = (
    rf"^{WEEKDAY}(?P<day>{CALENDAR})"
    rf"(?:(?:T|,? +)(?P<clock>{CLOCK}) ?(?P<zone>Z|UTC|[-+]\d\d:?\d\d)?)?$"
)


def read_clock(text: pa.Array, has_hours: bool = False) -> np.ndarray:
    """Turn m:ss or h:mm:ss, with or without a fraction, into seconds.

    With ``has_hours``, or with AM or PM, 1:30 is h:mm.

    Examples
    --------
    >>> read_clock(pa.array(["59:59.5", "1:00:00.5", "1:00:02 PM"])).tolist()
    [3599.5, 3600.5, 46802.0]
    """
    text = pc.ascii_upper(text)
    is_am, is_pm = (np.asarray(pc.ends_with(text, half)) for half in ["AM", "PM"])
    bare = pc.replace_substring(pc.utf8_rtrim(text, "APM \u202f"), ",", ".")
    fields = pc.split_pattern(bare, ":")
    numbers = np.asarray(fields.values.cast(pa.float64()))
    starts, ends = np.asarray(fields.offsets[:-1]), np.asarray(fields.offsets[1:])
    first, second, has_third = numbers[starts], numbers[starts + 1], ends - starts == 3
    is_12_hour = is_am | is_pm
    first[is_12_hour] = first[is_12_hour] % 12 + 12 * is_pm[is_12_hour]
    unit = np.where(has_third | is_12_hour | has_hours, 60, 1)
    return (60 * first + second) * unit + has_third * numbers[ends - 1]


def read_dates(cells: Cells, day_first: bool | None = None) -> pd.DatetimeIndex:
    """Turn text that matches DATE into dates. Those with a time zone become UTC.

    Examples
    --------
    >>> cells = Cells("date", pa.array(["01/02/2024", "13/02/2024"]), np.array([2, 3]))
    >>> read_dates(cells).month.tolist()
    [2, 2]
    """
    day, clock, zone = pc.extract_regex(cells.distinct, DATE).flatten()
    days = _read_days(replace(cells, text=day.take(cells.codes)), day_first)
    clock = pc.if_else(pc.equal(clock, ""), "0:00", clock)
    seconds = read_clock(clock, has_hours=True)[cells.codes]
    if (seconds > 86_400).any():
        raise cells.error(seconds > 86_400, "is not a time of day. Correct it.")
    dates = days + (seconds * 1e6).round().astype("timedelta64[us]")
    zones = replace(cells, text=zone.take(cells.codes))
    if (is_local := zones.equals("")).all():
        return pd.DatetimeIndex(dates)
    if is_local.any():
        raise cells.error(is_local, "has no time zone, but others have one.")
    ahead = zones.each(
        lambda zone: datetime.strptime(zone.replace("UTC", "Z"), "%z").utcoffset(),
        "timedelta64[us]",
    )
    return pd.DatetimeIndex(dates - ahead, tz="UTC")


def _read_days(written: Cells, day_first: bool | None) -> np.ndarray:
    if day_first is None:
        day_first = _is_day_first(written)
    orders = ["%d %m" if day_first else "%m %d", "%d %b", "%b %d"]
    forms = ["%Y %m %d", *(f"{order} %{year}" for order in orders for year in "Yy")]

    def read(text: str) -> datetime | None:
        # Bring "1st Sept, 2024" and "01-Sep-2024" alike to three words: "1 Sep 2024".
        found = re.findall(r"(\d+)(?:st|nd|rd|th)?|([A-Za-z]{3})[A-Za-z]*", text)
        words = " ".join(number or month for number, month in found)
        for form in forms:
            with suppress(ValueError):
                return datetime.strptime(words, form)
        return None

    days = written.each(read, "datetime64[us]")
    if np.isnat(days).any():
        problem = "is not a date. Correct it, and check day_first= if you gave it."
        raise written.error(np.isnat(days), problem)
    return days


def _is_day_first(written: Cells) -> bool:
    def pair(text: str) -> tuple[int, int]:
        found = re.match(r"(\d\d?)[-/.](\d\d?)[-/.]", text)
        return (int(found[1]), int(found[2])) if found else (0, 0)

    first, second = written.each(pair, int).T
    days_first, months_first = (first > 12).any(), (second > 12).any()
    if days_first and months_first:
        other = written.first(first > 12)
        problem = f"has its month first, but {other!r} has not. Write them one way."
        raise written.error(second > 12, problem)
    if not days_first and not months_first and (first != second).any():
        raise written.error(
            first != second,
            "could have its day or its month first. Say which, with day_first=True or "
            "day_first=False.",
        )
    return not months_first
