"""Find the GPS exports in folders, which hold other files too."""

import glob
import os
import re
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path

import pandas as pd

from rugbylab._core.checks import require_at_most
from rugbylab._core.questions import Question
from rugbylab.data.files.gps_layouts import names_a_position
from rugbylab.data.files.gps_watches import FIT, WATCHES
from rugbylab.data.files.layout import ROWS_SEARCHED
from rugbylab.data.files.tables import PARQUET, WORKBOOKS, read_parquet

MOST_FILES = 10_000
MOST_BYTES = 2_500_000_000
ENDINGS = {".csv", ".tsv", ".txt", FIT, *WATCHES, *WORKBOOKS, *PARQUET}

Paths = str | Path | Iterable[str | Path]


def list_files(paths: Paths) -> tuple[list[Path], set[Path]]:
    """Return every file, and those that were asked for by their own names."""
    files: list[Path] = []
    named = set()
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = Path(given).expanduser()
        if path.is_dir() or "*" in str(path):
            found = _inside(path) if path.is_dir() else _matching(str(path))
            if not any(file.suffix.lower() in ENDINGS for file in found):
                raise FileNotFoundError(f"There are no GPS files at {str(given)!r}.")
            files += sorted(set(found))
        else:
            files.append(path)
            named.add(path)
    if not files:
        raise ValueError("The list of files is empty. Check the folder's name.")
    exports = [file for file in files if file in named or could_be_export(file)]
    fix = "Read them in batches, and keep only each batch's movement table."
    require_at_most(len(exports), MOST_FILES, "files", fix)
    size = sum(file.stat().st_size for file in exports if file.is_file())
    require_at_most(size, MOST_BYTES, "bytes in the files", fix)
    return files, named


def could_be_export(file: Path) -> bool:
    """Go by the ending of a file's name."""
    return file.suffix.lower() in ENDINGS


def _inside(path: Path) -> list[Path]:
    """Excel, macOS and Jupyter leave hidden companions and copies beside a file."""
    if path.is_file():
        return [] if path.name.startswith(("~$", ".")) else [path]
    return [
        file
        for file in path.rglob("*")
        if file.is_file()
        and not any(x.startswith(("~$", ".")) for x in file.relative_to(path).parts)
    ]


def _matching(pattern: str) -> list[Path]:
    """The brackets of "week [1]/*.csv" are part of a name, if there is such a name."""
    literal = pattern.replace("[", "[[]")
    found = glob.glob(literal) or glob.glob(pattern)  # noqa: PTH207
    return [file for name in found for file in _inside(Path(name))]


def track_names(files: list[Path]) -> list[str]:
    """Use each file's name, with as many of its folders as it takes to differ."""
    whole = pd.Series([file.resolve() for file in files])
    if whole.duplicated().any():
        raise ValueError(f"{whole[whole.duplicated()].iloc[0].name} is listed twice.")
    stems = whole.map(lambda file: file.with_suffix(""))
    stems = stems.mask(stems.duplicated(keep=False), whole)  # run.gpx and run.tcx
    for depth in range(1, max(len(file.parts) for file in whole)):
        names = ["/".join(file.parts[-depth:]) for file in stems]
        if len(set(names)) == len(names):
            return names
    return [file.as_posix() for file in files]


def has_positions(file: Path, columns: Mapping[str, Hashable]) -> bool:
    """Tell an export with a fault, which must be mended, from some other file."""
    ending = file.suffix.lower()
    if ending in [FIT, *WATCHES]:
        return False  # with no rows or columns to mend
    try:
        rows = _top_rows(file)
    except ValueError:
        return True  # it can't be opened, so it may be one
    return any(names_a_position(row, columns) for row in rows)


def _top_rows(file: Path, sheet: str | None = None) -> list[Iterable[object]]:
    """Return a file's first rows, from every sheet if it is a workbook."""
    if file.suffix.lower() in PARQUET:
        return [read_parquet(file).columns]
    if file.suffix.lower() not in WORKBOOKS:
        with file.open(encoding="utf-8", errors="ignore") as text:
            lines = text.read(100_000).splitlines()[:ROWS_SEARCHED]
        return [re.split("[,;\t|]", line) for line in lines]
    from rugbylab.data.files.workbooks import open_workbook  # slow to import

    try:
        return list(open_workbook(file, sheet).text[:ROWS_SEARCHED])
    except Question as asked:
        names = [] if sheet else [str(x["sheet"]) for x in asked.answers.values()]
        return [row for name in names for row in _top_rows(file, name)]
