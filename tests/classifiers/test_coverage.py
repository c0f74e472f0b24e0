"""Do the intervals cover? Run this file for the long version in docs/classifiers.md."""

import sys
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

from rugbylab._core.notes import quiet_notes
from rugbylab.classification import Comparison, six_classifiers
from rugbylab.reports.classifiers import classifiers_report
from rugbylab.selection import CFS

THREE = ("Logistic regression", "Naive Bayes", "5-nearest neighbours")


@dataclass
class Squad:
    """Eight indicators and some noise. Half the variance is each player's habit."""

    n_players: int
    most_matches: int = 9
    effect: float = 0
    n_noise: int = 0
    one_in: int = 2  # of the players is in the second class

    def draw(self, rng, n_players=None):
        n_players = n_players or self.n_players
        rows = rng.integers(1, self.most_matches + 1, n_players)
        player = np.repeat(range(n_players), rows)
        habit = rng.normal(size=(n_players, 8 + self.n_noise))[player]
        X = (habit + rng.normal(size=habit.shape)) / np.sqrt(2)
        y = 1 * (player % self.one_in == 1)
        X[:, :8] += self.effect * y[:, None]
        return X, y, player, None

    def is_a_coin_toss(self):
        return not self.effect and self.one_in == 2

    def strangers(self, rng):
        return self.draw(rng, 600)[:2]


@dataclass
class Season:
    """Two sides that play their own matches. Each player misses about one in seven."""

    n_indicators: int = 20
    effect: float = 0
    n_matches: int = 10
    sides: tuple[int, int] = (20, 20)
    match_share: float = 0.25  # of the variance; the player's habit is 0.3
    matches_known: bool = True

    def draw(self, rng):
        n_players, shape = sum(self.sides), (2 * self.n_matches, self.n_indicators)
        played = np.flatnonzero(rng.random(n_players * self.n_matches) < 0.85)
        player, match = np.divmod(played, self.n_matches)
        y = 1 * (player >= self.sides[0])
        match = match + self.n_matches * y
        self.conditions = np.sqrt(self.match_share) * rng.normal(size=shape)
        habit = np.sqrt(0.3) * rng.normal(size=(n_players, self.n_indicators))
        luck = rng.normal(0, np.sqrt(0.7 - self.match_share), habit[player].shape)
        X = habit[player] + self.conditions[match] + luck + self.effect * y[:, None]
        return X, y, player, match if self.matches_known else None

    def is_a_coin_toss(self):
        return not self.effect and self.matches_known and len(set(self.sides)) == 1

    def strangers(self, rng):
        """New players: in new matches if those are held out, or else in the same."""
        y = np.repeat([0, 1], 100 * np.array(self.sides))
        X = rng.normal(size=(len(y), self.n_indicators))
        if not self.matches_known:
            match = rng.integers(self.n_matches, size=len(y)) + self.n_matches * y
            X = np.sqrt(1 - self.match_share) * X + self.conditions[match]
        return X + self.effect * y[:, None], y


def true_scores(models, selector, X, y, new_X, new_y):
    """Fit each model to all the rows. Return its plain and balanced accuracy anew."""
    column_sets = [np.ones(X.shape[1], dtype=bool)]
    if selector:
        with quiet_notes():
            column_sets.append(CFS().fit(X, y).get_support())
    right = new_y == [
        clone(model if keep.any() else DummyClassifier())
        .fit(X[:, keep], y)
        .predict(new_X[:, keep])
        for model in models.values()
        for keep in column_sets
    ]
    each_class = [right[:, new_y == label].mean(axis=1) for label in (0, 1)]
    return right.mean(axis=1), np.mean(each_class, axis=0)


