"""The template that asks what the players were doing, second by second."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from rugbylab._core.columns import name_key
from rugbylab.data import example_file, gps_quality, read_gps
from rugbylab.data.files.gps import first_export
from rugbylab.data.files.gps_folders import ENDINGS, could_be_export, list_files
from rugbylab.data.files.gps_layouts import NAMES as STANDARD
from rugbylab.data.files.gps_layouts import find_columns
from rugbylab.hmm.running import HIGH_SPEED
from rugbylab.reports.gps import describe_files, gps_report
from rugbylab.reports.page import Report
from rugbylab.reports.recordings import COVARIATES
from rugbylab.reports.templates.roles import Role, by_heading
from rugbylab.reports.templates.settings import (
    COLUMN_NAMES,
    LABELS,
    NAMES,
    NUMBER,
    PATH,
    PATHS,
    Kind,
    Reader,
    Setting,
    Settings,
    fixed,
    values_in,
    whole,
)
from rugbylab.reports.templates.template import Template

EXAMPLE = "transition_game"
SIDES = Kind(
    'two names, such as ["Drill A", "Drill B"]',
    lambda value: isinstance(value, Mapping | list | tuple),
)
QUALITY = {
    "seconds": "Length (s)",
    "distance": "Distance (m)",
    "top_speed": "Top speed (m/s)",
    "reason": "Left out for",
}


def _recordings(fixes: pd.DataFrame, settings: Settings) -> list[Any]:
    return values_in(fixes, "track")


def _sessions(fixes: pd.DataFrame, settings: Settings) -> list[Any]:
    own = settings["LABELS"]
    given = [labels[1] for labels in own.values() if labels[1]]
    renamed = {name_key(track) for track, labels in own.items() if labels[1]}
    first_rows = fixes.drop_duplicates("track")
    kept = first_rows[~first_rows["track"].astype(str).map(name_key).isin(renamed)]
    return sorted({*values_in(kept, "session"), *given}, key=str)


def _sides(fixes: pd.DataFrame, settings: Settings) -> list[Any]:
    sessions = _sessions(fixes, settings)
    return [*sessions, "matches", "training", "this week", "earlier weeks"]


class GPS(Template):
    name = "gps"
    file = Setting("FILES", PATHS, EXAMPLE)
    reader, endings, reads_folders = staticmethod(read_gps), frozenset(ENDINGS), True
    read_settings = ("FILES", "READING", "COLUMNS", "IGNORE")
    own = (
        Setting("COLUMNS", COLUMN_NAMES, {}),
        Setting("LABELS", LABELS, {}, "Players and sessions", choices=_recordings),
        Setting(
            "MATCHES",
            NAMES,
            [],
            "Sessions that are matches",
            choices=_sessions,
            is_lasting=True,
        ),
        Setting(
            "THIS_WEEK", NAMES, None, "This week, if not the latest", choices=_sessions
        ),
        Setting(
            "COMPARE",
            SIDES,
            None,
            "Two things to compare",
            choices=_sides,
            is_lasting=True,
        ),
        Setting(
            "COVARIATES",
            NAMES,
            [],
            "Effects of",
            choices=fixed(*COVARIATES),
            is_lasting=True,
        ),
        Setting("N_STATES", whole(2), None, "States", is_lasting=True),
        Setting("HIGH_SPEED", NUMBER, HIGH_SPEED, "High speed (m/s)", is_lasting=True),
        Setting(
            "MODEL_FILE", PATH, None, "Keep the weeks in the file", is_lasting=True
        ),
    )

    def files(self, settings: Settings) -> list[Path]:
        listed = list_files(_paths(settings))[0]
        return [path for path in listed if could_be_export(path) and path.is_file()]

    def sheet(self, settings: Settings, read: Reader) -> pd.DataFrame:
        """The roles are those of the first export's columns."""
        return first_export(_paths(settings), settings["COLUMNS"], settings["READING"])

    def read(self, settings: Settings) -> pd.DataFrame:
        columns = dict(settings["COLUMNS"])
        if settings["IGNORE"]:
            ignored = set(map(name_key, settings["IGNORE"]))
            usual = _found(self.sheet(settings, pd.DataFrame), {})
            columns = {
                r: None for r in usual if name_key(usual[r]) in ignored
            } | columns
        return read_gps(_paths(settings), columns, **settings["READING"])

    def roles(self, settings: Settings) -> list[Role]:
        return [
            Role(name.replace("_", " "), "COLUMNS", name, name, is_found_by_page=True)
            for name in STANDARD
        ]

    def guess(
        self, table: pd.DataFrame, stated: Mapping[Hashable, Role]
    ) -> pd.DataFrame:
        found = _found(table, {r.guess: name for name, r in stated.items() if r.guess})
        if found.get("clock") == found.get("time"):
            found.pop("clock", None)
        return by_heading(table, found)

    def preview(self, data: pd.DataFrame, settings: Settings) -> Report:
        report, quality = Report("", ""), gps_quality(data)
        table = quality[list(QUALITY)].rename(columns=QUALITY).rename_axis("Recording")
        decimals = {"Length (s)": 0, "Distance (m)": 0, "Top speed (m/s)": 1}
        report.add_table("Is each recording as you expect?", table, decimals)
        return report

    def page(self, data: pd.DataFrame, settings: Settings) -> Report:
        arguments = self.arguments(settings)
        del arguments["columns"]  # the reader has had them
        return gps_report(data, describe_files(_paths(settings)), **arguments)


def _paths(settings: Settings) -> Any:
    files = settings["FILES"]
    return example_file(f"{EXAMPLE}.csv") if files == EXAMPLE else files


def _found(table: pd.DataFrame, columns: Mapping[str, Hashable]) -> dict[str, str]:
    with suppress(ValueError):  # reading the files will say what is lacking
        return find_columns(table, columns, has_rate=True)
    return {}


TEMPLATE = GPS()
