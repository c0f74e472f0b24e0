"""The findings that open the match outcomes page, in the coach's own units."""

from collections.abc import Hashable

import pandas as pd

from rugbylab.classification.outcomes.analysis import MatchAnalysis
from rugbylab.classification.outcomes.matches import Matches
from rugbylab.reports.gaps import gap_text, places_for, range_text
from rugbylab.reports.page import plain

MOST_FINDINGS, MOST_NAMED = 3, 6
AT_HOME = "At home"


def win_shares(matches: Matches) -> pd.DataFrame:
    """Give the share of matches won with and without each yes or no, and the venue."""
    own, won = matches.data["isolated"], matches.labels["result"] == "win"
    if matches.home is not None:
        own = own.drop(columns=matches.home.name, errors="ignore")
        own = own.assign(**{AT_HOME: matches.home.to_numpy()})
    rows = {
        name: [
            100 * won[yes == 1].mean(),
            100 * won[yes == 0].mean(),
            yes.sum(),
            (1 - yes).sum(),
        ]
        for name, yes in own.items()
        if set(yes) == {0, 1}
    }
    headings = ["Won with (%)", "Won without (%)", "Matches with", "Matches without"]
    return pd.DataFrame.from_dict(rows, "index", columns=headings)


def findings(study: MatchAnalysis, kind: str) -> list[str]:
    """Say how wins differ from losses. One test decides, so the findings agree."""
    effects, matches = (
        study.effects.sort_values("p_value", kind="stable"),
        study.matches,
    )
    clear, shares = effects[effects["p_adjusted"] < 0.05], win_shares(matches)
    who = "Teams" if matches.groups.duplicated().any() else "You"

    def measure(name: Hashable) -> str:
        is_own = matches.data["isolated"][name].equals(matches.data[kind][name])
        against = "" if is_own or who == "Teams" else " against the opponent's"
        return f"{plain(name)}{against}"

    def sentence(row: pd.Series, gap: str) -> str:
        name = plain(row.name)
        if row.name in shares.index:
            yes, no = shares.loc[row.name].iloc[:2]
            return f"{who} won {yes:.0f}% of matches with {name}, and {no:.0f}% without"
        if who == "Teams":
            return f"On {name}, winners were {gap} than the teams that they beat"
        return f"On {measure(row.name)}, you were {gap} in wins than in losses"

    def finding(row: pd.Series) -> str:
        places = places_for(row["se"])
        limits = f" (probably {range_text(row['lower'], row['upper'], places)})"
        words = sentence(row, gap_text(row["difference"], places))
        return f"{words}{'' if row.name in shares.index else limits}."

    if effects.empty:
        found = [
            "These matches can't show how wins differ from losses. See About the "
            "data for why."
        ]
    elif clear.empty:
        row = effects.iloc[0]
        limits = range_text(row["lower"], row["upper"], places_for(row["se"]))
        nearest = sentence(row, f"anything from {limits}")
        found = [
            "No one indicator clearly separates wins from "
            f"losses{_together(study, kind)}.",
            f"{nearest}. That is the nearest of {len(effects)}, and could be luck.",
        ]
    else:
        n_full = MOST_FINDINGS if len(clear) <= MOST_FINDINGS else MOST_FINDINGS - 1
        found = [finding(row) for _, row in clear.head(n_full).iterrows()]
        if len(clear) > n_full:
            found.append(_also(clear["difference"].iloc[n_full:].rename(measure)))
    if AT_HOME in shares.index:
        home, away = shares.loc[AT_HOME].iloc[:2]
        found.append(
            f"{who} won {home:.0f}% of decided matches at home, and {away:.0f}% away."
        )
    if 0 < len(clear) < len(effects):
        found.append(
            "No other indicator stands out, though so few matches could hide a small "
            "gap."
        )
    return found[:MOST_FINDINGS]


def _together(study: MatchAnalysis, kind: str) -> str:
    """A model can find what no average shows, such as a sweet spot."""
    gap = study.against_baseline.loc[kind, "full"]
    if gap["p_value"] > 0.05 or gap["difference"] < 0:
        return ""
    right = study.accuracy.loc[(kind, "full"), "accuracy"]
    return f", but together they told who won in {right:.0%} of matches"


def _also(gaps: pd.Series) -> str:
    named = gaps.head(MOST_NAMED)
    ways = {"higher": named.index[named > 0], "lower": named.index[named < 0]}
    parts = [f"{way} {', '.join(n)}" for way, n in ways.items() if len(n)]
    more = f" The table has {len(gaps) - len(named)} more." * (len(gaps) > len(named))
    return f"Winning also went with {'; and with '.join(parts)}.{more}"
