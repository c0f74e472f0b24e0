"""What the vendors call their columns, and what they write above them."""

import re
import unicodedata
from collections.abc import Hashable, Mapping

from rugbylab._core.checks import listing
from rugbylab._core.columns import find_column, require_standard, say_which

# Best first: a Timestamp may have whole seconds only, where Seconds has tenths.
NAMES = {
    "time": [
        "seconds",
        "elapsed time",
        "time",
        "timestamp",
        "excel timestamp",
        "row time",
    ],
    "latitude": ["latitude", "lat", "gps latitude"],
    "longitude": ["longitude", "lon", "long", "lng", "gps longitude"],
    "x": ["x"],
    "y": ["y"],
    "load": ["load", "player load", "plyr load", "body load"],
    "heart_rate": ["heart rate", "hr"],
    "player": ["player", "athlete", "player display name", "player name", "player id"],
    "session": ["session", "drill title"],
    "track": ["track"],
    "clock": ["clock", "timestamp", "time"],
}
PREAMBLE = {"player": "Athlete", "session": "EventDescription|Split"}


def find_columns(header: list[str], columns: Mapping[str, Hashable]) -> dict[str, str]:
    """Map each standard name that the file has to the file's own name for it."""
    require_standard(columns, list(NAMES))
    found = {name: str(find_column(header, theirs)) for name, theirs in columns.items()}
    keys = {column: _key(column) for column in header}
    for name, spellings in NAMES.items():
        for spelling in map(_key, spellings):
            alike = [column for column in header if keys[column] == spelling]
            if name not in found and len(alike) > 1:
                raise ValueError(f"{listing(alike)} look alike. {say_which(name)}")
            if alike:
                found.setdefault(name, alike[0])

    has_degrees = {"latitude", "longitude"} & found.keys()
    in_metres = "x" in columns or ("x" in found and not has_degrees)
    for name in ["latitude", "longitude"] if in_metres else ["x", "y"]:
        found.pop(name, None)
    for name in ["time", "x", "y"] if in_metres else ["time", "latitude", "longitude"]:
        if name not in found:
            raise ValueError(
                f"There is no column for {name} among {listing(header, 20)}. "
                f"{say_which(name)} The file must be a raw export, with a row for "
                "each fix."
            )
    return found


def _key(name: str) -> str:
    """Ignore case, punctuation and a unit in brackets."""
    name = unicodedata.normalize("NFKC", name)
    return re.sub(r"\(.*\)|\[.*\]|[\W_]", "", name).casefold()


def preamble_labels(lines: list[str]) -> dict[str, str]:
    """Pick the player and the session out of the lines above the column names.

    Examples
    --------
    >>> preamble_labels(['# Athlete: "P01"', "EventDescription=Match 1"])
    {'player': 'P01', 'session': 'Match 1'}
    """
    labels = {}
    for name, keys in PREAMBLE.items():
        for line in lines:
            found = re.fullmatch(rf"#?\s*(?:{keys})\s*[:=](.*)", line, re.IGNORECASE)
            if found and (label := found[1].strip(' ",;\t“”')):
                labels[name] = label
    return labels
