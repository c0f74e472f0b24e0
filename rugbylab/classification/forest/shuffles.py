"""Deal labels out again, as they might have fallen if no indicator mattered."""

from typing import Any

import numpy as np

from rugbylab._core.compiled import compiled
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
    teams, opposite = np.unique(teams, return_inverse=True)[1], opposite_rows(matches)
    gain = home[opposite] - home  # in home wins, if this row's win is turned
    bits: Any = np.random.MT19937()  # the loops have a stream of their own
    seed = np.array([rng.integers(2**63)]).view(np.uint32)
    bits.state = np.random.RandomState(seed).get_state(legacy=False)
    tries = rng.integers(1, 4, TRIES_PER_MATCH * len(y) // 2)  # the loops in each
    draws = np.random.Generator(bits)
    won = _turn_loops(y == y.max(), teams, opposite, gain, tries, draws)
    return np.where(won, y.max(), y.min())


@compiled
def _turn_loops(
    won: np.ndarray,
    teams: np.ndarray,
    opposite: np.ndarray,
    gain: np.ndarray,
    tries: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Make the tries of `shuffle_results`, and return which rows have then won."""
    n_games = np.bincount(teams)
    wins = np.zeros((len(n_games), n_games.max()), np.int64)  # each team's, as rows
    n_wins, step_of = np.zeros_like(n_games), np.full(len(n_games), -1)
    chain, turned = np.zeros_like(n_games), np.zeros(3 * len(n_games), np.int64)
    for row in np.flatnonzero(won):
        wins[teams[row], n_wins[teams[row]]] = row
        n_wins[teams[row]] += 1

    def turn(row: int) -> None:
        was, now = teams[row], teams[opposite[row]]
        n_wins[was] -= 1
        for i in range(n_wins[was]):  # close the gap that this row leaves
            if wins[was, i] == row:
                wins[was, i], wins[was, i + 1] = wins[was, i + 1], row
        wins[now, n_wins[now]] = opposite[row]
        n_wins[now] += 1
        won[row], won[opposite[row]] = False, True

    for n_loops in tries:
        n_turned = gained = 0
        for _ in range(n_loops):
            team, n_steps = teams[int(rng.random() * len(teams))], 0
            while step_of[team] < 0 and n_wins[team]:  # step to a team that it beat
                row = wins[team, int(rng.random() * n_wins[team])]
                chain[n_steps], step_of[team] = row, n_steps
                team, n_steps = teams[opposite[row]], n_steps + 1
            if step_of[team] >= 0:  # the chain has met itself
                for row in chain[step_of[team] : n_steps]:
                    turn(row)
                    turned[n_turned] = row
                    n_turned, gained = n_turned + 1, gained + gain[row]
            for row in chain[:n_steps]:
                step_of[teams[row]] = -1
        if gained:
            for row in turned[:n_turned][::-1]:
                turn(opposite[row])
    return won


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
