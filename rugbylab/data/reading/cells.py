"""Open a text file or a workbook as a `Sheet` of cells."""

import csv
import io
import itertools
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from rugbylab.data.checks import listing, require_at_most
from rugbylab.data.reading.sheets import Sheet

MOST_TEXT_BYTES = 250_000_000
MOST_WORKBOOK_BYTES = 25_000_000
MOST_UNPACKED_BYTES = 125_000_000  # a cell of a workbook takes 25 or more
MOST_CELLS = 50_000_000
SPLIT_IT = "Split the file, or export only the columns that you need."
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
# Left to choose among all code pages, the detector reads a British £ as a Polish Ł.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
GARBLED = re.compile("[À-ÿ]{5}")  # a word in another alphabet, read as a Western one
SEPARATORS = ",;\t|"
INVISIBLE = "\x00\x1a\u200b\ufeff"
ROW, BATCH = pa.list_(pa.large_string()), 500


def open_sheet(
    path: Path,
    sheet: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Sheet:
    """Open a workbook or, if the name has any other ending, delimited text."""
    size = path.stat().st_size
    if not size:
        return sheet_of(pd.DataFrame())
    if path.suffix.lower() in WORKBOOKS:
        fix = "Save the sheet as CSV, which may be ten times as large."
        require_at_most(size, MOST_WORKBOOK_BYTES, "bytes in the workbook", fix)
        unpacked = _largest_part(path)
        require_at_most(unpacked, MOST_UNPACKED_BYTES, "bytes in a sheet", fix)
        return _open_workbook(path, sheet)
    require_at_most(size, MOST_TEXT_BYTES, "bytes in the file", SPLIT_IT)
    if size > MOST_CELLS:  # a cell takes at least one byte
        require_at_most(_count_cells(path), MOST_CELLS, "cells", SPLIT_IT)
    return _split(_tidy(_decode(path.read_bytes(), encoding)), separator)


def sheet_of(text: pd.DataFrame) -> Sheet:
    """Make a sheet from a table in which every cell is text."""
    cells = pa.array(text.to_numpy(dtype=object).ravel(), pa.large_string())
    return Sheet.of(cells, np.full(len(text), text.shape[1]))


def _count_cells(path: Path) -> int:
    """Count line ends and the commonest separator, which is quicker than splitting."""
    counts = np.zeros(1 + len(SEPARATORS), dtype=int)
    with path.open("rb") as file:
        while len(chunk := np.frombuffer(file.read(2**18), "uint8")):
            counts += [np.count_nonzero(chunk == ord(x)) for x in "\n" + SEPARATORS]
    return int(counts[0] + counts[1:].max())


def _largest_part(path: Path) -> int:
    """Most workbooks are zip files, which list the size of each sheet inside."""
    try:
        with zipfile.ZipFile(path) as archive:
            return max((part.file_size for part in archive.infolist()), default=0)
    except zipfile.BadZipFile:
        return 0


def _decode(content: bytes, encoding: str | None) -> str:
    allowed = [encoding] if encoding else ENCODINGS
    # With nothing to sample, it takes the first encoding that fits the whole file.
    # Judging by a sample, it would read the ✓ or − of good UTF-8 as Windows-1252.
    best = from_bytes(
        content, steps=1, chunk_size=1, threshold=np.inf, cp_isolation=allowed
    ).best()
    if best is None or (not encoding and GARBLED.search(str(best), 0, 100_000)):
        raise ValueError(
            f"This does not look like text in {encoding or 'a usual encoding'}. Save "
            "it as CSV UTF-8, or name its encoding, as in encoding='cp1252'. If it "
            "is a workbook, its name must end in .xlsx or .xls."
        )
    return str(best)


def _tidy(text: str) -> str:
    """Make names that look alike equal: macOS stores accents apart from letters."""
    for character in INVISIBLE:
        text = text.replace(character, "")
    return unicodedata.normalize("NFC", text.replace("\u00a0", " "))


def _split(text: str, separator: str | None) -> Sheet:
    separator = separator or _find_separator(text)
    if len(separator) != 1:
        raise ValueError(f"separator must be one character, not {separator!r}.")
    # Not pandas.read_csv, which pads a short row without a word.
    rows = pa.chunked_array(_batches(text, separator), ROW).combine_chunks()
    widths = rows.value_lengths().to_numpy()
    padded = len(rows) * int(widths.max(initial=0))
    require_at_most(padded, MOST_CELLS, "cells", SPLIT_IT)
    sheet = Sheet.of(rows.values, widths)
    return replace(
        sheet, separator=separator, widths=pd.Series(widths, sheet.places.index)
    )


def _batches(text: str, separator: str) -> Iterator[pa.Array]:
    """Pack a few rows at a time: as Python's strings they take ten times the memory."""
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for done in itertools.count(0, BATCH):
        batch: list[list[str]] = []
        try:
            batch.extend(itertools.islice(reader, BATCH))
        except csv.Error:
            raise ValueError(
                f'Row {done + len(batch) + 1} opens a quotation mark (") that does not '
                "close at the end of its cell. Close it or remove it, or give the "
                "right separator=."
            ) from None
        if not batch:
            return
        yield pa.array(batch, ROW)


def _find_separator(text: str) -> str:
    if stated := re.match(r'"?sep=(.)', text):  # a first line meant for Excel
        return stated[1]
    lines = text[:100_000].splitlines()[:60]
    # The detector looks at every cell, so give it only a few lines of a wide table.
    enough = np.searchsorted(np.cumsum([len(line) for line in lines]), 2_000) + 3
    sample = "\n".join(lines[:enough])
    dialect = clevercsv.Detector().detect(sample, delimiters=list(SEPARATORS))
    return (dialect and dialect.delimiter) or ";"  # one column: commas are decimal


def _open_workbook(path: Path, name: str | None) -> Sheet:
    try:
        with CalamineWorkbook.from_path(path) as workbook:
            name = _choose_sheet(workbook, name)
            merges = path.suffix.lower() != ".ods"
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=merges)
    except CalamineError as error:
        raise ValueError(
            f"This cannot be opened as a workbook ({error}). Open it in Excel, remove "
            "any password, and save it again as .xlsx or CSV."
        ) from None
    last_row, last_column = sheet.end or (0, 0)
    fix = "Delete anything far below or beside the table, or save the sheet as CSV."
    require_at_most((last_row + 1) * (last_column + 1), MOST_CELLS // 10, "cells", fix)
    rows = sheet.to_python(skip_empty_area=False)
    values = pd.DataFrame(rows, dtype=object).to_numpy(copy=True)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        # A name that is merged down several rows belongs to each of them.
        if bottom < len(values) and left < values.shape[1]:
            column = values[top : bottom + 1, left]
            column[:] = np.where(isinstance(column[0], float), column, column[:1])
    stored = pd.DataFrame(values, dtype=object)
    opened = sheet_of(stored.map(_as_text))
    is_number = stored.map(lambda value: type(value) in (int, float))
    return replace(opened, is_number=is_number.set_axis(opened.places.index))


def _choose_sheet(workbook: CalamineWorkbook, name: str | None) -> str:
    names = workbook.sheet_names
    if name is not None:
        if name not in names:
            raise ValueError(
                f"There is no sheet {name!r}. The sheets are {listing(names, 20)}."
            )
        return name
    if len(names) == 1:
        return names[0]
    heights = {
        x.name: workbook.get_sheet_by_name(x.name, load_merged_cells=False).height
        for x in workbook.sheets_metadata
        if x.visible == SheetVisibleEnum.Visible
    }
    filled = [name for name, height in heights.items() if height]
    if len(filled) > 1:
        raise ValueError(
            f"The workbook has the sheets {listing(filled, 20)}. Say which to read, as "
            f"in sheet={max(filled, key=heights.__getitem__)!r}."
        )
    return (filled or names)[0]


def _as_text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")  # a workbook stores 12 as 12.0
    return _tidy(str(value))
