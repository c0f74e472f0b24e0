"""Decide what each column of a club's table is for, for all the templates."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    holds_numbers,
    listing,
    numeric_table,
    require_known,
    require_pandas,
)
from rugbylab._core.columns import find_column, name_key
from rugbylab._core.questions import Question
from rugbylab.data import headings
from rugbylab.data.headings import is_called, read_as
from rugbylab.data.scores import find_scores

ROLES = ["player", "match", "team", "season", "venue", "outcome", "indicator", "ignore"]
STATED = "as you stated"
FEWEST_MATCHES = 5  # a column with fewer is the match only if there is no other
FEWEST_IN_A_RUN = 10  # fewer whole numbers may follow one another by chance
FEWEST_FROM_ONE = 6  # unless they are exactly 1, 2, 3 and so on
MANY_REPEATS = 12  # if luck would give so many, it gives none about once in e^12

Verdict = tuple[str, str, str]  # a role, the reason, and any doubt


def column_roles(
    table: pd.DataFrame, given: Mapping[Hashable, str] | None = None
) -> pd.DataFrame:
    """Say what each column is for, going by its figures as well as its heading.

    A column of numbers is left out only if its heading and its figures agree, or if an
    exact pattern holds over many rows. Anything less is marked as a doubt.

    Parameters
    ----------
    table : DataFrame
        A row for each player (in each match or week), or for each team in each match.
    given : dict, optional
        Roles that you know, by column. They always stand, and inform the rest.

    Returns
    -------
    DataFrame
        By column: its ``role``, the ``reason``, and a ``doubt``, which is a question
        or else empty. The roles are player, match (or a week that players share), team,
        season, venue, outcome (a result, a group or a measure), indicator and ignore.

    Examples
    --------
    >>> sheet = {"Rd": [1, 2], "W/L": ["W", "L"], "Points": [30, 7], "Kicks": [25, 19]}
    >>> column_roles(pd.DataFrame(sheet))["role"].tolist()
    ['match', 'outcome', 'ignore', 'indicator']
    """
    require_pandas(table)
    given = given or {}
    require_known(given.values(), ROLES, "role")
    if table.columns.has_duplicates:
        numeric_table(table)  # refuses them, by name
    table = table.reset_index(drop=True)
    found = {find_column(table, n): (role, STATED, "") for n, role in given.items()}

    def column(role: str) -> pd.Series | None:
        return next((table[n] for n in found if found[n][0] == role), None)

    def rest() -> pd.DataFrame:
        return table.drop(columns=list(found))

    def take(role: str, names: Iterable[Hashable], why: str, doubt: str = "") -> None:
        if column(role) is None:
            for name in list(names)[:1]:
                found[name] = role, why, doubt.format(listing([name]))

    take("player", _called(rest(), headings.PLAYER), "names the players")
    take("season", _called(rest(), "season"), "names the season")
    take("venue", _venues(rest()), "says home or away")
    if column("player") is not None:
        take("outcome", _groups(rest(), headings.GROUP), "names the groups")
    take("outcome", _results(rest()), "holds the result")
    lead = _lead(column("outcome"))
    if lead is None:
        doubt = "Does {} name the players?"
        take("player", _names(rest()), "holds many different names", doubt)
        take("outcome", _groups(rest(), headings.GROUP), "names the groups")
    if (players := column("player")) is not None:
        take("match", _shared(rest(), players), "is shared by the players in a match")
        doubt = "Does {} name the groups to compare?"
        take("outcome", _groups(rest(), ".*"), "holds a few different words", doubt)
    elif lead is not None:
        take("match", _fixtures(rest(), lead, column("season")), "names the matches")
    take("team", _called(rest(), headings.TEAM), "names the teams")

    sides = _two_sides(column("match"), column("season")) if players is None else None
    if sides is not None:
        take("team", _teams(rest(), sides), "names the two teams in each match")
    if players is None and lead is not None:
        table = headings.yes_as_one(table)
    for name, cells in rest().items():
        if verdict := _not_a_measure(cells, players):
            found[name] = verdict
    if lead is not None:
        # A score that the user has left out still shows which columns are part of it.
        ignored = [n for n in found if found[n][:2] == ("ignore", STATED)]
        figures = table[[n for n in table if n in ignored or n not in found]]
        figures = figures.apply(pd.to_numeric, errors="coerce").astype(float)
        theirs = None if sides is None else _other_row(figures, sides)
        for name, doubt in find_scores(figures, lead, theirs).items():
            sure = "ignore", "gives the result away", ""
            unsure = "indicator", "may be the score", doubt
            found.setdefault(name, unsure if doubt else sure)
    verdicts = [found.get(n, ("indicator", "holds figures", "")) for n in table]
    return pd.DataFrame(verdicts, table.columns, ["role", "reason", "doubt"])


def column_for(roles: pd.DataFrame, role: str) -> Hashable | None:
    """Return the first column that has a role, or None."""
    return next(iter(roles.index[roles["role"] == role]), None)


def settled_indicators(
    roles: pd.DataFrame, ignore: Sequence[Hashable], notes: list[str]
) -> list[Hashable]:
    """List the indicators and note what was left out, or ask about any in doubt."""
    if len(ignore):
        notes.append(f"Left out as you asked: {listing(ignore, 50)}.")
    roles = roles.drop(index=list(ignore))
    used = roles[roles["role"] == "indicator"]
    if doubts := used[used["doubt"] != ""].groupby("doubt", sort=False).groups:
        answers = {
            f"Leave out {listing(names)}": {"ignore": [*ignore, *names]}
            for names in doubts.values()
        }
        doubtful = listing(name for names in doubts.values() for name in names)
        answers[f"Analyse {doubtful}"] = {"indicators": used.index.tolist()}
        raise Question(" ".join(doubts), answers)
    for reason, rows in roles[roles["role"] == "ignore"].groupby("reason", sort=False):
        each = "each" if len(rows) > 1 else "it"
        notes.append(f"Left out because {each} {reason}: {listing(rows.index, 50)}.")
    return used.index.tolist()


def match_labels(cells: pd.Series) -> pd.Series:
    """Drop the time of day from dates, so that a squad's rows share a label."""
    return cells.dt.normalize() if cells.dtype.kind == "M" else cells


