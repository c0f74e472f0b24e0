"""The effects that open the PLSCA page, in the coach's own units."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from rugbylab._core.resampling import holm
from rugbylab.mixed import within_player
from rugbylab.mixed.steps import detectable_effect
from rugbylab.mixed.terms import FEWEST_LEVELS
from rugbylab.plots import mixed as plots
from rugbylab.plsca import adjusted_effects, regress
from rugbylab.reports.page import Report, p_text

MOST_FINDINGS = 3  # for one question, in the summary


class Answer(NamedTuple):
    """One question about one outcome, and each load's effect."""

    question: str
    finding: str
    """The words before an effect's size. ``MORE`` stands for, say, "10 more sprint"."""
    guide: str
    table_name: str
    effects: pd.DataFrame
    """The columns of `within_player`, with each load's ``sd``."""


def is_repeated(cells: pd.Series, players: pd.Series) -> bool:
    """Say whether enough players have more than one figure in this column."""
    return bool((cells.groupby(players).nunique() > 1).sum() >= FEWEST_LEVELS)


def within_players(
    loads: pd.DataFrame,
    outcome: pd.Series,
    players: pd.Series,
    weeks: pd.Series | None,
    held: pd.Series | None,
) -> Answer:
    """Compare each player's weeks with one another."""
    effects = within_player(
        loads, outcome, groups=players, matches=weeks, covariates=held
    )
    effects["sd"] = effects["within_sd"]
    if weeks is not None and weeks.nunique() >= FEWEST_LEVELS:
        effects.attrs["method"] += f", with a random intercept for each {weeks.name}"
    level = "" if held is None else f", for the same {held.name}"
    return Answer(
        f"When a player does more than usual, what happens to their {outcome.name}?",
        f"With MORE than usual{level}, a player's {outcome.name} changed by",
        f"Each player is compared with themselves{level}, so it doesn't matter that "
        "some always do more than others.",
        "Within players",
        effects,
    )


def from_a_level_start(
    loads: pd.DataFrame,
    outcome: pd.Series,
    baseline: pd.Series,
    players: pd.Series,
    *,
    reliability: float | None,
    typical_error: float | None,
    n_tests: np.ndarray,
) -> Answer:
    """Compare players who had the same baseline, each the mean of ``n_tests``."""
    start = baseline.groupby(players).transform("mean")
    error = typical_error and typical_error * np.sqrt(np.mean(1 / n_tests))
    effects = adjusted_effects(
        loads, outcome, start, players, reliability, typical_error=error
    ).rename(columns={"coefficient": "difference", "standardised": "d"})
    effects["sd"] = loads.groupby(players).mean().std()
    guide = f"Players are compared with others who had the same {baseline.name}. "
    if reliability is None and typical_error is None:
        guide += (
            "A noisy first test makes fitter players seem to improve more. Its noise "
            "wasn't given, so the effect is worked out in two ways, and counts only if "
            "both show it. Give its reliability or typical error for a single answer."
        )
    else:
        given = "reliability" if typical_error is None else "typical error"
        size = f"{given} of {reliability or typical_error:g}"
        guide += f"The effects allow for that test's {size}."
        effects.attrs["method"] += f", given the baseline's {size}"
    return Answer(
        f"Among players who started level on {baseline.name}, did those who did more "
        f"end with a different {outcome.name}?",
        f"From a level start, MORE went with a difference in {outcome.name} of",
        guide,
        "Improvement",
        effects,
    )


def between_players(
    loads: pd.DataFrame, outcome: pd.Series, players: pd.Series
) -> Answer:
    """Compare the players' means, one load at a time."""
    fits = [regress(loads[name], outcome, players) for name in loads]
    effects = pd.concat(fit.coefficients for fit in fits).rename(
        columns={"coefficient": "difference", "standardised": "d"}
    )
    effects["p_adjusted"] = holm(effects["p_value"])
    effects["se"] = [fit.fitted.bse[-1] for fit in fits]
    effects["df"], effects["sd"] = fits[0].n - 2, loads.groupby(players).mean().std()
    errors = " with HC3 standard errors" * (fits[0].fitted.cov_type == "HC3")
    effects.attrs = {
        "notes": [],
        "method": f"linear regression of the players' means on each load{errors}, and "
        "Holm's (1979) allowance for the number of loads",
    }
    return Answer(
        f"Do players who do more have a different {outcome.name}?",
        f"Between players, MORE went with a difference in {outcome.name} of",
        "Players are compared with one another. This says who they are, and not what "
        "training did to them.",
        "Between players",
        effects,
    )


