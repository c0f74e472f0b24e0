"""Open a text file, such as a CSV, as a `Grid`."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import clevercsv
import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from rugbylab._core.checks import listing, require_at_most
from rugbylab._core.questions import Arguments, Question
from rugbylab.data.files.grid import MOST_CELLS, SPLIT_IT, Grid
from rugbylab.data.files.text import tidy

MOST_BYTES = 250_000_000
MOST_COLUMNS = 100_000
# Left to choose among all code pages, the detector reads a British £ as a Polish Ł.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
GARBLED = re.compile("[À-ÿ]{5}")  # a word in another alphabet, read as a Western one
OTHER_ENCODINGS = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "mac_roman": "an older Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
}
ACCENTED_WORD = re.compile(r"[A-Za-z]*[^\x00-\x7f][^\x00-@]*")
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
SEPARATORS = {",": "Commas", ";": "Semicolons", "\t": "Tabs", "|": "Bars"}
EACH_SEPARATOR: dict[str, Arguments] = {
    f"{name} separate the cells": {"separator": mark}
    for mark, name in SEPARATORS.items()
}


def open_text(path: Path, separator: str | None, encoding: str | None) -> Grid:
    """Work out the encoding and the separator, unless given, and split the cells."""
    text, notes = read_text(path, encoding)
    grid = split_text(text, separator)
    grid.notes += notes
    return grid


def read_text(path: Path, encoding: str | None) -> tuple[str, list[str]]:
    """Return a file's text, and a note if its encoding was guessed."""
    require_at_most(path.stat().st_size, MOST_BYTES, "bytes in the file", SPLIT_IT)
    text, notes = _decode(path.read_bytes(), encoding)
    return tidy(text), notes


def split_text(text: str, separator: str | None) -> Grid:
    """Work out the separator, unless given, and split the cells."""
    separator = separator or _find_separator(text)
    if len(separator) != 1:
        problem = f"Cells are separated by one character, not by {separator!r}."
        raise Question(problem, EACH_SEPARATOR)
    n_lines = max(text.count("\n"), text.count("\r"))
    require_at_most(n_lines, MOST_CELLS, "rows", SPLIT_IT)
    longest = max(_lines(text), key=len, default="")
    width = len(next(csv.reader([longest], delimiter=separator)))
    _require_few_cells(n_lines, width)
    is_plain = '"' not in text and separator in SEPARATORS and width > 1
    if is_plain and all(line.count(separator) == width - 1 for line in _lines(text)):
        return _split_even(text, separator, width)
    return _split(text, separator)


def _decode(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    if content.startswith(WORKBOOK_STARTS):
        raise ValueError(
            "This is not text. A workbook's name must end in .xlsx or .xls."
        )
    # With nothing to sample, it takes the first encoding that fits the whole file.
    # Judging by a sample, it would read the ✓ or − of good UTF-8 as Windows-1252.
    try:
        if encoding:
            return content.decode(encoding), []
        found = from_bytes(
            content, steps=1, chunk_size=1, threshold=np.inf, cp_isolation=ENCODINGS
        ).best()
    except (UnicodeError, LookupError):
        found = None
    if found is None or GARBLED.search(str(found), 0, 100_000):
        problem = f"This does not look like text in {encoding or 'a usual encoding'}."
        if answers := _readings(content):
            raise Question(f"{problem} Which of these is spelled rightly?", answers)
        raise ValueError(f"{problem} Save it as CSV UTF-8.")
    if found.encoding != "cp1252" or content.isascii():
        return str(found), []
    return str(found), [
        "The file doesn't state its encoding, and was read as Windows-1252 (cp1252), "
        f"which gives {listing(_accented_words(str(found)))}. If that is misspelled, "
        "save it as CSV UTF-8, or name its encoding."
    ]


def _readings(content: bytes) -> dict[str, dict[str, str]]:
    """Show the first few accented words as each encoding that fits would read them."""
    answers = {}
    is_utf_16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding, name in (
        {"utf-16": "Unicode"} if is_utf_16 else OTHER_ENCODINGS
    ).items():
        with suppress(UnicodeError):
            text = content.decode(encoding)
            words = " ".join(_accented_words(text)) or "Plain letters"
            answers[f"{words} ({name})"] = {"encoding": encoding}
    return answers


def _accented_words(text: str) -> list[str]:
    found = islice(ACCENTED_WORD.finditer(text), 100)
    return list(dict.fromkeys(word[0][:20] for word in found))[:3]


def _find_separator(text: str) -> str:
    if stated := re.match(r'"?sep=(.)', text):  # a first line meant for Excel
        return stated[1]
    lines = text[:100_000].splitlines()[:60]
    # The detector looks at every cell, so give it only a few lines of a wide table.
    enough = np.searchsorted(np.cumsum([len(line) for line in lines]), 2_000) + 3
    dialect = clevercsv.Detector().detect("\n".join(lines[:enough]), [*SEPARATORS])
    return (dialect and dialect.delimiter) or ";"  # one column: commas are decimal


def _lines(text: str) -> Iterator[str]:
    """Give the lines one at a time. StringIO would take four bytes a character."""
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")


def _require_few_cells(n_rows: int, widest: int) -> None:
    fix = f"Its widest row has {widest:,} cells. {SPLIT_IT}"
    require_at_most(n_rows * widest, MOST_CELLS, "cells", fix)
    require_at_most(widest, MOST_COLUMNS, "columns", SPLIT_IT)


def _split_even(text: str, separator: str, width: int) -> Grid:
    """pandas is twice as quick, but hides a short row or a stray quotation mark."""
    rows = (
        separator * (width - 1) + "\n" + text.replace("\r\n", "\n").replace("\r", "\n")
    )
    cells = pd.read_csv(
        io.BytesIO(rows.encode()),
        sep=separator,
        header=None,
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
    )
    stripped = np.frompyfunc(str.strip, 1, 1)(cells.to_numpy())
    return Grid(stripped, separator, np.full(len(cells), width))


def _split(text: str, separator: str) -> Grid:
    # Unless it is strict, a stray quotation mark joins rows silently.
    rows = csv.reader(
        _lines(text), delimiter=separator, skipinitialspace=True, strict=True
    )
    cells: list[str] = []
    widths = [0]
    try:
        for row in rows:
            cells += row
            widths.append(len(row))
    except csv.Error:
        raise Question(
            f'Row {len(widths)} opens a quotation mark (") that does not close at the '
            "end of its cell. Close it or remove it.",
            EACH_SEPARATOR,
        ) from None
    _require_few_cells(len(widths) - 1, max(widths))
    stripped = np.fromiter(map(str.strip, cells), object, len(cells))
    sizes = np.array(widths)
    grid = np.full((len(sizes), sizes.max()), "", dtype=object)
    grid[np.arange(sizes.max()) < sizes[:, None]] = stripped
    return Grid(grid, separator, sizes)
