"""Check a table of matches, and measure each team against its opponent."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    as_list,
    holds_numbers,
    listing,
    numeric_table,
    require_at_most,
    require_complete,
    require_pandas,
    row_name,
)
from rugbylab._core.columns import Columns, standard_columns
from rugbylab._core.questions import Question
from rugbylab.classification.forest.shuffles import opposite_rows
from rugbylab.classification.outcomes.indicators import (
    LABELS,
    at_home,
    checked_results,
    choose_columns,
)
from rugbylab.data.headings import for_and_against, yes_as_one
from rugbylab.data.roles import one_spelling

MOST_ROWS = 8_000
PATCHY = 0.2  # the share of matches that one indicator's gaps may cost, unasked
CLUB, OPPONENT = "club", "opponent"
REVERSED = {"win": "loss", "loss": "win", "draw": "draw"}


@dataclass(frozen=True, repr=False)
class Matches:
    """A checked table of matches. Every part has the same rows.

    Attributes
    ----------
    labels : DataFrame
        ``season``, ``match``, ``team`` and ``result`` (win or loss).
    groups : Series
        A number for each match, which is different in each season.
    data : dict
        The indicators as ``"isolated"`` and, if opponents are known, ``"relative"``.
    notes_ : list of str
        Everything that was left out, and why.
    home : Series or None
        1 where the team was at home and otherwise 0, if the table gives the venue.
    """

    labels: pd.DataFrame
    groups: pd.Series
    data: dict[str, pd.DataFrame]
    notes_: list[str]
    home: pd.Series | None = None

    @property
    def notes(self) -> list[str]:
        """Another name for ``notes_``."""
        return self.notes_

    @property
    def teams(self) -> pd.Series:
        """A number for each team in each season, since squads and styles change."""
        return self.labels.groupby(["season", "team"], sort=False).ngroup()


def to_relative(matches: pd.DataFrame, columns: Columns = None) -> pd.DataFrame:
    """Replace each team's figures with its own minus its opponent's.

    ``matches`` has two rows for each match, with ``match`` and ``team`` columns.
    ``columns`` gives your own names for the standard columns, as in ``{"match":
    "Fixture"}``.

    Examples
    --------
    >>> both = {"match": [1, 1], "team": ["A", "B"], "metres": [500, 620]}
    >>> to_relative(pd.DataFrame(both))
       match team  metres
    0      1    A    -120
    1      1    B     120
    """
    table = standard_columns(matches, ["match", "team"], ["season", "result"], columns)
    groups = _match_numbers(table)
    alone = np.bincount(groups)[groups] == 1
    if alone.any():
        raise ValueError(
            f"Match {listing(table['match'][alone])} has no row for the opponent. Add "
            "it, or remove the match."
        )
    names = [n for n in table if n not in LABELS and holds_numbers(table[n])]
    own = numeric_table(table[names], "The table")
    difference = _minus_opponent(own, groups)
    for name in names:
        is_whole = table[name].dtype.kind in "iub" and difference[name].notna().all()
        table[name] = difference[name].astype(int if is_whole else float)
    return table


def from_club_sheet(sheet: pd.DataFrame, columns: Columns = None) -> pd.DataFrame:
    """Turn a club's sheet, with one row a match, into a row for each team.

    Columns such as ``kicks_for`` and ``kicks_against`` become one, ``kicks``. Where
    a column has no partner, the opponent's row is empty.

    ``sheet`` needs a ``result`` column. ``columns`` gives your own names for the
    standard columns, as in ``{"result": "W/L"}``.

    Examples
    --------
    >>> sheet = {"result": ["W"], "kicks for": [28], "kicks against": [21]}
    >>> from_club_sheet(pd.DataFrame(sheet))
       match      team result  kicks
    0      1      club    win     28
    0      1  opponent   loss     21
    """
    sheet = standard_columns(sheet, ["result"], ["season", "match", "team"], columns)
    if "match" not in sheet:
        sheet["match"] = np.arange(1, len(sheet) + 1)
    sheet["result"] = checked_results(sheet["result"])
    pairs = for_and_against(sheet)
    ours = sheet.drop(columns=[against for _, against in pairs.values()])
    ours = ours.rename(columns={own: name for name, (own, _) in pairs.items()})
    ours["team"] = CLUB
    labels = [name for name in LABELS if name in ours]
    ours = ours[labels + [name for name in ours if name not in labels]]
    if not pairs:
        return ours
    theirs = ours[labels].assign(team=OPPONENT, result=ours["result"].map(REVERSED))
    figures = {name: sheet[against] for name, (_, against) in pairs.items()}
    theirs = pd.concat([theirs, pd.DataFrame(figures)], axis=1)
    in_turn = np.argsort(np.tile(np.arange(len(sheet)), 2), kind="stable")
    return pd.concat([ours, theirs]).iloc[in_turn]


def prepare_matches(
    table: pd.DataFrame,
    indicators: Sequence[Hashable] | None = None,
    columns: Columns = None,
    ignore: Sequence[Hashable] = (),
) -> Matches:
    """Check a league's table or a club's sheet, and make both kinds of data.

    Draws are left out and counted, and so are matches that lack a figure, unless
    most do. An indicator with many gaps is asked about. If one team plays in every
    match, only its rows are kept: otherwise a model could score well just by
    recognising that team's style.

    Parameters
    ----------
    table : DataFrame
        A row for each team in each match, with ``match``, ``team`` and ``result``.
        Or a club's sheet: a row a match, with ``result``.
    indicators : list, optional
        By default, those that `rugbylab.data.column_roles` finds. A list is taken as
        it stands.
    columns : dict, optional
        Your names for the standard columns, as in ``{"match": "Fixture"}``. A column
        called ``home`` or ``venue`` may hold 1 and 0, yes and no, H and A, or home,
        away and neutral. ``{"home": ...}`` names another. The venue is allowed for even
        if it isn't an indicator. Cells that can't be read count as not at home.
    ignore : list, optional
        Columns to leave out.
    """
    require_pandas(table)
    require_at_most(len(table), MOST_ROWS, "rows", "Use fewer seasons.")
    if table.columns.has_duplicates:
        numeric_table(table)  # refuses them, by name
    notes: list[str] = []
    table, names, venue = choose_columns(table, indicators, ignore, columns, notes)
    if "team" in table:
        table["team"] = one_spelling(table["team"], notes)
    if _is_club_sheet(table):
        pairs = for_and_against(table)
        stems = {column: name for name, pair in pairs.items() for column in pair}
        names = list(dict.fromkeys(stems.get(name, name) for name in names))
        table = from_club_sheet(table)
    table = standard_columns(table, ["match", "team"])
    table["result"] = checked_results(table["result"])
    groups = _match_numbers(table)
    _require_opposite_results(table, groups)
    if not names:
        raise ValueError(" ".join(["The table has no indicators to analyse.", *notes]))

    is_draw = (table["result"] == "draw").to_numpy()
    if is_draw.any():
        notes.append(f"Drawn matches left out: {len(np.unique(groups[is_draw]))}.")
    keep = ~is_draw
    appearances = table["team"].value_counts(sort=False)
    if (appearances == groups.max() + 1).any():
        club = appearances.idxmax()
        keep &= (table["team"] == club).to_numpy()
        who = "the club" if club == CLUB else repr(str(club))
        notes.append(f"Every match involves {who}, so only its results are analysed.")

    isolated = numeric_table(yes_as_one(table[names]).rename(columns=str), "The table")
    if len(empty := isolated.columns[isolated[keep].isna().all()]) and keep.any():
        notes.append(f"Left out for being empty: {listing(empty, 50)}.")
        isolated = isolated.drop(columns=empty)
    data = {"isolated": isolated} | _relative_data(isolated, groups, keep, notes)
    figures = [*data.values()][-1]
    if indicators is None:
        _ask_about_gaps(figures[keep], names, ignore)
    keep &= _is_complete(table, figures, groups, keep, notes)
    data = {kind: figures[keep] for kind, figures in data.items()}
    labels = table.reindex(columns=LABELS)[keep]
    if "season" not in table:
        labels["season"] = 1
    home = None if venue is None else at_home(table[venue][keep], notes)
    return Matches(labels, pd.Series(groups[keep], labels.index), data, notes, home)


def _is_club_sheet(table: pd.DataFrame) -> bool:
    keys = [name for name in ("season", "match") if name in table]
    repeats = "match" in table and table.duplicated(keys).any()
    if "team" not in table and repeats:
        raise ValueError(
            "Some matches have more than one row, but there is no column 'team'. Say "
            "which it is with columns={'team': 'your name'}. On a club's own sheet, "
            "give each match its own label, and add up any players' rows first."
        )
    if "team" not in table or table["team"].nunique() == 1:
        return True
    return not repeats and bool(for_and_against(table))


def _minus_opponent(own: pd.DataFrame, groups: np.ndarray) -> pd.DataFrame:
    """Subtract the other row of each match. A row with no opponent gives NaN."""
    theirs = own.to_numpy()[opposite_rows(groups)]
    return own - np.where(np.bincount(groups)[groups, None] == 2, theirs, np.nan)


def _relative_data(
    own: pd.DataFrame, groups: np.ndarray, keep: np.ndarray, notes: list[str]
) -> dict[str, pd.DataFrame]:
    relative = _minus_opponent(own, groups)
    unpaired = relative.columns[relative[keep].isna().all()]
    if len(unpaired) == relative.shape[1]:
        notes.append("No relative analysis: the opponents' figures are not given.")
        return {}
    if len(unpaired):
        notes.append(
            f"No opponent's figure, so used as they are: {listing(unpaired, 50)}."
        )
        relative[unpaired] = own[unpaired].to_numpy()
    return {"relative": relative}


def _ask_about_gaps(
    figures: pd.DataFrame, names: list[Hashable], ignore: Sequence[Hashable]
) -> None:
    """An indicator that was seldom recorded mustn't cost the others their matches."""
    gaps = figures.isna().mean()
    patchy = gaps.index[gaps > PATCHY].tolist()
    if patchy and len(patchy) < len(gaps):
        answers = {
            f"Leave out {listing(patchy)}": {"ignore": [*as_list(ignore), *patchy]}
        }
        if figures.isna().any(axis=1).mean() <= 1 / 2:
            answers["Leave out those matches"] = {"indicators": names}
        raise Question(
            f"{listing(patchy)} has no figure in "
            f"{figures[patchy].isna().any(axis=1).sum()} of {len(figures)} rows. "
            "Which should be left out?",
            answers,
        )


