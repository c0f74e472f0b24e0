"""Find the date of each GPS track, so that sessions can be put in weeks."""

import re
from collections.abc import Hashable
from typing import Any

import pandas as pd

from rugbylab._core.questions import Question
from rugbylab.data.files.dates import CALENDAR, DATE, read_dates
from rugbylab.data.files.gps_cells import as_text
from rugbylab.data.files.gps_times import DATED
from rugbylab.data.files.grid import Table

ABOVE = rf"(?i)^#?\s*(?:Date|Reference time)\s*[:=]\s*({CALENDAR})"


def written_days(
    table: Table, names: dict[str, str], fixes: pd.DataFrame, time: pd.Series
) -> dict[str, str]:
    """Give each track the day of its first fix, as the file writes it."""
    tracks = fixes["track"].drop_duplicates()
    for name in filter(None, map(names.get, ["date", "time", "clock"])):
        days = as_text(table.cells[name].loc[tracks.index]).str.extract(DATE)["day"]
        if days.notna().all():
            return dict(zip(tracks, days, strict=True))
    if (seconds := time.loc[tracks.index]).min() > DATED:
        days = pd.to_datetime(seconds, unit="s").dt.strftime("%Y-%m-%d")
        return dict(zip(tracks, days, strict=True))
    found = filter(None, (re.match(ABOVE, line) for line in table.above))
    return next((dict.fromkeys(tracks, day[1]) for day in found), {})


def track_dates(
    days: dict[str, str], day_first: bool | None, attrs: dict[Hashable, Any]
) -> pd.Series | None:
    """Read all the files' days together, since 13/04 shows how to read 06/04."""
    if not days:
        return None
    written = pd.Series(days.values(), dtype=object, name="date")
    try:
        dates = read_dates(written, day_first)
    except Question:
        dates = read_dates(written, day_first=True)
        attrs["notes"].append(
            f"Dates such as {written[0]} were read with the day first."
        )
        attrs["unsure_date"] = written[0]
    return dates.set_axis(list(days))


def require_sure_dates(fixes: pd.DataFrame) -> None:
    """Ask which way round the dates are, before they put sessions into weeks."""
    if date := fixes.attrs.get("unsure_date"):
        raise Question(
            f"In the GPS files, does {date} have the day or the month first? They "
            "will need to be read again.",
            {"The day": {"day_first": True}, "The month": {"day_first": False}},
        )
