"""Deal labels out again, as they might have fallen if no indicator mattered."""

import random
from collections.abc import Iterable

import numpy as np

from rugbylab._core.resampling import shuffled_within

TRIES_PER_MATCH = 5  # more would mix the results further, at a cost in time


def shuffle_labels(
    y: np.ndarray, groups: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Move labels within each group, so a match's winner and loser swap at random.

    If no group has two labels, as when a group is one player or one row, whole
    groups trade labels instead.
    """
    by_group = np.empty(groups.max() + 1, dtype=y.dtype)
    by_group[groups] = y
    if (by_group[groups] == y).all():
        return rng.permutation(by_group)[groups]
    return y[shuffled_within(groups, 1, rng)[0]]


def shuffle_results(
    y: np.ndarray,
    matches: np.ndarray,
    teams: np.ndarray,
    home: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Change who won which match, keeping each team's wins and the home sides' wins.

    If only the teams' strengths and the venue matter (the Bradley-Terry model), all
    seasons with those totals are equally likely. So an indicator gains nothing by
    being a habit of the strong teams, or by rising at home.

    If A beat B, B beat C and C beat A, all three results can be turned round. Each
    try turns a few such loops, and is undone if it changed the number of home wins.

    ``y`` has two values. Every match has a row of each, or else each has one row.
    """
    # A team that plays once has no habit to repeat, so all such count as one team.
    teams = np.where(np.bincount(teams)[teams] > 1, teams, -1)
    if not is_paired(matches):
        return y[shuffled_within(2 * teams + home, 1, rng)[0]]
    team_of, opposite = teams.tolist(), opposite_rows(matches).tolist()
    gain = (home[opposite] - home).tolist()  # in home wins, if this row's win is turned
    wins: dict[int, list[int]] = {team: [] for team in team_of}
    for row in np.flatnonzero(y == y.max()).tolist():
        wins[team_of[row]].append(row)
    draw = random.Random(int(rng.integers(2**63))).random  # quicker, one at a time

    def turn(rows: Iterable[int]) -> None:
        for row in rows:
            wins[team_of[row]].remove(row)
            wins[team_of[opposite[row]]].append(opposite[row])

    def find_loop(team: int) -> list[int]:
        chain: dict[int, int] = {}
        while team not in chain and wins[team]:  # step to a team that this one beat
            chain[team] = row = wins[team][int(draw() * len(wins[team]))]
            team = team_of[opposite[row]]
        return [*chain.values()][[*chain].index(team) :] if team in chain else []

    for n_loops in rng.integers(1, 4, TRIES_PER_MATCH * len(y) // 2).tolist():
        turned = []
        for _ in range(n_loops):
            turn(loop := find_loop(team_of[int(draw() * len(team_of))]))
            turned += loop
        if sum(gain[row] for row in turned):
            turn(opposite[row] for row in reversed(turned))
    shuffled = np.full_like(y, y.min())
    shuffled[[row for rows in wins.values() for row in rows]] = y.max()
    return shuffled


def is_paired(matches: np.ndarray) -> bool:
    """Say whether every match has two rows."""
    return bool((np.bincount(matches) == 2).all())


def opposite_rows(matches: np.ndarray) -> np.ndarray:
    """Return the position of each row's opponent, where a match has two rows.

    Examples
    --------
    >>> opposite_rows(np.array([0, 1, 1, 0]))
    array([3, 2, 1, 0])
    """
    rows = np.arange(len(matches))
    return np.bincount(matches, rows).astype(int)[matches] - rows
