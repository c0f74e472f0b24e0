"""Open one sheet of a workbook as a `Grid`."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import numpy as np
import openpyxl
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetVisibleEnum,
)

from rugbylab._core.checks import listing, require_at_most
from rugbylab._core.questions import Question
from rugbylab.data.files.grid import Grid
from rugbylab.data.files.text import tidy

MOST_BYTES = 25_000_000
MOST_UNPACKED_BYTES = 125_000_000  # a cell takes 25 or more
MOST_CELLS = 5_000_000
FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
AS_CSV = "Save the sheet as CSV, which may be ten times as large."


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    require_at_most(path.stat().st_size, MOST_BYTES, "bytes in the workbook", AS_CSV)
    try:
        if zipfile.is_zipfile(path):  # as all are but .xls
            with zipfile.ZipFile(path) as archive:
                size = max((part.file_size for part in archive.infolist()), default=0)
            require_at_most(size, MOST_UNPACKED_BYTES, "bytes in a sheet", AS_CSV)
        with CalamineWorkbook.from_path(path) as workbook:
            yield workbook
    except (CalamineError, zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError(
            f"This cannot be opened as a workbook ({error}). Open it in Excel, remove "
            "any password, and save it again as .xlsx or CSV."
        ) from None


def sheet_names(path: Path) -> list[str]:
    """List a workbook's sheets."""
    with _opened(path) as workbook:
        return workbook.sheet_names


def open_workbook(path: Path, name: str | None) -> Grid:
    """Open the sheet of this name or, with none, the only one that is used."""
    with _opened(path) as workbook:
        sheet = _choose_sheet(workbook, path, name)
    rows = sheet.to_python(skip_empty_area=False) or [[""]]
    values = np.array([[""] * len(rows[0]), *rows], dtype=object)  # row 0 is empty
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        _require_saved_values(path, sheet.name)
    merges = [] if path.suffix.lower() == ".ods" else sheet.merged_cell_ranges
    for (top, left), (bottom, _) in merges:
        # A cell that is merged down several rows belongs to each of them.
        if bottom < len(rows) and left < values.shape[1]:
            column = values[top + 1 : bottom + 2, left]
            column[:] = column[:1]
    is_number = np.vectorize(lambda cell: type(cell) in (int, float), [bool])(values)
    return Grid(np.vectorize(_as_text, [object])(values), is_number=is_number)


def _choose_sheet(
    workbook: CalamineWorkbook, path: Path, name: str | None
) -> CalamineSheet:
    names = workbook.sheet_names
    if name in names or (name is None and len(names) == 1):
        return _load(workbook, path, name or names[0])
    used: list[str] = []
    only = None
    for about in workbook.sheets_metadata:
        is_shown = about.visible == SheetVisibleEnum.Visible
        if is_shown and (sheet := _load(workbook, path, about.name)).height:
            used, only = [*used, sheet.name], sheet
    if len(used) > 1 or (used and name is not None):
        absent = "" if name is None else f"There is no sheet {name!r}. "
        raise Question(
            f"{absent}The workbook has the sheets {listing(names, 20)}. Which should "
            "be read?",
            {each: {"sheet": each} for each in used},
        )
    return only or _load(workbook, path, names[0])


def _load(workbook: CalamineWorkbook, path: Path, name: str) -> CalamineSheet:
    what = f"cells in the sheet {name!r}"
    fix = "Delete anything far below or beside the table, or save the sheet as CSV."
    kind = path.suffix.lower()
    # Calamine makes room for every cell out to the furthest, however empty.
    if kind in (".xlsx", ".xlsm"):
        require_at_most(_extent(path, name), MOST_CELLS, what, fix)
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=kind != ".ods")
    last_row, last_column = sheet.end or (0, 0)
    require_at_most((last_row + 1) * (last_column + 1), MOST_CELLS, what, fix)
    return sheet


def _extent(path: Path, name: str) -> int:
    """Count an .xlsx sheet's cells, out to its furthest, without loading it."""
    # It warns of features that it would lose in saving, and we only read.
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        sheet = openpyxl.load_workbook(file, read_only=True, keep_links=False)[name]
        stated = (getattr(sheet, "max_row", 0) or 0) * (
            getattr(sheet, "max_column", 0) or 0
        )
        if stated <= MOST_CELLS:
            return stated
        # What it states includes cells that have only a colour or a border.
        sheet.reset_dimensions()
        height = width = 0
        for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
            if filled := row and [
                n for n, cell in enumerate(row, 1) if cell is not None
            ]:
                height, width = number, max(width, filled[-1])
                if height * width > MOST_CELLS:
                    break
    return height * width


def _require_saved_values(path: Path, name: str) -> None:
    """A program that writes formulas, but can't work them out, saves nothing or 0."""
    with zipfile.ZipFile(path) as archive:
        parts = [archive.read(n) for n in archive.namelist() if n.endswith("book.xml")]
        is_stale = any(b'fullCalcOnLoad="1"' in part for part in parts)
        sheets = (archive.read(n) for n in archive.namelist() if "worksheets/" in n)
        if not any(map(FORMULA.search, sheets)):
            return
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        typed, saved = (
            openpyxl.load_workbook(
                file, read_only=True, data_only=only, keep_links=False
            )[name]
            for only in (False, True)
        )
        for sheet in (typed, saved):
            sheet.reset_dimensions()
        formulas = [
            (cell.coordinate, result)
            for rows in zip(typed.iter_rows(), saved.iter_rows(), strict=True)
            for cell, result in zip(*rows, strict=True)
            if cell.data_type == "f"
        ]
    # A formula whose result is "" is saved as text.
    unsaved = [at for at, x in formulas if x.value is None and x.data_type == "n"]
    if is_stale and all(result.value == 0 for _, result in formulas):
        unsaved = [at for at, _ in formulas]
    if unsaved:
        raise ValueError(
            f"The formulas in {listing(unsaved, 3)} have no saved values. Open the "
            "workbook in Excel, save it, and read it again."
        )


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")  # a workbook stores 12 as 12.0
    if isinstance(value, timedelta):  # Python would write "1 day, 2:00:00"
        minutes, seconds = divmod(round(value.total_seconds(), 3), 60)
        text = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
        return text.removesuffix(".000")
    return tidy(str(value)).strip()