def one_spelling(names: pd.Series, notes: list[str]) -> pd.Series:
    """Give each player or team its first spelling, whatever the others' letter case."""
    if names.dtype.kind != "O":
        return names
    keys = names.astype(object).map(name_key, na_action="ignore")
    first = names.groupby(keys.to_numpy()).transform("first")
    if len(others := names[names.notna() & (names != first)].unique()):
        notes.append(f"Taken as other spellings of a {names.name}: {listing(others)}.")
    return first


def player_names(table: pd.DataFrame, column: Hashable, notes: list[str]) -> pd.Series:
    """Name each row's player. First names and surnames in two columns are joined."""
    parts = [_called(table, part)[:1] for part in headings.NAME_PARTS]
    names = table[column]
    if all(parts) and [column] in parts:
        first, last = (table[n].astype(object).fillna("").map(str) for (n,) in parts)
        names = (first + " " + last).str.strip().where(names.notna()).rename(column)
    return one_spelling(names, notes)


def _called(table: pd.DataFrame, pattern: str) -> list[Hashable]:
    """List the columns with such a heading: words first, then the shortest heading."""
    names = [name for name in table if is_called(name, pattern)]
    return sorted(names, key=lambda n: (holds_numbers(table[n]), len(str(n))))


def _mostly(cells: pd.Series, meanings: dict[str, str] | dict[str, int]) -> bool:
    return bool(2 * read_as(cells, meanings).count() > cells.count())


def _venues(table: pd.DataFrame) -> list[Hashable]:
    def says_both(cells: pd.Series) -> bool:
        said = {*map(name_key, cells.dropna().unique())} - {"n", "neutral"}
        return said in ({"home", "away"}, {"h", "a"})

    named = sorted(_called(table, headings.VENUE), key=lambda n: name_key(n) != "home")
    named = [name for name in named if _mostly(table[name], headings.AT_HOME)]
    return named or [name for name, cells in table.items() if says_both(cells)]


