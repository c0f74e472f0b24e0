"""Each column's role in a template, as its settings state it or as it is guessed."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from rugbylab._core.columns import find_column, name_key
from rugbylab.reports.templates.settings import Settings


@dataclass(frozen=True)
class Role:
    """A job that a column can have, and the setting that names such columns.

    Attributes
    ----------
    label : str
        What the form calls it.
    setting, key
        The setting, and the entry in it if it is a dict.
    guess : str
        What the template's guess calls it.
    is_found_by_page : bool
        Whether the page makes the same guess, so that no setting need state it.
    """

    label: str
    setting: str
    key: Hashable = None
    guess: str = ""
    is_many: bool = False
    is_needed: bool = False
    is_found_by_page: bool = False

    def names(self, settings: Settings) -> list[Hashable]:
        """List the columns that the settings name for this role."""
        value = settings[self.setting]
        if self.key is not None:
            value = value.get(self.key) if isinstance(value, Mapping) else None
        names = value if isinstance(value, list | tuple) else [value]
        return [name for name in names if name is not None]

    def naming(self, settings: Settings, names: Sequence[Hashable]) -> Settings:
        """Return the settings with these columns in this role."""
        value: object = list(names) if self.is_many else next(iter(names), None)
        if self.key is not None:
            entries = settings[self.setting] or {}
            others = {key: name for key, name in entries.items() if key != self.key}
            value = others | ({self.key: value} if names else {})
        return settings | {self.setting: value}


IGNORED = Role("ignore", "IGNORE", is_many=True)
INDICATOR = Role(
    "indicator", "INDICATORS", guess="indicator", is_many=True, is_found_by_page=True
)

Guess = Callable[[pd.DataFrame, Mapping[Hashable, Role]], pd.DataFrame]


@dataclass(frozen=True)
class Roles:
    """The roles of one table's columns. Its methods read and rewrite settings."""

    table: pd.DataFrame
    listed: Callable[[Settings], list[Role]]
    guess: Guess

    def stated(self, settings: Settings) -> dict[Hashable, Role]:
        """Find the columns that the settings name, or say which setting is wrong."""
        found = {}
        for role in self.listed(settings):
            for name in role.names(settings):
                try:
                    found[find_column(self.table, name)] = role
                except ValueError as error:
                    raise ValueError(f"In {role.setting}: {error}") from None
        return found

    def of_columns(self, settings: Settings) -> pd.DataFrame:
        """Give each column's ``role`` on the page, and sometimes ``why``."""
        stated = self.stated(settings)
        guesses = self.guess(self.table, stated)
        free = {
            role.guess: role.label
            for role in self.listed(settings)
            if role.is_found_by_page and not role.names(settings)
        }
        labels = guesses["role"].map(free).fillna(IGNORED.label)
        why = guesses["doubt"].mask(guesses["role"] == "ignore", guesses["reason"])
        roles = pd.DataFrame({"role": labels, "why": why})
        for name, role in stated.items():
            roles.loc[name] = role.label, ""
        return roles

    def unused(self, settings: Settings) -> list[Hashable]:
        """List the columns of figures that a list of indicators passes over."""
        stated = self.stated(settings)
        if not any(role.guess == INDICATOR.guess for role in stated.values()):
            return []
        guesses = self.guess(self.table, stated)["role"].drop(list(stated))
        roles = self.of_columns(settings)["role"]
        figures = guesses.index[guesses == INDICATOR.guess]
        return [name for name in figures if roles[name] == IGNORED.label]

    def fitted(self, settings: Settings) -> Settings:
        """Forget the columns that this table lacks, and write down the guesses."""
        keys = set(map(name_key, self.table))
        settings = self._keeping(settings, lambda name: name_key(name) in keys)
        guesses = self.guess(self.table, self.stated(settings))["role"]
        for _ in range(
            2
        ):  # a role may arise from another, as an outcome's baseline does
            for role in self.listed(settings):
                guessed = guesses.index[guesses == role.guess].tolist()
                if guessed and not (role.is_found_by_page or role.names(settings)):
                    settings = role.naming(settings, guessed)
        return settings

    def assign(self, settings: Settings, column: Hashable, label: str) -> Settings:
        """Give a column a role. One that had that role to itself is then ignored."""
        role = next(role for role in self.listed(settings) if role.label == label)
        before = self.of_columns(settings)["role"]
        others = [name for name in before.index[before == label] if name != column]
        settings = self._keeping(settings, lambda n: name_key(n) != name_key(column))
        if not role.is_many:
            ignored = [*IGNORED.names(settings), *others]
            return role.naming(IGNORED.naming(settings, ignored), [column])
        if role.names(settings) or not role.is_found_by_page:
            return role.naming(settings, [*role.names(settings), column])
        # While no list is given, next week's new columns are taken in too.
        if self.of_columns(settings).loc[column, "role"] == label:
            return settings
        return role.naming(settings, [*others, column])

    def _keeping(
        self, settings: Settings, keep: Callable[[Hashable], bool]
    ) -> Settings:
        for role in self.listed(settings):
            names = role.names(settings)
            if names != (kept := list(filter(keep, names))):
                settings = role.naming(settings, kept)
        return settings


def by_heading(table: pd.DataFrame, found: Mapping[str, Hashable]) -> pd.DataFrame:
    """Write the column found for each role as a guess. The others have no use."""
    roles = {column: role for role, column in found.items()}
    guesses = {"role": [roles.get(name, "ignore") for name in table]}
    return pd.DataFrame(guesses | {"reason": "", "doubt": ""}, table.columns)
