from collections import Counter
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rugbylab.classification import Forest, analyse_matches
from rugbylab.classification.forest.shuffles import shuffle_labels, shuffle_results
from rugbylab.data.simulate.matches import simulate_matches


def test_shuffles_keep_a_winner_in_each_match_and_one_label_for_each_player():
    rng = np.random.default_rng(0)
    match, won = np.tile(np.arange(200), 2), np.repeat([1, 0], 200)
    swapped = shuffle_labels(won, match, rng)
    assert (np.bincount(match, swapped) == 1).all() and 70 < swapped[:200].sum() < 130
    dealt = shuffle_labels(match % 2, match, rng)
    assert (dealt[:200] == dealt[200:]).all() and dealt.sum() == 200
    assert 0.35 < (dealt == match % 2).mean() < 0.65


DOUBLE_ROUND = list(permutations(range(4), 2))


@pytest.mark.parametrize(
    ("fixtures", "home_won", "venue"),
    [
        ([(0, 1), (1, 2), (2, 0)], [1, 1, 1], [0, 0]),
        (DOUBLE_ROUND, [1, 1, 1, -1, 1, 1, -1, 1, 1, -1, -1, -1], [0, 0]),
        (DOUBLE_ROUND, [1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1], [1, 0]),
        (DOUBLE_ROUND, [1, 1, -1, 1, 1, 1, 1, -1, 1, 1, 1, -1], [1, 0]),
    ],
)
def test_every_season_with_the_same_totals_is_equally_likely(fixtures, home_won, venue):
    teams, matches = np.ravel(fixtures), np.arange(2 * len(fixtures)) // 2
    home, y = np.tile(venue, len(fixtures)), np.kron(home_won, [1, -1])
    every = np.kron(list(product([1, -1], repeat=len(fixtures))), [1, -1])
    totals = np.c_[np.eye(4)[teams], home]
    possible = set(map(tuple, every[(every @ totals == y @ totals).all(axis=1)]))
    rng, seen = np.random.default_rng(0), Counter()
    for _ in range(15 * len(possible)):
        seen[tuple(y := shuffle_results(y, matches, teams, home, rng))] += 1
    assert set(seen) == possible and len(possible) > 1
    assert stats.chisquare(list(seen.values())).pvalue > 0.01


def test_teams_that_play_once_swap_freely():
    rng, rows, y = np.random.default_rng(0), np.arange(200), np.tile([1, -1], 100)
    assert 0.35 < (shuffle_results(y, rows // 2, rows, 0 * y, rng) == y).mean() < 0.65


def test_a_club_keeps_its_wins_in_each_season_at_each_venue():
    rng, rows = np.random.default_rng(0), np.arange(200)
    y, season, home = np.repeat([1, -1, 1, -1], [80, 20, 30, 70]), rows // 100, rows % 2
    dealt, cells = shuffle_results(y, rows, season, home, rng), 2 * season + home
    assert np.bincount(cells, dealt).tolist() == [30, 30, -20, -20]
    assert (dealt != y).any()


def test_rising_at_home_is_a_false_alarm_only_if_the_venue_is_not_given():
    match, home, alarms = np.arange(120) // 2, np.tile([1, 0], 60), []
    for rng in map(np.random.default_rng, range(10)):
        won = np.kron(rng.random(60) - 0.15, [1, -1]) > 0
        X, forest = rng.normal(6 * home)[:, None], Forest(5, n_permutations=19)
        alarms.append(
            [forest.fit(X, won, match, home=h).p_value_ for h in (home, None)]
        )
    given, not_given = (np.array(alarms) <= 0.05).sum(axis=0)
    assert given < 3 and not_given > 6  # at 5%, three in 10 has a chance of under 2%


def league_with_a_habit(seed):
    """Only strength decides a result. The habit is a lasting style."""
    rng = np.random.default_rng(seed)
    table = simulate_matches(150, random_state=seed)[["match", "team"]]
    team = pd.factorize(table["team"])[0]
    strength, style = rng.normal(0, 2, (2, 12))[:, team]
    form = strength + rng.normal(size=300)
    won = np.kron(form[::2] - form[1::2], [1, -1]) > 0
    return table.assign(result=won, habit=style + rng.normal(0, 0.05, 300))


def test_a_teams_habit_is_a_false_alarm_only_if_the_teams_are_not_named():
    alarms = []
    for table in map(league_with_a_habit, range(10)):
        forest, data = Forest(5, n_permutations=19), (table[["habit"]], table["result"])
        alarms.append(
            [
                forest.fit(*data, table["match"], teams).importance_["p_adjusted"].min()
                for teams in (table["team"], None)
            ]
        )
    named, unnamed = (np.array(alarms) <= 0.05).sum(axis=0)
    assert named < 3 and unnamed > 5  # at 5%, three in 10 has a chance of under 2%


def test_the_whole_design_names_the_teams():
    table = league_with_a_habit(0)
    quick = {"n_trees": 20, "candidate_trees": 5, "tree_counts": [20], "n_folds": 2}
    found = analyse_matches(table, n_permutations=19, **quick).importance
    data = table[["habit"]], table["result"], table["match"]
    unnamed = Forest(20, n_permutations=19).fit(*data).importance_["p_value"]["habit"]
    assert unnamed <= 0.05 < found["p_value"]["isolated", "full", "habit"]


def test_bad_teams_are_refused():
    table = league_with_a_habit(0)
    X, y, match, team = table[["habit"]], table["result"], table["match"], table["team"]
    for inputs, message in [
        ((y, match, "team"), "teams must hold one label for each row"),
        ((y, match, team.where(match > 1)), "Label every row, as in teams="),
        ((y, match, team[::-1]), "different indexes"),
        ((y, match, team, team), "home must be 1 or 0"),
        ((y, match, team, [1, 0]), "rows differ"),
        ((y, match // 2, team), "must be matches"),
        ((y | (match == 1), match, team), "Remove draws"),
    ]:
        with pytest.raises(ValueError, match=message):
            Forest(5).fit(X, *inputs)
