"""The template that asks which training load goes with an outcome."""

from collections.abc import Mapping

import pandas as pd

from rugbylab._core.checks import as_list
from rugbylab.reports.page import Report
from rugbylab.reports.plsca import plsca_report
from rugbylab.reports.sources import describe_source
from rugbylab.reports.templates.roles import Role
from rugbylab.reports.templates.settings import (
    NAME,
    NAMES,
    NUMBER,
    Kind,
    Setting,
    Settings,
    pairs,
)
from rugbylab.reports.templates.template import Template, without_ignored

BASELINES = Kind(
    "a column's name, or a list with one for each outcome",
    lambda value: NAMES.accepts(value) or pairs("", NAME.accepts).accepts(value),
)


class PLSCA(Template):
    name = "plsca"
    own = (
        Setting("PLAYER", NAME),
        Setting("WEEK", NAME),
        Setting("LOADS", NAMES),
        Setting("OUTCOMES", NAMES),
        Setting("BASELINE", BASELINES),
        Setting("RELIABILITY", NUMBER, None, "The baseline's reliability, if known"),
        Setting("TYPICAL_ERROR", NUMBER, None, "or its typical error"),
        Setting("FAMILIES", pairs('{"fast": ["SZ3", "SZ4"]}', NAMES.accepts), {}),
    )

    def checked(self, cell: Mapping[str, object]) -> Settings:
        """Also pair each outcome with its baseline, however they were written."""
        settings = super().checked(cell)
        outcomes, baselines = as_list(settings["OUTCOMES"] or []), settings["BASELINE"]
        if isinstance(baselines, Mapping) or not baselines:
            return settings
        if isinstance(baselines, str):
            baselines = [baselines] * len(outcomes)
        if len(baselines) != len(outcomes):
            raise ValueError(
                f"BASELINE has {len(baselines)} columns and OUTCOMES has "
                f"{len(outcomes)}. Give each outcome its baseline, in the same order."
            )
        return settings | {"BASELINE": dict(zip(outcomes, baselines, strict=True))}

    def roles(self, settings: Settings) -> list[Role]:
        outcome = Role("outcome", "OUTCOMES", None, "outcome", True, is_needed=True)
        return [
            Role("player", "PLAYER", guess="player", is_needed=True),
            Role("week or match", "WEEK", guess="match"),
            Role("indicator (a load)", "LOADS", None, "indicator", True, True),
            outcome,
            *(Role(f"baseline of {y}", "BASELINE", y) for y in outcome.names(settings)),
        ]

    def page(self, data: pd.DataFrame, settings: Settings) -> Report:
        table, source = (
            without_ignored(data, settings),
            describe_source(settings["FILE"]),
        )
        return plsca_report(table, source, **self.arguments(settings))


TEMPLATE = PLSCA()
