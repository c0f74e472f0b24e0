"""Read numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5 or 45% or 12 kg."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab.data.files.grid import Table
from rugbylab.data.files.text import LABEL_NAME, cell_error, first, has, matches

UNIT = r"%|km/h|km|kph|mph|m/s|m/min|mins?|cm|kg|lbs?|bpm|yds?|AU|ms|sec|m|s"
SPACE = " \u202f\u2009'’"  # all of which are used to group thousands
MARKED = ".*[.,].*"
EITHER_WAY = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"  # a thousand and more, or one and a bit
# 45% is 0.45, unless the column's name says that its unit is the per cent.
PER_CENT_NAME = re.compile(r"%|pct|per ?cent", re.IGNORECASE)
USUAL_SIGNS = str.maketrans("０１２３４５６７８９．，－％−–", "0123456789.,-%--")


def _grammar(decimal: str) -> str:
    """The pattern of a number that is written with this decimal mark."""
    groups = [SPACE, "," if decimal == "." else "."]  # but not both in one number
    thousands = "|".join(rf"(?:[{marks}]\d{{3}})+" for marks in groups)
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{thousands}))"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return rf"[-+]?(?:{digits}|[Ii]nf(?:inity)?)"


GRAMMAR = {mark: _grammar(mark) for mark in ".,"}
NUMBER = rf"(?:{GRAMMAR['.']}|{GRAMMAR[',']})[{SPACE}]?(?:{UNIT})?"


def plain_signs(cells: pd.Series) -> pd.Series:
    """Swap typographic minus signs and full-width digits for the usual ones."""
    return (
        cells if "".join(cells.tolist()).isascii() else cells.str.translate(USUAL_SIGNS)
    )


def are_numbers(cells: pd.Series) -> np.ndarray:
    """Mark the cells that hold a number, written in any way."""
    if are_plain(cells, ".") or are_plain(cells, ","):
        return np.ones(len(cells), dtype=bool)
    return matches(cells, NUMBER)


def are_plain(cells: pd.Series, mark: str) -> bool:
    """Say whether all are as plain as 12 and -4.5, which is usual and quick to see."""
    lines = "\n".join([*cells.tolist(), ""])
    plain = re.fullmatch(rf"(?:-?[0-9]++(?:[{mark}][0-9]++)?+\n)*+", lines)
    return bool(plain) and lines.count("\n") == len(cells)


def read_numbers(
    columns: list[pd.Series], table: Table, others: Sequence[pd.Series] = ()
) -> list[pd.Series]:
    """Turn columns in which all the cells `are_numbers` into floats.

    They come together because one column's 12,5 settles another's 1,234. So do
    ``others``, which are the numbers of columns that also hold words.
    """
    stored = [table.stored_as_number(column) for column in columns]
    bare = [
        _take_off_unit(x[~s] if s.any() else x)
        for x, s in zip(columns, stored, strict=True)
    ]
    marks = [_mark(cells, table.options.decimal) for cells, _ in bare]
    # Week 1.1 is not one and a tenth, so it says nothing of the decimal mark.
    seen = {
        mark
        for mark, column in zip(marks, columns, strict=True)
        if mark and not LABEL_NAME.fullmatch(str(column.name))
    }
    seen |= set(filter(None, map(_own_mark, others)))
    numbers, with_commas = [], []
    for column, is_stored, (cells, unit), mark in zip(
        columns, stored, bare, marks, strict=True
    ):
        mark = mark or _borrowed_mark(cells, seen, table.separator)
        values = np.empty(len(column))
        values[is_stored] = column.to_numpy()[is_stored]  # a workbook's real numbers
        values[~is_stored] = _to_floats(cells, mark)
        if mark == "," and has(cells, ","):
            with_commas.append(cells.name)
        if unit == "%" and _are_shares(values, is_stored, cells.name):
            values[~is_stored] = (values[~is_stored] / 100).round(14)
            table.notes.append(
                f"Read the percentages in {cells.name!r} as shares of 1."
            )
        elif unit:
            table.notes.append(f"Took the unit {unit!r} off {cells.name!r}.")
        numbers.append(pd.Series(values, column.index, name=column.name))
    if with_commas:
        named = listing(name for name in table.cells if name in with_commas)
        table.notes.append(f"Read the commas in {named} as decimal points.")
    return numbers


def rough_numbers(cells: pd.Series, table: Table) -> np.ndarray:
    """Read whichever cells are numbers, asking nothing. The others become NaN."""
    cells = plain_signs(cells)
    numbers, is_number = np.full(len(cells), np.nan), are_numbers(cells)
    cells = cells[is_number]
    mark = _mark(cells, table.options.decimal) or ".,"[table.separator == ";"]
    is_stored = table.stored_as_number(cells)
    extras = re.compile(rf"[^-\d{mark}]")
    numbers[is_number] = pd.to_numeric(
        [
            cell if stored else extras.sub("", cell).replace(",", ".")
            for cell, stored in zip(cells.tolist(), is_stored, strict=True)
        ],
        errors="coerce",
    )
    return numbers


def _are_shares(values: np.ndarray, is_stored: np.ndarray, name: str) -> bool:
    """Text such as 90% takes the scale of a workbook's real numbers: 0.85, or 85."""
    stored, typed = (
        abs(values[part & (values != 0)]) for part in (is_stored, ~is_stored)
    )
    if len(stored) and len(typed):
        return bool(np.median(typed) > 10 * np.median(stored))
    return not PER_CENT_NAME.search(name)


