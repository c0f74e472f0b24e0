"""The template that asks what the ball is worth, and where a team attacks."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from rugbylab.data import headings
from rugbylab.epv.tables import STANDARD
from rugbylab.epv.zones import LAYOUTS, Zones
from rugbylab.plots.epv import play_locations
from rugbylab.reports.epv import KINDS, PERCENTAGES, epv_report, prepare_plays
from rugbylab.reports.page import Report
from rugbylab.reports.sources import describe_source
from rugbylab.reports.templates.roles import Role, by_heading
from rugbylab.reports.templates.settings import (
    COLUMN_NAMES,
    FLAG,
    NAME,
    NUMBER,
    Kind,
    Setting,
    Settings,
    fixed,
    one_of,
    values_in,
)
from rugbylab.reports.templates.template import Template, without_ignored

LAYOUT = Kind(
    'a layout such as "EPV-13", or None to use your own zone column',
    lambda value: value is None or isinstance(value, str | Zones),
)
# Other headings for a standard column, as lower-case words.
ALSO_CALLED = {
    "match": r"(match|fixture|game)( \w+)?",
    "team": headings.TEAM,
    "player": headings.PLAYER,
    "possession": r"(possession|set)( \w+)?",
    "reward": "points?|pts",
    "event": r"event( \w+)?|code",
    "half": "period",
    "x": r"(\w+ )?x( \w+)?",
    "y": r"(\w+ )?y( \w+)?",
}
PREPARING = ("kind", "columns", "percentages", "changes_ends")


def _teams(table: pd.DataFrame, settings: Settings) -> list[Any]:
    return values_in(table, settings["COLUMNS"].get("team", "team"))


class EPV(Template):
    name = "epv"
    preview_settings = ("ZONES", "IGNORE", *map(str.upper, PREPARING))
    own = (
        Setting("KIND", one_of(*KINDS), "plays", "Rows are", choices=fixed(*KINDS)),
        Setting("COLUMNS", COLUMN_NAMES, {}),
        Setting(
            "PERCENTAGES",
            one_of(*PERCENTAGES),
            label="x and y run from 0 to 100 between the",
            choices=fixed(*PERCENTAGES),
        ),
        Setting("CHANGES_ENDS", FLAG, False, "x is always measured from the same end"),
        Setting("ZONES", LAYOUT, "EPV-13", "Zones", choices=fixed(*LAYOUTS, None)),
        Setting("DISCOUNT", NUMBER, 1.0, "Discount", is_lasting=True),
        Setting("TEAM", NAME, label="Team to scout", choices=_teams),
    )

    def checked(self, cell: Mapping[str, object]) -> Settings:
        """Also drop lines such as "zone": "zone", which hold only if there is one."""
        settings = super().checked(cell)
        own = {ours: n for ours, n in settings["COLUMNS"].items() if n != ours}
        return settings | {"COLUMNS": own}

    def roles(self, settings: Settings) -> list[Role]:
        return [Role(name, "COLUMNS", name, name) for name in STANDARD]

    def guess(
        self, table: pd.DataFrame, stated: Mapping[Hashable, Role]
    ) -> pd.DataFrame:
        """Plays' columns go by their headings: the standard ones, and then others."""
        found = {role.guess or f"{name} ": name for name, role in stated.items()}
        for patterns in ({name: name for name in STANDARD}, ALSO_CALLED):
            for role, pattern in patterns.items():
                free = (name for name in table if name not in found.values())
                for name in [n for n in free if headings.is_called(n, pattern)][:1]:
                    found.setdefault(role, name)
        return by_heading(table, found)

    def preview(self, data: pd.DataFrame, settings: Settings) -> Report:
        report = Report("", describe_source(settings["FILE"]))
        if settings["ZONES"] is not None:
            plays, _ = self._plays(data, settings)
            what = "The plays should fill the pitch, with the scores on the right."
            ax = play_locations(plays)
            ax.set_title(what, size=10)
            report.add_figure(ax, what)
        return report

    def page(self, data: pd.DataFrame, settings: Settings) -> Report:
        plays, notes = self._plays(data, settings)
        rest = {k: v for k, v in self.arguments(settings).items() if k not in PREPARING}
        return epv_report(plays, describe_source(settings["FILE"]), notes, **rest)

    def _plays(
        self, data: pd.DataFrame, settings: Settings
    ) -> tuple[pd.DataFrame, list[str]]:
        arguments = self.arguments(settings)
        return prepare_plays(
            without_ignored(data, settings),
            has_coordinates=settings["ZONES"] is not None,
            **{name: arguments[name] for name in PREPARING},
        )


TEMPLATE = EPV()
