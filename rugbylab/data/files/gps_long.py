"""Open a long, regular text export quickly, by leaving its numbers to pandas."""

import io
import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from rugbylab._core.checks import require_at_most
from rugbylab._core.notes import quiet_notes
from rugbylab.data.files.delimited import read_text, split_text
from rugbylab.data.files.gps_layouts import find_columns
from rugbylab.data.files.gps_times import COMPACT
from rugbylab.data.files.grid import MOST_CELLS, SPLIT_IT, Options, Table
from rugbylab.data.files.layout import ROWS_SEARCHED, find_table
from rugbylab.data.files.numbers import are_plain
from rugbylab.data.files.text import matches
from rugbylab.data.tracks.fixes import LABELS

TOP, BOTTOM = 2 * ROWS_SEARCHED, 10  # the lines that show a file's layout


def open_long(
    path: Path, options: Options, columns: Mapping[str, Hashable]
) -> Table | None:
    """Return what `open_cells` would, but with plain numbers already read.

    Looking at every cell as text takes three times as long, so here only the first
    and last lines get that. The result is None unless all between are like them.
    """
    try:
        text, notes = read_text(path, options.encoding)
        lines = text.rstrip("\r\n").split("\n")
        if len(lines) <= TOP + BOTTOM:
            return None
        grid = split_text("\n".join(lines[:TOP] + lines[-BOTTOM:]), options.separator)
        with quiet_notes():
            ends = find_table(grid, options)
        names = find_columns(ends.cells, columns, has_rate=True)
    except ValueError:
        return None  # and the whole file is needed to say what is wrong
    first, own = ends.cells.index[0], list(ends.cells)
    rows, separator = lines[first - 1 :], str(grid.separator)
    body = "\n".join(rows)
    mark = re.search(r"\d([.,])\d{4}", "\n".join(ends.cells.iloc[-1]))  # no thousands
    if (
        not np.array_equal(grid.text[first:, : len(own)], ends.cells)
        or len(grid.text) != TOP + BOTTOM + 1
        or len({row.count(separator) for row in rows}) > 1
        or '"' in body
        or not mark
    ):
        return None
    require_at_most(len(rows) * len(own), MOST_CELLS, "cells", SPLIT_IT)
    decimal = options.decimal or mark[1]
    as_written = [
        name
        for name, cells in ends.cells.items()
        if name in map(names.get, LABELS)
        or not are_plain(cells, decimal)
        or matches(cells.tail(1), COMPACT).any()
    ]
    cells = pd.read_csv(
        io.BytesIO(body.encode()),
        sep=separator,
        names=own,
        usecols=range(len(own)),
        dtype=dict.fromkeys(as_written, object),
        decimal=decimal,
        skipinitialspace=True,
        na_filter=False,
        low_memory=False,
    )
    if len(cells) != len(rows) or cells.select_dtypes("number").empty:
        return None  # an empty row, or the names again
    for name, column in cells.select_dtypes(exclude="number").items():
        cells[name] = pd.Series(map(str.strip, column.tolist()), dtype=object)
    return replace(ends, cells=cells.set_axis(cells.index + first), notes=notes)
