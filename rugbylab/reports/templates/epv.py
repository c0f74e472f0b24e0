"""The template that asks what the ball is worth, and where a team attacks."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from rugbylab._core.columns import name_key
from rugbylab._core.questions import Question
from rugbylab.data import headings
from rugbylab.epv.tables import STANDARD
from rugbylab.epv.zones import LAYOUTS, Zones
from rugbylab.plots.epv import play_locations
from rugbylab.reports.epv import epv_report
from rugbylab.reports.epv_plays import KINDS, PERCENTAGES, prepare_plays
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
    pairs,
    values_in,
)
from rugbylab.reports.templates.template import Template, without_ignored

LAYOUT = Kind(
    'a layout such as "EPV-13", or None to use your own zone column',
    lambda value: value is None or isinstance(value, str | Zones),
)
# Other headings for a standard column, as lower-case words.
ALSO_CALLED = {
    "match": f"(match|fixture|game)( name| {headings.NUMBER})?",
    "team": headings.TEAM,
    "player": headings.PLAYER,
    "possession": f"(possession|set)( {headings.NUMBER})?",
    "reward": "points?|pts",
    "event": "event (type|name)|code",
    "half": "period",
    "action": "ending",
    "x": "(start |pos )?x( m| start| coord| pos)?",
    "y": "(start |pos )?y( m| start| coord| pos)?",
}
PREPARING = ("kind", "columns", "percentages", "changes_ends", "rewards", "width")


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
        Setting("REWARDS", pairs('{"Carry": "play"}'), None),
        Setting("WIDTH", NUMBER, None, "Pitch width (m), if not the layout's"),
        Setting(
            "ZONES",
            LAYOUT,
            "EPV-13",
            "Zones (– for your own)",
            choices=fixed(*LAYOUTS, None),
        ),
        Setting("DISCOUNT", NUMBER, 1.0, "Discount", is_lasting=True),
        Setting("TEAM", NAME, label="Team to scout", choices=_teams),
    )

    def checked(self, cell: Mapping[str, object]) -> Settings:
        """Also drop lines such as "zone": "zone", which hold only if there is one."""
        settings = super().checked(cell)
        own = {ours: n for ours, n in settings["COLUMNS"].items() if n != ours}
        return settings | {"COLUMNS": own}

    def roles(self, settings: Settings) -> list[Role]:
        return [
            Role(name, "COLUMNS", name, name, is_found_by_page=True)
            for name in STANDARD
        ]

    def guess(
        self, table: pd.DataFrame, stated: Mapping[Hashable, Role]
    ) -> pd.DataFrame:
        """Plays' columns go by their headings: the standard ones, and then others."""
        return by_heading(table, _found(table, stated))

    def preview(self, data: pd.DataFrame, settings: Settings) -> Report:
        report = Report("", describe_source(settings["FILE"]))
        if settings["ZONES"] is not None:
            plays, _ = self._plays(data, settings)
            what = "The plays should fill the pitch, with the scores on the right."
            report.add_section("Are the coordinates right?", what)
            report.add_figure(play_locations(plays), "Every play on the pitch.")
        return report

    def page(self, data: pd.DataFrame, settings: Settings) -> Report:
        plays, notes = self._plays(data, settings)
        rest = {k: v for k, v in self.arguments(settings).items() if k not in PREPARING}
        return epv_report(plays, describe_source(settings["FILE"]), notes, **rest)

    def _plays(
        self, data: pd.DataFrame, settings: Settings
    ) -> tuple[pd.DataFrame, list[str]]:
        arguments = {
            k: v for k, v in self.arguments(settings).items() if k in PREPARING
        }
        table, given = without_ignored(data, settings), settings["COLUMNS"]
        found = {}
        if settings["KIND"] != "premiership phases":  # whose columns are known
            found = _found(table, self.columns(data).stated(settings))
            if (
                settings["KIND"] != "plays"
                and "event" not in found
                and "action" in found
            ):
                raise Question(
                    f"No column has the role 'event'. Is it {found['action']!r}?",
                    {"Yes": {"columns": _as_event(given, found["action"])}},
                )
            _require_enough(found | given, settings)
        arguments["columns"] = found | given
        zones = settings["ZONES"]
        plays, notes = prepare_plays(
            table, has_coordinates=zones is not None, zones=zones, **arguments
        )
        guessed = {
            k: n for k, n in found.items() if k not in given and name_key(n) != k
        }
        return plays, [
            f"{n!r} was taken as the {k}." for k, n in guessed.items()
        ] + notes


def _as_event(given: Settings, column: Hashable) -> Settings:
    return {k: name for k, name in given.items() if k != "action"} | {"event": column}


def _require_enough(found: Settings, settings: Settings) -> None:
    """Ask for what a table of plays can't do without, in the form's words."""
    given = settings["COLUMNS"]
    if settings["ZONES"] is not None and not found.keys() >= {"x", "y"}:
        raise Question(
            "Each play needs a place on the pitch. Give two columns the roles 'x' and "
            "'y', or one the role 'zone'.",
            {f"Use {found['zone']!r}": {"zones": None}} if "zone" in found else {},
        )
    if settings["KIND"] == "plays" and "reward" not in found:
        question = "No column has the points from each play. Give one the role 'reward'"
        if event := found.get("event", found.get("action")):
            columns = {"columns": _as_event(given, event)}
            raise Question(
                f"{question}, unless {event!r} names events, such as a try.",
                {
                    f"Rugby {code} events": {"kind": f"{code} events"} | columns
                    for code in ("league", "union")
                },
            )
        raise ValueError(f"{question}, or name it in COLUMNS.")
    for name in ("team", "match"):
        if name not in found:
            raise Question(
                f"No column names the {name}. Give one that role, unless all the plays "
                f"are one {name}'s.",
                {f"They are all one {name}'s": {"columns": given | {name: None}}},
            )


def _found(table: pd.DataFrame, stated: Mapping[Hashable, Role]) -> dict[str, Hashable]:
    """Find each standard column, unless two headings would fit it."""
    found = {role.guess: name for name, role in stated.items() if role.guess}
    for patterns in ({name: name for name in STANDARD}, ALSO_CALLED):
        for role, pattern in patterns.items():
            free = [n for n in table if n not in stated and n not in found.values()]
            if len(fits := [n for n in free if headings.is_called(n, pattern)]) == 1:
                found.setdefault(role, fits[0])
    return found


TEMPLATE = EPV()
