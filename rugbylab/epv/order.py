"""Checks for whatever follows the ball from one play to the next."""

import numpy as np
import pandas as pd

from rugbylab._core.checks import row_name
from rugbylab._core.runs import starts_run
from rugbylab.epv.tables import SET, group_numbers

MOST_SETS_IN_A_ROW = 20  # by one team. More than this, and the table is sorted by team.
FEWEST_SETS_TO_MIX = (
    10  # in a half. With so many, the ball changes hands twice or more.
)
IN_ORDER = "Put the plays in the order in which they happened"


def half_numbers(plays: pd.DataFrame) -> np.ndarray:
    """Number the halves, or the matches if there is no ``half``. Check their order."""
    if "half" in plays:
        _require_halves(plays)
    require_two_teams(plays)
    halves = group_numbers(plays, ["match", "half"] if "half" in plays else ["match"])
    _require_sets_in_order(plays, halves)
    return halves


def require_two_teams(plays: pd.DataFrame) -> None:
    """Refuse a match that doesn't have both its teams' plays, and only theirs."""
    teams = plays["team"].groupby(group_numbers(plays, ["match"])).transform("nunique")
    _refuse(
        plays,
        teams == 1,
        "only one team has plays, and this needs both. Add the opponents' plays, or "
        "leave this match out",
    )
    _refuse(
        plays,
        teams > 2,
        "there are more than two teams. Check their spelling, and give each match its "
        "own label",
    )


def _require_halves(plays: pd.DataFrame) -> None:
    """Every play has a half, and it doesn't change in the middle of a set."""
    half, names = pd.factorize(plays["half"])
    blanks = [code for code, name in enumerate(names) if not str(name).strip()]
    _refuse(plays, np.isin(half, [-1, *blanks]), "'half' is empty. Fill it in")
    by_set = pd.Series(half).groupby(starts_run(group_numbers(plays, SET)).cumsum())
    before, after = by_set.shift(), by_set.shift(-1)
    is_stray = (before == after) & (before != half)
    _refuse(plays, is_stray, "'half' differs from the rest of its set. Correct it")


def _require_sets_in_order(plays: pd.DataFrame, halves: np.ndarray) -> None:
    """Sets come one after another. They may be numbered by match or by team."""
    fix = IN_ORDER + (
        "" if "half" in plays else ", or add a 'half' column if the numbers restart"
    )
    labels = {name: pd.factorize(plays[name])[0] for name in ("team", "possession")}
    table = pd.DataFrame({"half": halves, **labels})
    order = np.argsort(halves, stable=True)
    starts = order[starts_run(*table.to_numpy()[order].T)]
    sets, firsts = table.iloc[starts], plays[["match", "possession"]].iloc[starts]
    _refuse(firsts, sets.duplicated(), f"a set carries on after another began. {fix}")

    if plays["possession"].dtype.kind in "iuf":
        is_shared = sets.duplicated(["half", "possession"])
        by_team = is_shared.groupby(pd.factorize(firsts["match"])[0]).transform("any")
        counts = [sets["half"].to_numpy(), (sets["team"] * by_team).to_numpy()]
        falls = firsts["possession"].astype(float).groupby(counts).diff() < 0
        _refuse(firsts, falls, f"the set's number is lower than the one before. {fix}")
    turns = starts_run(sets["half"], sets["team"]).cumsum()
    _refuse(
        firsts,
        sets.groupby(turns).cumcount() >= MOST_SETS_IN_A_ROW,
        f"one team has more than {MOST_SETS_IN_A_ROW} sets in a row. {IN_ORDER}, with "
        "both teams' plays",
    )
    by_half = pd.Series(turns).groupby(sets["half"].to_numpy())
    _refuse(
        firsts,
        (by_half.transform("size") >= FEWEST_SETS_TO_MIX)
        & (by_half.transform("nunique") <= 2),
        f"one team has all its sets in a row. {IN_ORDER}, with both teams' plays",
    )


def require_tackles_in_order(plays: pd.DataFrame, sets: np.ndarray) -> None:
    """Within a set the tackle count rises, or goes back to its start."""
    if "tackle" in plays:
        tackle = pd.to_numeric(plays["tackle"], errors="coerce").astype(float)
        falls = (tackle.groupby(sets).diff() < 0) & (tackle > 1)
        _refuse(plays, falls, f"the tackle count goes backwards. {IN_ORDER}")


def _refuse(plays: pd.DataFrame, is_bad: pd.Series | np.ndarray, problem: str) -> None:
    if is_bad.any():
        first = int(np.argmax(is_bad))
        match = str(plays["match"].iloc[first])
        raise ValueError(f"Match {match!r}, {row_name(plays, first)}: {problem}.")
