"""What the vendors call their columns, and what they write above them."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Mapping

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.columns import find_column, require_standard
from rugbylab._core.questions import Arguments, Question
from rugbylab.data.files.dates import CLOCK, DATE
from rugbylab.data.files.text import matches
from rugbylab.data.tracks.times import RATES

# Best first: a Timestamp may have whole seconds only, where Seconds has tenths.
MOMENTS = ["timestamp", "excel timestamp", "date time"]
NAMES = {
    "time": ["seconds", "elapsed time", "time", *MOMENTS, "date"],
    "latitude": ["latitude", "lat", "gps latitude"],
    "longitude": ["longitude", "lon", "long", "lng", "gps longitude"],
    "x": ["x"],
    "y": ["y"],
    "load": ["load", "player load", "plyr load", "body load"],
    "heart_rate": ["heart rate", "hr"],
    "player": ["player", "athlete", "player display name", "player name", "player id"],
    "session": ["session", "drill title"],
    "track": ["track"],
    "clock": ["clock", "timestamp", "time", "date time"],
    "date": ["date", "session date", "gps date"],
    "satellites": ["satellites", "sats", "no of satellites", "number of satellites"],
}
DEGREES = {"latitude": 90, "longitude": 180}  # the largest that each can be
PREAMBLE = {
    "player": ["Athlete"],
    "session": ["EventDescription|Split", "Period"],
    "length_unit": ["Distance Units"],
}
METRES_IN = {"m": 1, "cm": 0.01, "mm": 0.001, "km": 1000, "yd": 0.9144, "ft": 0.3048}
UNITS = {
    "m": ["metres", "meters"],
    "cm": ["centimetres", "centimeters"],
    "mm": ["millimetres", "millimeters"],
    "km": ["kilometres", "kilometers"],
    "yd": ["yards", "yds"],
    "ft": ["feet"],
    "ns": ["nanoseconds"],
    "us": ["microseconds", "μs"],
    "ms": ["milliseconds", "msec", "millis"],
    "cs": ["centiseconds"],
    "s": ["seconds", "secs"],
    "min": ["minutes", "mins"],
    "h": ["hours", "hrs"],
    "days": ["days"],
}


def find_columns(
    cells: pd.DataFrame, columns: Mapping[str, Hashable], has_rate: bool
) -> dict[str, str]:
    """Map each standard name that the file has to the file's own name for it."""
    require_standard(columns, list(NAMES))
    named = {name: own for name, own in columns.items() if own is not None}
    found = {name: str(find_column(cells, own)) for name, own in named.items()}
    keys = {column: _key(column) for column in cells}
    for name, spellings in NAMES.items():
        for spelling in map(_key, [] if name in columns else spellings):
            alike = [column for column in cells if keys[column] == spelling]
            if name == "clock" and found.get("time") in alike:
                alike = [found["time"]]
            if name not in found and len(alike) > 1:
                raise Question(
                    f"{listing(alike)} look alike. Which is the {_words(name)}?",
                    as_column(name, alike, columns),
                )
            if alike:
                found.setdefault(name, alike[0])

    in_metres = "x" in named or ("x" in found and not DEGREES.keys() & found.keys())
    for name in DEGREES if in_metres else ["x", "y"]:
        found.pop(name, None)
    spare = cells.drop(columns=list(found.values()))
    for name in ["x", "y"] if in_metres else DEGREES:
        if name not in found:
            raise _no_position(name, list(cells), spare, columns)
    if "time" not in found and not has_rate:
        raise Question(
            f"There is no column for time among {listing(cells, 20)}. How is the time "
            "of each row known?",
            as_column("time", time_like(spare), columns) | RATES,
        )
    return found


def as_column(
    name: str, candidates: Iterable[str], columns: Mapping[str, Hashable]
) -> dict[str, Arguments]:
    """Offer each of some columns for one job, as the answers to a question."""
    return {
        f"{own!r} is the {_words(name)}": {"columns": {**columns, name: own}}
        for own in candidates
    }


