"""Deal labels out again, as they might have fallen if no indicator mattered."""

import numpy as np

from rugbylab._core.resampling import shuffled_within

LOOPS_PER_MATCH = 5


def shuffle_labels(
    y: np.ndarray, groups: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Move labels within each group, so a match's winner and loser swap at random.

    If no group has both labels, as when a group is one player or one row, whole
    groups trade labels instead.
    """
    by_group = np.empty(groups.max() + 1, dtype=y.dtype)
    by_group[groups] = y
    if (by_group[groups] == y).all():
        return rng.permutation(by_group)[groups]
    return y[shuffled_within(groups, 1, rng)[0]]


def shuffle_results(
    y: np.ndarray, matches: np.ndarray, teams: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Change who won which match, while every team keeps its number of wins.

    Strong teams stay strong, so a habit that they happen to share gains nothing.
    If A beat B, B beat C and C beat A, all three results can be turned round.
    Turning many such loops makes every season with the same totals equally likely,
    as they are if only the teams' strengths matter (the Bradley-Terry model).

    ``y`` has two values. Every match has a row of each, or else each has one row.
    """
    if not is_paired(matches):
        return shuffle_labels(y, teams, rng)
    # A team that plays once has no habit to repeat, so all such count as one team.
    team_of = np.where(np.bincount(teams)[teams] > 1, teams, -1).tolist()
    opposite = opposite_rows(matches).tolist()
    wins: dict[int, list[int]] = {team: [] for team in team_of}
    for row in np.flatnonzero(y == y.max()).tolist():
        wins[team_of[row]].append(row)

    n_loops = rng.poisson(LOOPS_PER_MATCH * len(y) / 2)  # odd and even both occur
    for team in rng.choice(team_of, n_loops).tolist():
        chain = {}
        while team not in chain and wins[team]:  # step to a team that this one beat
            chain[team] = row = wins[team][int(rng.random() * len(wins[team]))]
            team = team_of[opposite[row]]
        while team in chain:  # it came up twice: go round again, turning each result
            wins[team].remove(row := chain.pop(team))
            team = team_of[opposite[row]]
            wins[team].append(opposite[row])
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
