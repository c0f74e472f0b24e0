"""A report's tables, rounded alike on the page and in Excel."""

import io
import re
from collections.abc import Hashable, Iterable, Mapping
from numbers import Real

import pandas as pd

from rugbylab._core.checks import listing

Decimals = int | Mapping[str, int]

P_VALUE = re.compile(r"p|p[ _].*|.* p")
EXCEL_P_VALUE = '[<0.001]"<0.001";0.000'


def plain(name: Hashable) -> str:
    """Write a column's name, or a label of several parts, as a coach would.

    Examples
    --------
    >>> plain("kicks_from_hand"), plain(("Team F", "zone_3"))
    ('kicks from hand', 'Team F, zone 3')
    """
    if isinstance(name, tuple):
        return ", ".join(map(plain, name))
    return re.sub(r"(?<=\w)_+(?=\w)", " ", str(name))


def decimal_places(table: pd.DataFrame, decimals: Decimals) -> list[int | None]:
    """Give each column's decimal places, or None for a column of p-values."""
    own, usual = (decimals, 3) if isinstance(decimals, Mapping) else ({}, decimals)
    if unknown := [column for column in own if column not in table]:
        raise ValueError(f"In decimals=, {listing(unknown)} is not a column.")
    return [
        None
        if P_VALUE.fullmatch(str(name))
        else own.get(str(name), 0 if cells.dtype.kind in "iu" else usual)
        for name, cells in table.items()
    ]


def as_text(table: pd.DataFrame, places: list[int | None]) -> pd.DataFrame:
    """Write every cell and label as it will be shown."""
    rows = [map(_cell, row, places) for row in table.itertuples(index=False)]
    corner = plain(tuple(name for name in table.index.names if name))
    index = pd.Index(map(plain, table.index), name=corner)
    return pd.DataFrame(map(list, rows), index, list(map(plain, table)), dtype=object)


def _cell(value: object, places: int | None) -> str:
    if pd.isna(value):
        return "–"
    if not isinstance(value, Real) or isinstance(value, bool):
        return plain(value)
    if places is None:
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    return f"{value:z,.{places}f}"


def workbook(
    about: Iterable[str],
    tables: Mapping[str, pd.DataFrame],
    places: Mapping[str, list[int | None]],
) -> bytes:
    """Make an Excel file with a sheet for each table. No figure loses its digits."""
    file = io.BytesIO()
    with pd.ExcelWriter(file, "xlsxwriter") as writer:
        book = writer.book
        heading = book.add_format({"bold": True, "text_wrap": True, "bottom": 1})
        sheet = book.add_worksheet("About")
        sheet.set_column(0, 0, 110, book.add_format({"text_wrap": True}))
        for row, line in enumerate(about):
            sheet.write_string(row, 0, line)
        for name, table in tables.items():
            sheet = book.add_worksheet(_sheet_name(name, book.sheetnames))
            # Names stay text: a player called =1+1 is not a formula.
            sheet.add_write_handler(str, type(sheet).write_string)
            shown = places.get(name) or decimal_places(table, 3)
            for column, count in enumerate(shown, table.index.nlevels):
                style = book.add_format({"num_format": _excel_format(count)})
                sheet.set_column(column, column, 14, style)
            for column in range(table.index.nlevels):
                labels = table.index.get_level_values(column)
                longest = max((len(str(label)) for label in labels), default=0)
                sheet.set_column(column, column, min(60, max(12, longest + 2)))
            headings = [name or "" for name in table.index.names] + list(table)
            sheet.write_row(0, 0, map(plain, headings), heading)
            table = table.set_axis(range(table.shape[1]), axis=1)
            table.rename_axis([None] * table.index.nlevels).to_excel(
                writer,
                sheet_name=sheet.name,
                header=False,
                startrow=1,
                merge_cells=False,
            )
            sheet.freeze_panes(1, table.index.nlevels)
    return file.getvalue()


def _excel_format(places: int | None) -> str:
    return EXCEL_P_VALUE if places is None else f"#,##0.{'0' * places}".rstrip(".")


def _sheet_name(name: str, taken: Iterable[str]) -> str:
    """Excel allows 31 letters, none of []:*?/\\, and no two names alike."""
    name = re.sub(r"[][:*?/\\']", " ", name).strip()
    taken = [other.casefold() for other in taken]
    is_taken = name[:31].casefold() in taken
    return f"{name[:26]} ({len(taken)})" if is_taken else name[:31]
