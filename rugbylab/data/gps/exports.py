"""Read GPS exports into a fixes table: one row for each sample, in metres."""

import functools
import glob
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rugbylab._core.checks import require_at_most
from rugbylab._core.columns import Columns
from rugbylab._core.parallel import parallel_map
from rugbylab.data.gps.fixes import LABELS, make_fixes
from rugbylab.data.gps.layouts import find_columns, preamble_labels
from rugbylab.data.gps.times import DAY, SECONDS_IN, read_seconds
from rugbylab.data.reading.dates import CLOCK, DATE
from rugbylab.data.reading.labels import one_spelling
from rugbylab.data.reading.numbers import are_numbers, plain_signs, read_numbers
from rugbylab.data.reading.sheets import Options, Table
from rugbylab.data.reading.tables import PARQUET, naming, open_cells
from rugbylab.data.reading.values import written
from rugbylab.data.reading.workbooks import WORKBOOKS

MOST_FILES = 10_000
MOST_BYTES = 2_500_000_000
ENDINGS = {".csv", ".tsv", *WORKBOOKS, *PARQUET}
EXCEL_MOMENT = r"[3-6]\d\D?\d{3}[.,]\d{5,}"  # days since 1900, to the second or better
MEASURES = ["latitude", "longitude", "x", "y", "load", "heart_rate"]


