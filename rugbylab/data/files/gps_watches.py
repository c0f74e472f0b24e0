"""Open a watch's or a phone's GPX or TCX file as a table, with a row for each point."""

from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from rugbylab._core.checks import require_at_most
from rugbylab.data.files.delimited import MOST_BYTES
from rugbylab.data.files.grid import SPLIT_IT, Options, Table

FIT = ".fit"
WATCHES = {".gpx", ".tcx"}
EXPORT_GPX = (
    "A FIT file can't be read. Export the activity as GPX from the watch's app or "
    "website, and read that."
)
# GPX's tags and attributes, and then TCX's.
RECORDINGS, POINTS = {"trk", "Activity"}, {"trkpt", "Trackpoint"}
FIELDS = {
    "time": ["time", "Time"],
    "latitude": ["lat", "LatitudeDegrees"],
    "longitude": ["lon", "LongitudeDegrees"],
    "heart_rate": ["hr", "heartrate", "HeartRateBpm"],
}
STANDARD = {tag: name for name, tags in FIELDS.items() for tag in tags}


def open_watch(path: Path, options: Options) -> Table:
    """Each recording in the file is a track. Rows are the points, counting from 1."""
    require_at_most(path.stat().st_size, MOST_BYTES, "bytes in the file", SPLIT_IT)
    try:
        # Strava's TCX starts with spaces, which XML forbids.
        root = ElementTree.fromstring(path.read_bytes().lstrip(b" \t\r\n"))
    except ElementTree.ParseError as error:
        raise ValueError(
            f"This is not a whole GPX or TCX file ({error}). Export it again."
        ) from None
    points = [
        {"track": str(number), **_fields(point)}
        for number, recording in enumerate(_all(root, RECORDINGS), start=1)
        for point in _all(recording, POINTS)
    ]
    cells = pd.DataFrame(points, range(1, len(points) + 1), dtype=object)
    if not {"time", "latitude", "longitude"} <= set(cells):
        raise ValueError(
            "It has no points with both a time and a position, so it may be a planned "
            "route or an indoor session. Export an activity that was recorded outdoors."
        )
    return Table(cells.where(cells.notna(), ""), options, ",")


def _tag(element: ElementTree.Element) -> str:
    """Each maker and version puts its own namespace in front."""
    return element.tag.rpartition("}")[2]


def _all(parent: ElementTree.Element, tags: set[str]) -> list[ElementTree.Element]:
    return [element for element in parent.iter() if _tag(element) in tags]


def _fields(point: ElementTree.Element) -> dict[str, str]:
    found = {_tag(x): "".join(x.itertext()) for x in point.iter()} | point.attrib
    return {STANDARD[tag]: x.strip() for tag, x in found.items() if tag in STANDARD}
