"""Read at once the columns that raise no questions, which most of them are."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rugbylab.data.reading.sheets import Sheet


def plain_columns(
    sheet: Sheet, names: Sequence[str], missing: Sequence[str], decimal: str | None
) -> tuple[dict[str, np.ndarray], dict[str, str]]:
    """Read those columns that hold only numbers such as 12, -4.5 or 4,5, or nothing.

    Also return the decimal mark of each that has one, which settles 1,234 elsewhere.
    """
    places, filled = sheet.places.to_numpy(), sheet.filled().to_numpy()
    empty = pa.array([str(mark).strip().lower() for mark in missing], sheet.text.type)
    numbers, marks = {}, {}
    for name, n in zip(names, sheet.places.columns.get_indexer(names), strict=True):
        cells = sheet.text.take(places[filled[:, n], n])
        mark = decimal or ("," if "," in "".join(cells[:5].to_pylist()) else ".")
        pointed = pc.replace_substring(cells, ",", ".") if mark == "," else cells
        if mark == "," and pc.match_substring(cells, ".").true_count:
            continue
        try:
            values = pointed.cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            continue
        is_marked = len(empty) and pc.is_in(pc.ascii_lower(cells), empty).true_count
        if is_marked or not len(values) or not np.isfinite(values).all():
            continue
        stored = 0 if sheet.is_number is None else sheet.is_number[name].sum()
        if 0 < stored < len(values):  # a workbook's real numbers, mixed with text
            continue
        lengths = pc.binary_length(cells).to_numpy()
        points = pc.find_substring(pointed, ".").to_numpy()
        if (points >= 0).any():
            could_be_thousands = (lengths - points == 4) & (abs(values) >= 1)
            if not stored and could_be_thousands[points >= 0].all():
                continue
            if not stored:
                marks[name] = mark
        elif lengths.max() > 15 or _has_leading_zero(cells, lengths):  # a code
            continue
        numbers[name] = np.full(len(places), np.nan)
        numbers[name][filled[:, n]] = values
    return numbers, marks


def _has_leading_zero(cells: pa.Array, lengths: np.ndarray) -> bool:
    return bool((np.asarray(pc.starts_with(cells, "0")) & (lengths > 1)).any())