def read_gps(
    paths: str | Path | Iterable[str | Path],
    columns: Columns = None,
    *,
    time_unit: str | None = None,
    cumulative_load: bool | None = None,
    n_jobs: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Read raw GPS exports, and project their positions to UTM.

    Parameters
    ----------
    paths
        A file, a list of files, a folder, or a pattern such as ``"gps/*.csv"``.
    columns : dict
        For a layout that isn't recognised, your name for any of "time", "latitude",
        "longitude" (or "x" and "y", in metres), "load", "heart_rate", "player",
        "session" and "clock".
    time_unit : "ms", "cs", "s", "min" or "days"
        The unit of a column of numbers, if it can't be told.
    cumulative_load : bool
        Whether the file's load is a running total, if it can't be told.
    n_jobs : int
        How many files to read at once.
    **options
        ``sheet``, ``header_row``, ``separator``, ``decimal``, ``day_first``,
        ``encoding`` and ``missing``, as for `read_table`.

    Returns
    -------
    DataFrame
        ``track``, ``time`` (s from the track's first fix), ``x`` and ``y`` (m) and,
        where recorded, ``load`` (cumulative), ``heart_rate``, ``clock`` (s after
        midnight), ``player`` and ``session``. A track is named after its file.
    """
    if time_unit not in (None, *SECONDS_IN):
        raise ValueError(f"time_unit must be one of {list(SECONDS_IN)}.")
    files = _list_files(paths)
    read = functools.partial(
        _read_file,
        options=Options(**options),
        columns=columns or {},
        time_unit=time_unit,
        cumulative_load=cumulative_load,
    )
    named = list(zip(files, _track_names(files), strict=True))
    return _joined(parallel_map(read, named, n_jobs, "Reading files"))


def _list_files(paths: str | Path | Iterable[str | Path]) -> list[Path]:
    files: list[Path] = []
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = Path(given).expanduser()
        if path.is_dir():
            inside = [file for file in path.iterdir() if file.suffix.lower() in ENDINGS]
            # Excel and macOS leave hidden companions beside a file.
            found = [file for file in inside if not file.name.startswith(("~$", "."))]
        elif "*" in str(path):
            found = [Path(name) for name in glob.glob(str(path))]  # noqa: PTH207
        else:
            found = [path]
        if not found:
            raise FileNotFoundError(f"There are no GPS files at {str(given)!r}.")
        files += sorted(found)
    if not files:
        raise ValueError("The list of files is empty. Check the folder's name.")
    fix = "Read them in batches, and keep only each batch's movement table."
    require_at_most(len(files), MOST_FILES, "files", fix)
    size = sum(file.stat().st_size for file in files if file.is_file())
    require_at_most(size, MOST_BYTES, "bytes in the files", fix)
    return files


def _track_names(files: list[Path]) -> list[str]:
    """Use each file's name, with as many of its folders as it takes to differ."""
    whole = pd.Series([file.resolve() for file in files])
    if whole.duplicated().any():
        raise ValueError(f"{whole[whole.duplicated()].iloc[0].name} is listed twice.")
    for depth in range(1, max(len(file.parts) for file in whole)):
        names = ["/".join(file.with_suffix("").parts[-depth:]) for file in whole]
        if len(set(names)) == len(names):
            return names
    return [file.as_posix() for file in files]


def _read_file(
    named: tuple[Path, str],
    options: Options,
    columns: Mapping[str, Any],
    time_unit: str | None,
    cumulative_load: bool | None,
) -> pd.DataFrame:
    path, track = named
    with naming(path):
        table = open_cells(path, options)
        names = find_columns(list(table.places), columns)
        values = _measures(table, names, time_unit) | _labels(table, names)
        samples = pd.DataFrame(values, table.rows, copy=False)
        fixes = make_fixes(samples, track, names, cumulative_load)
    fixes.attrs["notes"] += [f"{track}: {note}" for note in table.notes]
    return fixes


def _measures(
    table: Table, names: dict[str, str], time_unit: str | None
) -> dict[str, np.ndarray]:
    """Return the columns of numbers that we use, under their standard names."""
    columns = {
        name: plain_signs(written(table.column(names[name]), table.options.missing))
        for name in [*MEASURES, "time"]
        if name in names
    }
    times = columns.pop("time")
    for cells in columns.values():
        if not (fits := are_numbers(cells)).all():
            fix = f"read it as empty with missing=[{cells.first(~fits)!r}]"
            raise cells.error(~fits, f"is not a number. Correct it, or {fix}.")
    values = dict(zip(columns, read_numbers([*columns.values()], table), strict=True))
    seconds = read_seconds(times, table, table.options.day_first, time_unit)
    values["time"], columns["time"] = seconds, times
    for name, cells in columns.items():
        if (is_infinite := np.isinf(values[name])).any():
            raise cells.error(is_infinite, "is not a reading.")
        values[name] = table.spread(values[name], cells)

    if "clock" in names:
        # A clock may have whole seconds only, so read it once and count on from there.
        place = table.places[names["clock"]]
        first = plain_signs(table.sheet.column(place, times.rows[:1], names["clock"]))
        if first.matches(f"{CLOCK}|{DATE}|{EXCEL_MOMENT}").any():
            (start,) = read_seconds(first, table, None, "days")
            values["clock"] = (start + (values["time"] - seconds[0])).round(3) % DAY
    return values


def _labels(table: Table, names: dict[str, str]) -> dict[str, pd.Categorical]:
    """Take each label from its column or, failing that, from the lines above."""
    labels = {
        name: pd.Categorical.from_codes(np.zeros(len(table.rows), "int8"), [label])
        for name, label in preamble_labels(table.above).items()
    }
    for name in filter(names.get, LABELS):
        cells = table.column(names[name], with_empty=True)
        if not (is_empty := cells.equals("")).all():
            if name != "session" and is_empty.any():
                raise cells.error(is_empty, "is empty. Label every row.")
            text = one_spelling(cells.replaced("^$", "no session"), table)
            labels[name] = pd.Categorical(pd.array(text, dtype="str"))
    return labels


def _joined(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Stack the files' tables. Labels stay categories, which take little memory."""
    notes = [note for table in tables for note in table.attrs.pop("notes")]
    for name in LABELS:
        labelled = [table for table in tables if name in table]
        seen = [label for table in labelled for label in table[name].cat.categories]
        kind = pd.CategoricalDtype(pd.Index(list(dict.fromkeys(seen)), dtype=str))
        for table in tables if labelled else []:
            table[name] = table.get(name, pd.Series(np.nan, table.index)).astype(kind)
    fixes = pd.concat(tables, ignore_index=True)
    order = ["track", "time", "x", "y", "load", "heart_rate", "clock", *LABELS[1:]]
    fixes = fixes[[name for name in order if name in fixes]]
    fixes.attrs["notes"] = notes
    return fixes
