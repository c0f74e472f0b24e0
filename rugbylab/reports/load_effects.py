"""The effects that open the PLSCA page, in the coach's own units."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rugbylab._core.resampling import holm
from rugbylab.mixed import within_player
from rugbylab.mixed.steps import detectable_effect
from rugbylab.mixed.terms import FEWEST_LEVELS
from rugbylab.plots import mixed as plots
from rugbylab.plsca import adjusted_effects, regress
from rugbylab.reports.gaps import gap_text, places_for, range_text
from rugbylab.reports.page import Report, plain

MOST_NAMED = 4  # further loads, in one sentence
SIZES = ["difference", "change_score", "lower", "upper", "detectable"]
HEADINGS = {
    "step": "For this much more",
    "difference": "Effect",
    "change_score": "Effect on the change",
    "lower": "95% from",
    "upper": "95% to",
    "detectable": "Could detect",
    "p_adjusted": "p (adjusted)",
}


class Answer(NamedTuple):
    """One question about one outcome, and each load's effect."""

    outcome: str
    question: str
    finding: str
    """A sentence with gaps for ``{more}``, such as "10 more sprint", and ``{gap}``."""
    nothing: str
    """What to say if no load has a clear effect."""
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
    name = plain(outcome.name)
    level = "" if held is None else f", for the same {plain(held.name)}"
    return Answer(
        name,
        f"When a player does more than usual, what happens to their {name}?",
        "When a player did {more} than usual, their {outcome} was {gap}",
        f"A player's {name} didn't clearly change when they did more than usual",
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
    name, first = plain(outcome.name), plain(baseline.name)
    guide = f"Players are compared with others who had the same {first}. "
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
        name,
        f"Among players who started level on {first}, did those who did more end with "
        f"a different {name}?",
        "Among players who started level, {more} went with {outcome} that was {gap}",
        f"Among players who started level, no load clearly went with {name}",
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
    name = plain(outcome.name)
    return Answer(
        name,
        f"Do players who do more have a different {name}?",
        "Comparing players, {more} went with {outcome} that was {gap}",
        f"Comparing players, no one load clearly went with {name}",
        "Players are compared with one another. This says who they are, and not what "
        "training did to them.",
        "Between players",
        effects,
    )


def effects_table(answer: Answer, n_outcomes: int) -> pd.DataFrame:
    """Give each effect for a round amount of load, with the clearest first."""
    effects = answer.effects.sort_values("p_value", kind="stable")
    effects["p_adjusted"] = (n_outcomes * effects["p_adjusted"]).clip(upper=1)
    alpha = 0.05 / (n_outcomes * len(effects))
    effects["detectable"] = detectable_effect(effects["se"], effects["df"], alpha)
    step = 10 ** np.log10(effects["sd"]).round()  # a round amount, near one SD
    sizes = effects.filter([*SIZES, "se"]).mul(step, axis=0)
    return sizes.join(effects[["d", "p_value", "p_adjusted"]]).assign(step=step)


def findings(answer: Answer, table: pd.DataFrame) -> list[str]:
    """Say what was found: the clearest load, and then the rest or the limits."""
    load, top = next(table.iterrows())
    places, clear = places_for(top["se"]), table[table["p_adjusted"] <= 0.05]
    more = f"{top['step']:,.10g} more {plain(load)}"
    limits = range_text(top["lower"], top["upper"], places)
    if clear.empty:
        tried = "with so many comparisons " * bool(top["p_value"] <= 0.05)
        nearest = "At the nearest, " * (len(table) > 1)
        return [
            f"{answer.nothing}. {nearest}{more} went with anything from {limits}, "
            f"which {tried}could be luck.",
            f"For {more}, a real difference in {answer.outcome} of less than about "
            f"{top['detectable']:,.{places}f} could easily have been missed.",
        ]
    if "change_score" in table:  # two estimates, of which neither is the answer
        gap = f"somewhere from {limits}"
    else:
        gap = f"{gap_text(top['difference'], places)} (probably {limits})"
    found = [answer.finding.format(more=more, outcome=answer.outcome, gap=gap) + "."]
    if len(rest := clear.iloc[1:]):
        ways = np.where(rest["difference"] > 0, "higher", "lower")
        named = [
            f"{way} with more {plain(n)}"
            for n, way in zip(rest.index, ways, strict=True)
        ]
        others = f", and {len(named) - MOST_NAMED} more below" * (
            len(named) > MOST_NAMED
        )
        found.append(
            f"Their {answer.outcome} was also {', '.join(named[:MOST_NAMED])}"
            f"{others}. Loads that rise together share the credit."
        )
    return found


def add_answer(
    report: Report, answer: Answer, table: pd.DataFrame, n_outcomes: int
) -> None:
    """Add a section, with a figure and a table of every load."""
    finding = findings(answer, table)[0]
    is_said = any(words.startswith(finding) for words in report.summary)
    report.add_section(
        answer.question,
        f"{'' if is_said else finding + ' '}{answer.guide} Each load is taken alone, "
        "so loads that rise together share the credit. A blue line is a clear effect, "
        "allowing for the number tried. The table gives each effect in the outcome's "
        "own units. Could detect is the smallest effect that this squad would "
        "probably have shown.",
    )
    ax = plots.effects(table)
    ax.set_xlabel("Effect of one SD more load (SDs of the outcome), with 95% interval")
    report.add_figure(ax, "Each load's effect, with its 95% interval.")
    shown = table.filter(HEADINGS).rename(columns=HEADINGS).rename_axis(None)
    decimals = dict.fromkeys(shown, places_for(table["se"].iloc[0]))
    decimals[HEADINGS["step"]] = max(0, -int(np.log10(table["step"].min()).round()))
    report.add_table(
        answer.table_name + f", {answer.outcome}" * (n_outcomes > 1), shown, decimals
    )
