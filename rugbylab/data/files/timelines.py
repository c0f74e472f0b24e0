"""Open a video timeline, in the XML layout that Sportscode exports, as a `Table`."""

from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from rugbylab._core.checks import require_at_most
from rugbylab.data.files.grid import MOST_CELLS, SPLIT_IT, Options, Table
from rugbylab.data.files.text import tidy

MOST_BYTES = 50_000_000
FIRST = ["start", "end", "code"]


def open_timeline(path: Path, options: Options) -> Table:
    """Give each instance a row, numbered from 1, and each label group a column."""
    require_at_most(path.stat().st_size, MOST_BYTES, "bytes in the file", SPLIT_IT)
    parser = ElementTree.XMLParser(encoding=options.encoding)
    try:
        instances = ElementTree.parse(path, parser).findall(".//instance")
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(
            f"This cannot be read as XML ({error}). Export it again."
        ) from None
    if not instances:
        raise ValueError(
            "This XML has no instances, so it is not a Sportscode timeline. Export the "
            "timeline as XML, or the table as CSV."
        )
    rows = [_row(instance) for instance in instances]
    names = list(dict.fromkeys([*FIRST, *(name for row in rows for name in row)]))
    require_at_most(len(rows) * len(names), MOST_CELLS, "cells", SPLIT_IT)
    cells = [[", ".join(row.get(name, [])) for name in names] for row in rows]
    return Table(
        pd.DataFrame(cells, range(1, len(rows) + 1), names, object), options, ","
    )


def _row(instance: ElementTree.Element) -> dict[str, list[str]]:
    """An instance may have several labels from one group, and labels from none."""
    row = defaultdict(list)
    for part in instance:
        name, text = part.tag, part.text
        if name == "label":
            group = tidy(part.findtext("group") or "").strip() or "label"
            name = f"{group} label" if group.lower() in FIRST else group
            text = part.findtext("text")
        if part.tag != "ID" and (text := tidy(text or "").strip()):
            row[name].append(text)
    return row
