"""Open one sheet of a workbook as a `Sheet`."""

import re
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetVisibleEnum,
)

from rugbylab._core.checks import listing, require_at_most
from rugbylab.data.reading.sheets import Sheet, tidy

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
MOST_BYTES = 25_000_000
MOST_UNPACKED_BYTES = 125_000_000  # a cell takes 25 or more
MOST_CELLS = 5_000_000
AS_CSV = "Save the sheet as CSV, which may be ten times as large."


def open_workbook(path: Path, name: str | None) -> Sheet:
    """Open the sheet of this name or, with none, the only one that is used."""
    require_at_most(path.stat().st_size, MOST_BYTES, "bytes in the workbook", AS_CSV)
    try:
        if zipfile.is_zipfile(path):  # as all are but .xls
            with zipfile.ZipFile(path) as archive:
                size = max((part.file_size for part in archive.infolist()), default=0)
            require_at_most(size, MOST_UNPACKED_BYTES, "bytes in a sheet", AS_CSV)
        with CalamineWorkbook.from_path(path) as workbook:
            sheet = _choose_sheet(workbook, path, name)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError) as error:
        raise ValueError(
            f"This cannot be opened as a workbook ({error}). Open it in Excel, remove "
            "any password, and save it again as .xlsx or CSV."
        ) from None
    rows = sheet.to_python(skip_empty_area=False) or [[""]]
    values = np.array([[""] * len(rows[0]), *rows], dtype=object)  # row 0 is empty
    merges = [] if path.suffix.lower() == ".ods" else sheet.merged_cell_ranges
    for (top, left), (bottom, _) in merges:
        # A name that is merged down several rows belongs to each of them.
        if bottom < len(rows) and left < values.shape[1]:
            column = values[top + 1 : bottom + 2, left]
            column[:] = np.where(isinstance(column[0], float), column, column[:1])
    cells = values.T.ravel().tolist()
    text = pa.array([_as_text(cell) for cell in cells], pa.string())
    is_number = np.array([type(cell) in (int, float) for cell in cells])
    return Sheet(text, len(values), is_number=is_number.reshape(-1, len(values)).T)


def _choose_sheet(
    workbook: CalamineWorkbook, path: Path, name: str | None
) -> CalamineSheet:
    names = workbook.sheet_names
    if name is not None and name not in names:
        raise ValueError(
            f"There is no sheet {name!r}. The sheets are {listing(names, 20)}."
        )
    if name is not None or len(names) == 1:
        return _load(workbook, path, name or names[0])
    heights, only = {}, None
    for about in workbook.sheets_metadata:
        is_shown = about.visible == SheetVisibleEnum.Visible
        if is_shown and (sheet := _load(workbook, path, about.name)).height:
            heights[sheet.name], only = sheet.height, sheet
    if len(heights) > 1:
        raise ValueError(
            f"The workbook has the sheets {listing(heights, 20)}. Say which to read, "
            f"as in sheet={max(heights, key=heights.__getitem__)!r}."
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
    with zipfile.ZipFile(path) as archive:
        try:
            book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            (sheet,) = (x for x in book.iterfind("*/{*}sheet") if x.get("name") == name)
            (key,) = (value for tag, value in sheet.items() if tag.endswith("}id"))
            target = {x.get("Id"): x.get("Target", "") for x in links}[key]
            part = archive.open(target[1:] if target[0] == "/" else f"xl/{target}")
        except (KeyError, ValueError):  # laid out in another way, so count it later
            return 0
        start = part.read(4096)
        stated = _span(re.findall(rb'dimension ref="\w+:([A-Z]+)(\d+)', start))
        if stated <= MOST_CELLS:
            return stated
        # What it states includes cells that have only a colour or a border.
        filled = rb'c r="([A-Z]+)(\d+)"[^>/]*><(?!/)'
        return _span(re.findall(filled, start + part.read()))


def _span(cells: list[tuple[bytes, bytes]]) -> int:
    """Count the cells from A1 to the corner that takes in all of these."""
    width = 0
    for letter in max({x for x, _ in cells}, key=lambda x: (len(x), x), default=b""):
        width = 26 * width + letter - ord("A") + 1
    return width * max((int(row) for _, row in cells), default=0)


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")  # a workbook stores 12 as 12.0
    return tidy(str(value))
