"""What the five templates share: check the settings, read the file, make the page."""

import inspect
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.columns import find_column
from rugbylab._core.saving import require_folder
from rugbylab.data import column_roles, read_table
from rugbylab.data.files.tables import PARQUET, WORKBOOKS
from rugbylab.data.roles import ROLES
from rugbylab.reports.page import Report
from rugbylab.reports.sources import open_table
from rugbylab.reports.templates.roles import IGNORED, Role, Roles
from rugbylab.reports.templates.settings import (
    EXCEL_FILE,
    FILE,
    IGNORE,
    READING,
    SEED,
    Reader,
    Setting,
    Settings,
)


class Template:
    """One template. Each of the five adds its own settings, its roles and its page."""

    name: str
    own: tuple[Setting, ...]  # each gives the page's argument of the same name
    file = FILE
    reads_folders = False
    read_settings: tuple[str, ...] = ("FILE", "READING")
    preview_settings: tuple[str, ...] = ()
    reader: Callable[..., pd.DataFrame] = staticmethod(read_table)
    endings = frozenset({".csv", ".tsv", ".txt", ".xml", *WORKBOOKS, *PARQUET})

    @property
    def settings(self) -> list[Setting]:
        return [self.file, READING, *self.own, IGNORE, SEED, EXCEL_FILE]

    @property
    def about_the_file(self) -> list[Setting]:
        """List the settings that another layout of file makes meaningless."""
        return [IGNORE, *(setting for setting in self.own if not setting.is_lasting)]

    @property
    def reading_arguments(self) -> list[str]:
        """List what READING may hold, which is the reader's keywords."""
        parameters = inspect.signature(self.reader).parameters.values()
        return [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]

    def checked(self, cell: Mapping[str, object]) -> Settings:
        """Take the settings from a first cell's variables, and refuse any bad one."""
        settings: Settings = {
            s.name: cell.get(s.name, s.default) for s in self.settings
        }
        for setting in self.settings:
            setting.check(settings[setting.name])
        if unknown := set(settings["READING"]) - set(self.reading_arguments):
            raise ValueError(
                f"READING has {listing(unknown)}. It can have "
                f"{listing(self.reading_arguments, 20)}."
            )
        if settings["EXCEL_FILE"]:
            require_folder(settings["EXCEL_FILE"])
        return settings

    def files(self, settings: Settings) -> list[Path]:
        """List the files that will be read. One of the course's examples has none."""
        path = Path(settings[self.file.name]).expanduser()
        return [path] if path.is_file() else []

    def read(self, settings: Settings) -> pd.DataFrame:
        """Read the data that the page is made from."""
        return open_table(settings["FILE"], **settings["READING"])

    def sheet(self, settings: Settings, read: Reader) -> pd.DataFrame:
        """Give the table whose columns have the roles, which is usually the data."""
        return read()

    def roles(self, settings: Settings) -> list[Role]:
        """List the jobs that a column can have, apart from being ignored."""
        raise NotImplementedError

    def guess(
        self, table: pd.DataFrame, stated: Mapping[Hashable, Role]
    ) -> pd.DataFrame:
        """Guess each column's role, in the words of `column_roles`."""
        given = {
            n: r.guess if r.guess in ROLES else "ignore" for n, r in stated.items()
        }
        return column_roles(table, given)

    def columns(self, table: pd.DataFrame) -> Roles:
        """Give the roles of a table's columns."""
        return Roles(table, lambda now: [*self.roles(now), IGNORED], self.guess)

    def preview(self, data: pd.DataFrame, settings: Settings) -> Report:
        """Give what shows that the file was read rightly, besides its first rows."""
        return Report("", "")

    def page(self, data: pd.DataFrame, settings: Settings) -> Report:
        """Analyse the data."""
        raise NotImplementedError

    def arguments(self, settings: Settings) -> dict[str, Any]:
        """Turn the settings into the page's keyword arguments."""
        return {s.argument: settings[s.name] for s in [*self.own, SEED]}


def without_ignored(table: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Hide the columns in IGNORE from a page that has no such argument."""
    return table.drop(columns=[find_column(table, n) for n in IGNORED.names(settings)])
