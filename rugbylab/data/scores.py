"""Find the columns that give a match's result away, by their figures and headings."""

import itertools
import math
from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing
from rugbylab.data import headings
from rugbylab.data.headings import is_called

FEWEST_MATCHES = 6
BY_CHANCE = 0.001  # how seldom luck may give a pattern that is acted on unasked
# Many matches are close, so a margin's mean size is about 1.3 of its SDs, as in a
# half-normal distribution. An indicator that is never wrong keeps further from 0.
CLOSE = {1: 1.6, 2: 1.8}  # for one column, and for two that each follow the result
IN_STEP = 0.8  # tries correlate with points more than this, and line breaks less
FOLLOWS = 0.3  # the least correlation of each side's score with its own result


def find_scores(
    figures: pd.DataFrame, lead: pd.Series, opponents: pd.DataFrame | None
) -> dict[Hashable, str]:
    """Map each column that may be the score to a question, or to "" if it surely is.

    ``lead`` is 1 for a win, 0 for a draw and −1 for a loss. In a league's table,
    ``opponents`` has the other team's figures.
    """
    found = {name: "" for name in figures if is_called(name, headings.SCORE)}
    is_whole = (figures.fillna(0) % 1 == 0).all()
    suspects = [
        name
        for name in figures.columns[is_whole]
        if name in found or not is_called(name, headings.PERFORMANCE)
    ]
    pairs = headings.for_and_against(figures).values()
    doubtful, is_known = [], False
    for names, margin in _margins(figures[suspects], lead, opponents):
        related = _sums(figures[suspects], names)
        # In a league, each match has two rows.
        n_matches = margin.count() // (1 if opponents is None else 2)
        orders = math.comb(n_matches, round(n_matches * (margin.dropna() > 0).mean()))
        is_like_a_score = (
            orders > len(suspects) ** 2 / BY_CHANCE
            and margin.abs().mean() < CLOSE[len(names)] * margin.abs().std()
            and (
                figures[list(names)].corrwith(lead) * [1, -1][: len(names)] > FOLLOWS
            ).all()
            and names not in pairs
        )
        if is_like_a_score or related or found.keys() >= {*names}:
            found, is_known = found | dict.fromkeys([*names, *related], ""), True
        else:
            doubtful.append(names)
    for names in doubtful:
        # Once the score is known, two unrelated columns can only match it by luck.
        if not is_known or len(names) == 1 or names in pairs:
            what = " minus ".join(listing([name]) for name in names)
            doubt = f"{what} gives the result of every match. Is that the score?"
            found = dict.fromkeys(names, doubt) | found
    scores = figures[list(found)]
    for name, cells in figures.items():
        if name not in found and (verdict := _follows(cells, lead)) is not None:
            found[name] = verdict
    if parts := [n for n in suspects if n not in found and _rises(figures[n], scores)]:
        doubt = f"The score rises in step with {listing(parts)}. Is that part of it?"
        found |= dict.fromkeys(parts, doubt)
    return found


def _rises(cells: pd.Series, scores: pd.DataFrame) -> bool:
    """Say whether a column follows a score as closely as tries do, beyond luck."""
    least = max(IN_STEP, math.tanh(3.3 / math.sqrt(max(cells.count() - 3, 1))))
    links = pd.concat([cells, scores], axis=1).corr().iloc[0, 1:]
    return bool((links > least).any())  # Fisher's z is 3.3 about once in 2,000


def _margins(
    figures: pd.DataFrame, lead: pd.Series, opponents: pd.DataFrame | None
) -> Iterator[tuple[tuple[Hashable, ...], pd.Series]]:
    """Yield each column, or difference of two, whose sign is always the result's."""
    columns = {name: cells.to_numpy() for name, cells in figures.items()}
    margins: dict[tuple[Hashable, ...], np.ndarray] = {}
    result = lead.to_numpy()

    def keep(names: tuple[Hashable, ...], margin: np.ndarray) -> None:
        is_known = ~np.isnan(margin + result)
        signs = np.sign(margin[is_known])
        is_enough = len(signs) >= max(FEWEST_MATCHES, lead.count() / 2)
        if is_enough and (signs == result[is_known]).all() and np.ptp(signs) == 2:
            margins[names] = margin

    for name, own in columns.items():
        keep((name,), own)
        if opponents is not None:
            keep((name,), own - opponents[name].to_numpy())
    for ours, theirs in itertools.permutations(columns, 2):
        if (ours,) not in margins and (theirs,) not in margins:
            keep((ours, theirs), columns[ours] - columns[theirs])
    for names, margin in margins.items():
        yield names, pd.Series(margin, lead.index).where(lead.notna())


def _sums(figures: pd.DataFrame, names: tuple[Hashable, ...]) -> list[Hashable]:
    """List the columns that are exactly the sum or the difference of a pair."""
    if len(names) != 2:
        return []
    ours, theirs = (figures[name] for name in names)
    totals = [(ours + theirs).dropna(), (ours - theirs).dropna()]
    return [
        name
        for name, cells in figures.drop(columns=list(names)).items()
        if any(cells[total.index].abs().equals(total.abs()) for total in totals)
    ]


def _follows(cells: pd.Series, lead: pd.Series) -> str | None:
    """Judge a column that may be worked out from the result, as league points are."""
    rows = pd.DataFrame({"figure": cells, "lead": lead}).dropna()
    if len(rows) < FEWEST_MATCHES or rows.nunique().min() < 2:
        return None
    doubt = f"{listing([cells.name])} follows the result closely. Is it from the score?"
    if is_called(cells.name, headings.ABOUT_SCORING):
        return doubt if abs(rows.corr().iloc[0, 1]) > 2 / math.sqrt(len(rows)) else None
    if is_called(cells.name, headings.PERFORMANCE):
        return None
    if rows.groupby("lead")["figure"].nunique().max() == 1:
        orders = math.comb(len(rows), int((rows["lead"] == 1).sum()))
        return "" if orders > 1 / BY_CHANCE else doubt
    wins, losses = (rows["figure"][rows["lead"] == sign] for sign in (1, -1))
    is_points = rows["figure"].isin(range(6)).all() and wins.min() > losses.max()
    return doubt if is_points else None
