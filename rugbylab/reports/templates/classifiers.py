"""The template that asks what separates groups of players."""

from typing import Any

import pandas as pd

from rugbylab.reports.classifiers import classifiers_report
from rugbylab.reports.page import Report
from rugbylab.reports.sources import describe_source
from rugbylab.reports.templates.roles import INDICATOR, Role
from rugbylab.reports.templates.settings import (
    FLAG,
    NAME,
    NAMES,
    Setting,
    Settings,
    values_in,
)
from rugbylab.reports.templates.template import Template


def _groups(table: pd.DataFrame, settings: Settings) -> list[Any]:
    return values_in(table, settings["LABEL"])


class Classifiers(Template):
    name = "classifiers"
    own = (
        Setting("PLAYER", NAME),
        Setting("LABEL", NAME),
        Setting("CLASSES", NAMES, None, "Groups (none ticked: all)", choices=_groups),
        Setting("MATCH", NAME),
        Setting("SHARED_MATCHES", FLAG, True, "Some rows come from the same match"),
        Setting("INDICATORS", NAMES),
    )

    def roles(self, settings: Settings) -> list[Role]:
        return [
            Role("player", "PLAYER", guess="player", is_needed=True),
            Role("match", "MATCH", guess="match", is_found_by_page=True),
            Role("outcome (the group)", "LABEL", guess="outcome", is_needed=True),
            INDICATOR,
        ]

    def page(self, data: pd.DataFrame, settings: Settings) -> Report:
        arguments = self.arguments(settings) | {"ignore": settings["IGNORE"]}
        if settings["FILE"] in ("backs", "forwards"):  # each row was simulated alone
            arguments["shared_matches"] = False
        return classifiers_report(data, describe_source(settings["FILE"]), **arguments)


TEMPLATE = Classifiers()
