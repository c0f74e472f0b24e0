"""Open a text file, such as a CSV, as a `Sheet`."""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes
from pyarrow import csv

from rugbylab._core.checks import require_at_most
from rugbylab.data.reading.sheets import MOST_CELLS, SPLIT_IT, Sheet, tidy

MOST_BYTES = 250_000_000
MOST_COLUMNS = 100_000
# Left to choose among all code pages, the detector reads a British £ as a Polish Ł.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
GARBLED = re.compile("[À-ÿ]{5}")  # a word in another alphabet, read as a Western one
SEPARATORS = ",;\t|"
STAND_IN = "\x1a"  # for a separator outside ASCII. `tidy` has removed any others.
QUOTED = '"[^"]*(?:""[^"]*)*"'


def open_text(path: Path, separator: str | None, encoding: str | None) -> Sheet:
    """Work out the encoding and the separator, unless given, and split the cells."""
    require_at_most(path.stat().st_size, MOST_BYTES, "bytes in the file", SPLIT_IT)
    content = path.read_bytes()
    typical = _typical_line(content, separator)
    text = tidy(_decode(content, encoding))
    separator = separator or _find_separator(text)
    if len(separator) != 1:
        raise ValueError(f"separator must be one character, not {separator!r}.")
    mark = separator if separator.isascii() else STAND_IN
    content = f"\n{text.replace(separator, mark)}\n".encode()  # row 0 is empty
    del text
    width = typical.count(separator) + 1
    cells, widths = _split(_well_quoted(content, mark), mark, width)
    if mark != separator:
        cells = pc.replace_substring(cells, mark, separator)
    return Sheet(cells, len(widths), separator, widths)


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


def _find_separator(text: str) -> str:
    if stated := re.match(r'"?sep=(.)', text):  # a first line meant for Excel
        return stated[1]
    lines = text[:100_000].splitlines()[:60]
    # The detector looks at every cell, so give it only a few lines of a wide table.
    enough = np.searchsorted(np.cumsum([len(line) for line in lines]), 2_000) + 3
    sample = "\n".join(lines[:enough])
    present = [mark for mark in SEPARATORS if mark in sample]
    if len(present) == 1 and all(present[0] in line for line in lines):
        return present[0]
    import clevercsv  # which takes longer to import than most files take to read

    dialect = clevercsv.Detector().detect(sample, delimiters=list(SEPARATORS))
    return (dialect and dialect.delimiter) or ";"  # one column: commas are decimal


def _typical_line(content: bytes, separator: str | None) -> str:
    """Return a usual line, without quoted text, if the longest is within limits."""
    is_end = np.frombuffer(content, "uint8") == max(b"\n\r", key=content[: 10**5].count)
    is_end[-1] = True
    n_lines = int(np.count_nonzero(is_end))
    require_at_most(n_lines, MOST_CELLS, "rows", SPLIT_IT)
    ends = np.r_[0, np.flatnonzero(is_end)]
    lengths = np.diff(ends)
    usual = np.quantile(lengths, 0.75, method="lower")  # half may be empty
    typical, longest = (
        re.sub(QUOTED, "", content[ends[n] : ends[n + 1]].decode("latin-1"))
        for n in [(lengths == usual).argmax(), lengths.argmax()]
    )
    likeliest = separator or max(SEPARATORS, key=typical.count)
    _require_few_cells(n_lines, longest.count(likeliest) + 1)
    return typical


def _require_few_cells(n_rows: int, widest: int) -> None:
    fix = f"Its widest row has {widest:,} cells. {SPLIT_IT}"
    require_at_most(n_rows * widest, MOST_CELLS, "cells", fix)
    require_at_most(widest, MOST_COLUMNS, "columns", SPLIT_IT)


def _well_quoted(content: bytes, separator: str) -> bytes:
    """Refuse a stray quotation mark, with which Arrow would join rows silently."""
    if b'"' not in content and separator != " ":
        return content
    ends = rf"\x{ord(separator):02x}\r\n"
    if separator == " " or re.search(rf'"(?<=[{ends} ] ")'.encode(), content):
        # Arrow takes a quotation mark as text if there is a space in front of it.
        content = re.sub(f"(?<=[{ends}]) *({QUOTED})?".encode(), rb"\1", content)
    sound = f'^(?:(?:{QUOTED}|[^"{ends}][^{ends}]*)?[{ends}])*'
    rest = pc.replace_substring_regex(pa.scalar(content), sound, "").as_py()
    if rest:
        before = re.sub(f"(?<=[{ends}]){QUOTED}".encode(), b"", content[: -len(rest)])
        row = len((before + b" ").splitlines()) - 1
        raise ValueError(
            f'Row {row} opens a quotation mark (") that does not close at the end of '
            "its cell. Close it or remove it, or give the right separator=."
        )
    return content


def _split(content: bytes, separator: str, width: int) -> tuple[pa.Array, np.ndarray]:
    """Return the cells, down each column in turn, and the number in each row."""
    usual, others = _parse(content, separator, width)
    widths = np.full(len(usual) // width + len(others), width)
    if not others:
        return usual, widths
    # Rows of other widths, such as titles, are padded, parsed and put in their places.
    numbers = [row.number - 1 for row in others]
    widths[numbers] = [row.actual_columns for row in others]
    widest = int(widths.max())
    _require_few_cells(len(widths) - 2, widest)
    lines = [row.text + separator * (widest - row.actual_columns) for row in others]
    padded, _ = _parse("\n".join(["", *lines, ""]).encode(), separator, widest)
    places = np.zeros((widest, len(widths)), "int32")  # cell 0 is empty
    places[:width, widths == width] = np.arange(len(usual)).reshape(width, -1)
    places[:, numbers] = len(usual) + np.arange(len(padded)).reshape(widest, -1)[:, 1:]
    return pa.concat_arrays([usual, padded]).take(places.ravel()), widths


def _parse(
    content: bytes, separator: str, width: int
) -> tuple[pa.Array, list[csv.InvalidRow]]:
    """Split the rows that have this many cells, or none, and set the others aside."""
    names, others = [str(place) for place in range(width)], []

    def set_aside(row: csv.InvalidRow) -> str:
        others.append(row)
        return "skip"

    table = csv.read_csv(
        pa.BufferReader(content),
        csv.ReadOptions(use_threads=False, block_size=len(content), column_names=names),
        csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(names, pa.string())
        ),
    )
    return pa.concat_arrays([part for x in table.columns for part in x.chunks]), others
