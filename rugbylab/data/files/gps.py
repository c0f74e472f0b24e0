"""Read GPS exports into a fixes table: one row for each sample, in metres."""

import functools
import glob
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from rugbylab._core.checks import require_at_most
from rugbylab._core.columns import Columns
from rugbylab._core.parallel import parallel_map
from rugbylab.data.files.dates import CLOCK, DATE
from rugbylab.data.files.gps_layouts import find_columns, preamble_labels
from rugbylab.data.files.gps_times import read_seconds
from rugbylab.data.files.grid import Options, Table
from rugbylab.data.files.labels import one_spelling
from rugbylab.data.files.numbers import are_numbers, plain_signs, read_numbers
from rugbylab.data.files.tables import (
    PARQUET,
    WORKBOOKS,
    naming,
    open_cells,
    read_parquet,
)
from rugbylab.data.files.text import cell_error, first, matches
from rugbylab.data.files.values import written
from rugbylab.data.tracks.fixes import LABELS, make_fixes
from rugbylab.data.tracks.times import DAY, SECONDS_IN

MOST_FILES = 10_000
MOST_BYTES = 2_500_000_000
ENDINGS = {".csv", ".tsv", *WORKBOOKS, *PARQUET}
EXCEL_MOMENT = r"[3-6]\d\D?\d{3}[.,]\d{5,}"  # days since 1900, to the second or better
MEASURES = ["latitude", "longitude", "x", "y", "load", "heart_rate"]


def read_gps(
    paths: str | Path | Iterable[str | Path],
    columns: Columns = None,
    *,
    hz: float | None = None,
    time_unit: str | None = None,
    cumulative_load: bool | None = None,
    n_jobs: int | None = None,
    sheet: str | None = None,
    header_row: int | Sequence[int] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    missing: Sequence[str] = (),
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
    hz : float
        Rows per second, for a file with no time column.
    time_unit : "ms", "cs", "s", "min" or "days"
        The unit of a column of numbers, if it can't be told.
    cumulative_load : bool
        Whether the file's load is a running total, if it can't be told.
    n_jobs : int
        How many files to read at once.
    sheet, header_row, separator, decimal, day_first, encoding, missing
        As for `read_table`.

    Returns
    -------
    DataFrame
        ``track``, ``time`` (s from the track's first fix), ``x`` and ``y`` (m) and,
        where recorded, ``load`` (cumulative), ``heart_rate``, ``clock`` (s after
        midnight), ``player`` and ``session``. A track is named after its file.
    """
    if time_unit not in (None, *SECONDS_IN):
        raise ValueError(f"time_unit must be one of {list(SECONDS_IN)}.")
    if hz is not None and not hz > 0:
        raise ValueError(f"hz must be more than 0, not {hz!r}.")
    files = _list_files(paths)
    read = functools.partial(
        _read_file,
        options=Options(
            sheet, header_row, separator, decimal, day_first, encoding, missing
        ),
        columns=columns or {},
        hz=hz,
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
    columns: Mapping[str, Hashable],
    hz: float | None,
    time_unit: str | None,
    cumulative_load: bool | None,
) -> pd.DataFrame:
    path, track = named
    with naming(path):
        table = (_open_parquet if path.suffix.lower() in PARQUET else open_cells)(
            path, options
        )
        if hz and "time" not in columns:
            table.cells["row time"] = np.arange(len(table.cells)) / hz
        names = find_columns(list(table.cells), columns)
        values = _measures(table, names, time_unit) | _labels(table, names)
        samples = pd.DataFrame(values, table.cells.index)
        fixes = make_fixes(samples, track, names, cumulative_load)
    fixes.attrs["notes"] += [f"{track}: {note}" for note in table.notes]
    return fixes


def _open_parquet(path: Path, options: Options) -> Table:
    """Numbers and times stay as they are stored. Only the other columns are text."""
    cells = read_parquet(path).rename(columns=str)
    for name, column in cells.items():
        if column.dtype.kind not in "iufMm":
            cells[name] = _as_text(column)
    return Table(cells.set_axis(cells.index + 2), options, ",")


def _as_text(column: pd.Series) -> pd.Series:
    return column.astype(str).astype(object).where(column.notna(), "")


def _readings(table: Table, name: str) -> pd.Series:
    """Return a column without its empty cells."""
    column = table.cells[name]
    if column.dtype != object:
        return column.dropna()
    return plain_signs(written(column, table.options.missing))


def _measures(
    table: Table, names: dict[str, str], time_unit: str | None
) -> dict[str, pd.Series]:
    """Return the columns of numbers that we use, under their standard names."""
    columns = {
        name: _readings(table, names[name]) for name in MEASURES if name in names
    }
    text = {name: cells for name, cells in columns.items() if cells.dtype == object}
    for cells in text.values():
        if not (fits := are_numbers(cells)).all():
            fix = f"read it as empty with missing=[{first(cells, ~fits)!r}]"
            raise cell_error(cells, ~fits, f"is not a number. Correct it, or {fix}.")
    values = columns | dict(
        zip(text, read_numbers([*text.values()], table), strict=True)
    )
    columns["time"] = times = _readings(table, names["time"])
    values["time"] = read_seconds(times, table, table.options.day_first, time_unit)
    values = {name: numbers.astype(float) for name, numbers in values.items()}
    for name, cells in columns.items():
        if (is_infinite := np.isinf(values[name].to_numpy())).any():
            raise cell_error(cells, is_infinite, "is not a reading.")

    if "clock" in names:
        # A clock may have whole seconds only, so read it once and count on from there.
        stamp = plain_signs(_as_text(table.cells[names["clock"]].loc[times.index[:1]]))
        if matches(stamp, f"{CLOCK}|{DATE}|{EXCEL_MOMENT}").any():
            (start,) = read_seconds(stamp, table, None, "days")
            since = values["time"] - values["time"].iloc[0]
            values["clock"] = (start + since).round(3) % DAY
    return values


def _labels(table: Table, names: dict[str, str]) -> dict[str, pd.Categorical]:
    """Take each label from its column or, failing that, from the lines above."""
    labels = {
        name: pd.Categorical([label]).repeat(len(table.cells))
        for name, label in preamble_labels(table.above).items()
    }
    for name in filter(names.get, LABELS):
        cells = _as_text(table.cells[names[name]])
        if not (is_empty := cells.to_numpy() == "").all():
            if name != "session" and is_empty.any():
                raise cell_error(cells, is_empty, "is empty. Label every row.")
            text = one_spelling(cells.mask(is_empty, "no session"), table)
            labels[name] = pd.Categorical(text.astype(str))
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
