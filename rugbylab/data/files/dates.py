"""Read dates and clock times, never guessing between 1 February and 2 January."""

import io

import numpy as np
import pandas as pd

from rugbylab.data.files.text import cell_error, first

HALF_A_DAY = 43_200
ORDERS = {True: "The day comes first", False: "The month comes first"}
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


def read_clock(text: pd.Series, has_hours: bool = False) -> np.ndarray:
    """Turn m:ss or h:mm:ss, with or without a fraction, into seconds.

    With ``has_hours``, or with AM or PM, 1:30 is h:mm.

    Examples
    --------
    >>> read_clock(pd.Series(["59:59.5", "1:00:00.5", "1:00:02 PM"])).tolist()
    [3599.5, 3600.5, 46802.0]
    """
    codes, distinct = pd.factorize(text)  # at 10 Hz, a clock may repeat ten times
    if not len(distinct):
        return np.full(len(codes), np.nan)
    lines = "\n".join(distinct.tolist()).upper().replace(",", ".")
    is_am, is_pm = (
        np.array([half in x for x in lines.split("\n")]) if half in lines else False
        for half in ["AM", "PM"]
    )
    # As a table with colons between its cells, this is ten times as quick to read.
    figures = io.BytesIO(lines.encode("ascii", "ignore").translate(None, b"APM "))
    parts = pd.read_csv(figures, sep=":", names=range(3), dtype=float)
    one, two, three = parts.to_numpy().T
    is_hours = ~np.isnan(three) | is_am | is_pm | has_hours
    seconds = np.where(is_hours, 60, 1) * (60 * one + two) + np.nan_to_num(three)
    seconds = seconds.round(9)
    seconds = np.where(
        is_am | is_pm, seconds % HALF_A_DAY + HALF_A_DAY * is_pm, seconds
    )
    return np.append(seconds, np.nan)[codes]  # an empty cell's code is −1


def read_dates(cells: pd.Series, day_first: bool | None = None) -> pd.Series:
    """Turn text that matches DATE into dates. Those with a time zone become UTC.

    Examples
    --------
    >>> read_dates(pd.Series(["01/02/2024", "13/02/2024"])).dt.month.tolist()
    [2, 2]
    """
    if len(distinct := cells.drop_duplicates()) < len(cells):  # a match has many rows
        return cells.map(read_dates(distinct, day_first).set_axis(distinct))
    parts = cells.str.extract(DATE)
    seconds = read_clock(parts["clock"].fillna("0:00"), has_hours=True)
    if (is_late := seconds > 2 * HALF_A_DAY).any():
        raise cell_error(cells, is_late, "is not a time of day. Correct it.")
    days = _read_days(parts["day"].rename(cells.name), day_first)
    dates = days + (seconds * 1e6).round().astype("timedelta64[us]")
    if (is_local := parts["zone"].isna().to_numpy()).all():
        return dates
    if is_local.any():
        raise cell_error(cells, is_local, "has no time zone, but others have one.")
    zones = parts["zone"].replace("UTC", "Z")
    ahead = {
        zone: pd.Timestamp(f"2000-01-01T00:00{zone}").utcoffset() for zone in set(zones)
    }
    return (dates - zones.map(ahead)).dt.as_unit("us").dt.tz_localize("UTC")


def _read_days(written: pd.Series, day_first: bool | None) -> pd.Series:
    """Try each form strictly. Left to guess, pandas would swap a day and a month."""
    distinct = written.drop_duplicates()
    day_first = _is_day_first(distinct, day_first)
    # Bring "1st Sept, 2024" and "01-Sep-2024" alike to three words: "1 Sep 2024".
    words = distinct.str.replace(r"(?<=\d)(?:st|nd|rd|th)", "", regex=True)
    words = words.str.findall(r"\d+|(?<![A-Za-z])[A-Za-z]{3}").str.join(" ")
    orders = ["%d %m" if day_first else "%m %d", "%d %b", "%b %d"]
    days = pd.Series(pd.NaT, distinct.index, "datetime64[us]")
    for form in [
        "%Y %m %d",
        *(f"{order} %{year}" for order in orders for year in "Yy"),
    ]:
        if days.hasnans:
            days = days.fillna(pd.to_datetime(words, format=form, errors="coerce"))
    if days.hasnans:
        problem = "is not a date. Correct it."
        raise cell_error(distinct, days.isna().to_numpy(), problem)
    return written.map(days.set_axis(distinct)).dt.as_unit("us")


def _is_day_first(written: pd.Series, given: bool | None) -> bool:
    pairs = written.str.extract(r"^(\d\d?)[-/.](\d\d?)[-/.]").astype(float).fillna(0)
    one, two = pairs.to_numpy().T
    days_first, months_first = (one > 12).any(), (two > 12).any()
    if days_first and months_first:
        other = first(written, one > 12)
        problem = f"has its month first, but {other!r} has not. Write them one way."
        raise cell_error(written, two > 12, problem)
    if given is None and not days_first and not months_first and (one != two).any():
        answers = {words: {"day_first": order} for order, words in ORDERS.items()}
        problem = "could have its day or its month first. Which is it?"
        raise cell_error(written, one != two, problem, answers)
    if given is not None and (is_wrong := (two if given else one) > 12).any():
        problem = (
            f"can't have its {'day' if given else 'month'} first. Which comes first?"
        )
        answers = {ORDERS[not given]: {"day_first": not given}}
        raise cell_error(written, is_wrong, problem, answers)
    return not months_first if given is None else given
