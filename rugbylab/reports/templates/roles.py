"""Each column's role in a template, as its settings state it or as it is guessed."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from rugbylab._core.columns import find_column, name_key
from rugbylab.data import column_roles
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
        What `column_roles` calls it.
    """

    label: str
    setting: str
    key: Hashable = None
    guess: str = ""
    is_many: bool = False
    is_needed: bool = False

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
            entries = dict(settings[self.setting] or {}) | {self.key: value}
            value = {key: name for key, name in entries.items() if name is not None}
        return settings | {self.setting: value}


IGNORED = Role("ignore", "IGNORE", guess="ignore", is_many=True)

Guess = Callable[[pd.DataFrame, Mapping[Hashable, Role]], pd.DataFrame]


def guess_roles(table: pd.DataFrame, stated: Mapping[Hashable, Role]) -> pd.DataFrame:
    """Ask `column_roles`, as the pages do."""
    return column_roles(
        table, {n: role.guess or "ignore" for n, role in stated.items()}
    )


@dataclass(frozen=True)
class Roles:
    """The roles of one table's columns. Its methods read and rewrite settings."""

    table: pd.DataFrame
    listed: Callable[[Settings], list[Role]]
    guess: Guess = guess_roles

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
        """Give every column's ``role``, and ``why`` where that needs saying."""
        stated = self.stated(settings)
        guesses = self.guess(self.table, stated)
        taken = {role.label for role in stated.values()}
        free = {r.guess: r.label for r in self.listed(settings) if r.label not in taken}
        labels = guesses["role"].map(free).fillna(IGNORED.label)
        why = guesses["doubt"].mask(guesses["role"] == "ignore", guesses["reason"])
        roles = pd.DataFrame({"role": labels, "why": why})
        for name, role in stated.items():
            roles.loc[name] = role.label, ""
        return roles

    def fitted(self, settings: Settings) -> Settings:
        """Forget the columns that this table lacks, and guess those that are needed."""
        keys = {name_key(name) for name in self.table}
        for role in self.listed(settings):
            names = role.names(settings)
            if names != (kept := [n for n in names if name_key(n) in keys]):
                settings = role.naming(settings, kept)
        roles = self.of_columns(settings)["role"]
        for role in self.listed(settings):
            if role.is_needed and not role.names(settings):
                settings = role.naming(settings, _having(roles, role))
        return settings

    def assign(self, settings: Settings, column: Hashable, label: str) -> Settings:
        """Give a column a role. One that had that role to itself is then ignored."""
        role = next(role for role in self.listed(settings) if role.label == label)
        before = self.of_columns(settings)["role"]
        others = [name for name in _having(before, role) if name != column]
        for old in self.listed(settings):
            names = old.names(settings)
            if names != (kept := [n for n in names if name_key(n) != name_key(column)]):
                settings = old.naming(settings, kept)
        if not role.is_many:
            ignored = [*IGNORED.names(settings), *others]
            return role.naming(IGNORED.naming(settings, ignored), [column])
        if role is IGNORED or role.names(settings) or role.is_needed:
            return role.naming(settings, [*role.names(settings), column])
        # While no list is given, next week's new columns are taken in too.
        if self.of_columns(settings).loc[column, "role"] == label:
            return settings
        return role.naming(settings, [*others, column])


def _having(roles: pd.Series, role: Role) -> list[Hashable]:
    return roles.index[roles == role.label].tolist()