def _words(name: str) -> str:
    return name.replace("_", " ")


def _no_position(
    name: str, header: list[str], spare: pd.DataFrame, columns: Mapping[str, Hashable]
) -> ValueError:
    """Degrees hardly change on one ground, and any position changes smoothly."""
    numbers = _figures(spare)
    spread = numbers.quantile(0.9) - numbers.quantile(0.1)
    is_smooth = numbers.diff().abs().median() < spread / 10
    in_degrees = (spread < 0.5) & (numbers.abs().max() <= DEGREES.get(name, 0))
    answers = as_column(name, spare.columns[is_smooth & in_degrees], columns)
    if not answers and name != "longitude":
        axis = "x" if name == "latitude" else name
        if is_smooth.sum() > (axis == "x"):  # x needs a y
            answers = as_column(axis, spare.columns[is_smooth], columns)
    problem = (
        f"There is no column for {name} among {listing(header, 20)}. The file must be "
        "a raw export, with a row for each fix."
    )
    if not answers:
        return ValueError(problem)
    return Question(f"{problem} Which column has the position?", answers)


def time_like(spare: pd.DataFrame) -> list[str]:
    """Name the columns that hold clock times, or numbers that rise evenly."""
    ticks = _figures(spare).diff()
    usual = ticks.where(ticks > 0).median()
    is_even = ((ticks - usual).abs() < usual / 100).mean() > 0.8
    return [
        name
        for name, column in spare.items()
        if is_even[name]
        or (
            matches(column.astype(str), f"{CLOCK}|{DATE}").all()
            and column.nunique() > 1
        )
    ]


def _figures(cells: pd.DataFrame) -> pd.DataFrame:
    """Read roughly, to see what each column could be."""
    text = {name: x.astype(str).str.replace(",", ".") for name, x in cells.items()}
    numbers = {name: pd.to_numeric(x, errors="coerce") for name, x in text.items()}
    return pd.DataFrame(numbers, columns=cells.columns, dtype=np.float64)


def names_a_position(row: Iterable[object], columns: Mapping[str, Hashable]) -> bool:
    """Say whether a row has the names of two coordinates."""
    axes = [*DEGREES, "x", "y"]
    known = [own for name in axes for own in [*NAMES[name], columns.get(name, name)]]
    return len({_key(str(x)) for x in row} & {_key(str(x)) for x in known}) > 1


def _key(name: str) -> str:
    """Ignore case, punctuation and a unit in brackets."""
    name = unicodedata.normalize("NFKC", name)
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", name).casefold()


def stated_unit(text: str) -> str | None:
    """Return the unit that ends a name or a cell. One in brackets may be unknown.

    Examples
    --------
    >>> [stated_unit(text) for text in ["X (Yards)", "pos_cm", "X [%]", "Pos X"]]
    ['yd', 'cm', '%', None]
    """
    text = unicodedata.normalize("NFKC", text).casefold()
    bracketed = re.search(r"[(\[](.+)[)\]]", text)
    word = bracketed[1].strip(" .") if bracketed else re.split(r"[\W\d_]", text)[-1]
    for unit, spellings in UNITS.items():
        if word == unit or {word, f"{word}s"} & set(spellings):
            return unit
    return word if bracketed else None


def preamble(lines: list[str]) -> dict[str, str]:
    """Pick what we use out of the lines above the column names.

    Examples
    --------
    >>> preamble(['# Athlete: "P01"', "EventDescription=Match 1"])
    {'player': 'P01', 'session': 'Match 1'}
    """
    labels = {}
    for name, best_first in PREAMBLE.items():
        for keys in reversed(best_first):
            for line in lines:
                found = re.fullmatch(rf"(?i)#?\s*(?:{keys})\s*[:=](.*)", line)
                if found and (label := found[1].strip(' ",;\t“”')):
                    labels[name] = label
    return labels
