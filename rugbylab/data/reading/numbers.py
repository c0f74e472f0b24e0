"""Read numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5 or 45% or 12 kg."""

import re

import numpy as np

from rugbylab._core.checks import listing
from rugbylab.data.reading.cells import Cells
from rugbylab.data.reading.sheets import Table

UNIT = r"%|km/h|km|kph|mph|m/s|m/min|mins?|cm|kg|lbs?|bpm|yds?|AU|ms|sec|m|s"
SPACE = " \u202f\u2009'’"  # all of which are used to group thousands
MARKED = ".*[.,].*"
EITHER_WAY = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"  # a thousand and more, or one and a bit
# 45% is 0.45, unless the column's name says that its unit is the per cent.
PER_CENT_NAME = re.compile(r"%|pct|per ?cent", re.IGNORECASE)
FULL_WIDTH, USUAL = "０１２３４５６７８９．，－％−–", "0123456789.,-%--"


def _grammar(decimal: str) -> str:
    """The pattern of a number that is written with this decimal mark."""
    groups = [SPACE, "," if decimal == "." else "."]  # but not both in one number
    thousands = "|".join(rf"(?:[{marks}]\d{{3}})+" for marks in groups)
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{thousands}))"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return rf"[-+]?(?:{digits}|[Ii]nf(?:inity)?)"


GRAMMAR = {mark: _grammar(mark) for mark in ".,"}
NUMBER = rf"(?:{GRAMMAR['.']}|{GRAMMAR[',']})[{SPACE}]?(?:{UNIT})?"


def plain_signs(cells: Cells) -> Cells:
    """Swap typographic minus signs and full-width digits for the usual ones."""
    if not cells.joined.isascii():
        for sign, usual in zip(FULL_WIDTH, USUAL, strict=True):
            if sign.encode() in cells.joined:
                cells = cells.replaced(sign, usual)
    return cells


def are_numbers(cells: Cells) -> np.ndarray:
    """Mark the cells that hold a number, written in any way."""
    if cells.floats is None:
        return cells.matches(NUMBER)
    return np.ones(len(cells), dtype=bool)


def read_numbers(columns: list[Cells], table: Table) -> list[np.ndarray]:
    """Turn columns in which all the cells `are_numbers` into floats.

    They come together because one column's 12,5 settles another's 1,234.
    """
    typed = [x if x.is_number is None else x.where(~x.is_number) for x in columns]
    bare = [_take_off_unit(cells) for cells in typed]
    marks = [table.options.decimal or _own_mark(cells) for cells, _ in bare]
    seen = {mark for mark in marks if mark}
    numbers, with_commas = [], []
    for column, (cells, unit), mark in zip(columns, bare, marks, strict=True):
        mark = mark or _borrowed_mark(cells, seen, table.sheet.separator)
        values = _to_floats(cells, mark)
        if mark == "," and cells.has(","):
            with_commas.append(cells.name)
        if unit == "%" and not PER_CENT_NAME.search(cells.name):
            values = (values / 100).round(14)
            table.notes.append(
                f"Read the percentages in {cells.name!r} as shares of 1."
            )
        elif unit:
            table.notes.append(f"Took the unit {unit!r} off {cells.name!r}.")
        if (stored := column.is_number) is not None:  # a workbook's real numbers
            values, written = np.empty(len(column)), values
            values[stored], values[~stored] = column.where(stored).floats, written
        numbers.append(values)
    if with_commas:
        named = listing(name for name in table.places if name in with_commas)
        table.notes.append(f"Read the commas in {named} as decimal points.")
    return numbers


def _take_off_unit(cells: Cells) -> tuple[Cells, str]:
    # "inf" and "infinity" have none.
    if cells.floats is not None or (is_bare := cells.matches(r".*[\d.,fy]")).all():
        return cells, ""
    example = cells.first(~is_bare)
    unit = re.findall(rf"(?:{UNIT})$", example)[0]
    is_alike = cells.matches(rf"0|.*[\d.,][{SPACE}]?{unit}")
    if not is_alike.all():
        problem = f"is not in the same unit as {example!r}. Write them all one way."
        raise cells.error(~is_alike, problem)
    return cells.replaced(f"[{SPACE}]?{unit}$", ""), unit


def _own_mark(cells: Cells) -> str | None:
    """Return the decimal mark, if a cell of this column can be read only one way."""
    if not cells.has(".,"):
        return None
    for cell in cells.head(5):  # the first few nearly always tell
        if re.fullmatch(MARKED, cell) and not re.fullmatch(EITHER_WAY, cell):
            break
    else:
        tells = cells.matches(MARKED) & ~cells.matches(EITHER_WAY)
        if not tells.any():
            return None
        cell = cells.first(tells)
    return "." if re.fullmatch(GRAMMAR["."], cell) else ","


def _borrowed_mark(cells: Cells, seen: set[str], separator: str | None) -> str:
    """Settle a column such as 1,234 from the rest of the file, or refuse to."""
    if len(seen) == 1:
        return next(iter(seen))
    if not cells.has(".,"):
        return "."
    # Commas between cells suggest decimal points, and so does 980 beside 1,234.
    if separator == "," and (not cells.has(",") or cells.matches(r"\d{3}").any()):
        return "."
    unclear = cells.matches(EITHER_WAY)
    digits = cells.first(unclear).replace(",", ".")
    raise cells.error(
        unclear,
        f"could be {digits} or {digits.replace('.', '')}. Say which mark the file "
        "uses for decimals, with decimal='.' or decimal=','.",
    )


def _to_floats(cells: Cells, mark: str) -> np.ndarray:
    other = "," if mark == "." else "."
    if cells.floats is None or cells.has(other):
        if not (fits := cells.matches(GRAMMAR[mark])).all():
            raise cells.error(
                ~fits,
                f"is not a number with {mark!r} for its decimal mark. Write the whole "
                "column one way, and check decimal= if you gave it.",
            )
        cells = cells.replaced(f"^[+]|[{SPACE}{other}]", "")
    assert cells.floats is not None
    return cells.floats
