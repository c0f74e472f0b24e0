"""Tell a table's indicators from its scores and labels, and pair for with against."""

import re
from collections.abc import Hashable, Sequence

import pandas as pd

from rugbylab._core.checks import holds_numbers, listing
from rugbylab._core.columns import find_column, name_key

LABELS = ["season", "match", "team", "result"]
# These are matched against a name written as lower-case words.
SCORING = (
    r"\b(points?|pts|scored?|scores|margin|try|tries|conversions?|goals?|bonus)\b"
    r"|^(for|against|pf|pa|pd|diff|won|win|lost|loss|outcome)$"
)
BOOKKEEPING = r"\bid$|^(date|round|week|year|game|fixture|attendance|unnamed \d+)$"
VENUE = r"(at |is )?home|venue|location|home (or )?away|h a"
AT_HOME = {
    **dict.fromkeys(["home", "h", "1", "true", "yes", "y"], 1),
    **dict.fromkeys(["away", "a", "0", "-1", "false", "no", "neutral", "n"], 0),
}


def _words(name: Hashable) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def for_and_against(sheet: pd.DataFrame) -> dict[str, tuple[Hashable, Hashable]]:
    """Map each indicator's name to its two columns."""
    by_words = {_words(column): column for column in sheet}
    pairs = {}
    for words, against in by_words.items():
        if words.endswith(" against"):
            stem = words.removesuffix(" against")
            own = by_words.get(f"{stem} for", by_words.get(stem))
            if own is not None:
                pairs[re.sub(r"(?i)[\W_]*against\W*$", "", str(against))] = own, against
    return pairs


def numeric_columns(table: pd.DataFrame) -> list[Hashable]:
    """List the columns of numbers. A stray word among them is refused later."""
    return [name for name, cells in table.items() if holds_numbers(cells)]


def choose_indicators(
    table: pd.DataFrame, indicators: Sequence[Hashable] | None
) -> tuple[list[Hashable], list[str]]:
    """Return the columns to analyse, and notes that name those left out."""
    others = table.drop(columns=LABELS, errors="ignore")
    if isinstance(indicators, str):
        raise ValueError(f"indicators must be a list, as in [{indicators!r}].")
    if indicators is not None:
        return [find_column(others, name) for name in indicators], []
    numbers = numeric_columns(others)
    scores = [name for name in numbers if re.search(SCORING, _words(name))]
    labels = [
        name
        for name in others
        if name not in numbers or re.search(BOOKKEEPING, _words(name))
    ]
    reasons = {"giving the result away": scores, "being text or a label": labels}
    notes = [
        f"Left out for {reason}: {listing(names, 50)}."
        for reason, names in reasons.items()
        if names
    ]
    return [name for name in others if name not in scores + labels], notes


def find_venue(table: pd.DataFrame, notes: list[str]) -> pd.Series | None:
    """Return 1 for each row that was at home and 0 for the rest, if a column says."""
    named = [name for name in table if re.fullmatch(VENUE, _words(name))]
    for name in sorted(named, key=lambda name: name != "home"):
        at_home = table[name].map(name_key).map(AT_HOME)
        if 2 * at_home.count() > table[name].count():
            if unread := at_home.isna().sum():
                notes.append(
                    f"Rows taken as not at home, since {name!r} doesn't say: {unread}."
                )
            return at_home.fillna(0).astype(int).rename(str(name))
    if named:
        notes.append(
            f"The venue is not allowed for: {listing(named)} doesn't say home or away."
        )
    return None