def _results(table: pd.DataFrame) -> list[Hashable]:
    """Words such as W and L are a result under any heading. 1 and 0 are not."""
    named = _called(table, headings.RESULT)
    worded = [name for name, cells in table.items() if not holds_numbers(cells)]
    read = [n for n in named + worded if _lead(table[n]) is not None]
    return sorted(read, key=lambda n: name_key(n) != "result") or _called(
        table, "result"
    )


def _lead(outcome: pd.Series | None) -> pd.Series | None:
    """Return 1, 0 or −1 for each result, or None if the outcome isn't a result."""
    if outcome is None or 2 * headings.results(outcome).count() <= outcome.count():
        return None
    if holds_numbers(outcome) and is_called(outcome.name, headings.GROUP):
        return None
    lead = headings.results(outcome).map({"win": 1, "draw": 0, "loss": -1})
    is_result = (lead == 1).any() or is_called(outcome.name, headings.RESULT)
    return lead.astype(float) if is_result else None


def _text(table: pd.DataFrame) -> list[Hashable]:
    return [n for n, c in table.items() if c.dtype.kind != "M" and not holds_numbers(c)]


def _groups(table: pd.DataFrame, pattern: str) -> list[Hashable]:
    few = [name for name in _text(table) if 2 <= table[name].nunique() <= 6]
    return [name for name in few if is_called(name, pattern)]


def _names(table: pd.DataFrame) -> list[Hashable]:
    many = [name for name in _text(table) if table[name].nunique() > 6]
    labels = f"{headings.MATCH}|{headings.TEAM}"
    return [n for n in many if table[n].is_unique or not is_called(n, labels)]


def _rank(cells: pd.Series) -> int | None:
    """Say how surely a heading or a type names the match. Lower is surer."""
    is_date, last = cells.dtype.kind == "M", len(headings.MATCH_WORDS)
    if found := re.fullmatch(headings.MATCH, headings.words(cells.name)):
        return -1 if is_date else 2 * headings.MATCH_WORDS.index(found[1])
    if is_date:  # it may be when the row was uploaded
        return 2 * headings.MATCH_WORDS.index("game") - 1
    # "Tour match" may label a match, but "metres per game" is a measure.
    ends_so = is_called(cells.name, f".* {headings.MATCH}") and not holds_numbers(cells)
    return 2 * last if ends_so else None


def _shared(table: pd.DataFrame, players: pd.Series) -> list[Hashable]:
    """List the columns that may name a match or week of several players, best first."""
    ranks = {}
    for name, cells in table.items():
        rows = pd.DataFrame({"match": match_labels(cells), "player": players}).dropna()
        n_matches, n_players = rows.nunique()
        n_pairs, rank = len(rows.drop_duplicates()), _rank(cells)
        if rank is None and n_pairs == len(rows) and _never_twice(rows):
            rank = 100
        if (
            rank is not None
            and len(rows) >= 0.9 * players.count()
            # Unlike a date of birth, a match is shared, and a player has several.
            and n_pairs >= 2 * n_matches > 2
            and (n_pairs > n_players or n_players == len(rows))
        ):
            ranks[name] = n_matches < FEWEST_MATCHES, rank
    return sorted(ranks, key=ranks.__getitem__)


def _never_twice(rows: pd.DataFrame) -> bool:
    """Say whether it is beyond luck that no player has one of these labels twice."""
    sharing, playing = (rows[name].value_counts() for name in ("match", "player"))
    same_label = (sharing * (sharing - 1)).sum() / max(len(rows) * (len(rows) - 1), 1)
    expected = same_label * (playing * (playing - 1) / 2).sum()
    labels = pd.Series(sharing.index)
    is_label = not holds_numbers(labels) or _is_run(_whole(labels).sort_values(), 3)
    return bool(expected >= MANY_REPEATS and is_label)


