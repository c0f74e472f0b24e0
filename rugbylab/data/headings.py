"""What a column's heading, and the words in its cells, suggest that it holds."""

import re
from collections.abc import Hashable, Iterable

import pandas as pd

from rugbylab._core.columns import name_key

RESULTS = {
    **dict.fromkeys(["win", "won", "w", "1", "true"], "win"),
    **dict.fromkeys(["loss", "lost", "lose", "l", "0", "false"], "loss"),
    **dict.fromkeys(["draw", "drawn", "drew", "tie", "d"], "draw"),
}
AT_HOME = {
    **dict.fromkeys(["home", "h", "1", "true", "yes", "y"], 1),
    **dict.fromkeys(["away", "a", "0", "-1", "false", "no", "neutral", "n"], 0),
}
YES_OR_NO = {"yes": 1, "y": 1, "no": 0, "n": 0}

# Each pattern is matched against a whole heading, written as lower-case words.
NUMBER = "(id|no|num|number|code|ref)"
NAME_PARTS = [
    "(player |athlete )?(first|given|fore) ?name",
    "(player |athlete )?(last|family|sur) ?name",
]
PLAYER = (
    f"(player|athlete|participant|subject)( name| {NUMBER})?|(full )?name"
    f"|{NAME_PARTS[1]}"
)
TEAM = f"(team|club|side)( name| {NUMBER})?"
GROUP = "(playing |age )?(level|group|class|position|squad|label|outcome)"
RESULT = "(match |game )?(result|outcome)|res|won|win|w d? ?l( d)?|win loss|won lost"
VENUE = "(at |is )?home|venue|location|home (or )?away|h a"
# First come the words that are surest to keep a whole match together. A "game" may be
# each player's own count, and a "session" may be a half.
SURE = ["date", "match", "fixture", "week", "wk", "round", "rd", "rnd", "opponent"]
MATCH_WORDS = [*SURE, "opposition", "game", "session", "day"]
MATCH = (
    f"(?:test |training )?({'|'.join(MATCH_WORDS)})"
    f" ?({NUMBER}|name|date|day|week|commencing|beginning|starting|ending)?"
)
IDENTIFIER = (
    f"(.* )?id|((player|athlete|squad|shirt|jersey|row) )?{NUMBER}"
    f"|(gps )?(unit|device|pod|vest|bib)( {NUMBER})?"
    "|shirt|jersey|row|index|year|yob|birth year|year of birth|attendance|crowd"
)
UNNAMED = r"(unnamed|column) \d+|"
SCORING = "(points?|pts|scored?|scores|margin|try|tries|conversions?|goals?|bonus)"
WHOSE = "(for|against|us|them|our|their|own|opp|opponents?|opposition|home|away|team)"
WHICH = (
    "(total|final|league|match|winning|losing|penalty|drop|field|kicked|made|conceded"
    r"|diff|difference|half|full|time|halftime|ht|ft|first|second|1st|2nd|h?\d|s)"
)
SCORE = (
    f"(({WHOSE}|{WHICH}|{SCORING}) )*{SCORING}( ({WHOSE}|{WHICH}|{SCORING}))*"
    "|for|against|us|them|pf|pa|pd|diff|won|win|lost|loss|outcome"
)
ABOUT_SCORING = rf".*\b{SCORING}\b(?! line).*"
PERFORMANCE = (
    r".*\b(kick|carr[yi]|tackl|pass|met(re|er)|distance|break|turnover|offload|ruck"
    "|maul|scrum|line ?out|penalt|error|defender|possession|territory|entr[yi]).*"
)
THEIRS = "(?:opp|oppo|opponents?|opposition|their)(?: s)?"


def words(heading: Hashable) -> str:
    """Write a heading as lower-case words.

    Examples
    --------
    >>> words("Tour_Match"), words("PlayerID"), words("W/L")
    ('tour match', 'player id', 'w l')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(heading)).replace("#", " no ")
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def is_called(heading: Hashable, pattern: str) -> bool:
    """Say whether a whole heading fits one of the patterns above."""
    return bool(re.fullmatch(pattern, words(heading)))


def read_as(cells: pd.Series, meanings: dict[str, str] | dict[str, int]) -> pd.Series:
    """Look each cell up in any letter case. One that isn't there becomes empty."""
    return cells.astype(object).map(name_key).map(meanings)


def results(cells: pd.Series) -> pd.Series:
    """Read each cell as win, loss or draw, passing over a score beside it.

    Examples
    --------
    >>> results(pd.Series(["W 24-10", "Lost (3–7)", "d"])).tolist()
    ['win', 'loss', 'draw']
    """
    text = cells.astype(object).map(str)
    return read_as(text.str.replace(r"\W*\d+ ?[-–:] ?\d+\W*", "", regex=True), RESULTS)


def yes_as_one(table: pd.DataFrame) -> pd.DataFrame:
    """Turn each column of yes and no into 1 and 0."""
    table = table.copy()
    for name, cells in table.items():
        if cells.dtype.kind == "O":
            answers = read_as(cells, YES_OR_NO)
            if answers.count() == cells.count() and (answers == 1).any():
                table[name] = answers
    return table


def for_and_against(
    headings: Iterable[Hashable],
) -> dict[str, tuple[Hashable, Hashable]]:
    """Map each indicator's name to its two columns: the club's and the opponents'.

    Examples
    --------
    >>> for_and_against(["Kicks", "Opp Kicks", "rucks_for", "rucks_against"])
    {'Kicks': ('Kicks', 'Opp Kicks'), 'rucks': ('rucks_for', 'rucks_against')}
    """
    by_words, pairs = {words(heading): heading for heading in headings}, {}
    for text, against in by_words.items():
        if found := re.fullmatch(f"{THEIRS} (.+)|(.+) (?:against|them|{THEIRS})", text):
            stem = found[1] or found[2]
            ours = [f"{stem} for", f"{stem} us", f"our {stem}", f"own {stem}", stem]
            if own := [by_words[name] for name in ours if name in by_words]:
                marks = r"(?i)^(our|own)[\W_]*|[\W_]*(for|us)\W*$"
                name = str(own[0])
                name = name if words(name) == stem else _without(marks, name, stem)
                pairs[name] = own[0], against
    return pairs


def _without(marks: str, heading: str, stem: str) -> str:
    """Cut the mark of whose figure it is, and keep the user's spelling of the rest."""
    cuts = (
        heading[: m.start()] + heading[m.end() :] for m in re.finditer(marks, heading)
    )
    return next((cut for cut in cuts if words(cut) == stem), stem)
