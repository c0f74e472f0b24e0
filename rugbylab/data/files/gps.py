"""Read GPS exports into a fixes table: one row for each sample, in metres."""

import functools
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import fields
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing, require_known
from rugbylab._core.columns import Columns
from rugbylab._core.notes import warn_and_note
from rugbylab._core.parallel import parallel_map
from rugbylab._core.questions import Question
from rugbylab.data.files.gps_cells import (
    as_text,
    is_blind,
    read_labels,
    read_measures,
    readings,
    require_form,
)
from rugbylab.data.files.gps_dates import track_dates, written_days
from rugbylab.data.files.gps_folders import (
    Paths,
    could_be_export,
    has_positions,
    list_files,
    track_names,
)
from rugbylab.data.files.gps_layouts import METRES_IN, find_columns
from rugbylab.data.files.gps_long import open_long
from rugbylab.data.files.gps_questions import which_player, which_time
from rugbylab.data.files.gps_times import (
    read_clocks,
    read_days,
    read_seconds,
    with_hours,
)
from rugbylab.data.files.gps_watches import EXPORT_GPX, FIT, WATCHES, open_watch
from rugbylab.data.files.grid import Options, Table
from rugbylab.data.files.labels import one_spelling
from rugbylab.data.files.numbers import are_numbers
from rugbylab.data.files.tables import (
    PARQUET,
    WORKBOOKS,
    naming,
    open_cells,
    read_parquet,
)
from rugbylab.data.tracks.fixes import (
    LABELS,
    RateError,
    Stated,
    TwoPlacesError,
    make_fixes,
)
from rugbylab.data.tracks.times import SECONDS_IN


