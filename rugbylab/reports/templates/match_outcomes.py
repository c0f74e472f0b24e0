"""The template that asks which indicators go with winning."""

from typing import Any

import pandas as pd

from rugbylab.reports.match_outcomes import FEWEST_PERMUTATIONS, match_outcomes_report
from rugbylab.reports.page import Report
from rugbylab.reports.sources import describe_source
from rugbylab.reports.templates.roles import INDICATOR, Role
from rugbylab.reports.templates.settings import (
    COLUMN_NAMES,
    CORES,
    NAME,
    NAMES,
    Setting,
    Settings,
    values_in,
    whole,
)
from rugbylab.reports.templates.template import Template

NAMED = [  # in the form, in COLUMNS and in column_roles
    ("match", "match", "match"),
    ("team", "team", "team"),
    ("season", "season", "season"),
    ("home or away", "home", "venue"),
    ("outcome (the result)", "result", "outcome"),
]


def _seasons(table: pd.DataFrame, settings: Settings) -> list[Any]:
    return values_in(table, settings["COLUMNS"].get("season", "season"))


class MatchOutcomes(Template):
    name = "match_outcomes"
    own = (
        Setting("COLUMNS", COLUMN_NAMES, {}),
        Setting("INDICATORS", NAMES),
        Setting("TEST_SEASON", NAME, None, "Season to test on", choices=_seasons),
        Setting("TREES", whole(1), 200, "Trees", "n_trees", is_lasting=True),
        Setting(
            "PERMUTATIONS",
            whole(FEWEST_PERMUTATIONS),
            999,
            "Shuffles",
            "n_permutations",
            is_lasting=True,
        ),
        Setting("WORKERS", CORES, 1, "Cores to use", "n_jobs", is_lasting=True),
    )

    def roles(self, settings: Settings) -> list[Role]:
        named = [
            Role(label, "COLUMNS", key, guess, is_found_by_page=True)
            for label, key, guess in NAMED
        ]
        return [*named, INDICATOR]

    def page(self, data: pd.DataFrame, settings: Settings) -> Report:
        arguments = self.arguments(settings) | {"ignore": settings["IGNORE"]}
        source = describe_source(settings["FILE"])
        return match_outcomes_report(data, source, **arguments)


TEMPLATE = MatchOutcomes()