def add_answer(report: Report, answer: Answer, n_outcomes: int) -> None:
    """Add the findings to the summary, with a figure and a table of every load."""
    effects = answer.effects.sort_values("p_value", kind="stable")
    effects["p_adjusted"] = (n_outcomes * effects["p_adjusted"]).clip(upper=1)
    alpha = 0.05 / (n_outcomes * len(effects))
    effects["detectable"] = detectable_effect(effects["se"], effects["df"], alpha)
    step = 10 ** np.log10(effects["sd"]).round()  # a round amount, near one SD
    sizes = ["difference", "change_score", "lower", "upper", "detectable"]
    table = effects.filter(sizes).mul(step, axis=0).assign(p=effects["p_adjusted"])
    table.insert(0, "step", step)
    report.summary.append(
        " ".join([answer.question, *_findings(answer.finding, table)])
    )

    report.add_section(
        answer.question,
        f"{answer.guide} Each load is taken alone, so loads that rise together share "
        "the credit. A blue line is a clear effect, allowing for the number tried. "
        "The table gives each effect in the outcome's own units. 'Detectable' is the "
        "smallest effect that this squad would probably have shown.",
    )
    ax = plots.effects(effects)
    ax.set_xlabel("Effect of one SD more load (SDs of the outcome), with 95% interval")
    report.add_figure(ax, "Each load's effect, with its 95% interval.")
    headings = {
        "step": "For this much more",
        "difference": "Effect",
        "change_score": "Effect on the change",
        "lower": "95% from",
        "upper": "95% to",
        "detectable": "Detectable",
        "p": "p (adjusted)",
    }
    number = sum(name.startswith(answer.table_name) for name in report.tables) + 1
    report.add_table(
        answer.table_name + f" {number}" * (number > 1),
        table.rename(columns=headings).rename_axis(None),
        dict.fromkeys(table.filter(sizes).rename(columns=headings), _decimals(table))
        | {headings["step"]: max(0, -int(np.log10(step.min()).round()))},
    )


def _findings(opening: str, table: pd.DataFrame) -> Sequence[str]:
    def size(value: float, sign: str = "+") -> str:
        return f"{value:{sign}z,.{_decimals(table)}f}".replace("-", "−")

    def sentence(words: str, load: Hashable, row: pd.Series) -> str:
        words = words.replace("MORE", f"{row.step:,.10g} more {load}", 1)
        ends = sorted(row.filter(["difference", "change_score"]))
        effect = " to ".join(dict.fromkeys(map(size, ends)))
        limits = f"{size(row.lower)} to {size(row.upper)}"
        return f"{words} {effect} (95% interval {limits}; {p_text(row.p)})."

    load, clearest = next(table.iterrows())
    first = sentence(opening, load, clearest)
    if clearest.p > 0.05:
        return [
            "Allowing for the number tried, there is no evidence for any one load. "
            f"The nearest is {load}.",
            first,
            f"An effect of about {size(clearest.detectable, '')} or more, either way, "
            "would probably have been detected.",
        ]
    rest = table[table["p"] <= 0.05].iloc[1:]
    named = rest.head(MOST_FINDINGS - 1)
    found = [first, *(sentence("For MORE, it was", *r) for r in named.iterrows())]
    if more := len(rest) - len(named):
        found.append(f"The table has {more} more with a clear effect.")
    return found


def _decimals(table: pd.DataFrame) -> int:
    """Show two figures of the first interval's width."""
    width = (table["upper"] - table["lower"]).iloc[0]
    return int(np.clip(1 - np.floor(np.log10(max(width, 1e-6))), 0, 6))
