"""Read dates and clock times, never guessing between 1 February and 2 January."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rugbylab.data.reading.numbers import cell_error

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
CLOCK = r"\d+(?::[0-5]?\d){1,2}(?:[.,]\d+)?[ \x{202f}]?(?:[AaPp][Mm])?"
WEEKDAY = r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DATE = (
    rf"^{WEEKDAY}(?P<day>{CALENDAR})"
    rf"(?:(?:T|,? +)(?P<clock>{CLOCK}) ?(?P<zone>Z|UTC|[-+]\d\d:?\d\d)?)?$"
)
EXCEL_DAY_0 = pd.Timestamp("1899-12-30")
EXCEL_DAYS = (20_000, 80_000)  # 1954 to 2119


def read_clock(cells: pd.Series, has_hours: bool = False) -> pd.Series:
    """Turn m:ss or h:mm:ss, with or without a fraction, into seconds.

    With ``has_hours``, or with AM or PM, 1:30 is h:mm.

    Examples
    --------
    >>> read_clock(pd.Series(["59:59.5", "1:00:00.5", "1:00:02 PM"])).tolist()
    [3599.5, 3600.5, 46802.0]
    """
    text = pc.ascii_upper(pa.array(cells))
    is_am, is_pm = (np.asarray(pc.ends_with(text, half)) for half in ["AM", "PM"])
    bare = pc.replace_substring(pc.utf8_rtrim(text, "APM \u202f"), ",", ".")
    fields = pc.split_pattern(bare, ":")
    numbers = np.asarray(pc.list_flatten(fields).cast(pa.float64()))
    counts = np.asarray(pc.list_value_length(fields))
    ends = counts.cumsum()
    first, second = numbers[ends - counts], numbers[ends - counts + 1]
    third = np.where(counts == 3, numbers[ends - 1], 0)
    first = np.where(is_am | is_pm, first % 12 + 12 * is_pm, first)
    unit = np.where((counts == 3) | is_am | is_pm | has_hours, 60, 1)
    return pd.Series((60 * first + second) * unit + third, cells.index)


def read_dates(cells: pd.Series, day_first: bool | None = None) -> pd.Series:
    """Turn text that matches DATE into dates. Those with a time zone become UTC.

    Examples
    --------
    >>> read_dates(pd.Series(["01/02/2024", "13/02/2024"])).dt.month.tolist()
    [2, 2]
    """
    found = pc.extract_regex(pa.array(cells), DATE)  # far quicker than str.extract
    parts = pa.Table.from_struct_array(found).to_pandas().set_axis(cells.index)
    written = parts["day"].drop_duplicates().rename(cells.name)
    days = parts["day"].map(_read_days(written, day_first).set_axis(written))
    seconds = read_clock(parts["clock"].replace("", "0:00"), has_hours=True)
    if (seconds > 86_400).any():
        raise cell_error(cells, seconds > 86_400, "is not a time of day. Correct it.")
    microseconds = (seconds * 1e6).round().astype("int64")
    dates = (days + pd.to_timedelta(microseconds, unit="us")).dt.as_unit("us")
    zones = parts["zone"].replace({"Z": "+00:00", "UTC": "+00:00"})
    if (zones == "").all():
        return dates
    if (zones == "").any():
        raise cell_error(cells, zones == "", "has no time zone, but others have one.")
    ahead = {zone: pd.Timestamp(f"2000-01-01T00:00{zone}") for zone in zones.unique()}
    offsets = zones.map({zone: time.utcoffset() for zone, time in ahead.items()})
    return (dates - offsets).dt.tz_localize("UTC")


def _read_days(written: pd.Series, day_first: bool | None) -> pd.Series:
    # Bring "1st Sept, 2024" and "01-Sep-2024" alike to three words: "1 Sep 2024".
    words = written.str.replace(r"(\d)(st|nd|rd|th)", r"\1", regex=True)
    words = words.str.findall(r"\d+|[A-Za-z]{3}(?=[A-Za-z]*)(?<![A-Za-z]{4})")
    words = words.str.join(" ").astype(str)
    order = "%d %m" if _is_day_first(written, words, day_first) else "%m %d"
    forms = [f"{a} {b}" for b in ("%y", "%Y") for a in (order, "%d %b", "%b %d")]
    days = pd.to_datetime(words, format="%Y %m %d", errors="coerce").dt.as_unit("us")
    for form in forms:
        days = days.fillna(pd.to_datetime(words, format=form, errors="coerce"))
    if days.isna().any():
        problem = "is not a date. Correct it, and check day_first= if you gave it."
        raise cell_error(written, days.isna(), problem)
    return days


def _is_day_first(written: pd.Series, words: pd.Series, given: bool | None) -> bool:
    if given is not None:
        return given
    pairs = words.str.extract(r"^(\d\d?) (\d\d?) ").dropna().astype(int)
    days_first, months_first = (pairs > 12).any()
    if days_first and months_first:
        other = written[(pairs[0] > 12).idxmax()]
        problem = f"has its month first, but {other!r} has not. Write them one way."
        raise cell_error(written, pairs[1] > 12, problem)
    if not days_first and not months_first and (pairs[0] != pairs[1]).any():
        raise cell_error(
            written,
            pairs[0] != pairs[1],
            "could have its day or its month first. Say which, with day_first=True or "
            "day_first=False.",
        )
    return not months_first
