"""Take the readings and labels out of a GPS export's cells."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.questions import Question
from rugbylab.data.files.gps_layouts import (
    DEGREES,
    METRES_IN,
    UNITS,
    preamble,
    stated_unit,
)
from rugbylab.data.files.grid import Table
from rugbylab.data.files.labels import one_spelling
from rugbylab.data.files.numbers import are_numbers, plain_signs, read_numbers
from rugbylab.data.files.text import cell_error
from rugbylab.data.files.values import written
from rugbylab.data.tracks.fixes import LABELS, Stated

MEASURES = ["latitude", "longitude", "x", "y", "load", "heart_rate"]
MOST_MARKS = 5  # more kinds of odd cell than this can't all mean "no reading"
FEWEST_SATELLITES = 3  # for a position


def as_text(column: pd.Series) -> pd.Series:
    """Return a column as text, even if it was stored as numbers or times."""
    return column.astype(str).astype(object).where(column.notna(), "")


def readings(table: Table, name: str) -> pd.Series:
    """Return a column without its empty cells."""
    column = table.cells[name]
    if column.dtype != object:
        marks = pd.to_numeric(list(table.options.missing), errors="coerce")
        return column[~column.isin(marks)].dropna()
    return plain_signs(written(column, table.options.missing))


def require_form(cells: pd.Series, fits: np.ndarray, form: str, table: Table) -> None:
    """Refuse a cell that is not of its column's form, or ask if it means "empty"."""
    if fits.all():
        return
    if cells.dtype != object:
        cells = as_text(cells).str.removesuffix(".0")
    marks, problem = list(cells[~fits].unique()), f"is not a {form}."
    if len(marks) > MOST_MARKS or not fits.any():
        raise cell_error(cells, ~fits, f"{problem} Correct it or empty it.")
    missing = [*table.options.missing, *marks]
    answers = {f"Read {listing(marks)} as empty": {"missing": missing}}
    problem += " What does it mean? If it is a slip, correct it."
    raise cell_error(cells, ~fits, problem, answers)


def read_measures(
    table: Table, names: dict[str, str], stated: Stated
) -> dict[str, pd.Series]:
    """Return the positions, load and heart rate, under their standard names."""
    columns = {name: readings(table, names[name]) for name in MEASURES if name in names}
    text = {name: cells for name, cells in columns.items() if cells.dtype == object}
    for cells in text.values():
        require_form(cells, are_numbers(cells), "number", table)
    numbers = dict(zip(text, read_numbers([*text.values()], table), strict=True))
    values = {name: x.astype(float) for name, x in (columns | numbers).items()}
    for name, cells in columns.items():
        require_form(cells, np.isfinite(values[name].to_numpy()), "reading", table)
    if "x" in names:
        for axis in "xy":
            values[axis] *= METRES_IN[stated.length_unit or _unit(columns[axis], table)]
    else:
        _require_degrees(columns, values, table, stated)
        _require_fine_degrees(values["latitude"], values["longitude"])
    return values


def _unit(cells: pd.Series, table: Table) -> str:
    """The unit of x or y is metres, unless the file says otherwise."""
    above = preamble(table.above).get("length_unit")
    places = [cells.name, *map(str, cells.tail(1)), f"({above or 'm'})"]
    unit = next(filter(None, map(stated_unit, places)))
    if unit not in METRES_IN:
        raise Question(
            f"Column {cells.name!r} is in {unit!r}, which is not a known unit of "
            "length. Convert the positions to metres, or say what they are in.",
            {UNITS[x][0].capitalize(): {"length_unit": x} for x in METRES_IN},
        )
    if unit != "m":
        table.notes.append(f"Converted {cells.name!r} from {UNITS[unit][0]} to metres.")
    return unit


def _require_degrees(
    columns: dict[str, pd.Series],
    values: dict[str, pd.Series],
    table: Table,
    stated: Stated,
) -> None:
    north, east = (columns[name].name for name in DEGREES)
    if 180 >= values["latitude"].abs().median() > 90 >= values["longitude"].abs().max():
        swapped = {**stated.columns, "latitude": east, "longitude": north}
        raise Question(
            f"Column {north!r} is beyond 90 degrees, so it is not a latitude. Are "
            f"{north!r} and {east!r} the wrong way round?",
            {"Swap them": {"columns": swapped}},
        )
    for name, most in DEGREES.items():
        cells = columns[name]
        if stated_unit(cells.name) in ("rad", "radians", "semicircles"):
            raise ValueError(f"Column {cells.name!r} must be converted to degrees.")
        form = f"{name}, which runs from -{most} to {most} degrees"
        require_form(cells, values[name].abs().to_numpy() <= most, form, table)


def _require_fine_degrees(*degrees: pd.Series) -> None:
    """Rounded to four decimals, a walk becomes standing still and leaps of 11 m."""
    for cells in degrees:
        ticks = 1e4 * cells.to_numpy()
        if len(ticks) < 100 or not np.allclose(ticks, ticks.round(), 0, 1e-4):
            return
        if not 0 < np.mean(np.diff(ticks) != 0) < 0.5:
            return
    raise ValueError(
        "The positions have four decimals or fewer, which places a player only to "
        "about 10 m. Export the file again, and don't save it from Excel."
    )


def is_blind(table: Table, name: str) -> np.ndarray:
    """Mark the rows with too few satellites, if the unit counted them at all."""
    codes, distinct = pd.factorize(table.cells[name], use_na_sentinel=False)
    text = distinct.astype(str).str.replace(",", ".")
    counts = pd.to_numeric(text, errors="coerce").to_numpy()
    return (counts < FEWEST_SATELLITES)[codes] & (counts >= FEWEST_SATELLITES).any()


def read_labels(table: Table, names: dict[str, str]) -> dict[str, pd.Categorical]:
    """Take each label from its column or, failing that, from the lines above."""
    labels = {
        name: pd.Categorical([label]).repeat(len(table.cells))
        for name, label in preamble(table.above).items()
        if name in LABELS
    }
    for name in filter(names.get, LABELS):
        cells = as_text(table.cells[names[name]])
        if not (is_empty := cells.to_numpy() == "").all():
            if name != "session" and is_empty.any():
                raise cell_error(cells, is_empty, "is empty. Label every row.")
            text = one_spelling(cells.mask(is_empty, "no session"), table)
            labels[name] = pd.Categorical(text.astype(str))
    return labels
