"""One use of a template: its present settings, its data and its latest page."""

import datetime
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from rugbylab._core.checks import listing
from rugbylab._core.columns import name_key
from rugbylab._core.notes import quiet_notes
from rugbylab.data.files.tables import WORKBOOKS
from rugbylab.data.files.workbooks import sheet_names
from rugbylab.reports.page import Report
from rugbylab.reports.templates import template
from rugbylab.reports.templates.choices import (
    choices_file,
    load_choices,
    save_choices,
    without_row_numbers,
)
from rugbylab.reports.templates.mistakes import Mistake, in_own_words
from rugbylab.reports.templates.roles import Roles
from rugbylab.reports.templates.settings import Settings

RESULTS = Path("results")
T = TypeVar("T")


class Analysis:
    """What a form works on. Run All and the form's buttons both go through `report`.

    Parameters
    ----------
    name : str
        The template's name, such as "plsca".
    cell : dict
        The first cell's variables. Any choices saved from the form go on top.
    """

    settings: Settings
    # The last file's columns, until the settings have been fitted to the new one.
    _last_columns: set[str] | None

    def __init__(self, name: str, cell: Mapping[str, object]) -> None:
        self.template = template(name)
        with in_own_words(self.template, {}):
            self.cell = self.template.checked(cell)
            chosen = load_choices(self.template, self.cell)
            self._start_from(self.template.checked(self.cell | chosen))
        self._made: dict[str, tuple[str, Any]] = {}

    @contextmanager
    def plainly(self) -> Iterator[None]:
        """Leave warnings to the notes, and put errors in the template's words."""
        with in_own_words(self.template, self.settings), quiet_notes():
            yield

    def data(self) -> pd.DataFrame:
        """Give the data that the page is made from."""
        return self._latest(
            "data",
            self.template.read_settings,
            lambda: self.template.read(self.settings),
        )

    def columns(self) -> Roles:
        """Give the file's own columns, and the means to read and change their roles."""
        sheet = self._latest(
            "sheet",
            self.template.read_settings,
            lambda: self.template.sheet(self.settings, self.data),
        )
        return self.template.columns(sheet)

    def sheets(self) -> list[str]:
        """List the sheets, if the file is a workbook that can be opened."""
        with suppress(ValueError, OSError):  # reading it will give the reason
            (path,) = self.template.files(self.settings)
            return sheet_names(path) if path.suffix.lower() in WORKBOOKS else []
        return []

    def preview(self) -> Report:
        """Give what shows that the file was read rightly, besides its first rows."""
        return self._latest(
            "preview",
            (*self.template.read_settings, *self.template.preview_settings),
            lambda: self.template.preview(self.data(), self.settings),
        )

    def report(self) -> Report:
        """Give the page."""
        self.settle()
        return self._latest("report", tuple(self.settings), self._analyse)

    def change(self, changes: Settings) -> None:
        """Change some settings."""
        with self.plainly():
            self.settings = self.template.checked(self.settings | changes)

    def assign(self, column: Hashable, role: str) -> None:
        """Give a column a role."""
        with self.plainly():
            self.settings = self.columns().assign(self.settings, column, role)
        self._fit_to_file()

    def open(self, file: str, sheet: str | None = None) -> None:
        """Turn to another file or sheet. One like the last is read in the same way."""
        if self._last_columns is None:
            self._last_columns = self._headings()
        named = {"sheet": sheet} if sheet else {}
        reading = without_row_numbers(self.settings["READING"]) | named
        self.change({self.template.file.name: file, "READING": reading})
        if not self._is_like_the_last():
            self.change({"READING": named})

    def settle(self) -> None:
        """Once a newly opened file can be read, make the other settings suit it."""
        if self._last_columns is not None:
            self.columns()  # any question about reading it comes first
            (self._fit_to_file if self._is_like_the_last() else self.guess_again)()

    def guess_again(self) -> None:
        """Forget what was said about the file's contents, and guess its roles."""
        self.change({s.name: s.default for s in self.template.about_the_file})
        self._fit_to_file()

    def start_again(self) -> None:
        """Go back to the first cell's settings, and forget the saved choices."""
        self._start_from(self.cell)
        self.remember()

    def remember(self) -> Path:
        """Save the choices for next time, and return their file."""
        with self.plainly():
            save_choices(self.template, self.cell, self.settings)
        return choices_file(self.template)

    def place_to_save(self) -> Path:
        """Name a result after the template, the data and today's date."""
        file = self.settings[self.template.file.name]
        first = file[0] if isinstance(file, list | tuple) else file
        stem = Path(str(first).replace("*", "")).resolve().stem[:60]
        RESULTS.mkdir(exist_ok=True)
        return RESULTS / f"{stem} {self.template.name} {datetime.date.today()}"

    def _start_from(self, settings: Settings) -> None:
        self.settings = settings
        needed = [role for role in self.template.roles(settings) if role.is_needed]
        is_only_a_file = needed and not any(role.names(settings) for role in needed)
        self._last_columns = set() if is_only_a_file else None

    def _fit_to_file(self) -> None:
        """Drop the names that the file doesn't have, and guess the roles it needs."""
        self._last_columns = None
        with self.plainly():
            self.change(self.columns().fitted(self.settings))
            for setting in self.template.own:
                self.change(setting.among_choices(self.data, self.settings))

    def _analyse(self) -> Report:
        columns = self.columns()
        columns.stated(self.settings)
        for role in columns.listed(self.settings):
            if role.is_needed and not role.names(self.settings):
                raise Mistake(
                    f"No column has the role {role.label!r}. Give one that role in the "
                    f"form, or name it in {role.setting}."
                )
        report = self.template.page(self.data(), self.settings)
        if unused := columns.unused(self.settings):  # new or renamed since last week
            report.notes.append(f"Not used, for having no role: {listing(unused, 50)}.")
        return report

    def _headings(self) -> set[str]:
        try:
            return set(map(name_key, self.columns().table))
        except Mistake:
            return set()

    def _is_like_the_last(self) -> bool:
        """Say whether the file can be read, and has most of the last one's columns."""
        now, last = self._headings(), self._last_columns or set()
        return bool(now) and 3 * len(now & last) >= 2 * len(last)

    def _latest(self, what: str, names: tuple[str, ...], make: Callable[[], T]) -> T:
        """Make something again only if the files, or these settings, have changed."""
        with self.plainly():
            files = [(path, path.stat()) for path in self.template.files(self.settings)]
            versions = [(path, stat.st_mtime_ns, stat.st_size) for path, stat in files]
            state = repr([versions, [self.settings[name] for name in names]])
            if what not in self._made or self._made[what][0] != state:
                self._made[what] = state, make()
        return self._made[what][1]