def _two_sides(
    matches: pd.Series | None, seasons: pd.Series | None
) -> pd.Series | None:
    """Number the matches, if most have two rows and none has more."""
    if matches is None or matches.isna().any():
        return None
    keys = [matches] if seasons is None else [seasons, matches]
    numbers = matches.groupby(keys, sort=False, dropna=False, observed=True).ngroup()
    sizes = numbers.value_counts()
    return numbers if sizes.max() == 2 and sizes.mean() > 1.5 else None


def _fixtures(
    table: pd.DataFrame, lead: pd.Series, seasons: pd.Series | None
) -> list[Hashable]:
    """List the columns that may name the matches of a league or a club, best first."""
    ranks = {}
    for name, cells in table.items():
        rank, sides = _rank(cells), _two_sides(cells, seasons)
        is_once = not pd.concat([seasons, cells], axis=1).duplicated().any()
        if name_key(name) == "match":
            ranks[name] = 0, 0
        elif sides is not None and not lead.groupby(sides).sum().any():
            if rank is not None or sides.nunique() >= MANY_REPEATS:
                ranks[name] = 1, 100 if rank is None else rank
        elif rank is not None and is_once and cells.notna().all():
            ranks[name] = 2, rank
    return sorted(ranks, key=ranks.__getitem__)


def _teams(table: pd.DataFrame, sides: pd.Series) -> list[Hashable]:
    names = [n for n in _text(table) if not is_called(n, f"{headings.THEIRS}.*")]
    return [
        name
        for name in names
        if 2 < table[name].nunique() <= len(table) / 2
        and not pd.concat([sides, table[name]], axis=1).duplicated().any()
    ]


def _other_row(figures: pd.DataFrame, sides: pd.Series) -> pd.DataFrame:
    matches = figures.groupby(sides)
    return matches.shift(1).fillna(matches.shift(-1))


def _whole(cells: pd.Series) -> pd.Series:
    """Return a column's numbers if they are all whole, and otherwise none of them."""
    numbers = pd.to_numeric(cells, errors="coerce").dropna().astype(float)
    return numbers if (numbers % 1 == 0).all() else numbers[:0]


def _is_run(numbers: pd.Series, fewest: int = FEWEST_IN_A_RUN) -> bool:
    """Say whether numbers go up, or down, in ones. A few gaps or restarts may occur."""
    steps = np.diff(numbers)
    return len(numbers) >= fewest and max(np.mean(steps == s) for s in (1, -1)) >= 0.8


def _not_a_measure(cells: pd.Series, players: pd.Series | None) -> Verdict | None:
    """Judge whether a column is text, or numbers that only label something."""
    name, numbers = cells.name, _whole(cells)
    if not holds_numbers(cells) or cells.dtype.kind == "M":
        return "ignore", "holds words or dates", ""
    if is_called(name, headings.MATCH):
        return "ignore", "numbers the matches", ""
    if numbers.empty:
        return None
    from_one = len(numbers) >= FEWEST_FROM_ONE and (numbers == numbers.index + 1).all()
    if from_one or (_is_run(numbers) and numbers.is_unique):
        return "ignore", "counts the rows", ""
    if is_called(name, headings.IDENTIFIER):
        return "ignore", "is a label, not a measure", ""
    if _is_run(numbers):
        return "ignore", "counts the rows", ""
    in_order = numbers.drop_duplicates().sort_values()
    if numbers.is_unique and is_called(name, headings.UNNAMED) and _is_run(in_order, 3):
        return "ignore", "counts the rows", ""
    if numbers.is_unique and _is_run(in_order):
        doubt = f"{listing([name])} gives each row its own number. Is it only a label?"
        return "indicator", "may number the rows", doubt
    if players is None or numbers.is_unique:
        return None
    pairs = (
        pd.DataFrame({"number": numbers, "player": players}).dropna().drop_duplicates()
    )
    if (pairs.nunique() == len(pairs)).all():
        # Body mass is also one to a player, but is neither consecutive nor so large.
        if _is_run(in_order):
            return "ignore", "numbers the players", ""
        if numbers.min() >= 1000:
            doubt = f"{listing([name])} gives each player one number. Is it an ID?"
            return "indicator", "may number the players", doubt
    return None