def hit_rates(design, n_runs, names=THREE, selector=None, **settings):
    """Return the share of runs in which each interval covers, and so on."""
    rng, hits = np.random.default_rng(0), []
    models = {name: six_classifiers()[name] for name in names}
    for _ in range(n_runs):
        X, y, player, match = design.draw(rng)
        fit = Comparison(models, selector=selector, **settings)
        results = fit.fit(X, y, groups=player, matches=match).results_
        truth = balanced = np.full(len(results), 0.5)
        if not design.is_a_coin_toss():
            new_rows = design.strangers(rng)
            truth, balanced = true_scores(models, selector, X, y, *new_rows)
        # Selected against all, or else the first classifier against the last.
        main, rival = (1, 0) if selector else (0, -1)
        gap = fit.difference(results.index[main], results.index[rival])
        _, low, high = fit.balanced_accuracy(results.index[main])
        covers = (results["lower"] <= truth) & (truth <= results["upper"])
        hits.append(
            {
                **{", ".join(model): hit for model, hit in covers.items()},
                "balanced": low <= balanced[main] <= high,
                "difference": gap["lower"]
                <= truth[main] - truth[rival]
                <= gap["upper"],
                "best kept": results["contender"].iloc[truth.argmax()],
                "evidence": low > 0.5,
            }
        )
    return pd.DataFrame(hits).mean()


@pytest.mark.parametrize(
    ("design", "n_runs", "settings", "least"),
    [
        (Squad(24), 50, {"n_folds": 4}, 0.92),
        (Squad(24, n_noise=32), 30, {"n_folds": 4, "selector": "cfs"}, 0.9),
        (Squad(30, one_in=5), 100, {"n_folds": 3, "names": THREE[:2]}, 0.92),
        (Season(4), 25, {"n_folds": 3, "names": THREE[:2]}, 0.92),
    ],
    ids=["repeated players", "selection", "80:20", "shared matches"],
)
def test_with_no_signal(design, n_runs, settings, least):
    rates = hit_rates(design, n_runs, **settings)
    assert rates.drop("evidence").min() >= least
    assert rates["evidence"] <= 0.05


@pytest.mark.parametrize(
    "design",
    [Season(effect=0.6), Season(n_matches=5, match_share=0.4, matches_known=False)],
    ids=["a real difference", "the matches alone, when they aren't held out"],
)
def test_what_beats_guessing_has_an_interval_that_covers(design):
    rates = hit_rates(design, 12, THREE[:1], n_folds=5)
    assert rates.drop("evidence").min() > 0.9 and rates["evidence"] > 0.6


def claim_rate(design, n_runs):
    """How often does the coach's page, with all its models, claim a difference?"""
    rng, claims = np.random.default_rng(0), []
    for _ in range(n_runs):
        X, y, player, match = design.draw(rng)
        table = pd.DataFrame(X).add_prefix("x").assign(player=player, level=y)
        page = classifiers_report(
            table if match is None else table.assign(match=match),
            "Simulated",
            player="player",
            label="level",
            classes=[0, 1],
            shared_matches=match is not None,
        )
        claims.append("can be told apart" in page.summary[0])
    return np.mean(claims)


SEASONS = [
    Season(),
    Season(n_indicators=4),
    Season(effect=0.6),
    Season(effect=0.3, sides=(32, 8)),
    Season(matches_known=False),
]
LONG_RUNS = [
    *[
        partial(hit_rates, Squad(*s), 200)
        for s in [(30,), (90,), (60, 1), (30, 9, 0.6)]
    ],
    *[partial(hit_rates, Squad(30, 9, d, 32), 150, selector="cfs") for d in (0, 0.6)],
    *[partial(hit_rates, Squad(50, 9, d, one_in=5), 200) for d in (0, 0.6)],
    *[partial(hit_rates, season, 200, THREE[:2], n_folds=5) for season in SEASONS],
    *[partial(claim_rate, design, 40) for design in (Season(), Squad(30))],
]

if __name__ == "__main__":  # numbers after the file's name choose among the runs
    for i in sys.argv[1:] or range(len(LONG_RUNS)):
        run = LONG_RUNS[int(i)]
        print(*run.args, run(), sep="\n", end="\n\n", flush=True)