def read_gps(
    paths: Paths,
    columns: Columns = None,
    *,
    hz: float | None = None,
    time_unit: str | None = None,
    length_unit: str | None = None,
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
    """Read raw GPS exports, or a watch's GPX or TCX, and project the positions to UTM.

    Start with the path alone. Where a file could mean two things, the error asks, and
    lists the arguments that answer it. ``fixes.attrs["notes"]`` lists what was done.

    Parameters
    ----------
    paths
        A file, a list of files, a folder, or a pattern such as ``"gps/*.csv"``. A
        folder's subfolders are read too, and files that aren't exports are named in
        a note.
    columns : dict
        For a layout that isn't recognised, your name for any of "time", "latitude",
        "longitude" (or "x" and "y"), "load", "heart_rate", "player", "session",
        "track", "clock", "date" and "satellites". None leaves one unread.
    hz : float
        Rows per second, for a file with no time column, or with whole minutes only.
        Other files keep their own times.
    time_unit : "ns", "us", "ms", "cs", "s", "min", "h" or "days"
        The unit of a column of numbers, if it can't be told.
    length_unit : "m", "cm", "mm", "km", "yd" or "ft"
        The unit of x and y. By default it is the one that the file states, or metres.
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
        midnight), ``date``, ``player`` and ``session``. A track is named after its
        file.
    """
    require_known(filter(None, [time_unit]), SECONDS_IN, "time_unit")
    require_known(filter(None, [length_unit]), METRES_IN, "length_unit")
    if hz is not None and not (isinstance(hz, Real) and 0 < hz <= 1000):
        raise ValueError(f"hz must be a number above 0 and up to 1,000, not {hz!r}.")
    options = Options(
        sheet, header_row, separator, decimal, day_first, encoding, missing
    )
    stated = Stated(columns or {}, hz, time_unit, length_unit, cumulative_load)
    listed, named = list_files(paths)
    files = [file for file in listed if file in named or could_be_export(file)]
    read = functools.partial(_read_or_pass, options=options, stated=stated)
    work = list(
        zip(files, track_names(files), [x in named for x in files], strict=True)
    )
    results = dict(
        zip(files, parallel_map(read, work, n_jobs, "Reading files"), strict=True)
    )
    errors = [x for x in results.values() if isinstance(x, ValueError)]
    if len(errors) == len(files):
        raise next((x for x in errors if isinstance(x, Question)), errors[0])
    tables = [x for x in results.values() if isinstance(x, pd.DataFrame)]
    days = {track: day for x in tables for track, day in x.attrs.pop("days").items()}
    fixes = _joined(tables)
    if (dates := track_dates(days, day_first, fixes.attrs)) is not None:
        tracks = fixes["track"].cat
        fixes["date"] = dates.reindex(tracks.categories).to_numpy()[tracks.codes]
    for file, error in results.items():
        if isinstance(error, ValueError):
            is_watch = file.suffix.lower() in [FIT, *WATCHES]
            reason = (
                error if is_watch else f"{file.name}: it has no columns of positions."
            )
            warn_and_note(fixes.attrs["notes"], f"Passed over {reason}")
    if others := [file.name for file in listed if file not in results]:
        fixes.attrs["notes"].append(
            f"Passed over, as no kind of GPS export: {listing(others, 30)}."
        )
    return fixes


def first_export(
    paths: Paths, columns: Mapping[str, Hashable], reading: Mapping[str, Any]
) -> pd.DataFrame:
    """Give the top rows of the first export as they stand, to show its columns."""
    listed, named = list_files(paths)
    files = [file for file in listed if file in named or could_be_export(file)]
    likely = (f for f in files if f in named or has_positions(f, columns))
    given = {f.name: reading[f.name] for f in fields(Options) if f.name in reading}
    with naming(path := next(likely, files[0])):
        return _open(path, Options(**given), columns).cells.head(200)


def _read_or_pass(
    work: tuple[Path, str, bool], options: Options, stated: Stated
) -> pd.DataFrame | ValueError:
    """Read one file. If it is only a folder's other contents, return the reason."""
    path, track, is_named = work
    try:
        with naming(path):
            return _read_table(_open(path, options, stated.columns), track, stated)
    except ValueError as error:
        if is_named or has_positions(path, stated.columns):
            raise
        return error


def _open(path: Path, options: Options, columns: Mapping[str, Hashable]) -> Table:
    if FIT in map(str.lower, path.suffixes[-2:]):  # or run.fit.gz
        raise ValueError(EXPORT_GPX)
    if path.suffix.lower() in WATCHES:
        return open_watch(path, options)
    if path.suffix.lower() in WORKBOOKS:
        return open_cells(path, options)
    if path.suffix.lower() not in PARQUET:
        return open_long(path, options, columns) or open_cells(path, options)
    # Numbers and times stay as they are stored. Only the other columns are text.
    cells = read_parquet(path).rename(columns=str)
    for name, column in cells.items():
        if column.dtype.kind not in "iufMm":
            cells[name] = as_text(column)
    return Table(cells.set_axis(cells.index + 2), options, ",")


def _read_table(table: Table, track: str, stated: Stated) -> pd.DataFrame:
    names = find_columns(table.cells, stated.columns, bool(stated.hz))
    values = read_measures(table, names, stated) | read_labels(table, names)
    samples, in_numbers = (
        pd.DataFrame(values, table.cells.index).assign(time=0.0),
        False,
    )
    if "time" in names and len(cells := readings(table, names["time"])):
        time = read_seconds(with_hours(cells, stated.hz), table, stated.time_unit)
        require_form(cells, np.isfinite(time.to_numpy()), "reading", table)
        samples["time"] = time
        in_numbers = bool(are_numbers(as_text(cells.tail(1))).all())
    if (days := read_days(table, names, samples["time"])) is not None:
        samples["day"] = days
    if "satellites" in names:
        samples["is_blind"] = is_blind(table, names["satellites"])
    try:
        fixes = make_fixes(samples, track, names, stated, in_numbers)
    except RateError as error:
        raise which_time(error.args[0], table, names, stated, in_numbers) from None
    except TwoPlacesError as error:
        raise which_player(error, table, names, stated) from None
    if "clock" in names:
        clock = read_clocks(table, names, fixes, samples["time"])
        if not np.isnan(clock).all():
            fixes["clock"] = clock
    fixes.attrs["days"] = written_days(table, names, fixes, samples["time"])
    notes = [*fixes.attrs["notes"], *table.notes]
    fixes.attrs["notes"] = [f"{track}: {note}" for note in notes]
    return fixes


def _joined(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Stack the files' tables. Labels stay categories, which take little memory."""
    notes = [note for table in tables for note in table.attrs.pop("notes")]
    for name in LABELS:
        labelled = [table for table in tables if name in table]
        seen = [label for table in labelled for label in table[name].cat.categories]
        usual = pd.Series(seen, seen, dtype=object, name=name)
        if name != "track" and len(seen) > 1:
            usual = one_spelling(usual, Table(pd.DataFrame(), Options(), notes=notes))
        kind = pd.CategoricalDtype(pd.Index(usual.unique(), dtype=str))
        for table in tables if labelled else []:
            own = table.get(name, pd.Series(np.nan, table.index))
            table[name] = own.map(usual.to_dict()).astype(kind)
    fixes = pd.concat(tables, ignore_index=True)
    order = ["track", "time", "x", "y", "load", "heart_rate", "clock", *LABELS[1:]]
    fixes = fixes[[name for name in order if name in fixes]]
    fixes.attrs["notes"] = notes
    return fixes