def _is_complete(
    table: pd.DataFrame,
    figures: pd.DataFrame,
    groups: np.ndarray,
    keep: np.ndarray,
    notes: list[str],
) -> np.ndarray:
    """Mark the rows of matches that have every figure, and name the other matches."""
    gaps = figures.isna().to_numpy() & keep[:, None]
    lacking, first_rows = np.unique(groups[gaps.any(axis=1)], return_index=True)
    if len(lacking):
        which = listing(table["match"][gaps.any(axis=1)].iloc[first_rows])
        where = listing(figures.columns[gaps.any(axis=0)])
        if 2 * len(lacking) > len(np.unique(groups[keep])):
            raise ValueError(
                f"Most matches ({len(lacking)}) lack a figure for one of the teams, in "
                f"{where}. Fill those in, or name the indicators to use."
            )
        notes.append(
            f"Matches left out for lacking a team's figure: {len(lacking)} ({which}), "
            f"in {where}."
        )
    return ~np.isin(groups, lacking)


def _match_numbers(table: pd.DataFrame) -> np.ndarray:
    """Number the matches from 0. Refuse one with three rows, or a team twice."""
    if table.empty:
        raise ValueError("The table of matches has no rows.")
    keys = [name for name in ("season", "match") if name in table]
    require_complete(table[[*keys, "team"]], "The table")
    labels = table[[*keys, "team"]].reset_index(drop=True)
    groups = labels.groupby(keys, sort=False).ngroup().to_numpy()
    sizes = np.bincount(groups)[groups]
    wrong = (sizes > 2) | labels.duplicated(keep=False).to_numpy()
    if wrong.any():
        first = int(wrong.argmax())
        raise ValueError(
            f"Match {str(table['match'].iloc[first])!r} has {sizes[first]} rows, "
            f"starting at {row_name(table, first)}. A match has one row for each of "
            "its two teams. Remove any repeat, and give each match its own label."
        )
    return groups


def _require_opposite_results(table: pd.DataFrame, groups: np.ndarray) -> None:
    lead = table["result"].map({"win": 1, "draw": 0, "loss": -1}).to_numpy(dtype=float)
    wrong = ((np.bincount(groups, lead) != 0) & (np.bincount(groups) == 2))[groups]
    if wrong.any():
        raise ValueError(
            f"The two results of match {listing(table['match'][wrong].unique())} "
            "disagree. Give a win and a loss, or two draws."
        )
