"""The lecturer's spreadsheets: the class list, the rubric's marks and the results."""

import re
from pathlib import Path

import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.columns import name_key
from rugbylab.data.files.delimited import open_text

ID_COLUMNS = ["id", "student_id", "id_number", "student_number", "username"]
NAME_COLUMNS = ["name", "full_name", "student", "first_name", "last_name", "surname"]
SAFE_ID = re.compile(r"[A-Za-z0-9]([\w.@-]{0,60}[A-Za-z0-9])?", re.ASCII)
RUBRIC = {"finding": 10, "uncertainty": 10, "limits": 10}  # the most for each


def id_key(student: str) -> str:
    """Reduce an ID to what survives Excel, which drops leading zeros."""
    return student.casefold().lstrip("0")


def read_class(path: Path) -> dict[str, str]:
    """Return each student's name, by ID. A name may be empty."""
    table = _read(path)
    column = next((name for name in ID_COLUMNS if name in table), None)
    if column is None or table.empty:
        raise ValueError(
            f"{path} needs a heading 'id', with a row for each student under it. "
            f"Its first row is {listing(table.columns)}."
        )
    _check_ids(table[column], path)
    parts = [name for name in NAME_COLUMNS if name in table]
    parts = parts[:1] if parts and parts[0] in NAME_COLUMNS[:3] else parts
    return {row[column]: " ".join(row[parts]).strip() for _, row in table.iterrows()}


def read_rubric(path: Path, names: dict[str, str]) -> dict[str, dict]:
    """Return the lecturer's marks and comments by ID, without the empty cells.

    The file is made if it isn't there, and is never written to again.
    """
    columns = [*RUBRIC, "adjustment", "comment"]
    if not path.exists():
        blank = pd.DataFrame({"id": list(names), "name": list(names.values())})
        write(blank.assign(**dict.fromkeys(columns, "")), path)
    table = _read(path)
    if missing := [name for name in ["id", *columns] if name not in table]:
        raise ValueError(f"{path} has lost the heading {listing(missing)}.")
    _check_ids(table["id"], path)
    known = {id_key(student): student for student in names}
    entries = {}
    for number, row in table.iterrows():
        where = f"{path}, row {number}"
        if id_key(row["id"]) not in known:
            raise ValueError(
                f"{where}: nobody with the ID {row['id']!r} has a handout."
            )
        entries[known[id_key(row["id"])]] = {
            name: text if name == "comment" else _mark(text, name, where)
            for name, text in row[columns].items()
            if text
        }
    return entries


def write(table: pd.DataFrame, path: Path) -> None:
    """Write a new CSV file for Excel, which must not take any text for a formula."""
    as_text = table.replace(r"^([=+\-@\t\r])", r"'\1", regex=True)
    as_text.to_csv(path, index=False, mode="x", encoding="utf-8-sig", float_format="%g")


def _read(path: Path) -> pd.DataFrame:
    """Read every cell as text, with the rows numbered as in a spreadsheet."""
    try:
        cells = pd.DataFrame(open_text(path, None, None).text)
    except ValueError as error:
        raise ValueError(f"{path} must be saved as CSV UTF-8. {error}") from None
    cells = cells[(cells != "").any(axis=1)]
    if cells.empty:
        raise ValueError(f"{path} is empty.")
    table = cells.iloc[1:].set_axis(list(map(name_key, cells.iloc[0])), axis=1)
    return table.loc[:, ~table.columns.duplicated()]


def _check_ids(ids: pd.Series, path: Path) -> None:
    for (number, student), is_repeat in zip(
        ids.items(), ids.map(id_key).duplicated(), strict=True
    ):
        if not SAFE_ID.fullmatch(student):
            raise ValueError(
                f"{path}, row {number}: {student!r} can't be an ID, which goes into "
                "file names. Use letters and digits, with . _ - or @ between them."
            )
        if is_repeat:
            raise ValueError(f"{path}, row {number}: the ID {student} is there twice.")


def _mark(text: str, column: str, where: str) -> float:
    least, most = (0, RUBRIC[column]) if column in RUBRIC else (-100, 100)
    mark = pd.to_numeric(text.replace(",", ".").replace("−", "-"), errors="coerce")
    if not least <= mark <= most:
        raise ValueError(
            f"{where}: {column} must be a number from {least} to {most}, not {text!r}."
        )
    return float(mark)
