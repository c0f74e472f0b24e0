"""The template that asks which training load goes with an outcome."""

import re
from collections.abc import Hashable, Mapping

import pandas as pd

from rugbylab._core.checks import as_list, holds_numbers
from rugbylab.data import headings
from rugbylab.reports.page import Report
from rugbylab.reports.plsca import plsca_report
from rugbylab.reports.slips import SLIPS
from rugbylab.reports.sources import describe_source
from rugbylab.reports.templates.roles import Role
from rugbylab.reports.templates.settings import (
    NAME,
    NAMES,
    NUMBER,
    Kind,
    Setting,
    Settings,
    fixed,
    one_of,
    pairs,
)
from rugbylab.reports.templates.template import Template, without_ignored


def _for_each_outcome(kind: Kind) -> Kind:
    def accepts(value: object) -> bool:
        each = list(value.values()) if isinstance(value, Mapping) else value
        each = each if isinstance(each, list | tuple) else [each]
        return all(one is None or kind.accepts(one) for one in each)

    return Kind(f"{kind.words}, or a list with one for each outcome", accepts)


BASELINES, FOR_EACH = _for_each_outcome(NAME), _for_each_outcome(NUMBER)
LOAD = Role(
    "indicator (a load)", "LOADS", None, "indicator", is_many=True, is_needed=True
)
OUTCOME = Role("outcome", "OUTCOMES", None, "outcome", is_many=True, is_needed=True)


class PLSCA(Template):
    name = "plsca"
    own = (
        Setting("PLAYER", NAME),
        Setting("WEEK", NAME),
        Setting("LOADS", NAMES),
        Setting("OUTCOMES", NAMES),
        Setting("BASELINE", BASELINES),
        Setting("RELIABILITY", FOR_EACH, None, "The baseline's reliability, if known"),
        Setting("TYPICAL_ERROR", FOR_EACH, None, "or its typical error"),
        Setting("FAMILIES", pairs('{"fast": ["SZ3", "SZ4"]}', NAMES.accepts), {}),
        Setting(
            "SLIPS", one_of(*SLIPS), label="Far-out figures", choices=fixed(*SLIPS)
        ),
    )

    def checked(self, cell: Mapping[str, object]) -> Settings:
        """Also pair each outcome with its baseline, however they were written."""
        settings = super().checked(cell)
        outcomes, baselines = as_list(settings["OUTCOMES"] or []), settings["BASELINE"]
        if isinstance(baselines, Mapping) or not baselines or not outcomes:
            return settings
        if not isinstance(baselines, list | tuple):
            baselines = [baselines] * len(outcomes)
        if len(baselines) != len(outcomes):
            raise ValueError(
                f"BASELINE has {len(baselines)} columns and OUTCOMES has "
                f"{len(outcomes)}. Give each outcome its baseline, in the same order."
            )
        return settings | {"BASELINE": dict(zip(outcomes, baselines, strict=True))}

    def roles(self, settings: Settings) -> list[Role]:
        baselines = [
            Role(f"baseline of {y}", "BASELINE", y, guess=f"baseline of {y}")
            for y in OUTCOME.names(settings)
        ]
        player = Role("player", "PLAYER", guess="player", is_needed=True)
        week = Role("week or match", "WEEK", guess="match", is_found_by_page=True)
        return [player, week, LOAD, OUTCOME, *baselines]

    def guess(
        self, table: pd.DataFrame, stated: Mapping[Hashable, Role]
    ) -> pd.DataFrame:
        """An outcome is a measure, and "pre jump" is the baseline of "post jump"."""
        guesses = super().guess(table, stated)
        words = [n for n in table if not holds_numbers(table[n])]
        is_group = guesses.index.isin(words) & (guesses["role"] == "outcome")
        guesses.loc[is_group] = "ignore", "holds words", ""
        free = guesses.index[guesses["role"] == "indicator"].tolist()
        for before, after in _before_and_after(free):
            guesses.loc[[before, after], "role"] = f"baseline of {after}", "outcome"
        return guesses

    def page(self, data: pd.DataFrame, settings: Settings) -> Report:
        table, source = (
            without_ignored(data, settings),
            describe_source(settings["FILE"]),
        )
        return plsca_report(table, source, **self.arguments(settings))


def _before_and_after(names: list[Hashable]) -> list[tuple[Hashable, Hashable]]:
    def measures(when: str) -> dict[str, Hashable]:
        cut = {re.subn(rf" ?\b({when})\b ?", "", headings.words(n)): n for n in names}
        return {measure: name for (measure, n_cuts), name in cut.items() if n_cuts}

    before, after = measures("pre|start|before|baseline"), measures("post|end|after")
    return [(before[measure], after[measure]) for measure in after if measure in before]


TEMPLATE = PLSCA()
