"""The settings in a template's first cell, and what each may hold."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from rugbylab._core.checks import as_list
from rugbylab._core.columns import name_key

Settings = dict[str, Any]  # by the names of the first cell
Reader = Callable[[], pd.DataFrame]
Choices = Callable[[pd.DataFrame, Settings], Sequence[Any]]


class Kind(NamedTuple):
    """What a setting may hold: in words, and as a test."""

    words: str
    accepts: Callable[[Any], bool]


@dataclass(frozen=True)
class Setting:
    """One line of the first cell.

    Attributes
    ----------
    name : str
        Its name in the cell.
    default
        Its value if the cell has no such line. Where this is None, None is allowed.
    label : str
        Its label in the form. Without one, it has no control of its own.
    keyword : str
        The page's argument that it gives, if that isn't its name in lower case.
    choices : function
        Lists what it can be, given the data and the other settings.
    is_lasting : bool
        Whether it still holds for a file with other columns, as the seed does.
    """

    name: str
    kind: Kind
    default: Any = None
    label: str = ""
    keyword: str = ""
    choices: Choices | None = None
    is_lasting: bool = False

    @property
    def argument(self) -> str:
        return self.keyword or self.name.lower()

    @property
    def is_a_list(self) -> bool:
        return self.kind.accepts(["a", "b"])

    def check(self, value: Any) -> None:
        """Refuse a value of the wrong kind."""
        is_optional = self.default is None
        if not (self.kind.accepts(value) or (value is None and is_optional)):
            allowed = self.kind.words + (", or None" if is_optional else "")
            raise ValueError(f"{self.name} is {value!r}. It should be {allowed}.")

    def among_choices(self, read: Reader, settings: Settings) -> Settings:
        """Give the setting without any name that the data doesn't have."""
        value = settings[self.name]
        if self.choices is None or not value or self.is_lasting:
            return {}
        known = {name_key(name): name for name in self.choices(read(), settings)}
        if isinstance(value, Mapping):
            kept = {key: v for key, v in value.items() if name_key(key) in known}
            return {self.name: kept} if self.kind is LABELS else {}
        if not self.is_a_list:
            return {self.name: known.get(name_key(value), self.default)}
        names = [known[key] for key in map(name_key, as_list(value)) if key in known]
        return {self.name: names or self.default}


def _is_a(value: Any, kind: Any) -> bool:
    return isinstance(value, kind) and not isinstance(value, bool)


def _is_name(value: Any) -> bool:
    return isinstance(value, str | Real)


def _is_path(value: Any) -> bool:
    return isinstance(value, str | Path) and bool(str(value).strip())


def _each(is_one: Callable[[Any], bool]) -> Callable[[Any], bool]:
    """Accept one, or a list of them."""
    return lambda v: all(map(is_one, v if isinstance(v, list | tuple) else [v]))


def whole(least: int) -> Kind:
    return Kind(
        f"a whole number, {least} or more", lambda v: _is_a(v, Integral) and v >= least
    )


def one_of(*options: str) -> Kind:
    return Kind(f"one of {', '.join(map(repr, options))}", options.__contains__)


def pairs(example: str, is_value: Callable[[Any], bool] = lambda _: True) -> Kind:
    return Kind(
        f"in curly brackets, such as {example}",
        lambda v: isinstance(v, Mapping) and all(map(is_value, v.values())),
    )


def fixed(*options: Any) -> Choices:
    """Give choices that don't depend on the data."""
    return lambda data, settings: options


def values_in(table: pd.DataFrame, column: Hashable) -> list[Any]:
    """List a column's different values, or none if the table has no such column."""
    alike = [name for name in table if name_key(name) == name_key(column)]
    return sorted(table[alike[0]].dropna().unique().tolist(), key=str) if alike else []


FLAG = Kind("True or False", lambda v: isinstance(v, bool))
NUMBER = Kind("a number", lambda v: _is_a(v, Real))
NAME = Kind("one name, in quotation marks", _is_name)
NAMES = Kind('a list of names, such as ["a", "b"]', _each(_is_name))
PATH = Kind("a file's name, in quotation marks", _is_path)
PATHS = Kind("a file, a folder or a list of files, in quotation marks", _each(_is_path))
COLUMN_NAMES = pairs('{"match": "Fixture"}', lambda v: v is None or _is_name(v))
LABELS = pairs(
    '{"unit_7": ("P01", "Match 1")}',
    lambda v: isinstance(v, list | tuple) and len(v) in (2, 3),
)
CORES = Kind(
    "a number of cores, such as 2, or -1 for all",
    lambda v: _is_a(v, Integral) and v != 0,
)

FILE = Setting("FILE", PATH, "")
READING = Setting("READING", pairs('{"decimal": ","}'), {})
IGNORE = Setting("IGNORE", NAMES, [])
SEED = Setting("SEED", whole(0), 0, "Random seed", "random_state")
EXCEL_FILE = Setting("EXCEL_FILE", Kind('a name, such as "results.xlsx"', _is_path))
