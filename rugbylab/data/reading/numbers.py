"""Read numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5 or 45% or 12 kg."""

import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rugbylab.data.checks import listing
from rugbylab.data.reading.sheets import Sheet

UNIT = r"%|km/h|km|kph|mph|m/s|m/min|mins?|cm|kg|lbs?|bpm|yds?|AU|ms|sec|m|s"
SPACE = " \u202f\u2009'’"  # all of which are used to group thousands
EITHER_WAY = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"  # a thousand and more, or one and a bit
# 45% is 0.45, unless the column's name says that its unit is the per cent.
PER_CENT_NAME = re.compile(r"%|pct|per ?cent", re.IGNORECASE)
FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－％−–", "0123456789.,-%--")


def _grammar(decimal: str) -> str:
    """The pattern of a number that is written with this decimal mark."""
    groups = [SPACE, "," if decimal == "." else "."]  # but not both in one number
    thousands = "|".join(rf"(?:[{marks}]\d{{3}})+" for marks in groups)
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{thousands}))"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return rf"[-+]?(?:{digits}|[Ii]nf(?:inity)?)"


GRAMMAR = {mark: _grammar(mark) for mark in ".,"}
NUMBER = rf"(?:{GRAMMAR['.']}|{GRAMMAR[',']})[{SPACE}]?(?:{UNIT})?"


def matches(cells: pd.Series, pattern: str) -> pd.Series:
    """Like ``cells.str.fullmatch``, but always at the speed of Arrow."""
    found = pc.match_substring_regex(pa.array(cells), f"^(?:{pattern})$")
    return pd.Series(found.to_numpy(zero_copy_only=False), cells.index, dtype=bool)


def are_plain(cells: pd.Series) -> bool:
    """Say quickly whether every cell is a number as Python would write it."""
    try:
        pc.cast(pa.array(cells), pa.float64())
    except pa.ArrowInvalid:
        return False
    return True


def cell_error(cells: pd.Series, is_wrong: pd.Series, problem: str) -> ValueError:
    """Name the first wrong cell of a column, by the row that it has in the file."""
    row = is_wrong.idxmax()
    return ValueError(f"Column {cells.name!r}, row {row}: {cells[row]!r} {problem}")


def plain_signs(cells: pd.Series) -> pd.Series:
    """Swap typographic minus signs and full-width digits for the usual ones."""
    return cells if cells.str.isascii().all() else cells.str.translate(FULL_WIDTH)


def read_numbers(
    columns: dict[str, pd.Series],
    sheet: Sheet,
    decimal: str | None = None,
    settled: dict[str, str] | None = None,
) -> dict[str, pd.Series]:
    """Turn columns of text, all of which match NUMBER, into floats.

    They come together because one column's 12,5 settles another's 1,234.
    ``settled`` gives the decimal marks of the columns that have been read already.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    typed, units = {}, {}
    for name, cells in columns.items():
        if sheet.is_number is not None:
            cells = cells[~sheet.is_number.loc[cells.index, name]]
        typed[name], units[name] = _take_off_unit(cells)

    marks = {name: decimal or _own_mark(cells) for name, cells in typed.items()}
    marks |= settled or {}
    seen = {mark for mark in marks.values() if mark}
    numbers = {}
    with_commas = {name for name, mark in (settled or {}).items() if mark == ","}
    for name, cells in typed.items():
        mark = marks[name] or _borrowed_mark(cells, seen, sheet.separator)
        values = _to_floats(cells, mark)
        if mark == "," and cells.str.contains(",", regex=False).any():
            with_commas.add(name)
        if units[name] == "%" and not PER_CENT_NAME.search(name):
            values = (values / 100).round(14)
            sheet.notes.append(f"Read the percentages in {name!r} as shares of 1.")
        elif units[name]:
            sheet.notes.append(f"Took the unit {units[name]!r} off {name!r}.")
        if len(cells) < len(columns[name]):
            stored = _to_floats(columns[name].drop(cells.index), ".")
            values = pd.concat([values, stored]).sort_index()
        numbers[name] = values
    if with_commas:
        named = listing(name for name in sheet.places if name in with_commas)
        sheet.notes.append(f"Read the commas in {named} as decimal points.")
    return numbers


def _take_off_unit(cells: pd.Series) -> tuple[pd.Series, str]:
    if are_plain(cells):
        return cells, ""
    has_unit = ~matches(cells, r".*[\d.,fy]")  # "inf" and "infinity" have none
    if not has_unit.any():
        return cells, ""
    bare = cells.str.replace(f"[{SPACE}]?(?:{UNIT})$", "", regex=True)
    example = cells[has_unit].iloc[0]
    unit = re.findall(rf"(?:{UNIT})$", example)[0]
    is_alike = matches(cells, rf".*[\d.,][{SPACE}]?{unit}") | (cells == "0")
    if not is_alike.all():
        problem = f"is not in the same unit as {example!r}. Write them all one way."
        raise cell_error(cells, ~is_alike, problem)
    return bare, unit


def _own_mark(cells: pd.Series) -> str | None:
    """Return the decimal mark, if a cell of this column can be read only one way."""
    for some in (cells.head(20), cells):  # the first few nearly always tell
        tells = matches(some, ".*[.,].*") & ~matches(some, EITHER_WAY)
        if tells.any():
            return "." if re.fullmatch(GRAMMAR["."], some[tells.idxmax()]) else ","
    return None


def _borrowed_mark(cells: pd.Series, seen: set[str], separator: str | None) -> str:
    """Settle a column such as 1,234 from the rest of the file, or refuse to."""
    if len(seen) == 1:
        return next(iter(seen))
    if not (unclear := matches(cells, EITHER_WAY)).any():
        return "."
    # Commas between cells suggest decimal points, and so does 980 beside 1,234.
    has_commas = cells.str.contains(",", regex=False).any()
    if separator == "," and (not has_commas or cells.str.fullmatch(r"\d{3}").any()):
        return "."
    digits = cells[unclear].iloc[0].replace(",", ".")
    raise cell_error(
        cells,
        unclear,
        f"could be {digits} or {digits.replace('.', '')}. Say which mark the file "
        "uses for decimals, with decimal='.' or decimal=','.",
    )


def _to_floats(cells: pd.Series, mark: str) -> pd.Series:
    if mark == "," or not are_plain(cells):
        fits = matches(cells, GRAMMAR[mark])
        if not fits.all():
            raise cell_error(
                cells,
                ~fits,
                f"is not a number with {mark!r} for its decimal mark. Write the whole "
                "column one way, and check decimal= if you gave it.",
            )
        groups = SPACE + ("," if mark == "." else ".")
        cells = cells.str.replace(f"^[+]|[{groups}]", "", regex=True)
        cells = cells.str.replace(",", ".")
    numbers = pc.cast(pa.array(cells), pa.float64()).to_numpy()
    return pd.Series(numbers, cells.index, name=cells.name)