def _take_off_unit(cells: pd.Series) -> tuple[pd.Series, str]:
    if not has(cells, UNIT):  # no letter of any unit
        return cells, ""
    if (is_bare := matches(cells, r".*[\d.,fy]")).all():  # "inf" and "infinity" too
        return cells, ""
    example = first(cells, ~is_bare)
    unit = re.findall(rf"(?:{UNIT})$", example)[0]
    is_alike = matches(cells, rf"0|.*[\d.,][{SPACE}]?{unit}")
    if not is_alike.all():
        problem = f"is not in the same unit as {example!r}. Write them all one way."
        raise cell_error(cells, ~is_alike, problem)
    return cells.str.replace(f"[{SPACE}]?{unit}$", "", regex=True), unit


def _mark(cells: pd.Series, given: str | None) -> str | None:
    """What the user said settles a column, unless no cell of it could be in doubt."""
    own = _own_mark(cells)
    is_in_doubt = given and own != given and matches(cells, EITHER_WAY).any()
    return given if is_in_doubt else own or given


def _own_mark(cells: pd.Series) -> str | None:
    """Return the decimal mark, if a cell of this column can be read only one way."""
    for cell in cells.unique() if has(cells, ".,") else []:
        if re.fullmatch(MARKED, cell) and not re.fullmatch(EITHER_WAY, cell):
            return "." if re.fullmatch(GRAMMAR["."], cell) else ","
    return None


def _borrowed_mark(cells: pd.Series, seen: set[str], separator: str | None) -> str:
    """Settle a column such as 1,234 from the rest of the file, or refuse to."""
    # Semicolons between cells suggest decimal commas, whatever another column has.
    is_mixed = seen == {"."} and separator == ";" and has(cells, ",")
    if len(seen) == 1 and (not is_mixed or matches(cells, r"\d{3}").any()):
        return next(iter(seen))
    if not has(cells, ".,"):
        return "."
    # Commas between cells suggest decimal points, and so does 980 beside 1,234.
    if separator == "," and (not has(cells, ",") or matches(cells, r"\d{3}").any()):
        return "."
    unclear = matches(cells, EITHER_WAY)
    cell = first(cells, unclear)
    small, large = cell.replace(",", "."), re.sub("[.,]", "", cell)
    own, other = ".," if "." in cell else ",."
    raise cell_error(
        cells,
        unclear,
        f"could be {small} or {large}. Which is it?",
        {f"{small}, a decimal": {"decimal": own}, large: {"decimal": other}},
    )


def _to_floats(cells: pd.Series, mark: str) -> np.ndarray:
    if not are_plain(cells, mark):
        if not (fits := matches(cells, GRAMMAR[mark])).all():
            problem = f"is not a number with {mark!r} for its decimal mark."
            raise cell_error(cells, ~fits, f"{problem} Write the column one way.")
        thousands = "," if mark == "." else "."
        cells = cells.str.replace(f"[{SPACE}{thousands}]", "", regex=True)
    with_points = cells.str.replace(",", ".") if mark == "," else cells
    return with_points.to_numpy(dtype=object).astype(float)
